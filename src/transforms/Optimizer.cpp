// Builds and runs two pipelines: the passes that need the whole program, and then those that need
// only a partition, which end with GC lowering.
//
// The optimisation pipeline is much shorter than LLVM's default: functions are simplified once,
// during inlining, and loops are optimised once, after inlining.
#include "dtiger/transforms/Optimizer.h"

#include "FieldEffects.h"
#include "InlineAdvisor.h"
#include "LoopChecks.h"
#include "Passes.h"

#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/ReplayInlineAdvisor.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/TargetMachine.h"

#include <mutex>

using namespace llvm;
using namespace std::string_literals;

namespace dtiger {
namespace {

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): how LLVM registers an option.
cl::opt<std::string> customPipeline("tiger-passes",
                                    cl::desc("Optimisation pipeline to run, in the syntax of opt"));

constexpr const char *instCombine = "instcombine<no-verify-fixpoint>,";

/// The pipelines have the syntax of `opt -passes=`.
std::string getProgramPipeline(unsigned level) {
  // Eliminates frames and static links, and propagates constants across functions.
  const std::string earlyPasses =
      "tiger-dissolve-main-frame,globaldce,tiger-skip-huge-functions,tiger-inline-library,"
      "function<eager-inv>(sroa,tiger-combine,early-cse,tiger-combine),"
      "tiger-propagate-ranges,function<eager-inv>(tiger-form-switches,simplifycfg,"
      "tiger-restore-store-tags),"
      "globalopt,tiger-propagate-constants,tiger-specialize,globaldce,deadargelim,"s +
      (level < 3 ? "tiger-skip-cold-code," : "") + "tiger-summarize-effects,";

  const std::string inlinerPasses =
      "cgscc(inline,function<eager-inv>(sroa,early-cse<memssa>,tiger-combine,"s + instCombine +
      "simplifycfg,tiger-restore-store-tags,tiger-merge-substring-checks,"
      "tiger-local-records,sroa,jump-threading,tiger-expose-tail-calls,"
      "tiger-cons-to-loop,tailcallelim,simplifycfg,tiger-restore-store-tags),"
      "function-attrs,argpromotion),"
      "tiger-unbox-records,globalopt,deadargelim,tiger-limit-loops,";
  return earlyPasses + inlinerPasses;
}

std::string getFunctionPipeline(unsigned level) {
  const auto enablePassesFromLevel = [&](unsigned minLevel, const std::string &passes) {
    return level >= minLevel ? passes : "";
  };
  const std::string scalarPasses =
      "function<eager-inv>(tiger-local-records," +
      enablePassesFromLevel(2, "tiger-inline-recursion,") + "sroa," +
      enablePassesFromLevel(2, "tiger-unroll-short-loops,") +
      "tiger-combine,correlated-propagation,reassociate,tiger-untag-case-stores,tiger-pin-stores,"
      "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm,simple-loop-unswitch<" +
      (level >= 3 ? "nontrivial" : "no-nontrivial") +
      ">),tiger-unpin-stores,tiger-sink-stores,simplifycfg,gvn,tiger-combine," + instCombine;

  const std::string loopPasses =
      enablePassesFromLevel(
          2, "constraint-elimination,jump-threading,simplifycfg,loop-simplify,"
             "tiger-interchange-loops,tiger-vectorize-searches,tiger-hoist-checks,mem2reg,") +
      "tiger-untag-case-stores,tiger-expose-selectors,tiger-pin-selects,loop(loop-idiom,indvars,"
      "loop-deletion" +
      enablePassesFromLevel(2, ",loop-simplifycfg,loop-unroll-full") +
      "),tiger-unpin-selects,tiger-pin-stores,dse,adce,loop-mssa(licm),tiger-unpin-stores" +
      enablePassesFromLevel(
          2,
          ",mldst-motion,tiger-divide-by-invariants),tiger-multiversion-loops,function<eager-inv>("
          "tiger-vectorize-loops,loop-load-elim") +
      "," + instCombine +
      enablePassesFromLevel(2, "loop-unroll<O2>,tiger-sink-barriers,tiger-prefetch-elements,");

  return scalarPasses + loopPasses +
         "tiger-divide-by-constants,div-rem-pairs,simplifycfg<switch-range-to-icmp;"
         "switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>,"
         "tiger-tabulate-byte-tests,tiger-prefetch-children),";
}

/// No pass that uses alias analysis may follow `tiger-expand-runtime`. A tail call needs no roots,
/// so it must have its final form before they are lowered.
std::string getGCLoweringPipeline(PipelineKind kind) {
  return "tiger-expand-runtime,tiger-register-roots,tiger-guarantee-tail-calls,globaldce,"s +
         (kind == PipelineKind::MachineCode ? "tiger-lower-roots" : "tiger-keep-alive");
}

/// Disables the LLVM 22 transformations that are wrong for Tiger programs and have an option.
void disableUnsoundTransformations() {
  const auto setOption = [](StringRef name, StringRef value) {
    cl::getRegisteredOptions().at(name)->addOccurrence(0, name, value);
  };
  // Run-time SCEV predicates are unsound (llvm-project #215690); see VectorizeLoops.cpp.
  setOption("loop-load-elimination-scev-check-threshold", "0");
  // Skips an infinite inner loop (llvm-project #183906).
  setOption("indvars-predicate-loops", "false");
  // A trip count computed by brute-force evaluation can overflow a later expression (llvm-project
  // #187472).
  setOption("scalar-evolution-max-iterations", "0");
  // Sinking the last use of a pointer below a loop would keep its object alive during that loop.
  setOption("instcombine-code-sinking", "false");
}

template <typename Manager, typename Pass>
void registerPass(PassBuilder &builder, StringRef name, const Pass &pass) {
  builder.getPassInstrumentationCallbacks()->addClassToPassName(Pass::name(), name);
  builder.registerPipelineParsingCallback(
      [=](StringRef parsedName, Manager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (parsedName == name)
          passes.addPass(Pass(pass));
        return parsedName == name;
      });
}

void runPipeline(StringRef pipeline, Module &module, TargetMachine &machine, FieldEffects &effects,
                 function_ref<void(PassInstrumentationCallbacks &)> addCallbacks) {
  static std::once_flag onceFlag; // Other threads may be reading the options.
  std::call_once(onceFlag, disableUnsoundTransformations);
  LoopAnalysisManager loopAnalyses;
  FunctionAnalysisManager functionAnalyses;
  CGSCCAnalysisManager sccAnalyses;
  ModuleAnalysisManager moduleAnalyses;
  PassInstrumentationCallbacks callbacks;
  StandardInstrumentations instrumentations(module.getContext(), /*DebugLogging=*/false);
  instrumentations.registerCallbacks(callbacks, &moduleAnalyses);
  callbacks.registerShouldRunOptionalPassCallback([](StringRef /*pass*/, Any irUnit) {
    const auto *loop = any_cast<const Loop *>(&irUnit);
    return !loop || !areLoopPassesDisabled(**loop);
  });
  if (addCallbacks)
    addCallbacks(callbacks);
  PassBuilder builder(&machine, {}, std::nullopt, &callbacks);

  functionAnalyses.registerPass([&] { return FieldEffectsAA{{}, effects}; });
  functionAnalyses.registerPass([] {
    // In order of increasing cost, because the first conclusive result ends a query.
    AAManager aliasAnalyses;
    aliasAnalyses.registerFunctionAnalysis<TypeBasedAA>();
    aliasAnalyses.registerFunctionAnalysis<FieldEffectsAA>();
    aliasAnalyses.registerFunctionAnalysis<BasicAA>();
    aliasAnalyses.registerFunctionAnalysis<ScopedNoAliasAA>();
    return aliasAnalyses;
  });
  moduleAnalyses.registerPass([] { return PluginInlineAdvisorAnalysis(createInlineAdvisor); });
  builder.registerModuleAnalyses(moduleAnalyses);
  builder.registerCGSCCAnalyses(sccAnalyses);
  builder.registerFunctionAnalyses(functionAnalyses);
  builder.registerLoopAnalyses(loopAnalyses);
  builder.crossRegisterProxies(loopAnalyses, functionAnalyses, sccAnalyses, moduleAnalyses);

#define REGISTER_PASS(id, name, IRUnit)                                                            \
  registerPass<IRUnit##PassManager>(builder, name, id##Pass());
  TIGER_PASSES(REGISTER_PASS)
#undef REGISTER_PASS
  registerPass<ModulePassManager>(builder, "tiger-summarize-effects",
                                  SummarizeEffectsPass{{}, effects});

  moduleAnalyses.getResult<InlineAdvisorAnalysis>(module).tryCreate(
      getInlineParams(), InliningAdvisorMode::Default, {},
      {ThinOrFullLTOPhase::None, InlinePass::CGSCCInliner});
  ModulePassManager passes;
  if (Error error = builder.parsePassPipeline(passes, pipeline))
    reportFatalUsageError(std::move(error));
  passes.run(module, moduleAnalyses);
}

} // namespace

Optimizer::Optimizer(PipelineKind kind, CallbackRegistrar addCallbacks)
    : kind(kind), addCallbacks(addCallbacks), effects(std::make_unique<FieldEffects>()) {}

Optimizer::~Optimizer() = default;

void Optimizer::runProgramPasses(Module &module, TargetMachine &machine) {
  if (!customPipeline.empty())
    runPipeline(customPipeline, module, machine, *effects, addCallbacks);
  runPipeline((customPipeline.empty()
                   ? getProgramPipeline(std::to_underlying(machine.getOptLevel()))
                   : "") +
                  "globaldce,tiger-erase-unread-roots,tiger-plan-tail-calls",
              module, machine, *effects, addCallbacks);
}

void Optimizer::runPartitionPasses(Module &module, TargetMachine &machine) const {
  std::string pipeline = getGCLoweringPipeline(kind);
  if (customPipeline.empty())
    pipeline.insert(0, getFunctionPipeline(std::to_underlying(machine.getOptLevel())));
  // Runs here because the code generator's instance would ignore `disableLoopPasses`.
  if (customPipeline.empty() && kind == PipelineKind::MachineCode)
    pipeline += ",function<eager-inv>(loop(loop-reduce))";
  runPipeline("module(" + pipeline + ")", module, machine, *effects, addCallbacks);
}

} // namespace dtiger
