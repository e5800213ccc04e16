// Builds the index in one traversal of the checked AST. The traversal is in source order, so only a
// file with several instances needs sorting.
#include "dtiger/ide/ReferenceIndex.h"

#include "dtiger/ast/Walk.h"

#include "llvm/Support/SaveAndRestore.h"

#include <algorithm>

namespace dtiger::ide {
namespace {

using llvm::cast;
using llvm::dyn_cast;
using Role = Occurrence::Role;
using OccurrencesByFile = llvm::DenseMap<const SourceFile *, std::vector<Occurrence>>;

uint32_t getBeginOffset(const Occurrence &occurrence) { return occurrence.range.begin; }

class IndexBuilder {
public:
  IndexBuilder(const Program &program, const SourceManager &sources, OccurrencesByFile &result)
      : sources(sources), result(result), enclosingDecl(program.main) {}

  /// Returns the type of `expr`. For an lvalue, that is known even if it contains errors.
  const Type *visitExpr(const Expr &expr, Role role = Role::Read) {
    switch (expr.kind) {
    case ExprKind::Var: {
      const auto &use = cast<VarExpr>(expr);
      Entity entity = use.decl ? static_cast<const Decl *>(use.decl) : use.function;
      addOccurrence({use.name, use.range}, role, entity);
      return getValueType(entity);
    }
    case ExprKind::Field: return visitField(cast<FieldExpr>(expr), role);
    case ExprKind::Index: {
      const auto *array = dyn_cast<ArrayType>(visitExpr(*cast<IndexExpr>(expr).array));
      visitExpr(*cast<IndexExpr>(expr).index);
      return array ? array->element : &errorType;
    }
    case ExprKind::Call: visitCall(cast<CallExpr>(expr)); return expr.type;
    case ExprKind::Record: visitRecord(cast<RecordExpr>(expr)); return expr.type;
    case ExprKind::Assign:
      visitExpr(*cast<AssignExpr>(expr).target, Role::Write);
      visitExpr(*cast<AssignExpr>(expr).value);
      return expr.type;
    case ExprKind::Array: visitTypeName(&cast<ArrayExpr>(expr).typeName); break;
    case ExprKind::New: visitTypeName(&cast<NewExpr>(expr).typeName); break;
    default: break;
    }
    forEachChild(
        expr, [this](const Expr &child) { visitExpr(child); },
        [this](const Decl &decl) { visitDecl(decl); });
    return expr.type;
  }

private:
  void addOccurrence(const Identifier &id, Role role, Entity entity) {
    const auto [begin, end] = id.range;
    // Error recovery synthesizes names, and an implicit superclass has an empty range.
    if (id.getText().empty() || begin == end)
      return;
    if (begin < instanceRange.begin || begin >= instanceRange.end) {
      const FileRange range = getFileRange(sources, id.range);
      file = range.file;
      instanceRange.begin = {begin.offset - range.begin};
      instanceRange.end = instanceRange.begin + file->getText().size();
      occurrences = &result[file];
      constexpr size_t typicalBytesPerName = 6;
      occurrences->reserve(file->getText().size() / typicalBytesPerName);
    }
    const uint32_t start = instanceRange.begin.offset;
    occurrences->push_back(
        {{file, begin.offset - start, end.offset - start}, begin, role, entity, enclosingDecl});
  }

  void visitTypeName(const TypeName *name) {
    if (name)
      addOccurrence(*name, Role::Read, name->decl);
  }

  void visitTypeExpr(const TypeExpr *expr) {
    if (!expr)
      return;
    visitTypeName(expr->name);
    for (const TypeExpr *param : expr->params)
      visitTypeExpr(param);
    visitTypeExpr(expr->result);
  }

  /// Finds the field `name` of `type`, in constant time if it is at `likelyIndex`.
  static Entity findField(const Type *type, Symbol name, size_t likelyIndex) {
    const auto *record = dyn_cast<RecordType>(type);
    if (record && likelyIndex < record->fields.size() &&
        record->fields[likelyIndex].id.name == name)
      return &record->fields[likelyIndex];
    return findMember(type, name.getText(), /*isCalled=*/false);
  }

  const Type *visitField(const FieldExpr &expr, Role role) {
    const Type *baseType = visitExpr(*expr.record);
    Entity member =
        expr.attribute ? Entity(expr.attribute) : findField(baseType, expr.field.name, expr.index);
    addOccurrence(expr.field, role, member);
    return getValueType(member);
  }

  void visitCall(const CallExpr &expr) {
    const auto *member = llvm::dyn_cast_if_present<FieldExpr>(expr.target);
    if (member && (expr.callee || member->type->isError())) {
      const Type *baseType = visitExpr(*member->record);
      addOccurrence(expr.id, Role::Read,
                    expr.callee ? Entity(expr.callee)
                                : findMember(baseType, expr.id.getText(), /*isCalled=*/true));
    } else if (expr.target) {
      visitExpr(*expr.target);
    } else if (expr.range != expr.id.range) { // The call of `_main` is not in the source.
      addOccurrence(expr.id, Role::Read, expr.callee);
    }
    for (const Expr *arg : expr.args)
      visitExpr(*arg);
  }

  void visitRecord(const RecordExpr &expr) {
    visitTypeName(&expr.typeName);
    for (auto [index, field] : llvm::enumerate(expr.fields)) {
      addOccurrence(field.id, Role::Write,
                    findField(getNamedType(expr.typeName), field.id.name, index));
      visitExpr(*field.value);
    }
  }

  void visitDecl(const Decl &decl) {
    const auto *function = dyn_cast<FunctionDecl>(&decl);
    if (!function || function->role != FunctionDecl::Role::Anonymous)
      addOccurrence(decl.id, Role::Declaration, &decl);
    if (function)
      visitFunction(*function);
    else if (const auto *variable = dyn_cast<VarDecl>(&decl))
      visitVariable(*variable);
    else
      visitType(cast<TypeDecl>(decl));
  }

  void visitVariable(const VarDecl &decl) {
    visitTypeName(decl.typeName);
    llvm::SaveAndRestore scope(enclosingDecl, decl.initializer ? decl.initializer : enclosingDecl);
    if (decl.init)
      visitExpr(*decl.init);
  }

  void visitFunction(const FunctionDecl &decl) {
    llvm::SaveAndRestore<const Decl *> scope(enclosingDecl, &decl);
    for (const VarDecl *param : decl.params)
      visitDecl(*param);
    visitTypeName(decl.resultTypeName);
    if (decl.body)
      visitExpr(*decl.body);
  }

  void visitType(const TypeDecl &decl) {
    visitTypeName(decl.target);
    visitTypeExpr(decl.arrow);
    for (const Decl *member : decl.members)
      visitDecl(*member);
    llvm::SaveAndRestore<const Decl *> scope(enclosingDecl, &decl);
    for (auto [index, field] : llvm::enumerate(decl.fields)) {
      addOccurrence(field.id, Role::Declaration, findField(decl.type, field.id.name, index));
      visitTypeName(&field.typeName);
    }
  }

  const SourceManager &sources;
  OccurrencesByFile &result;
  const Decl *enclosingDecl;
  /// The locations of the file instance of the last occurrence, its file and its list in `result`.
  SourceRange instanceRange{};
  const SourceFile *file = nullptr;
  std::vector<Occurrence> *occurrences = nullptr;
};

} // namespace

FileRange getFileRange(const SourceManager &sources, SourceRange range) {
  const SourceFile *file = sources.getPosition(range.begin).file;
  const llvm::StringRef text = sources.getText({range.begin, std::max(range.begin, range.end)});
  const auto begin = static_cast<uint32_t>(text.begin() - file->getText().begin());
  return {file, begin, static_cast<uint32_t>(begin + text.size())};
}

ReferenceIndex::ReferenceIndex(const Program &program, const SourceManager &sources) {
  IndexBuilder(program, sources, occurrencesByFile).visitExpr(*program.main->body);
  for (auto &[file, occurrences] : occurrencesByFile)
    if (!std::ranges::is_sorted(occurrences, {}, getBeginOffset))
      std::ranges::stable_sort(occurrences, {}, getBeginOffset);
}

llvm::ArrayRef<Occurrence> ReferenceIndex::getOccurrences(const SourceFile &file) const {
  auto entry = occurrencesByFile.find(&file);
  if (entry == occurrencesByFile.end())
    return {};
  return entry->second;
}

llvm::ArrayRef<Occurrence> ReferenceIndex::findOccurrences(const SourceFile &file,
                                                           uint32_t offset) const {
  const llvm::ArrayRef<Occurrence> occurrences = getOccurrences(file);
  const Occurrence *end = std::ranges::upper_bound(occurrences, offset, {}, getBeginOffset);
  if (end == occurrences.begin() || end[-1].range.end < offset)
    return {};
  return {std::ranges::lower_bound(occurrences, end[-1].range.begin, {}, getBeginOffset), end};
}

} // namespace dtiger::ide
