// What an editor shows for a whole file: diagnostics, the outline and inferred types.
#pragma once

#include "dtiger/ide/Analysis.h"

namespace dtiger::ide {

struct FileDiagnostic {
  const Diagnostic *diagnostic;
  FileRange range;
  /// Whether `diagnostic` is in another file, and `range` is the path of the import of that file.
  bool isInImport;
};

/// The diagnostics in `document`, and the errors in the files that it imports.
std::vector<FileDiagnostic> getFileDiagnostics(const AnalyzedFile &document);

struct OutlineEntry {
  Entity entity;
  FileRange nameRange;
  FileRange range;
  std::vector<OutlineEntry> children;
};

/// The declarations of `document`, except parameters and loop variables, nested as in the source.
std::vector<OutlineEntry> getOutline(const AnalyzedFile &document);

struct TypeHint {
  uint32_t offset; ///< Where an annotation would be written.
  const Type *type;
};

/// The types of the variables and attributes declared between the offsets `begin` and `end` whose
/// declaration does not name their type.
std::vector<TypeHint> getTypeHints(const AnalyzedFile &document, uint32_t begin, uint32_t end);

} // namespace dtiger::ide
