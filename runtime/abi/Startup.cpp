// Initialises the signal handlers, the stack and the heap, runs the program, and exits.
#include "runtime/abi/Startup.h"

#include "runtime/errors/ErrorReport.h"
#include "runtime/gc/Heap.h"
#include "runtime/platform/Signals.h"

#include <cstdio>
#include <cstdlib>
#ifdef __x86_64__
// NOLINTNEXTLINE(bugprone-reserved-identifier): the header uses C's spelling.
#define _Bool bool
#include <sys/platform/x86.h>
#endif

namespace dtiger::runtime {
namespace {
void (*programEntryPoint)() = nullptr;
} // namespace

bool tiger_has_avx2 = false;

void runProgram(void (*entryPoint)(), const char *sourceName) {
#ifdef __x86_64__
  // The C library has executed CPUID already, which is slow in a virtual machine.
  tiger_has_avx2 = CPU_FEATURE_ACTIVE(AVX2);
#endif
  initializeErrorReports(sourceName);
  std::fflush(stdout); // The output of C constructors must precede that of the program.
  installSignalHandlers();
  const Settings settings = readSettings();
  Stack stack(settings.maxStackBytes);
  Heap heap(settings, &stack);
  programEntryPoint = entryPoint;
  stack.runFunction([] {
    programEntryPoint();
    tiger_exit(0);
  });
}

void tiger_exit(int32_t status) {
  tiger_flush();
  exitProcess(status);
}

void exitProcess(int status) {
  if (Heap *heap = std::exchange(currentHeap, nullptr)) {
    heap->printStatistics();
    // A leak checker such as Valgrind's would take minutes to scan the reserved address space.
    heap->shrinkStackForExit();
    heap->~Heap();
  }
  std::exit(status);
}

} // namespace dtiger::runtime
