// Unrolls the loops with a few iterations inside another loop, such as those over the neighbours of
// a cell. LLVM would unroll them only after tiger-hoist-checks, whose guards cost more than the
// checks of so short a loop. Now the enclosing loop is innermost, and the checks are hoisted out of
// that.
#include "LoopChecks.h"
#include "Passes.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace dtiger {
namespace {

constexpr unsigned maxTripCount = 8;
constexpr unsigned maxUnrolledSize = 300;
/// The unrolled loops of one function have at most this many instructions.
constexpr unsigned maxGrowth = 1500;

/// Returns the number of instructions in `loop`, or 0 if it is not a candidate.
unsigned getCandidateSize(const Loop &loop) {
  const BasicBlock *latch = loop.getLoopLatch();
  BasicBlock *successor = nullptr;
  if (!loop.isInnermost() || loop.isOutermost() || !latch || areLoopPassesDisabled(loop) ||
      !match(latch->getTerminator(), m_Br(m_ICmp(m_Value(), m_ConstantInt()),
                                          m_BasicBlock(successor), m_BasicBlock(successor))))
    return 0;
  unsigned size = 0;
  bool hasCheck = false;
  for (BasicBlock *block : loop.blocks()) {
    hasCheck |= matchRuntimeCheck(*block, loop).has_value();
    for (const Instruction &instruction : *block) {
      if (isFunctionCall(instruction))
        return 0;
      size += !isa<PHINode, GetElementPtrInst, CastInst>(instruction);
    }
  }
  return hasCheck ? size : 0;
}

} // namespace

PreservedAnalyses UnrollShortLoopsPass::run(Function &function, FunctionAnalysisManager &analyses) {
  LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  unsigned growth = 0;
  for (Loop *loop : reverse(loops.getLoopsInPreorder())) {
    const unsigned size = getCandidateSize(*loop);
    if (size == 0)
      continue;
    ScalarEvolution &scalarEvolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    const unsigned tripCount =
        loop->isLoopExiting(loop->getLoopLatch())
            ? scalarEvolution.getSmallConstantTripCount(loop, loop->getLoopLatch())
            : 0;
    if (tripCount == 0 || tripCount > maxTripCount || size * tripCount > maxUnrolledSize ||
        growth > maxGrowth)
      continue;
    growth += size * tripCount;
    DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    AssumptionCache &assumptions = analyses.getResult<AssumptionAnalysis>(function);
    Loop *outermost = loop->getOutermostLoop();
    simplifyLoop(outermost, &dominators, &loops, &scalarEvolution, &assumptions, nullptr,
                 /*PreserveLCSSA=*/false);
    formLCSSARecursively(*loop->getOutermostLoop(), dominators, &loops, &scalarEvolution);
    UnrollLoopOptions options{};
    options.Count = tripCount;
    UnrollLoop(loop, options, &loops, &scalarEvolution, &dominators, &assumptions,
               &analyses.getResult<TargetIRAnalysis>(function), nullptr, /*PreserveLCSSA=*/true);
  }
  return getPreservedAnalyses(growth > 0);
}

} // namespace dtiger
