// The pipeline: one call for each phase, with the error checks and the dumps between the calls.
#include "Driver.h"

#include "CodeDump.h"
#include "Explore.h"
#include "MallocTuning.h"
#include "PhaseOptions.h"

#include "dtiger/dump/ASTDump.h"
#include "dtiger/support/Parallel.h"
#include "dtiger/transforms/ModuleSplitter.h"
#include "dtiger/transforms/Optimizer.h"

#include "llvm/Target/TargetMachine.h"

#include <utility>

namespace dtiger {
namespace {

constexpr const char *irGenerationPhase = "generating the IR of";
constexpr const char *codeGenerationPhase = "generating the machine code of";
constexpr const char *verificationPhase = "verifying the IR of";

const char *getPhaseName(FrontendPhase phase) {
  switch (phase) {
  case FrontendPhase::Read: return "reading";
  case FrontendPhase::Parse: return "parsing";
  case FrontendPhase::Bind: return "binding the names of";
  case FrontendPhase::CheckTypes: return "checking the types of";
  case FrontendPhase::FindEscapes: return "finding the escapes of";
  }
  std::unreachable();
}

template <typename IRUnit> void verifyIROrAbort(const IRUnit &unit) {
  if (llvm::Error error = verifyIR(unit))
    llvm::reportFatalInternalError(std::move(error));
}

} // namespace

void Driver::compileFile(llvm::StringRef path) {
  sources.debugPrefixMap = options.debugPrefixMap;
  FrontendOptions frontendOptions = getFrontendOptions(options);
  frontendOptions.onPhaseBegin = [this](FrontendPhase phase) {
    timer.beginPhase(getPhaseName(phase));
  };
  const bool isValid = compiler.compileFile(path, frontendOptions);
  if (options.action == ActionKind::Explore && !sources.getFiles().empty()) {
    timer.beginPhase("generating the explorer page of");
    exploreProgram(isValid ? &compiler.getProgram() : nullptr, options, diagnostics, codeStream);
    return;
  }
  if (!isValid)
    return;
  program = &compiler.getProgram();
  if (options.dumpASTFormat != DumpFormat::None)
    dumpAST(*program, getASTDumpOptions(options), diagnostics, getTextStream());
  if (!options.runsPhase(Phase::GenerateIR))
    return;

  timer.beginPhase("setting up the target of");
  useHugePagesForHeap();
  target = createTarget(options, diagnostics);
  if (!target)
    return;
  context = createContext(options);
  if (shouldCompileEachFunction(options))
    compileEachFunction();
  else
    compileModule();
}

void Driver::compileModule() {
  timer.beginPhase(irGenerationPhase);
  module = createModule(*target, options, *context);
  generateIR(*program, sources, getIROptions(options), *module);
  for (llvm::Function &function : module->getFunctionDefs())
    target->addFunctionAttributes(function);
  if (options.optLevel == 0 && needsRootFrames(options))
    lowerRoots(*module);
  if (options.optLevel > 0 && optimizeAndCompilePartitions())
    return;
  timer.beginPhase(verificationPhase);
  verifyIROrAbort(*module);
  if (options.action == ActionKind::EmitLLVM)
    protectRecursiveFunctions(*module);
  if (!diagnostics.hasErrors())
    dumpCode(*program, *module, *target, options, diagnostics, getTextStream());
  if (!options.emitsMachineCode())
    return;

  timer.beginPhase(codeGenerationPhase);
  code = target->emitCode(*module, getCodeFormat(options));
}

bool Driver::optimizeAndCompilePartitions() {
  timer.beginPhase("optimising");
  Optimizer optimizer(options.runsPhase(Phase::GenerateCode) ? PipelineKind::MachineCode
                                                             : PipelineKind::ReadableIR);
  optimizer.runProgramPasses(*module, *target->machine);
  const ModuleSplitter splitter(*module, getRequestedPartitionCount(options));
  if (splitter.getPartitionCount() == 1) {
    optimizer.runPartitionPasses(*module, *target->machine);
    return false;
  }
  compilePartitions(splitter.getPartitionCount(), [&](unsigned index, const Target &ownTarget,
                                                      llvm::LLVMContext &ownContext) {
    const std::unique_ptr<llvm::Module> partition = splitter.loadPartition(index, ownContext);
    optimizer.runPartitionPasses(*partition, *ownTarget.machine);
    verifyIROrAbort(*partition);
    if (llvm::all_of(partition->getFunctionDefs(), isColdFunction))
      ownTarget.machine->setOptLevel(llvm::CodeGenOptLevel::None);
    return ownTarget.emitCode(*partition, CodeFormat::Object);
  });
  return true;
}

// Each function's IR is verified and lowered while it is in the CPU cache, and its memory is reused
// for the next function.
void Driver::compileEachFunction() {
  timer.beginPhase(irGenerationPhase);
  const std::shared_ptr<const IRPlan> plan = planIR(*program, sources, getIROptions(options));
  const std::vector<Partition> partitions =
      planPartitions(getFunctionCosts(*plan), getRequestedPartitionCount(options));
  const unsigned count = partitions.size();
  const auto beginPhase = [&](const char *phase) {
    if (count == 1)
      timer.beginPhase(phase);
  };
  const auto compilePartition = [&](unsigned index, const Target &ownTarget,
                                    llvm::LLVMContext &ownContext) {
    const std::unique_ptr<llvm::Module> partition = createModule(ownTarget, options, ownContext);
    setPartitionID(*partition, {index, count});
    BodyGenerator generateBody = declareIR(*plan, partitions[index], *partition);
    beginPhase(codeGenerationPhase);
    return ownTarget.emitCode(*partition, getCodeFormat(options), [&](llvm::Function &function) {
      beginPhase(irGenerationPhase);
      generateBody(function);
      lowerRoots(function);
      ownTarget.addFunctionAttributes(function);
      beginPhase(verificationPhase);
      verifyIROrAbort(function);
      beginPhase(codeGenerationPhase);
    });
  };
  if (count == 1)
    code = compilePartition(0, *target, *context);
  else
    compilePartitions(count, compilePartition);
}

void Driver::compilePartitions(unsigned count, PartitionCompiler compilePartition) {
  timer.beginPhase("compiling the partitions of");
  partitionObjects.resize(count);
  runInParallel(count, getThreadCount(options), [&](size_t index) {
    useHugePagesForHeap();
    partitionObjects[index] = compilePartition(index, *target->clone(), *createContext(options));
  });
}

std::vector<llvm::StringRef> Driver::getCode() const {
  std::vector<llvm::StringRef> contents;
  contents.reserve(partitionObjects.size());
  for (const CodeBuffer &buffer : partitionObjects)
    contents.emplace_back(buffer.data(), buffer.size());
  if (contents.empty() && options.sourcePath)
    contents.emplace_back(code.data(), code.size());
  return contents;
}

llvm::raw_ostream &Driver::getTextStream() {
  if (options.outputPath == "-")
    return llvm::outs();
  return codeStream;
}

} // namespace dtiger
