// Describes entities as text, for hover, completion and signature help.
#pragma once

#include "dtiger/ide/Analysis.h"

namespace dtiger::ide {

/// Such as `f(a: int): string`, `(int) -> int` or `point{x: int}`.
struct Signature {
  std::string text;
  /// The begin and end offsets of each parameter in `text`.
  std::vector<std::pair<size_t, size_t>> paramRanges;
  bool isVariadic = false; ///< Whether the last parameter stands for any number of arguments.
};

Signature getSignature(const FunctionDecl &function);
Signature getSignature(const ArrowType &type);
Signature getSignature(const RecordType &type);

/// What follows the name in a list of names: `int`, `(a: int): int` or `array of int`.
std::string getDetail(Entity entity);
/// The comment before the declaration of `entity`, or the description of a built-in function.
std::string getDocumentation(const SourceManager &sources, Entity entity);

struct Hover {
  FileRange range;
  std::string declaration; ///< Tiger source, without a body or an initializer.
  /// Plain text: the documentation, and for a variable how it is stored and reached.
  std::vector<std::string> paragraphs;
};

std::optional<Hover> getHover(const AnalyzedFile &document, uint32_t offset);

} // namespace dtiger::ide
