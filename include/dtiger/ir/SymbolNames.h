// The names of symbols and types that IR generation, the passes, the JIT and the dumps share.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace dtiger {

/// The function that contains the top-level expression of the program.
inline constexpr llvm::StringLiteral entryPointName = "tiger_main";
/// The constant that holds the path of the main source file.
inline constexpr llvm::StringLiteral sourceNameSymbol = "tiger_source_name";
/// The table of runtime/abi/BacktraceTable.h.
inline constexpr llvm::StringLiteral backtraceTableSymbol = "tiger_backtrace_table";
/// The runtime's table of one-byte strings. Each entry has 8 bytes, and the first is its index.
inline constexpr llvm::StringLiteral characterTableName = "tiger.characters";
/// The name of a frame type is this prefix followed by the mangled name of its function.
inline constexpr llvm::StringLiteral frameTypePrefix = "ft_";
/// The name of the entry point's frame type, for dumps. Passes call `findMainFrame` instead.
inline constexpr llvm::StringLiteral mainFrameTypeName = "ft_main";
/// The variable that points to the entry point's frame, in a program with closures or classes.
inline constexpr llvm::StringLiteral mainFramePointerName = "tiger.main_frame";
/// The name of an outlined region is the name of its original function followed by this suffix.
inline constexpr llvm::StringLiteral outlinedRegionSuffix = ".0";
/// Starts with `outlinedRegionSuffix`, so that the dumps attribute a clone to its original too.
inline constexpr llvm::StringLiteral specializedFunctionSuffix = ".0.specialized";

} // namespace dtiger
