// Each variant of the page is generated from the options of the command that would print it, -S or
// --dump-regalloc, so the page shows the same code as those commands.
#include "Explore.h"

#include "OutputFile.h"
#include "PhaseOptions.h"

#include "dtiger/dump/Explorer.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

namespace dtiger {
namespace {

Options getVariantOptions(Options options, const ExplorerVariant &variant) {
  if (variant.abi != options.target)
    options.cpu.reset();
  options.target = variant.abi;
  options.optLevel = variant.optLevel;
  options.debugInfo = false;
  if (variant.tracesAllocation) {
    options.action = ActionKind::Dump;
    options.dumpRegallocFormat = DumpFormat::Text;
    options.promotesVariables = true;
    options.registerLimit = variant.registerLimit;
  } else {
    options.action = ActionKind::EmitAssembly;
    options.verboseAssembly = true;
  }
  return options;
}

GeneratedModule generateModule(const Program &program, const Options &options,
                               Diagnostics &diagnostics) {
  GeneratedModule result{createContext(options), createTarget(options, diagnostics), nullptr};
  if (!result.target)
    return result;
  const SourceManager &sources = diagnostics.getSourceManager();
  result.module = createModule(*result.target, options, *result.context);
  IROptions irOptions = getIROptions(options);
  irOptions.recordsExpressionRanges = true;
  generateIR(program, sources, irOptions, *result.module);
  for (llvm::Function &function : result.module->getFunctionDefs())
    result.target->addFunctionAttributes(function);
  return result;
}

llvm::Expected<std::string> runGraphviz(llvm::StringRef dotPath, llvm::StringRef graphs) {
  TemporaryFile input(getTemporaryDirectory(), "dot");
  const TemporaryFile output(getTemporaryDirectory(), "txt");
  input.writeContents(graphs);
  if (const std::error_code error = input.error ? input.error : output.error)
    return llvm::createStringError("cannot write a temporary file: " + error.message());
  std::string errorMessage;
  if (const int status = llvm::sys::ExecuteAndWait(
          dotPath, {"dot", "-q", "-Tplain"}, /*Env=*/std::nullopt,
          {input.path.str(), output.path.str(), std::nullopt}, /*SecondsToWait=*/0,
          /*MemoryLimit=*/0, &errorMessage))
    return llvm::createStringError(errorMessage.empty() ? "exit status " + std::to_string(status)
                                                        : errorMessage);
  const auto layouts = llvm::MemoryBuffer::getFile(output.path);
  if (!layouts)
    return llvm::errorCodeToError(layouts.getError());
  return (*layouts)->getBuffer().str();
}

} // namespace

void exploreProgram(const Program *program, const Options &options, Diagnostics &diagnostics,
                    llvm::raw_ostream &out) {
  const llvm::ErrorOr<std::string> dotPath = llvm::sys::findProgramByName("dot");
  if (program && !dotPath) {
    diagnostics.report(DiagID::MissingPackages, {}, "Graphviz's 'dot'", "graphviz");
    return;
  }
  writeExplorerPage(
      program,
      {.initialTarget = options.target,
       .optLevel = options.optLevel == 0 ? 2 : options.optLevel,
       .functionName = options.functionFilter,
       .registerLimit = options.registerLimit,
       .threadCount = getThreadCount(options),
       .generateModule =
           [&](const ExplorerVariant &variant) {
             return generateModule(*program, getVariantOptions(options, variant), diagnostics);
           },
       .runGraphviz = [&](llvm::StringRef graphs) { return runGraphviz(*dotPath, graphs); }},
      diagnostics, out);
}

} // namespace dtiger
