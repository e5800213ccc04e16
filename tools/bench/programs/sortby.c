/* C version of sortby.tig; comparators are on the stack.
   Input: row_count iteration_count */
#include "support.h"

typedef struct { int id, department, age, salary; } Employee;
typedef struct { int (*code)(const void *environment, const Employee *); const void *environment; } Key;
typedef struct {
  int (*code)(const void *environment, const Employee *, const Employee *);
  const void *environment;
} Comparator;

static int compare(const Comparator *c, const Employee *a, const Employee *b) {
  return c->code(c->environment, a, b);
}

static int compare_keys(const void *environment, const Employee *a, const Employee *b) {
  const Key *key = environment;
  return key->code(key->environment, a) - key->code(key->environment, b);
}

static int compare_reversed(const void *comparator, const Employee *a, const Employee *b) {
  return compare(comparator, b, a);
}

static int compare_chained(const void *environment, const Employee *a, const Employee *b) {
  const Comparator *comparators = environment;
  int order = compare(&comparators[0], a, b);
  return order ? order : compare(&comparators[1], a, b);
}

static int compare_ids(const void *unused, const Employee *a, const Employee *b) {
  return a->id - b->id;
}

static void sort_range(Employee **rows, Employee **buffer, int low, int high, Comparator c) {
  if (high - low < 2) return;
  int middle = (low + high) / 2, left = low, right = middle, output = low;
  sort_range(rows, buffer, low, middle, c);
  sort_range(rows, buffer, middle, high, c);
  memcpy(buffer + low, rows + low, (middle - low) * sizeof *rows);
  while (left < middle)
    if (right < high && compare(&c, rows[right], buffer[left]) < 0) rows[output++] = rows[right++];
    else rows[output++] = buffer[left++];
}

static void sort(Employee **rows, int row_count, Comparator c) {
  Employee **buffer = malloc(row_count * sizeof *buffer);
  sort_range(rows, buffer, 0, row_count, c);
  free(buffer);
}

static int get_department(const void *unused, const Employee *e) { return e->department; }
static int get_age(const void *unused, const Employee *e) { return e->age; }
static int get_salary(const void *unused, const Employee *e) { return e->salary; }
static int get_distance(const void *target, const Employee *e) {
  return abs(e->salary - *(const int *)target);
}

static int checksum;

static void sort_and_hash(Employee **rows, int row_count, Comparator c) {
  sort(rows, row_count, c);
  for (int i = 0; i < row_count; i++) checksum = mix(checksum, rows[i]->id);
}

int main(void) {
  int row_count = readint(), iteration_count = readint();
  Employee **rows = malloc(row_count * sizeof *rows);
  for (int i = 0; i < row_count; i++) {
    int department = pick(12), age = 20 + pick(45), salary = pick(90000);
    rows[i] = malloc(sizeof *rows[i]);
    *rows[i] = (Employee){i, department, age, salary};
  }
  for (int iteration = 0; iteration < iteration_count; iteration++) {
    int target = pick(90000);
    Key distance = {get_distance, &target}, department = {get_department, NULL};
    Key age = {get_age, NULL}, salary = {get_salary, NULL};
    Comparator by_age = {compare_keys, &age};
    Comparator by_department_and_age[] = {{compare_keys, &department}, {compare_reversed, &by_age}};
    Comparator by_age_and_salary[] = {by_age, {compare_keys, &salary}};
    sort_and_hash(rows, row_count, (Comparator){compare_keys, &distance});
    sort_and_hash(rows, row_count, (Comparator){compare_chained, by_department_and_age});
    sort_and_hash(rows, row_count, (Comparator){compare_ids, NULL});
    sort_and_hash(rows, row_count, (Comparator){compare_chained, by_age_and_salary});
  }
  for (int i = 0; i < row_count; i++) free(rows[i]);
  free(rows);
  report("checksum", checksum);
  return 0;
}
