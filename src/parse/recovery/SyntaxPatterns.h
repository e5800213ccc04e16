// Matches the common syntax errors that have no single-token repair. In each function, `errorIndex`
// is the index of the rejected token, and `parser` has consumed the tokens before it.
#pragma once

#include "Recognizer.h"
#include "recovery/TokenList.h"

#include "dtiger/support/Diagnostics.h"

#include <optional>

namespace dtiger {

/// Whether a parameter or field without a type precedes `errorIndex`, as in `f(a, b: int)`.
bool isMissingTypeAnnotation(const TokenList &tokenList, const Recognizer &parser,
                             size_t errorIndex);

/// Returns the index of `]` if `errorIndex` is the `[` in `array[10] of t` or `array of t[10]`.
std::optional<size_t> findArraySizeEnd(const TokenList &tokenList, size_t errorIndex);

/// Returns the index after the type if `errorIndex` is in a function type where only the name of a
/// type is allowed, as in `f: int -> int`.
std::optional<size_t> findInlineArrowEnd(const TokenList &tokenList, const Recognizer &parser,
                                         size_t errorIndex);

/// Returns the diagnostic if `errorIndex` starts a suffix that its operand cannot have: the `.` or
/// `[` in `f().x`, `(a)[i]` and `new A.m()`, or the `(` in `new A()`.
std::optional<DiagID> classifyInvalidSuffix(const TokenList &tokenList, const Recognizer &parser,
                                            size_t errorIndex);

/// Returns the index after the tokens `.a.b(args)` at `begin`, any part of which may be absent.
size_t findSuffixCallEnd(const TokenList &tokenList, size_t begin);

/// Whether a token of `kind` can start an expression that is evaluated for its side effects.
bool startsStatement(TokenKind kind);

/// Returns the diagnostic for a top-level error in the main file, if enclosing the file in a `let`
/// repairs it: `MissingLet` if the file has the `in` and the `end`, `StatementAfterDeclarations` if
/// it starts with declarations, and otherwise `TopLevelSequence`.
std::optional<DiagID> classifyTopLevelError(const TokenList &tokenList, const Recognizer &parser,
                                            size_t errorIndex);

} // namespace dtiger
