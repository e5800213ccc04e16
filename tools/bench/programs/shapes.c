/* C version of shapes.tig; vectors are passed by value.
   Input: scene_count resolution */
#include "support.h"

typedef struct { int x, y; } Vector;

static Vector subtract(Vector a, Vector b) { return (Vector){a.x - b.x, a.y - b.y}; }
static Vector rotate(Vector v) { return (Vector){-v.y, v.x}; }
static int dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y; }

typedef struct Shape Shape;
typedef struct { int (*contains)(const Shape *, Vector point); void (*destroy)(Shape *); } Vtable;
struct Shape { const Vtable *vtable; };
typedef struct { Shape base; int radius; } Circle;
typedef struct { Shape base; Vector corner; } Rectangle;
typedef struct { Shape base; Vector a, b, c; } Triangle;
typedef struct { Shape base, *operand; Vector offset; } Transformed;
typedef struct { Shape base, *left, *right; } Combined;

static int contains(const Shape *s, Vector point) { return s->vtable->contains(s, point); }
static void destroy(Shape *s) { s->vtable->destroy(s); }

static int is_in_circle(const Shape *self, Vector point) {
  int radius = ((const Circle *)self)->radius;
  return dot(point, point) <= radius * radius;
}

static int is_in_rectangle(const Shape *self, Vector point) {
  Vector corner = ((const Rectangle *)self)->corner;
  return point.x >= -corner.x && point.x <= corner.x && point.y >= -corner.y && point.y <= corner.y;
}

static int is_left_of(Vector point, Vector start, Vector finish) {
  return dot(rotate(subtract(finish, start)), subtract(point, start)) >= 0;
}

static int is_in_triangle(const Shape *self, Vector point) {
  const Triangle *t = (const Triangle *)self;
  return is_left_of(point, t->a, t->b) && is_left_of(point, t->b, t->c) && is_left_of(point, t->c, t->a);
}

static int is_in_translated(const Shape *self, Vector point) {
  const Transformed *t = (const Transformed *)self;
  return contains(t->operand, subtract(point, t->offset));
}

static int is_in_rotated(const Shape *self, Vector point) {
  return contains(((const Transformed *)self)->operand, rotate(point));
}

static int is_in_union(const Shape *self, Vector point) {
  const Combined *c = (const Combined *)self;
  return contains(c->left, point) || contains(c->right, point);
}

static int is_in_difference(const Shape *self, Vector point) {
  const Combined *c = (const Combined *)self;
  return contains(c->left, point) && !contains(c->right, point);
}

static void destroy_leaf(Shape *self) { free(self); }

static void destroy_transformed(Shape *self) {
  destroy(((Transformed *)self)->operand);
  free(self);
}

static void destroy_combined(Shape *self) {
  destroy(((Combined *)self)->left);
  destroy(((Combined *)self)->right);
  free(self);
}

static const Vtable CIRCLE = {is_in_circle, destroy_leaf}, RECTANGLE = {is_in_rectangle, destroy_leaf},
    TRIANGLE = {is_in_triangle, destroy_leaf}, TRANSLATED = {is_in_translated, destroy_transformed},
    ROTATED = {is_in_rotated, destroy_transformed}, UNION = {is_in_union, destroy_combined},
    DIFFERENCE = {is_in_difference, destroy_combined};

static void *create_shape(size_t size, const Vtable *vtable) {
  Shape *s = malloc(size);
  s->vtable = vtable;
  return s;
}

static Shape *generate_leaf(int kind) {
  if (kind == 0) {
    Circle *s = create_shape(sizeof *s, &CIRCLE);
    s->radius = 100 + pick(200);
    return &s->base;
  }
  if (kind == 1) {
    Rectangle *s = create_shape(sizeof *s, &RECTANGLE);
    s->corner.x = 50 + pick(250);
    s->corner.y = 50 + pick(250);
    return &s->base;
  }
  Triangle *s = create_shape(sizeof *s, &TRIANGLE);
  s->a = (Vector){-100 - pick(200), -100};
  s->b = (Vector){100 + pick(200), -100};
  s->c = (Vector){0, 100 + pick(200)};
  return &s->base;
}

static Shape *generate(int depth) {
  if (depth == 0) return generate_leaf(pick(3));
  int kind = pick(6);
  if (kind < 3) {
    Transformed *s = create_shape(sizeof *s, kind < 2 ? &TRANSLATED : &ROTATED);
    if (kind < 2) {
      s->offset.x = pick(400) - 200;
      s->offset.y = pick(400) - 200;
    }
    s->operand = generate(depth - 1);
    return &s->base;
  }
  Combined *s = create_shape(sizeof *s, kind < 5 ? &UNION : &DIFFERENCE);
  s->left = generate(depth - 1);
  s->right = generate(depth - 1);
  return &s->base;
}

int main(void) {
  int scene_count = readint(), resolution = readint(), step = 1000 / resolution, checksum = 0;
  for (int i = 0; i < scene_count; i++) {
    Shape *scene = generate(6);
    int area = 0;
    for (int row = 0; row < resolution; row++)
      for (int column = 0; column < resolution; column++)
        area += contains(scene, (Vector){column * step - 500, row * step - 500});
    checksum = mix(checksum, area);
    destroy(scene);
  }
  report("checksum", checksum);
  return 0;
}
