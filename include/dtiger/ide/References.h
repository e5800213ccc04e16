// Navigation and renaming.
#pragma once

#include "dtiger/ide/Workspace.h"

namespace dtiger::ide {

/// The declarations of the name at `offset`, or the start of the file of an `import` there. A name
/// in a file with several instances may have one declaration for each.
std::vector<FileRange> findDefinitions(const AnalyzedFile &document, uint32_t offset);

struct References {
  /// The programs that contain `occurrences`.
  std::vector<std::shared_ptr<const Analysis>> analyses;
  /// Keyed by canonical path, and sorted by offset, without duplicates.
  std::map<std::string, std::vector<const Occurrence *>> occurrences;
};

/// The occurrences of the entity at `offset` in every program of `workspace`. A method includes
/// all that override it or that it overrides. Fails if `Workspace::findImporters` does.
llvm::Expected<References> findReferences(const Workspace &workspace, const AnalyzedFile &document,
                                          uint32_t offset);

/// The occurrences in `document` alone of the entity at `offset`.
std::vector<const Occurrence *> findHighlights(const AnalyzedFile &document, uint32_t offset);

/// Returns the range of the name at `offset`, or why it cannot be renamed.
llvm::Expected<FileRange> prepareRename(const AnalyzedFile &document, uint32_t offset);

/// Returns the occurrences to replace with `newName`. Fails if that would change what any name
/// refers to, or add an error.
llvm::Expected<References> renameEntity(const Workspace &workspace, const AnalyzedFile &document,
                                        uint32_t offset, llvm::StringRef newName);

} // namespace dtiger::ide
