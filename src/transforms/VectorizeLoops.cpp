// Runs LLVM's loop vectoriser on only those loops for which it needs no run-time SCEV predicate.
//
// LLVM 22 assumes that a no-wrap predicate on an index implies the same for a narrower index, and
// omits the second check (llvm-project #215690). The vectoriser has no option that disables
// predicates, so this pass first performs each query that could add one. It also works around three
// other vectoriser bugs, described below.
#include "VectorizeLoops.h"

#include "LoopChecks.h"
#include "Passes.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/DemandedBits.h"
#include "llvm/Analysis/LoopAccessAnalysis.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Vectorize/LoopVectorize.h"

using namespace llvm;

namespace dtiger {
namespace {

/// Returns whether the trip count, an induction variable or an address of `loop` is computable only
/// under a predicate.
bool needsPredicates(Loop &loop, ScalarEvolution &scalarEvolution,
                     LoopAccessInfoManager &accesses) {
  SmallVector<const SCEVPredicate *> predicates;
  scalarEvolution.getPredicatedBackedgeTakenCount(&loop, predicates);
  scalarEvolution.getPredicatedSymbolicMaxBackedgeTakenCount(&loop, predicates);
  scalarEvolution.getPredicatedConstantMaxBackedgeTakenCount(&loop, predicates);
  const auto convertValueToRecurrence = [&](Value *value) {
    if (value && predicates.empty() && scalarEvolution.isSCEVable(value->getType()))
      scalarEvolution.convertSCEVToAddRecWithPredicates(scalarEvolution.getSCEV(value), &loop,
                                                        predicates);
  };
  for (PHINode &phi : loop.getHeader()->phis())
    convertValueToRecurrence(&phi);
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block)
      convertValueToRecurrence(getLoadStorePointerOperand(&instruction));
  return !predicates.empty() || accesses.getInfo(loop).getPSE().getPredicate().getComplexity() > 0;
}

/// ScalarEvolution treats the exit condition of `loop` as a constant in all its uses, so a variable
/// that is incremented by it has an incorrect final value (llvm-project #205799).
bool usesExitConditionAsValue(const Loop &loop) {
  const auto *exit = dyn_cast<BranchInst>(loop.getExitingBlock()->getTerminator());
  return !exit || !exit->getCondition()->hasOneUse();
}

/// LoopAccessAnalysis splits a phi of addresses into its inputs, and then misses the dependence on
/// an input that is loop-invariant (llvm-project #186922).
bool hasAddressPhi(const Loop &loop) {
  return any_of(drop_begin(loop.blocks()), [](const BasicBlock *block) {
    return any_of(block->phis(), [](const PHINode &phi) {
      return any_of(phi.users(),
                    [&](const User *user) { return getLoadStorePointerOperand(user) == &phi; });
    });
  });
}

/// InstCombine sinks a masked load to a `select` of its value, even past a store to the same
/// address (llvm-project #215453). A `freeze` between them prevents this.
void freezeMaskedLoads(Function &function) {
  for (Instruction &load : instructions(function)) {
    if (!PatternMatch::match(&load, PatternMatch::m_Intrinsic<Intrinsic::masked_load>()))
      continue;
    auto *frozen = new FreezeInst(&load, "", std::next(load.getIterator()));
    load.replaceUsesWithIf(frozen, [&](const Use &use) { return use.getUser() != frozen; });
  }
}

} // namespace

bool isVectorizationCandidate(Loop &loop, LoopInfo &loops) {
  // A loop that still has a run-time check or a `break` has several exits.
  if (!loop.isInnermost() || !loop.getExitingBlock() || usesExitConditionAsValue(loop) ||
      hasAddressPhi(loop) || areLoopPassesDisabled(loop))
    return false;
  LoopBlocksRPO blocks(&loop);
  blocks.perform(&loops);
  return !containsIrreducibleCFG<const BasicBlock *>(blocks, loops);
}

PreservedAnalyses VectorizeLoopsPass::run(Function &function, FunctionAnalysisManager &analyses) {
  LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  SmallVector<Loop *, 4> candidates = loops.getLoopsInPreorder();
  erase_if(candidates, [&](Loop *loop) { return !isVectorizationCandidate(*loop, loops); });
  if (candidates.empty())
    return PreservedAnalyses::all();

  LoopVectorizePass vectorizer;
  vectorizer.LI = &loops;
  vectorizer.SE = &analyses.getResult<ScalarEvolutionAnalysis>(function);
  vectorizer.TTI = &analyses.getResult<TargetIRAnalysis>(function);
  vectorizer.DT = &analyses.getResult<DominatorTreeAnalysis>(function);
  vectorizer.TLI = &analyses.getResult<TargetLibraryAnalysis>(function);
  vectorizer.AC = &analyses.getResult<AssumptionAnalysis>(function);
  vectorizer.DB = &analyses.getResult<DemandedBitsAnalysis>(function);
  vectorizer.ORE = &analyses.getResult<OptimizationRemarkEmitterAnalysis>(function);
  vectorizer.LAIs = &analyses.getResult<LoopAccessAnalysis>(function);
  vectorizer.AA = &analyses.getResult<AAManager>(function);
  vectorizer.PSI = nullptr;
  vectorizer.GetBFI = [&]() -> BlockFrequencyInfo & {
    return analyses.getResult<BlockFrequencyAnalysis>(function);
  };

  for (Loop *loop : loops)
    simplifyLoop(loop, vectorizer.DT, &loops, vectorizer.SE, vectorizer.AC, nullptr,
                 /*PreserveLCSSA=*/false);
  for (Loop *loop : reverse(candidates)) {
    formLCSSARecursively(*loop, *vectorizer.DT, &loops, vectorizer.SE);
    if (!needsPredicates(*loop, *vectorizer.SE, *vectorizer.LAIs))
      vectorizer.processLoop(loop);
    vectorizer.LAIs->clear();
  }
  freezeMaskedLoads(function);
  return PreservedAnalyses::none();
}

} // namespace dtiger
