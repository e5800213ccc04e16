// Moves the stores of an int variable or field from a short loop to its exits, as in a scanner's
// `while isLetter(peek()) do position := position + 1`.
//
// LICM has replaced the loads with a phi. But it keeps a store that some iterations skip, because a
// store on another path could be a data race, or write to read-only memory. Tiger has neither.
#include "LoopChecks.h"
#include "Passes.h"

#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace dtiger {
namespace {

/// In a longer loop, a store costs less than the register that would replace it.
constexpr size_t maxScannerLoopSize = 64;

/// Returns whether `preheader` loads the field that `store` assigns, which proves that it exists. A
/// speculated load has no alias tag.
bool isLoadedIn(const BasicBlock &preheader, const StoreInst &store) {
  const MDNode *tag = store.getMetadata(LLVMContext::MD_tbaa);
  return tag && any_of(preheader, [&](const Instruction &instruction) {
           return getLoadStorePointerOperand(&instruction) == store.getPointerOperand() &&
                  instruction.getMetadata(LLVMContext::MD_tbaa) == tag;
         });
}

/// Returns whether `block` calls the runtime to terminate the program, and does nothing before.
bool terminatesImmediately(const BasicBlock &block) {
  const auto *call = dyn_cast<CallInst>(block.getFirstNonPHIIt());
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && getRuntimeEffect(*callee) == runtime::Effect::NoReturn;
}

/// Replaces `stores`, which are the only accesses to their address in `loop`, with one at each
/// exit.
void sinkStoresToExits(ArrayRef<StoreInst *> stores, const Loop &loop) {
  Value *address = stores.front()->getPointerOperand();
  IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
  LoadInst *initialValue = builder.CreateLoad(builder.getInt32Ty(), address, "initial");
  initialValue->copyMetadata(*stores.front(), LLVMContext::MD_tbaa);
  SSAUpdater values;
  values.Initialize(initialValue->getType(), "stored");
  values.AddAvailableValue(initialValue->getParent(), initialValue);
  for (StoreInst *store : stores)
    values.AddAvailableValue(store->getParent(), store->getValueOperand());
  SmallVector<BasicBlock *> exits;
  loop.getUniqueExitBlocks(exits);
  for (BasicBlock *exit : exits) {
    if (terminatesImmediately(*exit))
      continue;
    Value *value = values.GetValueInMiddleOfBlock(exit);
    builder.SetInsertPoint(exit->getFirstInsertionPt());
    builder.CreateStore(value, address)->copyMetadata(*stores.front(), LLVMContext::MD_tbaa);
  }
  for (StoreInst *store : stores)
    store->eraseFromParent();
}

bool sinkLoopStores(const Loop &loop, Function &function, FunctionAnalysisManager &analyses) {
  if (!loop.isInnermost() || !loop.isLoopSimplifyForm() || areLoopPassesDisabled(loop))
    return false;
  SmallVector<Instruction *> accesses;
  SmallMapVector<Value *, SmallVector<StoreInst *, 2>, 2> storesByAddress;
  size_t size = 0;
  for (BasicBlock *block : loop.blocks()) {
    for (Instruction &instruction : *block) {
      if (++size > maxScannerLoopSize)
        return false;
      if (instruction.mayReadOrWriteMemory())
        accesses.push_back(&instruction);
      if (auto *store = dyn_cast<StoreInst>(&instruction);
          store && store->getValueOperand()->getType()->isIntegerTy(32) &&
          loop.isLoopInvariant(store->getPointerOperand()))
        storesByAddress[store->getPointerOperand()].push_back(store);
    }
  }

  bool changed = false;
  for (const auto &[address, stores] : storesByAddress) {
    if (!isa<GlobalVariable>(address) && !isLoadedIn(*loop.getLoopPreheader(), *stores.front()))
      continue;
    const MDNode *tag = stores.front()->getMetadata(LLVMContext::MD_tbaa);
    const MemoryLocation location = MemoryLocation::get(stores.front());
    AAResults &aliasAnalysis = analyses.getResult<AAManager>(function);
    if (any_of(accesses, [&](Instruction *access) {
          return is_contained(stores, access)
                     ? access->getMetadata(LLVMContext::MD_tbaa) != tag
                     : isModOrRefSet(aliasAnalysis.getModRefInfo(access, location));
        }))
      continue;
    erase_if(accesses, [&](Instruction *access) { return is_contained(stores, access); });
    sinkStoresToExits(stores, loop);
    changed = true;
  }
  return changed;
}

} // namespace

PreservedAnalyses SinkStoresPass::run(Function &function, FunctionAnalysisManager &analyses) {
  bool changed = false;
  for (const Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
    changed |= sinkLoopStores(*loop, function, analyses);
  return getPreservedAnalysesWithCFG(changed);
}

} // namespace dtiger
