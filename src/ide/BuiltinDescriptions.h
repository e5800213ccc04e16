// The parameter names and the documentation of the built-in functions, which their declarations
// lack.
#pragma once

#include "dtiger/ast/Decl.h"

#include <array>

namespace dtiger::ide {

struct BuiltinDescription {
  std::array<llvm::StringRef, 3> paramNames;
  llvm::StringRef documentation;
};

BuiltinDescription getBuiltinDescription(BuiltinID id);

} // namespace dtiger::ide
