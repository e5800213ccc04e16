/* The floating-point functions that main.tig calls. maths.tih declares them as primitives. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>

void sample_sine(int32_t *samples, int32_t count, int32_t amplitude) {
  for (int32_t i = 0; i < count; i++)
    samples[i] = (int32_t)lround(amplitude * sin(2 * M_PI * i / count));
}

/* Tiger copies the result, so a static buffer is sufficient. */
const char *format_rms(const int32_t *samples, int32_t count) {
  static char text[32];
  double sum = 0;
  for (int32_t i = 0; i < count; i++)
    sum += (double)samples[i] * samples[i];
  snprintf(text, sizeof text, "%.2f", sqrt(sum / count));
  return text;
}
