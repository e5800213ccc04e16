// All arrays of a type have one element size, so an access needs no test. The accesses of a type
// are those that have its alias tag. An array that is passed to C has the full range, and stays as
// it is.
#include "NarrowArrays.h"

#include "ValueRanges.h"

#include "dtiger/ir/Metadata.h"
#include "dtiger/ir/RuntimeFunction.h"
#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace dtiger {
namespace {

struct NarrowType {
  IntegerType *elementType;
  bool isSigned;
  SmallVector<Instruction *> instructions; ///< Its allocations, loads and stores.
};

std::optional<NarrowType> findNarrowType(LLVMContext &context, const ConstantRange &range) {
  for (const unsigned bitCount : {8, 16})
    if (range.getActiveBits() <= bitCount || range.getMinSignedBits() <= bitCount)
      return NarrowType{IntegerType::get(context, bitCount), range.getActiveBits() > bitCount, {}};
  return std::nullopt;
}

/// Returns the index in the address of `access`, which IR generation emits as `array, 0, 2, index`.
Value *getElementIndex(Instruction &access) {
  auto *address = dyn_cast<GetElementPtrInst>(getLoadStorePointerOperand(&access));
  return address && address->getNumIndices() == 3 ? address->getOperand(3) : nullptr;
}

void narrowAccess(Instruction &access, const NarrowType &type) {
  IRBuilder<> builder(&access);
  auto *oldAddress = cast<GetElementPtrInst>(getLoadStorePointerOperand(&access));
  Value *elements = builder.CreateConstInBoundsGEP1_32(
      builder.getInt8Ty(), oldAddress->getPointerOperand(), sizeof(runtime::Array), "elements");
  Value *address = builder.CreateInBoundsGEP(type.elementType, elements, getElementIndex(access),
                                             "element.addr");
  Instruction *replacement = nullptr;
  if (auto *store = dyn_cast<StoreInst>(&access)) {
    replacement = builder.CreateStore(
        builder.CreateTrunc(store->getValueOperand(), type.elementType, "narrow"), address);
  } else {
    replacement = builder.CreateLoad(type.elementType, address, "narrow");
    if (const MDNode *metadata = access.getMetadata(LLVMContext::MD_range)) {
      const ConstantRange range =
          getConstantRangeFromMetadata(*metadata).truncate(type.elementType->getBitWidth());
      setLoadRange(*cast<LoadInst>(replacement), range);
    }
    access.replaceAllUsesWith(
        builder.CreateIntCast(replacement, access.getType(), type.isSigned, "element.value"));
  }
  replacement->copyMetadata(access, LLVMContext::MD_tbaa);
  access.eraseFromParent();
  if (oldAddress->use_empty())
    oldAddress->eraseFromParent();
}

void narrowAllocation(CallInst &allocation, const NarrowType &type) {
  Module &module = *allocation.getModule();
  FunctionCallee allocator = type.elementType->isIntegerTy(8)
                                 ? RUNTIME_FUNCTION(module, tiger_new_int8_array)
                                 : RUNTIME_FUNCTION(module, tiger_new_int16_array);
  cast<Function>(allocator.getCallee())->copyAttributesFrom(allocation.getCalledFunction());
  allocation.setCalledFunction(allocator);
}

/// Returns whether a debugger is told that the elements of an array are ints.
bool describesTypes(const Module &module) {
  return any_of(module.debug_compile_units(), [](const DICompileUnit *unit) {
    return unit->getEmissionKind() == DICompileUnit::FullDebug;
  });
}

} // namespace

void narrowArrays(Module &module, ValueRanges &ranges) {
  Function *allocator = module.getFunction("tiger_new_int_array");
  if (!allocator || describesTypes(module))
    return;
  MapVector<const MDNode *, NarrowType> types;
  for (User *user : allocator->users()) {
    auto *allocation = cast<CallInst>(user);
    const MDNode *tag = getElementTag(*allocation);
    if (auto type = findNarrowType(module.getContext(), ranges.getStoredRange(*tag)))
      types.try_emplace(tag, *type).first->second.instructions.push_back(allocation);
  }
  if (types.empty())
    return;

  for (Function &function : module)
    for (Instruction &access : instructions(function))
      if (auto *entry = types.find(access.getMetadata(LLVMContext::MD_tbaa));
          entry != types.end() && isa<LoadInst, StoreInst>(access))
        entry->second.instructions.push_back(&access);
  for (const NarrowType &type : make_second_range(types)) {
    if (!all_of(type.instructions, [](Instruction *instruction) {
          return isa<CallInst>(instruction) || getElementIndex(*instruction);
        }))
      continue;
    for (Instruction *instruction : type.instructions) {
      if (auto *allocation = dyn_cast<CallInst>(instruction))
        narrowAllocation(*allocation, type);
      else
        narrowAccess(*instruction, type);
    }
  }
}

} // namespace dtiger
