/* C version of bytecode.tig. Input: limit repeats */
#include "support.h"

enum { PUSH, LOAD, STORE, ADD, SUB, MUL, DIV, LESS, JUMP, JUMPZ, HALT };

static int code[128], length;
static void emit(int word) { code[length++] = word; }
static void emit2(int op, int operand) { emit(op); emit(operand); }
static int forward(int op) { emit2(op, 0); return length - 1; }
static void land(int hole) { code[hole] = length; }

static void assemble(void) {
  emit2(LOAD, 0);
  int finished = forward(JUMPZ);
  emit2(LOAD, 0); emit2(STORE, 1);
  int step = length;
  emit2(PUSH, 1); emit2(LOAD, 1); emit(LESS);
  int at_one = forward(JUMPZ);
  emit2(LOAD, 2); emit2(PUSH, 1); emit(ADD); emit2(STORE, 2);
  emit2(LOAD, 1); emit2(LOAD, 1); emit2(PUSH, 2); emit(DIV); emit2(PUSH, 2); emit(MUL);
  emit(SUB);
  int even = forward(JUMPZ);
  emit2(LOAD, 1); emit2(PUSH, 3); emit(MUL); emit2(PUSH, 1); emit(ADD); emit2(STORE, 1);
  emit2(JUMP, step);
  land(even);
  emit2(LOAD, 1); emit2(PUSH, 2); emit(DIV); emit2(STORE, 1); emit2(JUMP, step);
  land(at_one);
  emit2(LOAD, 0); emit2(PUSH, 1); emit(SUB); emit2(STORE, 0); emit2(JUMP, 0);
  land(finished);
  emit2(LOAD, 2); emit(HALT);
}

static int run(int argument) {
  int stack[16], slots[3] = {argument}, sp = 0, pc = 0;
  for (;;) switch (code[pc++]) {
    case PUSH: stack[sp++] = code[pc++]; break;
    case LOAD: stack[sp++] = slots[code[pc++]]; break;
    case STORE: slots[code[pc++]] = stack[--sp]; break;
    case ADD: sp--; stack[sp - 1] += stack[sp]; break;
    case SUB: sp--; stack[sp - 1] -= stack[sp]; break;
    case MUL: sp--; stack[sp - 1] *= stack[sp]; break;
    case DIV: sp--; stack[sp - 1] /= stack[sp]; break;
    case LESS: sp--; stack[sp - 1] = stack[sp - 1] < stack[sp]; break;
    case JUMP: pc = code[pc]; break;
    case JUMPZ: pc = stack[--sp] ? pc + 1 : code[pc]; break;
    default: return stack[sp - 1];
  }
}

int main(void) {
  int limit = readint(), repeats = readint();
  assemble();
  for (int i = 0; i < repeats; i++) report("steps", run(limit - i));
  return 0;
}
