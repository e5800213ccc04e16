/* C version of numerals.tig; each row is written backwards into a buffer. Input: rows */
#include "support.h"

/* These write in front of p and return the new start. */
static char *digits(char *p, int n, int base) {
  do *--p = "0123456789abcdef"[n % base];
  while (n /= base);
  return p;
}

static char *pad(char *p, const char *start, char fill) {
  while (p > start) *--p = fill;
  return p;
}

static char *grouped(char *p, int n) {
  for (; n >= 1000; n /= 1000) {
    p = pad(digits(p, n % 1000, 10), p - 3, '0');
    *--p = ',';
  }
  return digits(p, n, 10);
}

/* Writes from p on and returns the end. */
static char *roman(char *p, int n) {
  static const struct { int value; const char *letters; } table[] = {
      {1000, "M"}, {900, "CM"}, {500, "D"}, {400, "CD"}, {100, "C"}, {90, "XC"}, {50, "L"},
      {40, "XL"},  {10, "X"},   {9, "IX"},  {5, "V"},    {4, "IV"},  {1, "I"}};
  for (int i = 0; i < 13; i++)
    for (; n >= table[i].value; n -= table[i].value) p = stpcpy(p, table[i].letters);
  return p;
}

int main(void) {
  for (int rows = readint(); rows > 0; rows--) {
    int n = pick(1000000);
    n *= pick(2000);
    char row[64];
    pad(grouped(row + 14, n), row, ' ');
    memcpy(row + 14, " 0x", 3);
    pad(digits(row + 25, n, 16), row + 17, '0');
    row[25] = ' ';
    char *end = roman(row + 26, 1 + n % 3999);
    *end++ = '\n';
    fwrite(row, 1, end - row, stdout);
  }
  return 0;
}
