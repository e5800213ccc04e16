// Implementation limits on the input program. The parser enforces them, so that every later phase
// may recurse over the AST.
#pragma once

#include <cstdint>

namespace dtiger {

inline constexpr uint32_t maxExpressionDepth = 100'000;
inline constexpr uint32_t maxFunctionDepth = 1'000;
inline constexpr uint32_t maxImportDepth = 1'000;
/// Excludes the first instance of each file.
inline constexpr uint32_t maxImportInstances = 100'000;
/// An imported file counts once for each instance.
inline constexpr uint32_t maxSourceBytes = 256 << 20;
/// A stack size that lets every phase traverse an AST of the maximum depth.
inline constexpr uint32_t compilerStackBytes = 256 << 20;

} // namespace dtiger
