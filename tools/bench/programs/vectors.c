/* C version of vectors.tig; vectors are passed by value. Input: particles steps */
#include "support.h"

typedef struct { int x, y, z; } Vector;
typedef struct { Vector position, velocity; } Particle;

static Vector add(Vector a, Vector b) { return (Vector){a.x + b.x, a.y + b.y, a.z + b.z}; }
static Vector sub(Vector a, Vector b) { return (Vector){a.x - b.x, a.y - b.y, a.z - b.z}; }
static Vector shrink(Vector a, int by) { return (Vector){a.x / by, a.y / by, a.z / by}; }
static int dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static Vector cross(Vector a, Vector b) {
  return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static const Vector axis = {1, 2, 3};

static Vector pull(const Particle *p, const Particle *other) {
  Vector gap = sub(other->position, p->position), coarse = shrink(gap, 16);
  Vector swirl = cross(coarse, axis);
  return dot(coarse, coarse) > 10000 ? add(swirl, gap) : sub(swirl, gap);
}

static void accelerate(Particle *p, const Particle *swarm, int n) {
  Vector force = {0, 0, 0};
  for (int j = 0; j < n; j++) force = add(force, pull(p, &swarm[j]));
  p->velocity = add(sub(p->velocity, shrink(p->velocity, 4)), shrink(force, 16 * n));
}

int main(void) {
  int n = readint(), steps = readint(), checksum = 0;
  Particle *swarm = calloc(n, sizeof *swarm);
  for (int i = 0; i < n; i++) {
    swarm[i].position.x = pick(8000);
    swarm[i].position.y = pick(8000);
    swarm[i].position.z = pick(8000);
  }
  for (int step = 0; step < steps; step++) {
    for (int i = 0; i < n; i++) accelerate(&swarm[i], swarm, n);
    for (int i = 0; i < n; i++) swarm[i].position = add(swarm[i].position, swarm[i].velocity);
  }
  for (int i = 0; i < n; i++) checksum = mix(checksum, dot(swarm[i].position, axis));
  report("checksum", checksum);
  free(swarm);
  return 0;
}
