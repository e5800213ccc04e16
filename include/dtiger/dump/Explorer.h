// --explore: one self-contained HTML page that links the source to the result of every phase.
#pragma once

#include "dtiger/ast/Program.h"
#include "dtiger/codegen/Target.h"
#include "dtiger/support/Diagnostics.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

#include <functional>

namespace dtiger {

/// A program with more AST nodes gets no views of its code, unless --function is given.
inline constexpr size_t maxExplorerNodeCount = 4'000;

/// One of the ways in which the page compiles the program.
struct ExplorerVariant {
  const TargetABI *abi;
  unsigned optLevel = 0;
  /// Whether the module is for `promoteVariables` and the colouring allocator.
  bool tracesAllocation = false;
  std::optional<unsigned> registerLimit = std::nullopt;
};

/// Unoptimised IR with expression ranges. It shares no LLVM state with any other module.
struct GeneratedModule {
  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<Target> target;
  std::unique_ptr<llvm::Module> module;
};

/// Returns the output of `dot -Tplain` for `graphs`. Called on several threads at once.
using GraphvizRunner = std::function<llvm::Expected<std::string>(llvm::StringRef graphs)>;

struct ExplorerOptions {
  const TargetABI *initialTarget; ///< Shown first, and the only one whose passes are recorded.
  unsigned optLevel;              ///< The level of the optimised views; not 0.
  std::optional<std::string> functionName;
  std::optional<unsigned> registerLimit;
  unsigned threadCount;
  /// Returns a null `module` after it has reported an error.
  std::function<GeneratedModule(const ExplorerVariant &)> generateModule;
  GraphvizRunner runGraphviz;
};

/// Writes the page, with a copy of the pending `diagnostics`. `program` is null if it has errors;
/// the page then has only the source. Writes nothing if it reports an error of its own.
void writeExplorerPage(const Program *program, const ExplorerOptions &options,
                       Diagnostics &diagnostics, llvm::raw_ostream &out);

} // namespace dtiger
