// The output of --trace-lexer and --trace-parser.
#pragma once

#include "FileView.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace dtiger {

void traceTokens(FileView view, llvm::ArrayRef<Token> tokens, llvm::raw_ostream &out);
/// `tokens` must be syntactically valid or already repaired.
void traceParser(FileView view, llvm::ArrayRef<Token> tokens, bool isImport,
                 llvm::raw_ostream &out);

} // namespace dtiger
