#include "InlineAdvisor.h"

#include "Passes.h"

#include "dtiger/ir/Metadata.h"
#include "dtiger/ir/OpaqueSelector.h"
#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace dtiger {
namespace {

/// The maximum callee size for each kind of call site. A trivial callee is no larger than its call.
constexpr unsigned trivialCalleeThreshold = 10;
constexpr unsigned defaultThreshold = 45;
constexpr unsigned hotCallThreshold = 130;
constexpr unsigned singleCallThreshold = 600;
/// The size that inlining into its loops may add to a caller, whatever its other code.
constexpr unsigned hotGrowthLimit = 1500;
/// Other calls: from the soft limit on, only trivial callees are inlined; from the hard limit,
/// none.
constexpr unsigned softCallerSizeLimit = 1500;
constexpr unsigned hardCallerSizeLimit = 6000;
/// A larger block is counted even if it terminates the program, since each copy adds compile time.
constexpr unsigned maxFailureBlockSize = 40;
/// Each inlined call adds debug locations and records even when its code is optimised away. These
/// limits on a callee's `InlineHistory` apply with and without `-g`, so that both inline the same.
constexpr unsigned maxInlineDepth = 24;
constexpr unsigned maxInlinedCallCount = 500;

bool isSelfRecursive(Function &function) { return !collectSelfCalls(function).empty(); }

bool hasLoop(const Function &function) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
  FindFunctionBackedges(function, backEdges);
  return !backEdges.empty();
}

class TigerInlineAdvisor final : public InlineAdvisor {
public:
  TigerInlineAdvisor(Module &module, FunctionAnalysisManager &analyses)
      : InlineAdvisor(module, analyses) {}

  void onPassEntry(LazyCallGraph::SCC * /*scc*/) override { callers.clear(); }

protected:
  std::unique_ptr<InlineAdvice> getAdviceImpl(CallBase &call) override {
    return std::make_unique<InlineAdvice>(this, call, getCallerORE(call), shouldInline(call));
  }

private:
  /// A caller's current size, and those of its original calls that may execute repeatedly.
  struct CallerInfo {
    unsigned size;
    SmallPtrSet<const Instruction *, 8> hotCalls;
    SmallPtrSet<const Instruction *, 8> loopCalls; ///< The hot calls that are in a loop.
    /// The hot calls for which a part of `hotGrowthLimit` is reserved.
    SmallPtrSet<const Instruction *, 8> reservedCalls;
  };

  /// The calls that were inlined into a function, directly or through its callees.
  struct InlineHistory {
    unsigned depth = 0;
    unsigned callCount = 0;
  };

  /// Reserves the budget for the most deeply nested calls first, since LLVM asks in program order.
  void findHotCalls(Function &function, CallerInfo &caller) {
    const LoopInfo &loops = FAM.getResult<LoopAnalysis>(function);
    const bool isRecursive = isSelfRecursive(function);
    SmallVector<std::pair<unsigned, const CallInst *>> callsByDepth;
    for (const Instruction &instruction : instructions(function))
      if (const auto *call = dyn_cast<CallInst>(&instruction))
        if (const unsigned depth = isRecursive + loops.getLoopDepth(call->getParent()))
          callsByDepth.emplace_back(depth, call);
    stable_sort(callsByDepth, [](auto left, auto right) { return left.first > right.first; });
    unsigned growth = 0;
    for (const auto &[depth, call] : callsByDepth) {
      caller.hotCalls.insert(call);
      if (loops.getLoopFor(call->getParent()))
        caller.loopCalls.insert(call);
      const Function *callee = call->getCalledFunction();
      if (!callee || callee->isDeclaration() || callee == &function || growth >= hotGrowthLimit)
        continue;
      const unsigned limit = callee->hasOneUse() ? singleCallThreshold : hotCallThreshold;
      if (const unsigned size = getHotInstructionCost(*callee, limit); size <= limit) {
        growth += size;
        caller.reservedCalls.insert(call);
      }
    }
  }

  CallerInfo &getCallerInfo(Function &function) {
    const auto [entry, isNew] = callers.try_emplace(&function);
    if (isNew) {
      entry->second.size = getHotInstructionCost(function, hardCallerSizeLimit);
      findHotCalls(function, entry->second);
    }
    return entry->second;
  }

  bool shouldInline(CallBase &call) {
    Function &callee = *call.getCalledFunction();
    if (call.getCaller()->hasOptNone() || callee.hasFnAttribute(Attribute::NoInline))
      return false;
    const InlineHistory calleeHistory = histories.lookup(callee.getName());
    if (calleeHistory.depth >= maxInlineDepth || calleeHistory.callCount >= maxInlinedCallCount)
      return false;
    CallerInfo &caller = getCallerInfo(*call.getCaller());
    const unsigned limit = getThreshold(call, caller);
    const unsigned size = getHotInstructionCost(callee, limit);
    if (size > limit || isSelfRecursive(callee))
      return false;
    // The overhead of one call is negligible relative to a loop in `callee`. Duplicating that loop
    // is profitable only in another loop, or if it allows SROA to eliminate a frame. Moving a large
    // one costs time too, since the loop passes are superlinear in the size of a function.
    const bool isCheapMove =
        callee.hasOneUse() && size <= hotCallThreshold && !isEntryPoint(*call.getCaller());
    if (!caller.loopCalls.contains(&call) && !isCheapMove &&
        none_of(call.args(), IsaPred<AllocaInst>) && hasLoop(callee))
      return false;
    caller.size += size;
    InlineHistory &history = histories[call.getCaller()->getName()];
    history.depth = std::max(history.depth, calleeHistory.depth + 1);
    history.callCount += calleeHistory.callCount + 1;
    // Inlining deletes `call`, and a new instruction may reuse its address.
    caller.hotCalls.erase(&call);
    caller.loopCalls.erase(&call);
    caller.reservedCalls.erase(&call);
    return true;
  }

  static unsigned getThreshold(const CallBase &call, const CallerInfo &caller) {
    if (caller.size >= softCallerSizeLimit && !caller.reservedCalls.contains(&call))
      return caller.size < hardCallerSizeLimit ? trivialCalleeThreshold : 0;
    if (call.getCalledFunction()->hasOneUse())
      return singleCallThreshold;
    if (caller.hotCalls.contains(&call))
      return hotCallThreshold;
    return isEntryPoint(*call.getCaller()) ? trivialCalleeThreshold : defaultThreshold;
  }

  DenseMap<const Function *, CallerInfo> callers;
  /// Keyed by function name, which is preserved when a pass changes a function's parameters.
  StringMap<InlineHistory> histories;
};

} // namespace

unsigned getHotInstructionCost(const Function &function, unsigned limit) {
  unsigned size = 0;
  for (const BasicBlock &block : function) {
    if (terminatesProgram(block) && !block.isEntryBlock() && isa<CallInst>(block.front()) &&
        hasNItemsOrLess(block, maxFailureBlockSize))
      continue;
    for (const Instruction &instruction : block) {
      if (isa<PHINode, GetElementPtrInst, CastInst, AllocaInst, ExtractValueInst, InsertValueInst>(
              instruction) ||
          isOpaqueSelector(instruction))
        continue;
      size += isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction) ? 4 : 1;
      if (size > limit)
        return size;
    }
  }
  return size;
}

InlineAdvisor *createInlineAdvisor(Module &module, FunctionAnalysisManager &analyses,
                                   InlineParams /*params*/, InlineContext /*context*/) {
  return new TigerInlineAdvisor(module, analyses);
}

} // namespace dtiger
