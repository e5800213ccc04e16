#include "dtiger/irgen/TypeLowering.h"

#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/Module.h"

namespace dtiger {
namespace {

/// Each distinct record layout occupies at least one heap block, so a `count` above 8 is rounded
/// up, by less than a quarter, to one of four values per power of two.
uint64_t roundToSizeClass(uint64_t count) {
  return count <= 8 ? count : llvm::alignTo(count, llvm::bit_floor(count) / 4);
}

} // namespace

SlotKind getSlotKind(const Type &type) {
  if (type.isString() || type.isFunction())
    return SlotKind::TwoWords;
  return type.isInt() ? SlotKind::Int : SlotKind::Reference;
}

llvm::StringRef getComponentSuffix(const Type &type, unsigned index) {
  if (type.isString())
    return index == 0 ? ".bytes" : ".size_and_capacity";
  if (type.isFunction())
    return index == 0 ? ".environment" : ".code";
  return "";
}

uint32_t roundToCellSize(uint64_t size) {
  // Even an empty record needs a unique address.
  return roundToSizeClass(llvm::divideCeil(std::max<uint64_t>(size, 1), runtime::recordAlignment)) *
         runtime::recordAlignment;
}

TypeLowering::TypeLowering(llvm::Module &module)
    : module(module),
      stringStruct(llvm::StructType::get(llvm::PointerType::getUnqual(module.getContext()),
                                         llvm::Type::getInt64Ty(module.getContext()))) {}

llvm::Type *TypeLowering::lowerType(const Type &type) const {
  switch (type.kind) {
  case TypeKind::Int: return llvm::Type::getInt32Ty(module.getContext());
  case TypeKind::String:
  case TypeKind::Function: return stringStruct;
  case TypeKind::Void: return llvm::Type::getVoidTy(module.getContext());
  case TypeKind::Nil:
  case TypeKind::Record:
  case TypeKind::Array:
  case TypeKind::Class: return llvm::PointerType::getUnqual(module.getContext());
  case TypeKind::Error: break;
  }
  llvm_unreachable("a type-checked AST contains no error type");
}

llvm::SmallVector<llvm::Type *, 2> TypeLowering::getComponentTypes(const Type &type) const {
  if (type.isVoid())
    return {};
  if (getSlotKind(type) == SlotKind::TwoWords)
    return llvm::to_vector<2>(stringStruct->elements());
  return {lowerType(type)};
}

const RecordLayout &TypeLowering::getRecordLayout(const RecordType &type) {
  std::unique_ptr<RecordLayout> &layout = recordLayouts[&type];
  if (layout)
    return *layout;
  layout = std::make_unique<RecordLayout>();
  layout->fieldIndices.resize(type.fields.size());
  llvm::SmallVector<llvm::Type *> members;
  const auto appendFields = [&](SlotKind kind) {
    const size_t initialCount = members.size();
    for (const auto [index, field] : llvm::enumerate(type.fields)) {
      if (getSlotKind(*field.type) == kind) {
        layout->fieldIndices[index] = members.size();
        members.push_back(lowerType(*field.type));
      }
    }
    return members.size() - initialCount;
  };
  const auto appendPadding = [&](size_t count, const Type &paddingType) {
    for (size_t remaining = roundToSizeClass(count) - count; remaining > 0; --remaining) {
      layout->paddingIndices.push_back(members.size());
      members.push_back(lowerType(paddingType));
    }
    return roundToSizeClass(count);
  };
  layout->objectLayout.referenceFieldCount =
      appendPadding(appendFields(SlotKind::Reference), nilType);
  layout->objectLayout.stringFieldCount =
      appendPadding(appendFields(SlotKind::TwoWords), stringType);
  appendFields(SlotKind::Int);

  layout->type =
      llvm::StructType::create(module.getContext(), members, ("record." + type.id.getText()).str());
  layout->objectLayout.size =
      roundToCellSize(module.getDataLayout().getTypeAllocSize(layout->type));
  return *layout;
}

llvm::StructType *TypeLowering::getArrayLayout(const ArrayType &type) {
  llvm::StructType *&layout = arrayLayouts[&type];
  if (!layout) {
    llvm::LLVMContext &context = module.getContext();
    constexpr size_t paddingSize = sizeof(runtime::Array) - sizeof(runtime::Array::length);
    layout = llvm::StructType::create(
        {lowerType(intType), llvm::ArrayType::get(llvm::Type::getInt8Ty(context), paddingSize),
         llvm::ArrayType::get(lowerType(*type.element), 0)},
        ("array." + type.id.getText()).str());
  }
  return layout;
}

} // namespace dtiger
