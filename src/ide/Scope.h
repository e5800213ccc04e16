// The declarations that are visible at a position.
#pragma once

#include "dtiger/ide/Analysis.h"

namespace dtiger::ide {

/// Returns the declarations that are visible directly after the token at `offset`, innermost first
/// and without the shadowed ones.
std::vector<const Decl *> findVisibleDecls(const AnalyzedFile &document, uint32_t offset);

} // namespace dtiger::ide
