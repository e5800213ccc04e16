// Applies random operations to the heap and to a model that never frees objects. After a
// collection, every object reachable in the model must be unchanged in the heap. After a full
// collection, no other object may be marked. Only the objects that roots point to keep their
// addresses.
#include "TestHeap.h"

#include "runtime/gc/HeapVerifier.h"

#include <catch2/catch.hpp>

namespace dtiger::runtime {
namespace {

/// The expected contents of an object, with accessors for the actual object at `address`.
struct ModelObject {
  char *address = nullptr;
  std::vector<ModelObject *> references;
  std::vector<std::string> strings;
  std::vector<int32_t> ints;
  size_t headerSize = 0;

  void **getActualReferences() const { return reinterpret_cast<void **>(address + headerSize); }
  String *getActualStrings() const {
    return reinterpret_cast<String *>(getActualReferences() + references.size());
  }
  int32_t *getActualInts() const {
    return reinterpret_cast<int32_t *>(getActualStrings() + strings.size());
  }
};

void *getAddress(const ModelObject *object) { return object ? object->address : nullptr; }

class HeapModel {
public:
  HeapModel(unsigned seed, size_t stressInterval) : random(seed), heap(stressInterval) {
    for (unsigned count = 0; count < 12; ++count)
      addRecordType(random.generateIntegerBelow(4), random.generateIntegerBelow(3),
                    random.generateIntegerBelow(4));
    addRecordType(0, 0, 0);
    addRecordType(200, 3, 1);     // The references are scanned in chunks.
    addRecordType(2, 150, 0);     // The strings are scanned in chunks.
    addRecordType(1, 1, 2900);    // Two records fit in a block.
    addRecordType(2500, 700, 50); // A large object.
  }

  void runRandomOperation() {
    const size_t rootIndex = selectRootIndex();
    switch (random.generateIntegerBelow(12)) {
    case 0:
    case 1:
    case 2: setRoot(rootIndex, allocateRecord()); break;
    case 3: setRoot(rootIndex, allocateArray()); break;
    case 4: allocateString(rootIndex); break;
    case 5: setRoot(rootIndex, nullptr); break;
    case 6:
    case 7: loadRandomSlots(roots[selectRootIndex()], rootIndex); break;
    case 8:
      if (random.generateBoolOneIn(4))
        collectAndVerifyHeap(selectCollectionKind());
      break;
    default: storeRandomSlots(roots[rootIndex]);
    }
  }

  void collectAndVerifyHeap(CollectionKind kind) {
    REQUIRE(findInvalidSlot(heap.getBlockSpace()) == nullptr);
    heap.collectGarbage(kind);
    const std::set<const void *> reachableObjects = verifyReachableObjects();
    const std::set<const void *> markedObjects = heap.getMarkedObjects();
    REQUIRE(std::ranges::includes(markedObjects, reachableObjects));
    if (kind != CollectionKind::Minor)
      REQUIRE(markedObjects.size() == reachableObjects.size());
  }

  void clearRootsAndVerifyHeap() {
    heap.roots = {};
    heap.collectGarbage(CollectionKind::Full);
    REQUIRE(heap.getBlockSpace().getUsedBytes() == 0);
  }

private:
  struct RecordType {
    SizeClassAllocator *allocator;
    size_t intFieldCount;
  };

  CollectionKind selectCollectionKind() {
    if (!random.generateBoolOneIn(4))
      return CollectionKind::Minor;
    return random.generateBoolOneIn(2) ? CollectionKind::Full : CollectionKind::Emergency;
  }

  size_t selectRootIndex() { return random.generateIntegerBelow(TestHeap::rootCount); }

  void addRecordType(uint32_t referenceFieldCount, uint32_t stringFieldCount,
                     uint32_t intFieldCount) {
    recordTypes.push_back(
        {&heap.createAllocator(referenceFieldCount, stringFieldCount, intFieldCount),
         intFieldCount});
  }

  /// Stores a random interior pointer to `object` at `rootIndex`, like an optimised program.
  void setRoot(size_t rootIndex, ModelObject *object) {
    roots[rootIndex] = object;
    heap.roots.references[rootIndex] = nullptr;
    if (object) {
      const size_t size = reinterpret_cast<char *>(object->getActualInts() + object->ints.size()) -
                          object->address + (object->headerSize != 0);
      heap.roots.references[rootIndex] =
          object->address + random.generateIntegerBelow(std::max<size_t>(size, 1));
    }
  }

  void storeReference(ModelObject &object, size_t slotIndex) {
    object.references[slotIndex] = roots[selectRootIndex()];
    object.getActualReferences()[slotIndex] = getAddress(object.references[slotIndex]);
  }

  void storeString(ModelObject &object, size_t slotIndex) {
    const size_t rootIndex = selectRootIndex();
    object.strings[slotIndex] = strings[rootIndex];
    object.getActualStrings()[slotIndex] = heap.roots.strings[rootIndex];
  }

  /// Stores half of an address in `object`. An int field must not keep an object alive.
  void storeInt(ModelObject &object, size_t slotIndex) {
    const auto address =
        reinterpret_cast<uintptr_t>(getAddress(roots[slotIndex / 2 % roots.size()]));
    object.getActualInts()[slotIndex] = object.ints[slotIndex] =
        static_cast<int32_t>(address >> (slotIndex % 2 * 32));
  }

  ModelObject *allocateRecord() {
    const RecordType &type = recordTypes[random.generateIntegerBelow(
        random.generateBoolOneIn(8) ? recordTypes.size() : 13)];
    const ObjectLayout layout = type.allocator->layout;
    ModelObject &object = objects.emplace_back();
    object.address = static_cast<char *>(tiger_allocate(type.allocator, layout.size));
    object.references.resize(layout.referenceFieldCount);
    object.strings.resize(layout.stringFieldCount);
    object.ints.resize(type.intFieldCount);
    for (size_t slotIndex = 0; slotIndex < layout.referenceFieldCount; ++slotIndex)
      storeReference(object, slotIndex);
    for (size_t slotIndex = 0; slotIndex < layout.stringFieldCount; ++slotIndex)
      storeString(object, slotIndex);
    for (size_t slotIndex = 0; slotIndex < type.intFieldCount; ++slotIndex)
      storeInt(object, slotIndex);
    return &object;
  }

  ModelObject *allocateArray() {
    const auto length =
        static_cast<int32_t>(random.generateSize(random.generateBoolOneIn(4) ? 15 : 6));
    const size_t rootIndex = selectRootIndex();
    ModelObject &object = objects.emplace_back();
    Array *array = nullptr;
    if (random.generateBoolOneIn(3)) {
      const auto value = static_cast<int32_t>(random.generateIntegerBelow(2));
      array = tiger_new_int_array(length, value, nullptr, 0, 0);
      object.ints.assign(length, value);
    } else if (random.generateBoolOneIn(2)) {
      array = tiger_new_reference_array(length, getAddress(roots[rootIndex]), nullptr, 0, 0);
      object.references.assign(length, roots[rootIndex]);
    } else {
      array = tiger_new_string_array(length / 4, heap.roots.strings[rootIndex], nullptr, 0, 0);
      object.strings.assign(length / 4, strings[rootIndex]);
    }
    object.address = reinterpret_cast<char *>(array);
    object.headerSize = sizeof(Array);
    return &object;
  }

  void allocateString(size_t rootIndex) {
    const std::string left = random.generateString(random.generateSize(5));
    const std::string right = random.generateString(random.generateSize(5));
    heap.roots.strings[rootIndex] =
        tiger_concat(heap.createLiteral(left), heap.createLiteral(right));
    strings[rootIndex] = left + right;
  }

  void loadRandomSlots(const ModelObject *object, size_t rootIndex) {
    if (!object)
      return;
    if (!object->strings.empty()) {
      const size_t slotIndex = random.generateIntegerBelow(object->strings.size());
      strings[rootIndex] = object->strings[slotIndex];
      heap.roots.strings[rootIndex] = object->getActualStrings()[slotIndex];
    }
    if (!object->references.empty()) {
      const size_t slotIndex = random.generateIntegerBelow(object->references.size());
      ModelObject *target = object->references[slotIndex];
      if (target)
        target->address = static_cast<char *>(object->getActualReferences()[slotIndex]);
      setRoot(rootIndex, target);
    }
  }

  void storeRandomSlots(ModelObject *object) {
    if (!object)
      return;
    if (!object->references.empty()) {
      const size_t slotIndex = random.generateIntegerBelow(object->references.size());
      storeReference(*object, slotIndex);
      void **actual = object->getActualReferences() + slotIndex;
      tiger_write_barrier(object->address, static_cast<void *>(actual));
    }
    if (!object->strings.empty()) {
      const size_t slotIndex = random.generateIntegerBelow(object->strings.size());
      storeString(*object, slotIndex);
      String *actual = object->getActualStrings() + slotIndex;
      tiger_write_barrier(object->address, actual);
    }
    if (!object->ints.empty())
      storeInt(*object, random.generateIntegerBelow(object->ints.size()));
  }

  /// Compares each reachable object with the model. Returns the addresses of the reachable objects
  /// and string buffers.
  std::set<const void *> verifyReachableObjects() const {
    std::set<const void *> reachableObjects;
    const auto visitAndCompareString = [&](const std::string &expected, String text) {
      if (heap.getBlockSpace().contains(text.bytes))
        reachableObjects.insert(heap.getBlockSpace().findContainingCell(text.bytes));
      return toStringView(text) == expected;
    };
    bool matchesModel = std::ranges::equal(strings, heap.roots.strings, visitAndCompareString);
    std::set<const ModelObject *> locatedObjects(roots.begin(), roots.end());
    // The first slot that references an object determines its address; all others must equal it.
    const auto locateAndCompareObject = [&](ModelObject *target, void *actual) {
      if (target && locatedObjects.insert(target).second)
        target->address = static_cast<char *>(actual);
      return getAddress(target) == actual;
    };
    for (std::vector<const ModelObject *> workList(roots.begin(), roots.end());
         !workList.empty();) {
      const ModelObject *object = workList.back();
      workList.pop_back();
      if (!object || !reachableObjects.insert(object->address).second)
        continue;
      const auto &[address, references, expectedStrings, ints, headerSize] = *object;
      matchesModel &= std::equal(references.begin(), references.end(),
                                 object->getActualReferences(), locateAndCompareObject);
      matchesModel &= std::equal(expectedStrings.begin(), expectedStrings.end(),
                                 object->getActualStrings(), visitAndCompareString);
      matchesModel &= std::equal(ints.begin(), ints.end(), object->getActualInts());
      matchesModel &= headerSize == 0 ||
                      std::cmp_equal(reinterpret_cast<Array *>(address)->length,
                                     references.size() + expectedStrings.size() + ints.size());
      workList.insert(workList.end(), references.begin(), references.end());
    }
    REQUIRE(matchesModel);
    return reachableObjects;
  }

  RandomGenerator random;
  TestHeap heap;
  std::vector<RecordType> recordTypes;
  std::deque<ModelObject> objects;
  std::array<ModelObject *, TestHeap::rootCount> roots{};
  std::array<std::string, TestHeap::rootCount> strings;
};

} // namespace

TEST_CASE("the heap matches a model under random operations") {
  const unsigned seed = GENERATE(range(1U, 9U));
  const size_t stressInterval = GENERATE(0, 1, 13);
  CAPTURE(seed, stressInterval);
  HeapModel model(seed, stressInterval);
  for (unsigned step = 0; step < (stressInterval == 1 ? 1500U : 6000U); ++step)
    model.runRandomOperation();
  model.collectAndVerifyHeap(CollectionKind::Full);
  model.clearRootsAndVerifyHeap();
}

} // namespace dtiger::runtime
