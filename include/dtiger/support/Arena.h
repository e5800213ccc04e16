// The bump allocator of the AST. Objects are never freed individually and their destructors never
// run, so allocation is a pointer increment and deallocation frees only a few slabs.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"

#include <memory>
#include <type_traits>
#include <utility>

namespace dtiger {

class Arena {
public:
  template <class T, class... Args> T *create(Args &&...args) {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (allocator.Allocate<T>()) T(std::forward<Args>(args)...);
  }

  template <class T> llvm::MutableArrayRef<T> copyArray(llvm::ArrayRef<T> elements) {
    static_assert(std::is_trivially_destructible_v<T>);
    if (elements.empty())
      return {};
    T *storage = allocator.Allocate<T>(elements.size());
    std::uninitialized_copy(elements.begin(), elements.end(), storage);
    return {storage, elements.size()};
  }

  llvm::StringRef copyString(llvm::StringRef text) { return text.copy(allocator); }

private:
  static constexpr size_t firstSlabBytes = 1 << 20;
  llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, firstSlabBytes, firstSlabBytes,
                             /*GrowthDelay=*/2>
      allocator;
};

} // namespace dtiger
