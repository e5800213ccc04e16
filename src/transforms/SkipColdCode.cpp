// Optimising an instruction takes as long as executing it tens of thousands of times. This pass
// computes upper bounds of execution counts, from the call graph and the trip counts of loops. A
// function with a low bound is compiled as at -O0, and a loop with one skips the loop passes.
//
// Code that can reach another loop or a recursion is not cold, since inlining that into it may move
// the loop's variables to registers. For the same reason, a function that exchanges pointers with
// an optimised caller is not: they would keep a frame or a record of that caller in memory.
#include "LoopChecks.h"
#include "Passes.h"

#include "dtiger/ir/Metadata.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace dtiger {
namespace {

constexpr uint64_t maxColdCallCount = 64;
constexpr uint64_t maxColdIterationCount = 16'384;
constexpr uint64_t unboundedCount = maxColdIterationCount + 1;
/// Less cold code is optimised like the rest, so that a small example shows what the passes do.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): how LLVM registers an option.
cl::opt<unsigned> minColdInstructionCount("tiger-min-cold-size", cl::init(2000),
                                          cl::desc("Least cold code to skip, in instructions"));
/// ScalarEvolution is slow beyond these; see LimitLoops.cpp.
constexpr unsigned maxAnalyzedLoopDepth = 3;
constexpr unsigned maxAnalyzedFunctionSize = 1000;

bool exchangesPointers(const Function &function) {
  return any_of(function.getFunctionType()->subtypes(),
                [](const Type *type) { return !type->isIntegerTy() && !type->isVoidTy(); });
}

class ColdCodeFinder {
public:
  explicit ColdCodeFinder(FunctionAnalysisManager &analyses) : analyses(analyses) {}

  void analyzeModule(Module &module) {
    const CallGraph callGraph(module);
    SmallVector<Function *> calleesFirst;
    for (auto scc = scc_begin(&callGraph); !scc.isAtEnd(); ++scc) {
      for (const CallGraphNode *node : *scc) {
        if (Function *function = node->getFunction(); function && !function->isDeclaration()) {
          calleesFirst.push_back(function);
          summarizeFunction(*function, scc.hasCycle());
        }
      }
    }
    for (Function *function : reverse(calleesFirst))
      countExecutions(*function);
  }

  SetVector<Function *> coldFunctions;
  SmallVector<Loop *> coldLoops;
  size_t coldInstructionCount = 0;

private:
  struct Summary {
    uint64_t callCount = 0;
    bool reachesCycle = false;
  };

  bool callsCycle(const BasicBlock &block) const {
    return any_of(block, [&](const Instruction &instruction) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      return call && summaries.lookup(call->getCalledFunction()).reachesCycle;
    });
  }

  bool hasOnlyColdCallers(Function &function) const {
    return all_of(function.users(), [&](User *user) {
      Function *caller = cast<CallInst>(user)->getFunction();
      return caller->hasOptNone() || coldFunctions.contains(caller);
    });
  }

  void summarizeFunction(Function &function, bool isRecursive) {
    const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    ReversePostOrderTraversal<const Function *> blocks(&function);
    const bool isUnbounded =
        isRecursive || containsIrreducibleCFG<const BasicBlock *>(blocks, loops);
    const bool reachesCycle =
        isUnbounded || !loops.empty() ||
        any_of(blocks, [&](const BasicBlock *block) { return callsCycle(*block); });
    summaries[&function] = {isUnbounded ? unboundedCount : isEntryPoint(function), reachesCycle};
  }

  /// `entryCount` bounds the number of times that `loop` is entered.
  uint64_t countIterations(Loop &loop, uint64_t entryCount) {
    if (entryCount == unboundedCount || loop.getLoopDepth() > maxAnalyzedLoopDepth)
      return unboundedCount;
    const unsigned tripCount =
        analyses.getResult<ScalarEvolutionAnalysis>(*loop.getHeader()->getParent())
            .getSmallConstantMaxTripCount(&loop);
    return tripCount == 0 ? unboundedCount : std::min(entryCount * tripCount, unboundedCount);
  }

  /// Requires the counts of all callers of `function`.
  void countExecutions(Function &function) {
    const auto [callCount, reachesCycle] = summaries.at(&function);
    const unsigned size = function.getInstructionCount();
    if (callCount <= maxColdCallCount && !reachesCycle &&
        (!exchangesPointers(function) || hasOnlyColdCallers(function))) {
      coldFunctions.insert(&function);
      coldInstructionCount += size;
    }
    const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    SmallDenseMap<const Loop *, uint64_t> counts{{nullptr, callCount}};
    for (Loop *loop : loops.getLoopsInPreorder()) {
      const uint64_t count = size > maxAnalyzedFunctionSize
                                 ? unboundedCount
                                 : countIterations(*loop, counts.at(loop->getParentLoop()));
      counts[loop] = count;
      if (count == unboundedCount || !loop->isInnermost() ||
          any_of(loop->blocks(), [&](const BasicBlock *block) { return callsCycle(*block); }))
        continue;
      coldLoops.push_back(loop);
      for (const BasicBlock *block : loop->blocks())
        coldInstructionCount += block->size();
    }
    for (Instruction &instruction : instructions(function)) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      if (const auto callee = summaries.find(call ? call->getCalledFunction() : nullptr);
          callee != summaries.end())
        callee->second.callCount = std::min(
            callee->second.callCount + counts.at(loops.getLoopFor(instruction.getParent())),
            unboundedCount);
    }
  }

  FunctionAnalysisManager &analyses;
  DenseMap<const Function *, Summary> summaries;
};

} // namespace

PreservedAnalyses SkipColdCodePass::run(Module &module, ModuleAnalysisManager &analyses) {
  if (module.getInstructionCount() < minColdInstructionCount)
    return PreservedAnalyses::all();
  ColdCodeFinder finder(
      analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager());
  finder.analyzeModule(module);
  if (finder.coldInstructionCount >= minColdInstructionCount) {
    for (Function *function : finder.coldFunctions) {
      disableOptimization(*function);
      function->setDoesNotRecurse();
    }
    for (Loop *loop : finder.coldLoops)
      disableLoopPasses(*loop);
  }
  return PreservedAnalyses::none(); // Also frees the analyses.
}

} // namespace dtiger
