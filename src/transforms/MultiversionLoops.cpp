// Vectorises hot loops with AVX2 in an executable that runs on every x86-64 processor.
//
// Target features belong to a function, so a clone of the loop is outlined and vectorised there. It
// executes if the runtime has found AVX2 and the trip count repays the call. The original loop
// stays scalar, so that the compile time does not double. If the vectoriser rejects the clone, it
// is deleted.
#include "LoopChecks.h"
#include "LoopCloning.h"
#include "Passes.h"
#include "VectorizeLoops.h"

#include "dtiger/ir/Metadata.h"
#include "dtiger/ir/TargetABI.h"

#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/Analysis/LoopAccessAnalysis.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace dtiger {
namespace {

constexpr unsigned minAVX2TripCount = 16;
/// A loop with a smaller bound on its trip count is vectorised in place.
constexpr unsigned minMaxTripCount = 32;
constexpr unsigned avx2RegisterBits = 256;

struct VersionedLoop {
  Loop *scalarLoop;
  BranchInst *dispatch;
  SmallVector<BasicBlock *> region{};
};

/// Returns whether `loop` has an indirect access, which AVX2 would only emulate with scalar ones.
bool hasIndirectAccess(const Loop &loop, ScalarEvolution &scalarEvolution) {
  return any_of(loop.blocks(), [&](BasicBlock *block) {
    return any_of(*block, [&](Instruction &instruction) {
      Value *address = getLoadStorePointerOperand(&instruction);
      return address && scalarEvolution.getLoopDisposition(scalarEvolution.getSCEV(address),
                                                           &loop) == ScalarEvolution::LoopVariant;
    });
  });
}

/// Predicts the vectoriser's decision, so that few loops are cloned in vain.
bool isLikelyVectorizable(Loop &loop, ScalarEvolution &scalarEvolution, DominatorTree &dominators,
                          LoopAccessInfoManager &accesses) {
  const SCEV *count = scalarEvolution.getBackedgeTakenCount(&loop);
  if (isa<SCEVCouldNotCompute>(count) ||
      scalarEvolution.getUnsignedRangeMax(count).ult(minMaxTripCount - 1) ||
      !SCEVExpander(scalarEvolution, "count").isSafeToExpand(count) ||
      hasIndirectAccess(loop, scalarEvolution))
    return false;
  return all_of(loop.getHeader()->phis(),
                [&](PHINode &phi) {
                  InductionDescriptor induction;
                  RecurrenceDescriptor reduction;
                  return InductionDescriptor::isInductionPHI(&phi, &loop, &scalarEvolution,
                                                             induction) ||
                         RecurrenceDescriptor::isReductionPHI(&phi, &loop, reduction, nullptr,
                                                              nullptr, nullptr, &scalarEvolution) ||
                         RecurrenceDescriptor::isFixedOrderRecurrence(&phi, &loop, &dominators);
                }) &&
         accesses.getInfo(loop).canVectorizeMemory();
}

/// Emits, before `loop`, the condition under which its scalar version executes.
Value *emitScalarCondition(Loop &loop, ScalarEvolution &scalarEvolution) {
  IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
  const SCEV *count = scalarEvolution.getBackedgeTakenCount(&loop);
  Value *isShort =
      builder.CreateICmpULT(SCEVExpander(scalarEvolution, "count")
                                .expandCodeFor(count, count->getType(), builder.GetInsertPoint()),
                            ConstantInt::get(count->getType(), minAVX2TripCount - 1), "is_short");
  Module &module = *loop.getHeader()->getModule();
  LoadInst *hasAVX2 = builder.CreateLoad(
      builder.getInt8Ty(), module.getOrInsertGlobal("tiger_has_avx2", builder.getInt8Ty()));
  return builder.CreateOr(builder.CreateFreeze(isShort), builder.CreateIsNull(hasAVX2),
                          "is_scalar");
}

SmallVector<VersionedLoop> versionLoops(Function &function, FunctionAnalysisManager &analyses) {
  LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  SmallVector<VersionedLoop> versions;
  for (Loop *loop : loops.getLoopsInPreorder()) {
    // A loop that executes once is limited by page faults and cache misses.
    if ((loop->isOutermost() && isEntryPoint(function)) || !loop->isLoopSimplifyForm() ||
        !isVectorizationCandidate(*loop, loops))
      continue;
    ScalarEvolution &scalarEvolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    LoopAccessInfoManager &accesses = analyses.getResult<LoopAccessAnalysis>(function);
    if (!isLikelyVectorizable(*loop, scalarEvolution, dominators, accesses))
      continue;
    accesses.clear();
    formLCSSA(*loop, dominators, &loops, &scalarEvolution);
    BasicBlock *dispatchBlock = loop->getLoopPreheader();
    Loop &clone = versionLoop(*loop, emitScalarCondition(*loop, scalarEvolution), ".avx2", loops,
                              dominators, scalarEvolution);
    versions.push_back({loop, cast<BranchInst>(dispatchBlock->getTerminator()),
                        formLoopRegion(clone, dominators, loops)});
  }
  return versions;
}

/// Returns whether `outlined` has been vectorised.
bool vectorizeWithAVX2(Function &outlined, FunctionAnalysisManager &analyses) {
  const StringRef features = outlined.getFnAttribute("target-features").getValueAsString();
  outlined.addFnAttr("target-features", features.empty() ? "+avx2" : features.str() + ",+avx2");
  // The caller's variables stay in their registers.
  outlined.setCallingConv(CallingConv::PreserveMost);
  cast<CallInst>(outlined.user_back())->setCallingConv(CallingConv::PreserveMost);
  analyses.invalidate(outlined, VectorizeLoopsPass::run(outlined, analyses));
  return any_of(instructions(outlined),
                [](const Instruction &instruction) { return instruction.getType()->isVectorTy(); });
}

void multiversionLoops(Function &function, FunctionAnalysisManager &analyses) {
  const SmallVector<VersionedLoop> versions = versionLoops(function, analyses);
  if (versions.empty())
    return;
  const CodeExtractorAnalysisCache cache(function);
  SmallVector<Function *> rejected;
  for (const VersionedLoop &version : versions) {
    Function *outlined =
        CodeExtractor(version.region, nullptr, /*AggregateArgs=*/false, nullptr, nullptr, nullptr,
                      /*AllowVarArgs=*/false, /*AllowAlloca=*/false, nullptr, "avx2")
            .extractCodeRegion(cache);
    if (outlined && vectorizeWithAVX2(*outlined, analyses)) {
      markAsRegionOf(*outlined, function);
      disableLoopPasses(*version.scalarLoop);
      continue;
    }
    version.dispatch->setCondition(ConstantInt::getTrue(function.getContext()));
    if (outlined)
      rejected.push_back(outlined);
  }
  analyses.invalidate(function, PreservedAnalyses::none());
  removeUnreachableBlocks(function);
  for (Function *outlined : rejected) {
    analyses.clear(*outlined, outlined->getName());
    outlined->eraseFromParent();
  }
}

} // namespace

PreservedAnalyses MultiversionLoopsPass::run(Module &module, ModuleAnalysisManager &analyses) {
  if (getTargetABI(module).architecture != Architecture::X86_64)
    return PreservedAnalyses::all();
  auto &functionAnalyses =
      analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
  const size_t functionCount = module.size();
  for (Function *function : to_vector(make_pointer_range(module.getFunctionDefs())))
    if (!function->hasOptNone() &&
        functionAnalyses.getResult<TargetIRAnalysis>(*function)
                .getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector)
                .getFixedValue() < avx2RegisterBits)
      multiversionLoops(*function, functionAnalyses);
  // The analyses of each changed function have been invalidated.
  PreservedAnalyses preserved = getPreservedAnalyses(module.size() != functionCount);
  preserved.preserveSet<AllAnalysesOn<Function>>();
  preserved.preserve<FunctionAnalysisManagerModuleProxy>();
  return preserved;
}

} // namespace dtiger
