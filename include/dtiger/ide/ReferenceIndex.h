// Every name in the source of a program, with the entity that it declares or uses.
#pragma once

#include "dtiger/ast/Program.h"
#include "dtiger/ide/Entity.h"
#include "dtiger/support/SourceManager.h"

#include "llvm/ADT/DenseMap.h"

namespace dtiger::ide {

/// Byte offsets in the text of a file. Unlike a `SourceRange`, it is the same in all instances of
/// an imported file.
struct FileRange {
  llvm::StringRef getText() const { return file->getText().slice(begin, end); }
  bool operator==(const FileRange &) const = default;

  const SourceFile *file;
  uint32_t begin;
  uint32_t end;
};

/// `range` must be valid. The result is clamped to the file in which `range` begins.
FileRange getFileRange(const SourceManager &sources, SourceRange range);

struct Occurrence {
  enum class Role : uint8_t { Declaration, Read, Write };

  FileRange range;
  SourceLoc loc;
  Role role;
  Entity entity;
  /// The type declaration of a field's declaration; otherwise the innermost enclosing function.
  const Decl *enclosingDecl;
};

class ReferenceIndex {
public:
  ReferenceIndex() = default;
  /// `program` must be type-checked, and may contain errors.
  ReferenceIndex(const Program &program, const SourceManager &sources);

  /// Sorted by offset. A name occurs once for each instance of `file`, the first instance first.
  llvm::ArrayRef<Occurrence> getOccurrences(const SourceFile &file) const;
  /// The occurrences of the name that contains `offset` or ends at it.
  llvm::ArrayRef<Occurrence> findOccurrences(const SourceFile &file, uint32_t offset) const;

private:
  llvm::DenseMap<const SourceFile *, std::vector<Occurrence>> occurrencesByFile;
};

} // namespace dtiger::ide
