// Lowers Tiger types to LLVM types. An int is an i32, and a record or an array is a pointer, as
// is an object. A
// string has two components, the two words of runtime::String: the pointer `bytes` and the i64
// `size_and_capacity`, whose low half is the size and whose high half is the spare capacity. They
// are separate scalars everywhere except in memory and in a `ret`: LLVM optimises scalars better
// than aggregates, and selects instructions for them much faster at -O0. A function value has
// the same two types, for its environment and its code, and the collector scans it as a string.
#pragma once

#include "dtiger/ast/Type.h"
#include "runtime/abi/Abi.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include <memory>

namespace llvm {
class Module;
class StructType;
class Type;
} // namespace llvm

namespace dtiger {

/// How a value that is not void is stored, in the order of the fields of a record.
enum class SlotKind : uint8_t { Reference, TwoWords, Int };
SlotKind getSlotKind(const Type &type);

/// The suffix of the IR name of component `index` of a value of `type`, or "" if it has only one.
llvm::StringRef getComponentSuffix(const Type &type, unsigned index);

/// Returns the size of the heap cells that hold records or objects of `size` bytes.
uint32_t roundToCellSize(uint64_t size);

struct RecordLayout {
  llvm::StructType *type;
  /// The index in `type` of each declared field. `type` has the order that the collector requires:
  /// references, strings, ints.
  llvm::SmallVector<unsigned> fieldIndices;
  /// The indices of the members of `type` that store no field, but that the collector scans.
  llvm::SmallVector<unsigned, 0> paddingIndices;
  runtime::ObjectLayout objectLayout;
};

class TypeLowering {
public:
  explicit TypeLowering(llvm::Module &module);

  /// The LLVM type of a value of `type` in memory and as a return value.
  llvm::Type *lowerType(const Type &type) const;
  /// The scalar types of a value of `type`: none for void, two for a string or a function, else
  /// one.
  llvm::SmallVector<llvm::Type *, 2> getComponentTypes(const Type &type) const;
  llvm::StructType *getStringType() const { return stringStruct; }

  const RecordLayout &getRecordLayout(const RecordType &type);
  /// The struct that an array of `type` points to: the length, padding and the elements.
  llvm::StructType *getArrayLayout(const ArrayType &type);
  static constexpr unsigned arrayElementsIndex = 2;

  llvm::Module &module;

private:
  llvm::StructType *stringStruct;
  llvm::DenseMap<const RecordType *, std::unique_ptr<RecordLayout>> recordLayouts;
  llvm::DenseMap<const ArrayType *, llvm::StructType *> arrayLayouts;
};

} // namespace dtiger
