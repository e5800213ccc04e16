#include <stdint.h>

// The System V ABI has the stack aligned to 16 bytes at a call. The return address and the frame
// pointer then take 16 more.
int misalignment(void) { return (uintptr_t)__builtin_frame_address(0) % 16; }

// The same with one argument on the stack, and with two.
int misalignment7(int a, int b, int c, int d, int e, int f, int g) {
  return (uintptr_t)__builtin_frame_address(0) % 16 + (a + b + c + d + e + f != 21) + (g != 7);
}

int misalignment8(int a, int b, int c, int d, int e, int f, int g, int h) {
  return (uintptr_t)__builtin_frame_address(0) % 16 + (a + b + c + d + e + f + g != 28) + (h != 8);
}
