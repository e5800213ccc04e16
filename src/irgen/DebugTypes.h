// Describes Tiger types in DWARF.
#pragma once

#include "dtiger/irgen/ClassLayout.h"

#include "llvm/IR/DIBuilder.h"

namespace dtiger {

class DebugTypes {
public:
  DebugTypes(llvm::DIBuilder &builder, TypeLowering &typeLowering, const ClassLayout &classLayout);

  /// The debug type of a variable of `type` that always has an address.
  llvm::DIType *getMemoryType(const Type &type) {
    return type.isString() ? stringArrayType : getValueType(type);
  }
  /// The debug type of a value of `type` that may be in registers or be an array element. Null for
  /// void.
  llvm::DIType *getValueType(const Type &type);
  llvm::DIType *getStaticLinkType();

private:
  llvm::DIType *createFunctionValueType();
  llvm::DIType *createRecordType(const RecordType &type);
  llvm::DIType *createClassType(const ClassType &type);
  llvm::DIType *createField(const Identifier &id, const Type &type, uint64_t offset);
  llvm::DIType *createArrayType(const ArrayType &type);
  llvm::DIType *createPointerType(llvm::DIType *pointee);
  llvm::DIType *createMember(llvm::StringRef name, llvm::DIType *type, uint64_t size,
                             uint64_t offset);
  llvm::DIType *createStructType(llvm::StringRef name, uint64_t size,
                                 llvm::ArrayRef<llvm::Metadata *> members);
  /// `dataLocationOps` compute the address of the elements from the address of the object.
  llvm::DIDerivedType *createDynamicArrayType(llvm::StringRef name, llvm::DIType *element,
                                              uint64_t lengthOffset,
                                              llvm::ArrayRef<uint64_t> dataLocationOps);

  llvm::DIBuilder &builder;
  TypeLowering &typeLowering;
  const ClassLayout &classLayout;
  llvm::DIType *intDebugType;
  llvm::DIDerivedType *stringArrayType; ///< A string as a dynamic array of characters.
  llvm::DIType *stringSliceType;        ///< A string as a struct of `length` and `ptr`.
  llvm::DIType *functionValueType = nullptr;
  llvm::DenseMap<const Type *, llvm::TypedTrackingMDRef<llvm::DIType>> declaredTypes;
};

} // namespace dtiger
