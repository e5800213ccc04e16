// Makes MIPS assembly read like a textbook's. LLVM has no option for this, so its text is edited.
#pragma once

#include "dtiger/codegen/Target.h"

namespace dtiger {

/// Returns `assembly` with register names such as `$a0` in place of numbers such as `$4`, and
/// without the directives that only repeat an assembler's defaults.
CodeBuffer simplifyMipsAssembly(llvm::StringRef assembly);

} // namespace dtiger
