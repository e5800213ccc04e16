// A dynamic array of trivially copyable values. Using std::vector would make programs depend on the
// C++ standard library.
#pragma once

#include "runtime/abi/RuntimeError.h"
#include "runtime/platform/Stack.h"

#include <cstddef>
#include <cstdlib>

namespace dtiger::runtime {

template <typename T> class Vector {
public:
  static constexpr ptrdiff_t minSpareCapacity = 128;

  Vector() = default;
  Vector(const Vector &) = delete;
  ~Vector() { std::free(static_cast<void *>(storage)); }

  T *begin() const { return storage; }
  T *end() const { return elementsEnd; }
  bool empty() const { return storage == elementsEnd; }
  T &back() const { return elementsEnd[-1]; }

  bool hasSpareCapacity() const { return storageEnd - elementsEnd >= minSpareCapacity; }
  /// Ensures that `minSpareCapacity` elements can be stored at `end()`.
  void reserveSpareCapacity() {
    if (!hasSpareCapacity()) [[unlikely]]
      growStorage();
  }
  void setEnd(T *newEnd) { elementsEnd = newEnd; }
  void push(T value) {
    reserveSpareCapacity();
    *elementsEnd++ = value;
  }
  T pop() { return *--elementsEnd; }
  void clear() { elementsEnd = storage; }
  /// Frees the storage if it is larger than `maxBytes`. The vector must be empty.
  void releaseStorageIfAbove(size_t maxBytes) {
    if (static_cast<size_t>(storageEnd - storage) > maxBytes / elementSize) {
      std::free(static_cast<void *>(storage));
      storage = elementsEnd = storageEnd = nullptr;
    }
  }

private:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): `T` may be a pointer type.
  static constexpr size_t elementSize = sizeof(T);

  [[gnu::noinline]] void growStorage() {
    probeStack();
    const size_t elementCount = elementsEnd - storage;
    const size_t capacity = elementCount + elementCount / 2 + 8 * minSpareCapacity;
    void *newStorage = std::realloc(static_cast<void *>(storage), capacity * elementSize);
    if (!newStorage)
      tiger_runtime_error({}, "out of memory in the collector");
    storage = static_cast<T *>(newStorage);
    elementsEnd = storage + elementCount;
    storageEnd = storage + capacity;
  }

  T *storage = nullptr;
  T *elementsEnd = nullptr;
  T *storageEnd = nullptr;
};

} // namespace dtiger::runtime
