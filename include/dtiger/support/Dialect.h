// The dialects of Tiger that -std selects.
#pragma once

namespace dtiger {

enum class Dialect {
  Standard,
  /// Octal `\ddd`, separate namespaces for variables and functions, and more reserved words.
  Epita,
};

} // namespace dtiger
