// Keeps the compile time of the loop passes linear. ScalarEvolution takes exponential time in the
// depth of a loop nest whose bounds depend on each other, quadratic time in the number of loops in
// a function, and cubic time in the number of loop-carried variables. The first two are bounded by
// outlining loops, and the last by excluding a loop from the loop passes.
//
// This runs after inlining, when variables are in registers and become the outlined function's
// parameters. It outlines the outermost loops possible, so the calls are rarely executed.
#include "DispatchTests.h"
#include "LoopChecks.h"
#include "LoopCloning.h"
#include "Passes.h"

#include "dtiger/ir/SymbolNames.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"

using namespace llvm;

namespace dtiger {
namespace {

constexpr unsigned maxNestHeight = 6;
constexpr size_t maxLoopCount = 48;
constexpr unsigned maxHeaderPhiCount = 48;

void excludeLoopsWithManyVariables(const LoopInfo &loops) {
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (hasNItemsOrLess(loop->getHeader()->phis(), maxHeaderPhiCount))
      continue;
    // A pass on an enclosing loop would compute the final values of the variables.
    for (Loop *excluded = loop; excluded; excluded = excluded->getParentLoop())
      disableLoopPasses(*excluded);
  }
}

/// Appends to `selected` the loops in `loop` that have `height`. Returns the height of `loop`.
unsigned collectLoopsOfHeight(Loop &loop, unsigned height, SmallVectorImpl<Loop *> &selected) {
  unsigned ownHeight = 1;
  for (Loop *inner : loop)
    ownHeight = std::max(ownHeight, 1 + collectLoopsOfHeight(*inner, height, selected));
  if (ownHeight == height)
    selected.push_back(&loop);
  return ownHeight;
}

/// Returns disjoint loops to outline; none if the function is within both limits.
SmallVector<Loop *> selectLoops(const LoopInfo &loops) {
  const SmallVector<Loop *, 4> allLoops = loops.getLoopsInPreorder();
  unsigned height = 0;
  for (const Loop *loop : allLoops)
    height = std::max(height, loop->getLoopDepth());

  SmallVector<Loop *> selected;
  if (height > maxNestHeight) {
    // Heights are measured from the innermost loops, so that those remain in one function.
    for (Loop *loop : loops)
      collectLoopsOfHeight(*loop, alignDown(height - 1, maxNestHeight), selected);
  } else if (allLoops.size() > maxLoopCount) {
    ArrayRef<Loop *> siblings = loops.getTopLevelLoops();
    while (siblings.size() == 1)
      siblings = siblings.front()->getSubLoops();
    selected.assign(siblings);
  }
  return selected;
}

} // namespace

PreservedAnalyses LimitLoopsPass::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  SmallVector<Function *> worklist;
  for (Function &function : module.getFunctionDefs())
    if (!function.hasOptNone())
      worklist.push_back(&function);

  while (!worklist.empty()) {
    Function &function = *worklist.pop_back_val();
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    const SmallVector<Loop *> selected = selectLoops(loops);
    if (selected.empty()) {
      excludeLoopsWithManyVariables(loops);
      continue;
    }
    prepareDispatchTestsForOutlining(function);
    const auto regions = map_to_vector<0>(
        selected, [&](Loop *loop) { return formLoopRegion(*loop, dominators, loops); });
    const CodeExtractorAnalysisCache cache(function);
    const size_t worklistSize = worklist.size();
    for (const SmallVector<BasicBlock *> &region : regions) {
      CodeExtractor extractor(region, nullptr, /*AggregateArgs=*/false, nullptr, nullptr, nullptr,
                              /*AllowVarArgs=*/false, /*AllowAlloca=*/false, nullptr,
                              outlinedRegionSuffix.drop_front().str());
      if (Function *outlined = extractor.extractCodeRegion(cache)) {
        markAsRegionOf(*outlined, function);
        worklist.push_back(outlined);
      }
    }
    if (worklist.size() > worklistSize)
      worklist.push_back(&function);
  }
  return PreservedAnalyses::none();
}

} // namespace dtiger
