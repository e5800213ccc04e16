// Sets the field and element types of the types that the binder created, and checks field names.
#include "TypeTable.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace dtiger {

void TypeTable::declareGroup(llvm::ArrayRef<Decl *> group) {
  for (const TypeDecl *decl : llvm::map_range(group, llvm::CastTo<TypeDecl>)) {
    if (decl->isInvalid)
      continue;
    auto *type = const_cast<Type *>(decl->type);
    if (decl->form == TypeDecl::Form::Array)
      llvm::cast<ArrayType>(type)->element = getNamedType(*decl->target);
    else if (decl->form == TypeDecl::Form::Record)
      defineFields(*llvm::cast<RecordType>(type), *decl);
    else if (decl->form == TypeDecl::Form::Alias && decl->cyclePredecessor)
      diagnostics.report(DiagID::AliasCycle, decl->id.range, decl->id.name)
          .addNote(DiagID::AliasStep, decl->cyclePredecessor->target->range, decl->id.name);
  }
}

void TypeTable::defineFields(RecordType &record, const TypeDecl &decl) {
  llvm::SmallVector<RecordField> fields;
  for (const FieldDecl &field : decl.fields) {
    fieldIndices[{&record, field.id.name.getIndex()}] = fields.size();
    fields.push_back({field.id, getNamedType(field.typeName)});
  }
  record.fields = arena.copyArray<RecordField>(fields);
}

std::optional<unsigned> TypeTable::findField(const RecordType &record, Symbol name) const {
  auto entry = fieldIndices.find({&record, name.getIndex()});
  return entry == fieldIndices.end() ? std::nullopt : std::optional(entry->second);
}

void TypeTable::reportUnknownField(const RecordType &record, Identifier field) {
  if (!llvm::isASCII(field.getText())) // The lexer has reported the non-ASCII name.
    return;
  TypoCorrector<const RecordField *> corrector(field.getText());
  if (typoCorrectionLimit.tryAddCandidates(record.fields.size()))
    for (const RecordField &candidate : record.fields)
      corrector.addCandidate(candidate.id.getText(), &candidate);
  Diagnostic &error =
      diagnostics.report(DiagID::UnknownField, field.range, record.id.name, field.name);
  if (const RecordField *correction = corrector.getBestCandidate())
    error.addNote(DiagID::DidYouMean, correction->id.range, correction->id.name)
        .addReplacement(field.range, correction->id.getText());
  else
    error.addNote(DiagID::DeclaredHere, record.id.range, record.id.name);
}

void TypeTable::checkFieldNames(const RecordExpr &expr, const RecordType &record) {
  auto [mismatchedInit, expectedField] = std::ranges::mismatch(
      expr.fields, record.fields, [](const FieldInit &init, const RecordField &field) {
        return init.id.name == field.id.name;
      });
  if (mismatchedInit == expr.fields.end() && expectedField == record.fields.end())
    return;

  llvm::DenseMap<unsigned, SourceRange> initializerRanges;
  for (const FieldInit &init : expr.fields) {
    std::optional<unsigned> index = findField(record, init.id.name);
    if (!index) {
      reportUnknownField(record, init.id);
      return;
    }
    if (auto [firstOccurrence, isNew] = initializerRanges.try_emplace(*index, init.id.range);
        !isNew) {
      diagnostics.report(DiagID::RepeatedField, init.id.range, init.id.name)
          .addNote(DiagID::FirstOccurrence, firstOccurrence->second, init.id.name);
      return;
    }
  }
  size_t missingCount = record.fields.size() - initializerRanges.size();
  if (missingCount == 0) {
    diagnostics
        .report(DiagID::FieldOrder, mismatchedInit->id.range, expectedField->id.name,
                mismatchedInit->id.name)
        .addNote(DiagID::DeclaredHere, record.id.range, record.id.name);
    return;
  }
  unsigned index = 0;
  while (initializerRanges.contains(index))
    ++index;
  const Identifier &field = record.fields[index].id;
  diagnostics
      .report(missingCount == 1 ? DiagID::MissingField : DiagID::MissingFields, expr.range,
              record.id.name, field.name, missingCount - 1)
      .addNote(DiagID::DeclaredHere, field.range, field.name);
}

} // namespace dtiger
