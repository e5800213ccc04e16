// Tail recursion modulo cons: converts `list{head = x, tail = f(rest)}` in the tail position of `f`
// to a loop, which uses constant stack space. The record is allocated before the call instead of
// after it, which is unobservable. Its `tail` field becomes the destination, to which the next
// iteration stores its result.
#include "Passes.h"

#include "dtiger/ir/RuntimeFunction.h"
#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace dtiger {
namespace {

/// A recursive call, and the store of its result into the new record that is then returned.
struct ConsSite {
  CallInst *call;
  CallInst *record;
  StoreInst *store;
};

/// Returns the value that the function returns immediately after `block`, or null.
Value *getReturnedValue(BasicBlock &block) {
  if (auto *returnInst = dyn_cast<ReturnInst>(block.getTerminator()))
    return returnInst->getReturnValue();
  BasicBlock *successor = block.getSingleSuccessor();
  auto *returnInst = successor ? dyn_cast<ReturnInst>(successor->getFirstNonPHIIt()) : nullptr;
  return returnInst ? returnInst->getReturnValue()->DoPHITranslation(successor, &block) : nullptr;
}

bool isSelfTailCall(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledFunction() == call->getFunction() && call->isTailCall();
}

/// Returns whether a later instruction in the block may access the same field as `store`. The
/// deferred store to the destination would overwrite a value stored there.
bool mayBeOverwritten(const StoreInst &store) {
  return any_of(make_range(std::next(store.getIterator()), store.getParent()->end()),
                [&](const Instruction &subsequent) {
                  const Value *address = getLoadStorePointerOperand(&subsequent);
                  return address && address->getPointerOffsetFrom(store.getPointerOperand(),
                                                                  store.getDataLayout())
                                            .value_or(0) == 0;
                });
}

std::optional<ConsSite> findConsSite(BasicBlock &block) {
  auto *record = dyn_cast_or_null<CallInst>(getReturnedValue(block));
  if (!record || !isRecordAllocation(record) || record->getParent() != &block)
    return std::nullopt;
  // The instructions after the call will execute before it, so they must not depend on its effects.
  for (Instruction *previous = block.getTerminator(); (previous = previous->getPrevNode());) {
    if (isSelfTailCall(*previous)) {
      auto *store = previous->hasOneUse() ? dyn_cast<StoreInst>(previous->user_back()) : nullptr;
      if (!store || store->getParent() != &block || store->getValueOperand() != previous ||
          mayBeOverwritten(*store))
        break;
      return ConsSite{cast<CallInst>(previous), record, store};
    }
    auto *store = dyn_cast<StoreInst>(previous);
    if (store ? getUnderlyingObject(store->getPointerOperand()) != record
              : previous != record &&
                    (previous->mayReadFromMemory() || !isSafeToSpeculativelyExecute(previous)))
      break;
  }
  return std::nullopt;
}

void eraseTerminator(BasicBlock &block) {
  for (BasicBlock *successor : successors(&block))
    successor->removePredecessor(&block, /*KeepOneInputPHIs=*/true);
  block.getTerminator()->eraseFromParent();
}

/// Builds the loop. Its header has phis for the arguments, the first and the last allocated record,
/// and the destination field in the last record.
class ConsLoopBuilder {
public:
  explicit ConsLoopBuilder(Function &recursiveFunction)
      : function(recursiveFunction), builder(function.getContext()) {
    BasicBlock *entry = &function.getEntryBlock();
    header = SplitBlock(entry, entry->getFirstNonPHIOrDbgOrAlloca());
    builder.SetInsertPoint(header, header->begin());
    for (Argument &argument : function.args()) {
      headerPhis.push_back(builder.CreatePHI(argument.getType(), 2, argument.getName()));
      argument.replaceAllUsesWith(headerPhis.back());
      headerPhis.back()->addIncoming(&argument, entry);
    }
    for (PHINode **phi : {&firstRecord, &lastRecord, &destination}) {
      headerPhis.push_back(*phi = builder.CreatePHI(builder.getPtrTy(), 2));
      (*phi)->addIncoming(ConstantPointerNull::get(builder.getPtrTy()), entry);
    }
  }

  /// An ordinary tail call leaves the destination unchanged.
  void replaceCallWithBackedge(CallInst &call) {
    eraseTerminator(*call.getParent());
    builder.SetInsertPoint(call.getParent());
    emitBackedge(call, {firstRecord, lastRecord, destination});
  }

  void replaceCallWithBackedge(const ConsSite &site) {
    site.store->setOperand(0, ConstantPointerNull::get(builder.getPtrTy()));
    eraseTerminator(*site.call->getParent());
    builder.SetInsertPoint(site.call->getParent());
    emitBackedge(*site.call,
                 {emitDestinationStore(site.record), site.record, site.store->getPointerOperand()});
  }

  void rewriteReturn(ReturnInst &returnInst) {
    builder.SetInsertPoint(returnInst.getParent());
    builder.SetCurrentDebugLocation(returnInst.getDebugLoc());
    Value *result = returnInst.getReturnValue();
    returnInst.eraseFromParent();
    builder.CreateRet(emitDestinationStore(result));
  }

private:
  /// Stores `value` to `destination` unless `lastRecord` is null. Returns the result of the
  /// outermost call.
  Value *emitDestinationStore(Value *value) {
    BasicBlock *predecessor = builder.GetInsertBlock();
    BasicBlock *storeBlock = BasicBlock::Create(function.getContext(), "cons.store", &function);
    BasicBlock *mergeBlock = BasicBlock::Create(function.getContext(), "cons.merge", &function);
    builder.CreateCondBr(builder.CreateIsNull(lastRecord), mergeBlock, storeBlock);
    builder.SetInsertPoint(storeBlock);
    builder.CreateStore(value, destination);
    // A collection may have promoted `lastRecord` to the old generation.
    builder.CreateCall(RUNTIME_FUNCTION(*function.getParent(), tiger_write_barrier),
                       {lastRecord, destination});
    builder.CreateBr(mergeBlock);
    builder.SetInsertPoint(mergeBlock);
    PHINode *result = builder.CreatePHI(builder.getPtrTy(), 2);
    result->addIncoming(value, predecessor);
    result->addIncoming(firstRecord, storeBlock);
    return result;
  }

  void emitBackedge(CallInst &call, ArrayRef<Value *> listState) {
    SmallVector<Value *> values(call.args());
    append_range(values, listState);
    for (const auto [phi, value] : zip_equal(headerPhis, values))
      phi->addIncoming(value, builder.GetInsertBlock());
    builder.CreateBr(header);
    call.eraseFromParent();
  }

  Function &function;
  IRBuilder<> builder;
  BasicBlock *header;
  SmallVector<PHINode *> headerPhis;
  PHINode *firstRecord = nullptr;
  PHINode *lastRecord = nullptr;
  PHINode *destination = nullptr;
};

} // namespace

PreservedAnalyses ConsToLoopPass::run(Function &function, FunctionAnalysisManager & /*analyses*/) {
  if (!function.getReturnType()->isPointerTy())
    return PreservedAnalyses::all();
  SmallVector<ConsSite> sites;
  SmallVector<CallInst *> tailCalls;
  for (BasicBlock &block : function) {
    Instruction *lastInstruction = block.getTerminator()->getPrevNode();
    if (const std::optional<ConsSite> site = findConsSite(block))
      sites.push_back(*site);
    else if (lastInstruction && isSelfTailCall(*lastInstruction) &&
             getReturnedValue(block) == lastInstruction)
      tailCalls.push_back(cast<CallInst>(lastInstruction));
  }
  // With other recursive calls the function still uses stack space, and the write barrier's
  // overhead would outweigh the gain.
  if (sites.empty() || collectSelfCalls(function).size() != sites.size() + tailCalls.size())
    return PreservedAnalyses::all();

  ConsLoopBuilder loopBuilder(function);
  for (const ConsSite &site : sites)
    loopBuilder.replaceCallWithBackedge(site);
  for (CallInst *call : tailCalls)
    loopBuilder.replaceCallWithBackedge(*call);
  SmallVector<ReturnInst *> returns;
  for (BasicBlock &block : function)
    if (auto *returnInst = dyn_cast<ReturnInst>(block.getTerminator()))
      returns.push_back(returnInst);
  for (ReturnInst *returnInst : returns)
    loopBuilder.rewriteReturn(*returnInst);
  EliminateUnreachableBlocks(function);
  return PreservedAnalyses::none();
}

} // namespace dtiger
