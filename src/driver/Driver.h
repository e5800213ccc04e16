// Runs the phases of the pipeline, up to `Options::lastPhase`, on one program.
#pragma once

#include "PhaseTimer.h"

#include "dtiger/codegen/Target.h"
#include "dtiger/driver/Options.h"
#include "dtiger/frontend/CompilerInstance.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

namespace dtiger {

class Driver {
public:
  Driver(const Options &options, CompilerInstance &compiler, PhaseTimer &timer)
      : options(options), compiler(compiler), timer(timer) {}

  /// Requires a stack of `compilerStackBytes`.
  void compileFile(llvm::StringRef path);

  /// Returns the contents of the output, or the object of each partition.
  std::vector<llvm::StringRef> getCode() const;

  Program *program = nullptr; ///< Null unless the front end has run without errors.

private:
  using PartitionCompiler =
      llvm::function_ref<CodeBuffer(unsigned, const Target &, llvm::LLVMContext &)>;

  void compileModule();
  /// Returns false if the module is left to be compiled as a whole.
  bool optimizeAndCompilePartitions();
  void compileEachFunction();
  /// Calls `compilePartition` for each index below `count`, on the available threads.
  void compilePartitions(unsigned count, PartitionCompiler compilePartition);
  /// Returns the stream for dumps and IR. Standard output is written without buffering in `code`.
  llvm::raw_ostream &getTextStream();

  const Options &options;
  CompilerInstance &compiler;
  SourceManager &sources = compiler.getSourceManager();
  Diagnostics &diagnostics = compiler.getDiagnostics();
  PhaseTimer &timer;

  CodeBuffer code;
  std::vector<CodeBuffer> partitionObjects; ///< If there are any, `code` is unused.
  llvm::raw_svector_ostream codeStream{code};
  std::unique_ptr<Target> target;
  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
};

} // namespace dtiger
