// No library reads the command line. Each has its own options struct, which is initialised here.
#include "PhaseOptions.h"

#include "dtiger/codegen/RegisterAllocator.h"
#include "dtiger/support/Limits.h"
#include "dtiger/support/Printable.h"
#include "runtime/platform/SystemLimits.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Threading.h"

namespace dtiger {
namespace {

/// Unoptimised assembly without -g is meant for reading, so it has no backtrace labels or table.
bool needsBacktraceTable(const Options &options) {
  return options.generatesObject() ||
         (options.emitsMachineCode() && (options.optLevel > 0 || options.debugInfo));
}

/// Dumps and assembly comments read source lines and variable names from debug information.
DebugLevel getDebugLevel(const Options &options) {
  if (options.debugInfo || options.dumpsRegalloc())
    return DebugLevel::Full;
  if (options.dumpCfg || (options.verboseAssembly && !options.generatesObject()))
    return DebugLevel::Lines;
  return needsBacktraceTable(options) ? DebugLevel::Calls : DebugLevel::None;
}

FrontendPhase getLastFrontendPhase(const Options &options) {
  if (!options.runsPhase(Phase::Bind))
    return FrontendPhase::Parse;
  // The annotations of -v include escapes.
  if (options.runsPhase(Phase::GenerateIR) || options.verbose)
    return FrontendPhase::FindEscapes;
  return options.runsPhase(Phase::CheckTypes) ? FrontendPhase::CheckTypes : FrontendPhase::Bind;
}

ParseOptions getParseOptions(const Options &options) {
  return {.dialect = options.dialect,
          .importDirectories = options.importDirectories,
          .lexerTrace = options.traceLexer ? &llvm::outs() : nullptr,
          .parserTrace = options.traceParser ? &llvm::outs() : nullptr,
          .isRestricted = options.isRestricted};
}

} // namespace

FrontendOptions getFrontendOptions(const Options &options) {
  return {.parseOptions = getParseOptions(options),
          .lastPhase = getLastFrontendPhase(options),
          .skipsTypeChecking = !options.runsPhase(Phase::CheckTypes),
          .requiresIntResult = options.printsResult};
}

ASTDumpOptions getASTDumpOptions(const Options &options) {
  const bool isBound = options.runsPhase(Phase::Bind);
  return {.format = options.dumpASTFormat,
          .policy = {.showAnnotations = options.verbose && isBound,
                     .showTypes = options.runsPhase(Phase::CheckTypes)},
          .functionName = options.functionFilter,
          .dialect = options.dialect,
          .isBound = isBound};
}

IROptions getIROptions(const Options &options) {
  const bool isOptimizing = options.optLevel > 0;
  return {.forOptimizer = isOptimizing,
          .preciseRoots = isOptimizing || needsRootFrames(options),
          .outlineLargeFunctions =
              isOptimizing || (options.generatesObject() && !options.debugInfo),
          .printResult = options.printsResult,
          .debugLevel = getDebugLevel(options),
          .recordsExpressionRanges = options.dumpsRegalloc()};
}

bool needsRootFrames(const Options &options) {
  return options.runsPhase(Phase::GenerateCode) && !options.promotesVariables;
}

bool shouldCompileEachFunction(const Options &options) {
  return options.emitsMachineCode() && options.optLevel == 0 &&
         getDebugLevel(options) <= DebugLevel::Calls;
}

CodeFormat getCodeFormat(const Options &options) {
  return options.action == ActionKind::EmitAssembly ? CodeFormat::Assembly : CodeFormat::Object;
}

std::unique_ptr<Target> createTarget(const Options &options, Diagnostics &diagnostics) {
  if (llvm::Error error = parseLLVMOptions(options.llvmArguments)) {
    diagnostics.report(DiagID::BadLLVMOption, {}, llvm::toString(std::move(error)));
    return nullptr;
  }
  const std::string cpu = options.cpu.value_or(
      options.action == ActionKind::Run && options.target->isHost() ? "native" : "");
  std::unique_ptr<Target> target = Target::create(
      {*options.target, options.optLevel, cpu, options.intelSyntax,
       options.verboseAssembly ? &diagnostics.getSourceManager() : nullptr,
       options.coloringAllocator || options.registerLimit || options.dumpsRegalloc(),
       needsBacktraceTable(options), options.keepsFramePointer, options.disablesInlining});
  if (!target)
    diagnostics.report(DiagID::BadOptionValue, {}, cpu, "-march=CPU");
  return target;
}

std::optional<unsigned> getRequestedPartitionCount(const Options &options) {
  // DWARF and the textual outputs describe one module.
  if (!options.generatesObject() || options.debugInfo)
    return 1;
  // LLVM's options print one module too.
  return options.llvmArguments.empty() ? options.partitionCount
                                       : options.partitionCount.value_or(1);
}

unsigned getThreadCount(const Options &options) {
  if (!options.llvmArguments.empty())
    return 1;
  // Under `ulimit -v`, the stacks and the arenas of malloc must leave most of it to the heap.
  const size_t maxCount = runtime::getAvailableAddressSpace() / (4 * size_t{compilerStackBytes});
  return std::clamp<size_t>(
      maxCount, 1,
      llvm::hardware_concurrency(options.threadCount.value_or(0)).compute_thread_count());
}

std::unique_ptr<llvm::LLVMContext> createContext(const Options &options) {
  auto context = std::make_unique<llvm::LLVMContext>();
  // Value names cost compile time and matter only in human-readable output.
  context->setDiscardValueNames(options.emitsMachineCode() && !options.verboseAssembly &&
                                options.llvmArguments.empty());
  return context;
}

std::unique_ptr<llvm::Module> createModule(const Target &target, const Options &options,
                                           llvm::LLVMContext &context) {
  auto module =
      std::make_unique<llvm::Module>(escapeUnprintable(options.sourcePath.value_or("")), context);
  target.configureModule(*module);
  if (options.registerLimit)
    regalloc::setRegisterLimit(*module, *options.registerLimit);
  return module;
}

} // namespace dtiger
