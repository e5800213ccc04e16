// The compiler's exit statuses. With several errors, the lowest status is used.
#pragma once

namespace dtiger {

enum class ExitStatus {
  Success = 0,
  System = 1, ///< Input and output, imports, linking and limits.
  Lexical = 2,
  Syntax = 3,
  Binding = 4,
  Type = 5,
  Usage = 64,
  Internal = 70,
};

} // namespace dtiger
