// The parser's interface: reads a source file and builds the AST of the program.
#pragma once

#include "dtiger/ast/Program.h"
#include "dtiger/support/Diagnostics.h"
#include "dtiger/support/Dialect.h"

#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/raw_ostream.h"

namespace dtiger {

struct ParseOptions {
  Dialect dialect = Dialect::Standard;
  std::vector<std::string> importDirectories;
  llvm::raw_ostream *lexerTrace = nullptr;  ///< Receives a line for each token.
  llvm::raw_ostream *parserTrace = nullptr; ///< Receives a line for each shift and reduction.
  /// The file system that contains the main file and its imports.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystem = llvm::vfs::getRealFileSystem();
  /// --restricted: sources must be inside the main file's directory or `importDirectories`, and
  /// the binder rejects C primitives and the file builtins.
  bool isRestricted = false;
  /// If false, no imported file is read, and an `import` declares nothing.
  bool followsImports = true;
};

/// Reads the file at `path`, or standard input for "-". Returns null after reporting an error.
const SourceFile *readProgram(llvm::StringRef path, llvm::vfs::FileSystem &fileSystem,
                              SourceManager &sources, Diagnostics &diagnostics);

/// Parses `file`, the first in `sources`, and its imports. The AST is well formed even after
/// errors: it is within the nesting limits, and nodes affected by error recovery are marked.
/// `sources` and `diagnostics` must remain valid until name binding has finished.
std::unique_ptr<Program> parseProgram(const SourceFile &file, const ParseOptions &options,
                                      SourceManager &sources, Diagnostics &diagnostics);

} // namespace dtiger
