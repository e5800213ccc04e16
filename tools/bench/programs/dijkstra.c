/* C version of dijkstra.tig. Input: nodes degree searches */
#include "support.h"

typedef struct Edge { int target, cost; struct Edge *next; } Edge;
typedef struct { int count, *keys, *nodes; } Heap;

static void place(Heap *h, int slot, int key, int node) {
  h->keys[slot] = key;
  h->nodes[slot] = node;
}

static void insert(Heap *h, int key, int node) {
  int slot = h->count++;
  while (slot > 0 && h->keys[(slot - 1) / 2] > key) {
    int parent = (slot - 1) / 2;
    place(h, slot, h->keys[parent], h->nodes[parent]);
    slot = parent;
  }
  place(h, slot, key, node);
}

static void remove_least(Heap *h) {
  int last = --h->count, key = h->keys[last], slot = 0;
  while (2 * slot + 1 < last) {
    int child = 2 * slot + 1;
    if (child + 1 < last && h->keys[child + 1] < h->keys[child]) child++;
    if (h->keys[child] >= key) break;
    place(h, slot, h->keys[child], h->nodes[child]);
    slot = child;
  }
  place(h, slot, key, h->nodes[last]);
}

static int search(Edge **edges, int n, Heap *queue, int source) {
  int *distance = malloc(n * sizeof *distance), checksum = 0;
  for (int node = 0; node < n; node++) distance[node] = 1000000;
  distance[source] = 0;
  insert(queue, 0, source);
  while (queue->count > 0) {
    int d = queue->keys[0], node = queue->nodes[0];
    remove_least(queue);
    if (d != distance[node]) continue;
    for (const Edge *e = edges[node]; e; e = e->next)
      if (d + e->cost < distance[e->target]) {
        distance[e->target] = d + e->cost;
        insert(queue, d + e->cost, e->target);
      }
  }
  for (int node = 0; node < n; node++) checksum = mix(checksum, distance[node]);
  free(distance);
  return checksum;
}

int main(void) {
  int n = readint(), degree = readint(), searches = readint(), total = 0;
  Edge **edges = calloc(n, sizeof *edges); /* The graph and the queue live until exit. */
  Heap queue = {0, calloc(n * degree + 1, sizeof(int)), calloc(n * degree + 1, sizeof(int))};
  for (int node = 0; node < n; node++)
    for (int i = 0; i < degree; i++) {
      Edge *e = malloc(sizeof *e);
      e->target = pick(n);
      e->cost = 1 + pick(1000);
      e->next = edges[node];
      edges[node] = e;
    }
  for (int i = 0; i < searches; i++) total = mix(total, search(edges, n, &queue, pick(n)));
  report("checksum", total);
  return 0;
}
