/* C version of life.tig. Input: width height generations */
#include "support.h"

static int width, height;

static int **create_grid(void) {
  int **cells = malloc(height * sizeof *cells);
  for (int y = 0; y < height; y++) cells[y] = calloc(width, sizeof **cells);
  return cells;
}

static void free_grid(int **cells) {
  for (int y = 0; y < height; y++) free(cells[y]);
  free(cells);
}

static int get_cell(int **cells, int x, int y) {
  return x < 0 || x >= width || y < 0 || y >= height ? 0 : cells[y][x];
}

static void compute_generation(int **source, int **target) {
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      int neighbours = -source[y][x];
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) neighbours += get_cell(source, x + dx, y + dy);
      target[y][x] = neighbours == 3 || (neighbours == 2 && source[y][x] == 1);
    }
}

static int count_cells(int **cells) {
  int count = 0;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) count += cells[y][x];
  return count;
}

int main(void) {
  width = readint();
  height = readint();
  int generations = readint(), checksum = 0;
  int **current = create_grid(), **next = create_grid();
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) current[y][x] = pick(100) < 35;
  for (int generation = 0; generation < generations; generation++) {
    int **previous = current;
    compute_generation(previous, next);
    current = next;
    next = previous;
    checksum = mix(checksum, count_cells(current));
  }
  report("population", count_cells(current));
  report("checksum", checksum);
  free_grid(current);
  free_grid(next);
  return 0;
}
