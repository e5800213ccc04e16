// Selects the functions once, so that an invalid --function is reported before any dump begins.
#include "CodeDump.h"

#include "dtiger/dump/AllocationDump.h"
#include "dtiger/dump/CFGPrinter.h"
#include "dtiger/dump/FrameDump.h"
#include "dtiger/dump/FunctionFilter.h"
#include "dtiger/dump/IRComments.h"
#include "dtiger/ir/SymbolNames.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"

namespace dtiger {
namespace {

void printFunction(const llvm::Function &function, IRCommentWriter *comments,
                   llvm::raw_ostream &out) {
  const std::string frameTypeName = function.getName() == entryPointName
                                        ? mainFrameTypeName.str()
                                        : (frameTypePrefix + function.getName()).str();
  function.print(out, comments);
  if (const auto *frameType = llvm::StructType::getTypeByName(function.getContext(), frameTypeName))
    out << *frameType << '\n';
}

void printIR(llvm::Module &module, llvm::ArrayRef<const llvm::Function *> functions,
             const Options &options, const SourceManager &sources, llvm::raw_ostream &out) {
  const auto comments =
      options.verboseAssembly ? std::make_unique<IRCommentWriter>(module, sources) : nullptr;
  // The comments replace the debug locations, unless something else needs those.
  if (comments && !options.debugInfo && !options.dumpCfg && !options.dumpsRegalloc())
    llvm::StripDebugInfo(module);
  if (options.functionFilter)
    llvm::interleave(
        functions, out,
        [&](const llvm::Function *function) { printFunction(*function, comments.get(), out); },
        "\n");
  else
    module.print(out, comments.get());
}

} // namespace

void dumpCode(const Program &program, llvm::Module &module, const Target &target,
              const Options &options, Diagnostics &diagnostics, llvm::raw_ostream &out) {
  const bool printsIR = options.dumpIR || options.action == ActionKind::EmitLLVM;
  const bool needsIRFunctions = printsIR || options.dumpCfg || options.dumpsRegalloc();
  if (!needsIRFunctions && options.dumpFramesFormat == DumpFormat::None)
    return;
  const std::vector<const FunctionDecl *> decls =
      findDefinitions(program, options.functionFilter, diagnostics);
  std::vector<const llvm::Function *> functions;
  if (needsIRFunctions && !diagnostics.hasErrors())
    functions = findIRFunctions(decls, module, options.functionFilter, diagnostics);
  if (diagnostics.hasErrors())
    return;

  const SourceManager &sources = diagnostics.getSourceManager();
  if (options.dumpFramesFormat != DumpFormat::None)
    dumpFrames(program, decls, options.dumpFramesFormat, module.getDataLayout(), sources, out);
  if (printsIR)
    printIR(module, functions, options, sources, out);
  if (options.dumpCfg)
    printControlFlowGraphs(module, functions, sources, out);
  if (options.promotesVariables)
    promoteVariables(module, target);
  if (options.dumpsRegalloc())
    dumpRegisterAllocation(module, functions, options.dumpRegallocFormat, target, sources, out);
}

} // namespace dtiger
