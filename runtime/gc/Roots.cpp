// Root enumeration for `Heap`. Code that dtiger compiles has precise roots. The stack is scanned
// conservatively only for IR that another tool has compiled, which links no root frames.
#include "runtime/gc/Heap.h"
#include "runtime/gc/HeapVerifier.h"

namespace dtiger::runtime {
namespace {

/// Returns an address below the caller's whole stack frame.
[[gnu::noinline]] const void *const *getStackPointer() {
  return static_cast<const void *const *>(__builtin_frame_address(0));
}

} // namespace

// Reads AddressSanitizer's redzones too, so it must not be instrumented.
[[clang::no_sanitize("address"), gnu::noinline]] void
Heap::forEachObjectOnStack(ObjectVisitor visit) {
  __builtin_unwind_init(); // Spills the callee-saved registers to this frame.
  const auto *end = reinterpret_cast<const void *const *>(stack->getBase());
  for (const void *const *word = getStackPointer(); word != end; ++word)
    if (char *object = space.findContainingObject(*word))
      visit(*this, object);
}

void Heap::forEachRoot(ObjectVisitor visit) {
  size_t scannedWordCount = 0;
  // A root may be an interior pointer, a string literal or a static link.
  const auto visitPointer = [&](const void *pointer) {
    ++scannedWordCount;
    if (char *object = space.findContainingObject(pointer))
      visit(*this, object);
    else if (isStressMode() && rootFrames && space.contains(pointer) &&
             !space.findContainingObject(static_cast<const char *>(pointer) - 1)) // An empty view.
      reportDanglingPointer(pointer);
  };
  for (const void *pointer : globalRoots)
    visitPointer(pointer);
  forEachRootSlot(allocationFrame, allocationMap, visitPointer);
  if (rootFrames) {
    for (const RootFrame *frame = *rootFrames; frame; frame = frame->parent) {
      scannedWordCount += sizeof(RootFrame) / sizeof(void *);
      if (frame != allocationFrame)
        forEachRootSlot(frame, frame->map, visitPointer);
    }
  } else if (stack) {
    forEachObjectOnStack(visit);
    scannedWordCount += stack->getUsedBytes() / sizeof(void *);
  }
  statistics.rootBytes = scannedWordCount * sizeof(void *);
}

void tiger_set_roots(const void *start, int64_t size) {
  currentHeap->setGlobalRoots(
      {static_cast<const void *const *>(start), static_cast<size_t>(size) / sizeof(void *)});
}

void tiger_set_root_frames(const RootFrame *const *head) { currentHeap->setRootFrames(head); }

} // namespace dtiger::runtime
