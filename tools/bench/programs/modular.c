/* C version of modular.tig. Input: prime degree rounds */
#include "support.h"

static int prime, degree;

static int compute_power(int base, int exponent) {
  int result = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) result = result * base % prime;
    base = base * base % prime;
  }
  return result;
}

static int evaluate_polynomial(const int *coefficients, int x) {
  int value = 0;
  for (int i = 0; i <= degree; i++) value = (value * x + coefficients[degree - i]) % prime;
  return value;
}

static int *multiply_polynomials(const int *a, const int *b) {
  int *product = calloc(degree + 1, sizeof *product);
  for (int i = 0; i <= degree; i++)
    for (int j = 0; j <= degree - i; j++) product[i + j] = (product[i + j] + a[i] * b[j]) % prime;
  return product;
}

static int *create_polynomial(void) {
  int *coefficients = malloc((degree + 1) * sizeof *coefficients);
  for (int i = 0; i <= degree; i++) coefficients[i] = pick(prime);
  return coefficients;
}

int main(void) {
  prime = readint();
  degree = readint();
  int rounds = readint(), checksum = 0;
  int *polynomial = create_polynomial();
  for (int round = 0; round < rounds; round++) {
    int *factor = create_polynomial(), *product = multiply_polynomials(polynomial, factor);
    free(factor);
    free(polynomial);
    polynomial = product;
    for (int x = 1; x <= 100; x++)
      checksum = mix(checksum, compute_power(evaluate_polynomial(polynomial, x), prime - 2));
  }
  report("checksum", checksum);
  free(polynomial);
  return 0;
}
