// Tests individual guarantees of the collector and of its stress mode.
#include "TestHeap.h"

#include "runtime/gc/HeapVerifier.h"

#include <catch2/catch.hpp>

namespace dtiger::runtime {

TEST_CASE("a minor collection frees young objects and retains dead old objects") {
  TestHeap heap;
  SizeClassAllocator &allocator = heap.createAllocator(1, 0, 0);
  void *oldRecord = heap.roots.references[0] =
      static_cast<void *>(TestHeap::allocateRecord(allocator));
  heap.collectGarbage(CollectionKind::Minor);
  heap.roots.references[0] = nullptr;
  TestHeap::allocateRecord(allocator);
  heap.collectGarbage(CollectionKind::Minor);
  CHECK(heap.getMarkedObjects() == std::set<const void *>{oldRecord});
  heap.collectGarbage(CollectionKind::Full);
  CHECK(heap.getMarkedObjects().empty());
}

TEST_CASE("a word that points to a free cell is not a root") {
  TestHeap heap;
  SizeClassAllocator &allocator = heap.createAllocator(1, 0, 0);
  heap.roots.references[0] = static_cast<void *>(TestHeap::allocateRecord(allocator));
  char **deadRecord = TestHeap::allocateRecord(allocator);
  heap.roots.references[1] = static_cast<void *>(deadRecord + 1); // This cell was never allocated.
  heap.collectGarbage(CollectionKind::Minor);
  heap.roots.references[2] = static_cast<void *>(deadRecord);
  heap.collectGarbage(GENERATE(CollectionKind::Minor, CollectionKind::Full));
  CHECK(heap.getMarkedObjects().size() == 1);
}

TEST_CASE("a past-the-end pointer keeps an array alive") {
  TestHeap heap;
  for (int32_t length = 0; length < 9000; length += 4) {
    Array *array = tiger_new_int_array(length, 0, nullptr, 0, 0);
    heap.roots.references[0] = getElements<int32_t>(array) + length;
    heap.collectGarbage(CollectionKind::Full);
    REQUIRE(isMarked(array));
  }
}

TEST_CASE("free runs between survivors are reused before a new block is allocated") {
  TestHeap heap;
  SizeClassAllocator &allocator = heap.createAllocator(1, 0, 2);
  constexpr size_t cellsPerBlock = blockSize / 16;
  for (size_t index = 0; index < cellsPerBlock; ++index)
    if (char **record = TestHeap::allocateRecord(allocator); index % 128 == 5)
      heap.roots.references[index / 128] = static_cast<void *>(record);
  heap.collectGarbage(CollectionKind::Minor);
  for (size_t index = 0; index < cellsPerBlock - cellsPerBlock / 128; ++index)
    REQUIRE_FALSE(isMarked(static_cast<void *>(TestHeap::allocateRecord(allocator))));
  CHECK(heap.getBlockSpace().getUsedBytes() == blockSize);
}

TEST_CASE("marking a long list does not recurse") {
  TestHeap heap;
  SizeClassAllocator &allocator = heap.createAllocator(1, 0, 0);
  constexpr size_t length = 2'000'000;
  void *&list = heap.roots.references[0];
  const void *lastNode = list = static_cast<void *>(TestHeap::allocateRecord(allocator));
  for (size_t count = 1; count < length; ++count) {
    char **node = TestHeap::allocateRecord(allocator);
    *node = static_cast<char *>(list);
    list = static_cast<void *>(node);
  }
  heap.collectGarbage(CollectionKind::Full);
  CHECK(isMarked(lastNode));
  CHECK(heap.getBlockSpace().getUsedBytes() == roundUp(length * sizeof(void *), blockSize));
}

TEST_CASE("objects that overflow the mark stack are still scanned") {
  // Scanning a node leaves most of its children on the mark stack, which is limited to 1/32 of
  // `maxHeapBytes`.
  TestHeap heap(0, 4 * megabyte);
  constexpr size_t nodeCount = 1000;
  constexpr uint32_t childCount = 100;
  SizeClassAllocator &nodeAllocator = heap.createAllocator(childCount + 1, 0, 0);
  SizeClassAllocator &childAllocator = heap.createAllocator(1, 0, 0);
  void *&list = heap.roots.references[0];
  for (size_t count = 0; count < nodeCount; ++count) {
    char **node = TestHeap::allocateRecord(nodeAllocator);
    node[childCount] = static_cast<char *>(std::exchange(list, static_cast<void *>(node)));
    for (uint32_t index = 0; index < childCount; ++index) {
      char **child = TestHeap::allocateRecord(childAllocator);
      node[index] = reinterpret_cast<char *>(child);
      *child = reinterpret_cast<char *>(TestHeap::allocateRecord(childAllocator));
    }
  }
  REQUIRE(heap.getMarkedObjects().empty());
  heap.collectGarbage(GENERATE(CollectionKind::Minor, CollectionKind::Full));
  CHECK(heap.getMarkedObjects().size() == nodeCount * (1 + 2 * childCount));
}

TEST_CASE("a minor collection reads only the assigned slots of an old array") {
  TestHeap heap;
  SizeClassAllocator &allocator = heap.createAllocator(0, 0, 1);
  Array *array = tiger_new_reference_array(1'000'000, nullptr, nullptr, 0, 0);
  heap.roots.references[0] = array;
  heap.collectGarbage(CollectionKind::Minor);

  auto *slot = getElements<void *>(array) + 600'000;
  slot[0] = static_cast<void *>(TestHeap::allocateRecord(allocator));
  tiger_write_barrier(array, static_cast<void *>(slot));
  // This store has no write barrier, so its record is marked only if `slot[1]` is scanned too.
  slot[1] = static_cast<void *>(TestHeap::allocateRecord(allocator));
  heap.collectGarbage(CollectionKind::Minor);
  CHECK(isMarked(slot[0]));
  CHECK_FALSE(isMarked(slot[1]));
}

TEST_CASE("an array of zeros is zero-filled in reused memory") {
  TestHeap heap(GENERATE(0, 1000));
  const int32_t length = GENERATE(10, 100'000, 10'000'000);
  tiger_new_int_array(length, -1, nullptr, 0, 0);
  heap.collectGarbage(CollectionKind::Full);
  const int32_t *elements = getElements<int32_t>(tiger_new_int_array(length, 0, nullptr, 0, 0));
  CHECK(std::count(elements, elements + length, 0) == length);
}

TEST_CASE("the memory of a dead large array is decommitted") {
  TestHeap heap;
  tiger_new_int_array(50'000'000, 0, nullptr, 0, 0);
  CHECK(heap.getBlockSpace().getCommittedBytes() > 190 * megabyte);
  heap.collectGarbage(CollectionKind::Full);
  CHECK(heap.getBlockSpace().getCommittedBytes() < 32 * megabyte);
}

TEST_CASE("the verifier reports a slot that was assigned without the write barrier") {
  TestHeap heap;
  SizeClassAllocator &allocator = heap.createAllocator(1, 1, 0);
  char **oldRecord = TestHeap::allocateRecord(allocator);
  heap.roots.references[0] = static_cast<void *>(oldRecord);
  heap.collectGarbage(CollectionKind::Minor);
  REQUIRE(findInvalidSlot(heap.getBlockSpace()) == nullptr);

  void *slot = static_cast<void *>(oldRecord);
  SECTION("a reference") {
    *oldRecord = reinterpret_cast<char *>(TestHeap::allocateRecord(allocator));
  }
  SECTION("a string") {
    slot = static_cast<void *>(oldRecord + 1);
    *static_cast<String *>(slot) =
        tiger_concat(heap.createLiteral("young "), heap.createLiteral("text"));
  }
  CHECK(findInvalidSlot(heap.getBlockSpace()) == slot);
  tiger_write_barrier(static_cast<void *>(oldRecord), slot);
  CHECK(findInvalidSlot(heap.getBlockSpace()) == nullptr);
}

TEST_CASE("stress mode poisons freed cells, and the verifier reports a dangling pointer") {
  TestHeap heap(1000);
  SizeClassAllocator &allocator = heap.createAllocator(1, 0, 0);
  char **oldRecord = TestHeap::allocateRecord(allocator);
  heap.roots.references[0] = static_cast<void *>(oldRecord);
  char **deadRecord = TestHeap::allocateRecord(allocator);
  heap.collectGarbage(CollectionKind::Minor);
  CHECK(reinterpret_cast<uintptr_t>(*deadRecord) == 0xdbdbdbdbdbdbdbdb);

  *oldRecord = reinterpret_cast<char *>(deadRecord);
  tiger_write_barrier(static_cast<void *>(oldRecord), static_cast<void *>(oldRecord));
  CHECK(findInvalidSlot(heap.getBlockSpace()) == static_cast<void *>(oldRecord));
}

} // namespace dtiger::runtime
