/* C version of dynamic.tig. Input: n rounds */
#include "support.h"

static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }

static void fill(int *row, int n, int bound) {
  for (int i = 0; i < n; i++) row[i] = 1 + pick(bound);
}

static int edit_distance(int **best, int n, const int *a, const int *b) {
  for (int i = 0; i <= n; i++) best[i][0] = best[0][i] = i;
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= n; j++)
      best[i][j] = min(min(best[i - 1][j], best[i][j - 1]) + 1,
                       best[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
  return best[n][n];
}

static int knapsack(int **best, int n, const int *weight, const int *value) {
  for (int room = 0; room <= n; room++) best[0][room] = 0;
  for (int i = 1; i <= n; i++)
    for (int room = 0; room <= n; room++)
      if (weight[i - 1] > room) best[i][room] = best[i - 1][room];
      else best[i][room] = max(best[i - 1][room], best[i - 1][room - weight[i - 1]] + value[i - 1]);
  return best[n][n];
}

int main(void) {
  int n = readint(), rounds = readint(), distances = 0, profits = 0;
  int **best = malloc((n + 1) * sizeof *best);
  for (int i = 0; i <= n; i++) best[i] = calloc(n + 1, sizeof **best);
  int *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b);
  for (int round = 0; round < rounds; round++) {
    fill(a, n, 4);
    fill(b, n, 4);
    distances = mix(distances, edit_distance(best, n, a, b));
    fill(a, n, 40);
    fill(b, n, 100);
    profits = mix(profits, knapsack(best, n, a, b));
  }
  report("distances", distances);
  report("profits", profits);
  for (int i = 0; i <= n; i++) free(best[i]);
  free(best);
  free(a);
  free(b);
  return 0;
}
