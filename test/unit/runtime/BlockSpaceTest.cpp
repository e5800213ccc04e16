// Tests the size classes and the allocation of blocks and spans.
#include "TestHeap.h"

#include <catch2/catch.hpp>

#include <sys/mman.h>

namespace dtiger::runtime {

TEST_CASE("each size maps to the smallest sufficient size class, with bounded padding") {
  for (size_t size = 1; size <= maxSmallObjectSize; ++size) {
    const unsigned sizeClass = getSizeClass(size);
    CAPTURE(size, sizeClass);
    REQUIRE(sizeClass < sizeClassCount);
    REQUIRE(getCellSize(sizeClass) >= size);
    REQUIRE(getCellSize(sizeClass) < size + size / 4 + alignof(Array));
    REQUIRE(getCellSize(sizeClass) % alignof(Array) == 0);
    REQUIRE((sizeClass == 0 || getCellSize(sizeClass - 1) < size));
  }
  CHECK(getCellSize(sizeClassCount - 1) == maxSmallObjectSize);
}

TEST_CASE("the first and last byte of a record of any size map to its start address") {
  TestHeap heap;
  size_t mismatchCount = 0;
  for (uint32_t intFieldCount = 2; intFieldCount * sizeof(int) < maxSmallObjectSize + 64;
       intFieldCount += 2) {
    SizeClassAllocator &allocator = heap.createAllocator(0, 0, intFieldCount);
    const size_t size = allocator.layout.size;
    for (size_t count = 0; count <= blockSize / size; ++count) {
      auto *record = static_cast<char *>(tiger_allocate(&allocator, size));
      mismatchCount += heap.getBlockSpace().findContainingObject(record) != record;
      mismatchCount += heap.getBlockSpace().findContainingObject(record + size - 1) != record;
    }
  }
  CHECK(mismatchCount == 0);
}

TEST_CASE("blocks and spans never overlap, and allocation fails only without a free range") {
  RandomGenerator random(GENERATE(range(1U, 5U)));
  BlockSpace space(8 * megabyte);
  std::string occupancy(space.getCapacity() / blockSize, '.');
  std::vector<Block *> allocatedBlocks{space.allocateBlock()};
  const char *base = space.getBlockStart(*allocatedBlocks[0]);
  const auto getBlockIndex = [&](const Block *block) {
    return (space.getBlockStart(*block) - base) / blockSize;
  };
  occupancy[0] = '#';

  for (unsigned step = 0; step < 5000; ++step) {
    if (random.generateBoolOneIn(50)) {
      const size_t retainedBytes = random.generateIntegerBelow(20) * blockSize;
      space.decommitFreeBlocks(retainedBytes);
      REQUIRE(space.getCommittedBytes() <= space.getUsedBytes() + retainedBytes);
    } else if (random.generateIntegerBelow(5) < 2 && !allocatedBlocks.empty()) {
      std::swap(allocatedBlocks[random.generateIntegerBelow(allocatedBlocks.size())],
                allocatedBlocks.back());
      occupancy.replace(getBlockIndex(allocatedBlocks.back()), allocatedBlocks.back()->spanLength,
                        allocatedBlocks.back()->spanLength, '.');
      space.freeBlock(*allocatedBlocks.back());
      allocatedBlocks.pop_back();
    } else {
      const std::string freePattern(1 + random.generateSize(4), '.');
      bool isZeroed = false;
      Block *block = freePattern.size() == 1 ? space.allocateBlock()
                                             : space.allocateSpan(freePattern.size(), isZeroed);
      REQUIRE((block != nullptr) == occupancy.contains(freePattern));
      if (!block)
        continue;
      REQUIRE(occupancy.substr(getBlockIndex(block), freePattern.size()) == freePattern);
      occupancy.replace(getBlockIndex(block), freePattern.size(), freePattern.size(), '#');
      for (size_t index = 0; index < freePattern.size(); ++index)
        REQUIRE(
            (std::exchange(space.getBlockStart(*block)[index * blockSize], 1) == 0 || !isZeroed));
      allocatedBlocks.push_back(block);
    }
    REQUIRE(space.getUsedBytes() == std::ranges::count(occupancy, '#') * blockSize);
    size_t visitedCount = 0;
    space.forEachBlock([&](const Block & /*block*/) { ++visitedCount; });
    REQUIRE(visitedCount == allocatedBlocks.size());
  }
}

TEST_CASE("a free range that a search for a longer span skipped is allocated later") {
  BlockSpace space(megabyte);
  bool isZeroed = false;
  Block *highestSpan = space.allocateSpan(2, isZeroed);
  space.allocateSpan(1, isZeroed);
  space.freeBlock(*highestSpan);
  REQUIRE(space.allocateSpan(space.getCapacity() / blockSize - 3, isZeroed));
  CHECK(space.allocateSpan(2, isZeroed) == highestSpan);
}

TEST_CASE("memory that C code has locked is not reported as zeroed") {
  BlockSpace space(megabyte);
  bool isZeroed = false;
  Block &span = *space.allocateSpan(2, isZeroed);
  CHECK(isZeroed);
  char *start = space.getBlockStart(span);
  *start = 1;
  mlock(start, 1);
  space.freeBlock(span);
  space.decommitFreeBlocks(0);
  REQUIRE(space.allocateSpan(2, isZeroed) == &span);
  CHECK(isZeroed == (*start == 0));
}

} // namespace dtiger::runtime
