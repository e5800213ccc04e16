// Test fixtures: a seeded random generator, and a heap that does not scan the stack, so that only
// the objects reachable from its `roots` member stay alive.
#pragma once

#include "runtime/gc/Heap.h"

#include <array>
#include <deque>
#include <random>
#include <set>
#include <string>

namespace dtiger::runtime {

class RandomGenerator {
public:
  explicit RandomGenerator(unsigned seed) : engine(seed) {}

  size_t generateIntegerBelow(size_t limit) { return engine() % limit; }
  /// Returns true with probability 1 / `denominator`.
  bool generateBoolOneIn(size_t denominator) { return generateIntegerBelow(denominator) == 0; }
  /// Returns a value below 2^`bitCount`, with an approximately log-uniform distribution.
  size_t generateSize(unsigned bitCount) {
    return generateIntegerBelow(size_t{2} << generateIntegerBelow(bitCount));
  }

  std::string generateString(size_t length) {
    std::string bytes(length, '\0');
    for (char &byte : bytes)
      byte = static_cast<char>(engine());
    return bytes;
  }

private:
  std::mt19937 engine;
};

inline std::string_view toStringView(String text) {
  return {text.bytes, static_cast<size_t>(text.size)};
}

template <typename Element> Element *getElements(Array *array) {
  return reinterpret_cast<Element *>(array + 1);
}

class TestHeap : public Heap {
public:
  static constexpr size_t rootCount = 24;

  explicit TestHeap(size_t stressInterval = 0, size_t maxHeapBytes = 256 * megabyte)
      : Heap({.maxHeapBytes = maxHeapBytes, .stressInterval = stressInterval}, nullptr) {
    tiger_set_roots(&roots, sizeof roots);
    tiger_short_string_allocator = {tiger_short_string_allocator.layout,
                                    ObjectKind::PointerFree,
                                    nullptr,
                                    nullptr,
                                    nullptr,
                                    nullptr};
    roots.strings.fill(createLiteral(""));
  }
  ~TestHeap() { currentHeap = nullptr; }

  SizeClassAllocator &createAllocator(uint32_t referenceFieldCount, uint32_t stringFieldCount,
                                      uint32_t intFieldCount) {
    const size_t size = referenceFieldCount * sizeof(void *) + stringFieldCount * sizeof(String) +
                        intFieldCount * sizeof(int);
    SizeClassAllocator &allocator = allocators.emplace_back();
    allocator.layout = {static_cast<uint32_t>(roundUp(std::max<size_t>(size, 1), recordAlignment)),
                        referenceFieldCount, stringFieldCount};
    return allocator;
  }

  /// Returns a zero-filled record from `allocator`.
  static char **allocateRecord(SizeClassAllocator &allocator) {
    auto *record = static_cast<char *>(tiger_allocate(&allocator, allocator.layout.size));
    std::fill_n(record, allocator.layout.size, 0);
    return reinterpret_cast<char **>(record);
  }

  /// Returns a copy of `text` outside the heap, padded like a compiled string literal.
  String createLiteral(const std::string &text) {
    const std::string &paddedText = literals.emplace_back(text + std::string(stringPadding, '\0'));
    return {paddedText.data(), static_cast<int32_t>(text.size()), 0};
  }

  std::set<const void *> getMarkedObjects() const {
    std::set<const void *> objects;
    getBlockSpace().forEachBlock([&](const Block &block) {
      getBlockSpace().forEachMarkedObject(block, [&](char *object) { objects.insert(object); });
    });
    return objects;
  }

  struct {
    std::array<void *, rootCount> references{};
    std::array<String, rootCount> strings{};
  } roots;

private:
  std::deque<SizeClassAllocator> allocators;
  std::deque<std::string> literals;
};

} // namespace dtiger::runtime
