// A record whose address is used only to access its fields cannot outlive the function, or even the
// loop iteration. This pass allocates it on the stack, so that SROA can promote its fields.
#include "Passes.h"

#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace dtiger {
namespace {

/// Returns whether `address` does not escape. Adds its write barriers, which a stack object does
/// not need, to `writeBarriers`.
bool isNonEscaping(Value &address, SmallSetVector<Instruction *, 4> &writeBarriers) {
  return all_of(address.users(), [&](User *user) {
    if (auto *store = dyn_cast<StoreInst>(user))
      return store->getValueOperand() != &address;
    if (isWriteBarrier(user)) {
      writeBarriers.insert(cast<Instruction>(user));
      return true;
    }
    return isa<LoadInst>(user) ||
           (isa<GetElementPtrInst>(user) && isNonEscaping(*user, writeBarriers));
  });
}

/// Returns a type with pointers where the record has them, which makes them roots if SROA fails.
Type *getRecordType(const CallInst &allocation) {
  const AllocatedLayout layout = getRecordLayout(allocation);
  LLVMContext &context = allocation.getContext();
  Type *pointerType = PointerType::getUnqual(context);
  const uint64_t pointerSize = allocation.getDataLayout().getPointerSize();
  SmallVector<Type *> fields;
  uint64_t usedBytes = 0;
  for (const runtime::SlotSegment &segment : layout.segments) {
    if (segment.offset > usedBytes)
      fields.push_back(ArrayType::get(Type::getInt8Ty(context), segment.offset - usedBytes));
    fields.append(segment.referenceCount, pointerType);
    fields.append(segment.stringCount, StructType::get(pointerType, Type::getInt64Ty(context)));
    usedBytes = segment.stringCount == 0 ? segment.offset + segment.referenceCount * pointerSize
                                         : segment.getStringsOffset(pointerSize) +
                                               segment.stringCount * sizeof(runtime::String);
  }
  fields.push_back(ArrayType::get(Type::getInt8Ty(context), layout.size - usedBytes));
  return StructType::get(context, fields);
}

} // namespace

PreservedAnalyses StackAllocateRecordsPass::run(Function &function,
                                                FunctionAnalysisManager & /*analyses*/) {
  SmallVector<CallInst *> allocations;
  for (Instruction &instruction : instructions(function))
    if (isRecordAllocation(&instruction))
      allocations.push_back(cast<CallInst>(&instruction));

  bool changed = false;
  for (CallInst *allocation : allocations) {
    SmallSetVector<Instruction *, 4> writeBarriers;
    if (!isNonEscaping(*allocation, writeBarriers))
      continue;
    for (Instruction *barrier : writeBarriers)
      barrier->eraseFromParent();
    IRBuilder<> entryBuilder(&function.getEntryBlock().front());
    AllocaInst *stackSlot = entryBuilder.CreateAlloca(getRecordType(*allocation));
    stackSlot->setAlignment(Align(runtime::recordAlignment));
    stackSlot->takeName(allocation);
    allocation->replaceAllUsesWith(stackSlot);
    allocation->eraseFromParent();
    changed = true;
  }
  return getPreservedAnalysesWithCFG(changed);
}

} // namespace dtiger
