// Completes the record and array types of type declarations, and looks up record fields by name.
#pragma once

#include "dtiger/ast/Program.h"
#include "dtiger/support/Diagnostics.h"
#include "dtiger/support/TypoCorrection.h"

#include "llvm/ADT/DenseMap.h"

namespace dtiger {

class TypeTable {
public:
  TypeTable(Arena &arena, Diagnostics &diagnostics) : arena(arena), diagnostics(diagnostics) {}

  void declareGroup(llvm::ArrayRef<Decl *> group);

  std::optional<unsigned> findField(const RecordType &record, Symbol name) const;
  void reportUnknownField(const RecordType &record, Identifier field);
  /// Reports at most one error if `expr` does not list exactly the fields of `record` in order.
  void checkFieldNames(const RecordExpr &expr, const RecordType &record);

private:
  void defineFields(RecordType &record, const TypeDecl &decl);

  Arena &arena;
  Diagnostics &diagnostics;
  llvm::DenseMap<std::pair<const RecordType *, uint32_t>, unsigned> fieldIndices;
  TypoCorrectionLimit typoCorrectionLimit;
};

} // namespace dtiger
