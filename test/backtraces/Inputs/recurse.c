// Uses 64 KB of stack for each call, so that it overflows after few calls.
int recurse(int depth) {
  volatile char padding[1 << 16];
  padding[0] = (char)depth;
  return depth < 0 ? 0 : recurse(depth + 1) + padding[0];
}
