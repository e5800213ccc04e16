/* C version of rhymes.tig; words are reversed in place. Input: count rounds */
#include "support.h"

static char *random_word(void) {
  int length = 3 + pick(14);
  char *word = malloc(length + 1);
  for (int i = 0; i < length; i++) word[i] = 'a' + pick(6);
  word[length] = 0;
  return word;
}

static char *reverse(char *s) {
  for (char *a = s, *b = s + strlen(s) - 1; a < b; a++, b--) {
    char c = *a;
    *a = *b;
    *b = c;
  }
  return s;
}

static int common_prefix(const char *a, const char *b) {
  int n = 0;
  while (a[n] && a[n] == b[n]) n++;
  return n;
}

static void sort(char **words, char **spare, int low, int high) {
  if (high - low <= 1) return;
  int middle = (low + high) / 2, i = low, j = middle;
  sort(words, spare, low, middle);
  sort(words, spare, middle, high);
  for (int k = low; k < high; k++)
    spare[k] = j == high || (i < middle && strcmp(words[i], words[j]) <= 0) ? words[i++] : words[j++];
  memcpy(words + low, spare + low, (high - low) * sizeof *words);
}

int main(void) {
  int count = readint(), rounds = readint();
  char **words = malloc(count * sizeof *words), **spare = malloc(count * sizeof *spare);
  for (int round = 0; round < rounds; round++) {
    int shared = 0;
    for (int i = 0; i < count; i++) words[i] = reverse(random_word());
    sort(words, spare, 0, count);
    for (int i = 1; i < count; i++) shared += common_prefix(words[i - 1], words[i]);
    report(reverse(words[count / 2]), shared);
    for (int i = 0; i < count; i++) free(words[i]);
  }
  free(words);
  free(spare);
  return 0;
}
