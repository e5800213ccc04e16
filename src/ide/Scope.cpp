// Scopes do not outlive the binder, so this descends from the root of the AST to a location and
// collects the declarations of the nodes on the path.
#include "Scope.h"

#include "dtiger/ast/Walk.h"

#include "llvm/ADT/DenseSet.h"

namespace dtiger::ide {
namespace {

using llvm::dyn_cast;

class ScopeCollector {
public:
  ScopeCollector(const Program &program, const SourceManager &sources, SourceLoc loc)
      : program(program), sources(sources), loc(loc) {
    for (; loc.isValid(); loc = sources.getImportLoc(loc))
      importChain.push_back(loc);
  }

  void visitExpr(const Expr &expr) {
    if (const auto *let = dyn_cast<LetExpr>(&expr)) {
      visitLet(*let);
      return;
    }
    if (const auto *loop = dyn_cast<ForExpr>(&expr); loop && isAtOrAfter(loop->high->range.end))
      decls.push_back(loop->var);
    forEachChild(
        expr,
        [this](const Expr &child) {
          if (containsLoc(child.range))
            visitExpr(child);
        },
        [this](const Decl &decl) { visitDecl(decl); });
  }

  std::vector<const Decl *> decls; ///< Outermost first.

private:
  bool containsLoc(SourceRange range) const {
    return llvm::any_of(importChain,
                        [&](SourceLoc link) { return range.begin <= link && link < range.end; });
  }
  bool isAtOrAfter(SourceLoc other) const { return !sources.isBefore(loc, other); }

  void visitLet(const LetExpr &expr) {
    for (llvm::ArrayRef<Decl *> remainingDecls = expr.decls; !remainingDecls.empty();) {
      const llvm::ArrayRef<Decl *> group = takeGroup(remainingDecls);
      if (!isAtOrAfter(group.front()->range.begin))
        return;
      const bool isInGroup = !isAtOrAfter(group.back()->range.end);
      if (!isInGroup || !llvm::isa<VarDecl>(group.front()))
        llvm::append_range(decls, group);
      if (isInGroup) {
        for (const Decl *decl : group)
          visitDecl(*decl);
        return;
      }
    }
    if (containsLoc(expr.body->range))
      visitExpr(*expr.body);
  }

  void visitDecl(const Decl &decl) {
    if (!containsLoc(decl.range))
      return;
    if (const auto *type = dyn_cast<TypeDecl>(&decl))
      for (const Decl *member : type->members)
        visitDecl(*member);
    if (const auto *function = dyn_cast<FunctionDecl>(&decl))
      enterFunction(*function);
    if (const Expr *body = getBodyOrInitializer(decl); body && containsLoc(body->range))
      visitExpr(*body);
  }

  void enterFunction(const FunctionDecl &function) {
    if (program.dialect == Dialect::Epita) // `self` is not visible in nested functions.
      std::erase(decls, std::exchange(enclosingSelf, function.self));
    else if (function.self)
      for (const ClassType *type = function.declaringClass; type; type = type->superclass)
        llvm::append_range(decls, llvm::reverse(type->attributes));
    if (function.self)
      decls.push_back(function.self);
    llvm::append_range(decls, function.params);
  }

  const Program &program;
  const SourceManager &sources;
  SourceLoc loc;
  /// `loc`, and the locations of the imports that contain it.
  llvm::SmallVector<SourceLoc> importChain;
  const Decl *enclosingSelf = nullptr;
};

/// Returns the location of `offset` in the first instance of `document`, or an invalid one if the
/// AST has no node in that file.
SourceLoc getLocation(const AnalyzedFile &document, uint32_t offset) {
  const Analysis &analysis = *document.analysis;
  if (analysis.isMainFile(*document.file)) {
    const SourceRange range = analysis.getProgram()->main->range;
    const uint32_t start = range.begin.offset - getFileRange(analysis.getSources(), range).begin;
    // Error recovery may have skipped the last tokens.
    return {std::max(range.begin.offset, std::min(start + offset, range.end.offset - 1))};
  }
  const llvm::ArrayRef<Occurrence> names = analysis.getIndex().getOccurrences(*document.file);
  return {names.empty() ? 0 : names.front().loc.offset - names.front().range.begin + offset};
}

} // namespace

std::vector<const Decl *> findVisibleDecls(const AnalyzedFile &document, uint32_t offset) {
  const Program *program = document.analysis->getProgram();
  if (!program)
    return {};
  const SourceLoc loc = getLocation(document, offset);
  ScopeCollector collector(*program, document.analysis->getSources(), loc);
  llvm::append_range(collector.decls, llvm::reverse(document.analysis->getPredeclaredDecls()));
  if (loc.isValid())
    collector.visitExpr(*program->main->body);

  std::vector<const Decl *> visibleDecls;
  llvm::DenseSet<std::pair<uint32_t, DeclKind>> seenNames;
  for (const Decl *decl : llvm::reverse(collector.decls)) {
    const bool sharesNameSpace =
        decl->kind == DeclKind::Function && program->dialect != Dialect::Epita;
    if (!decl->id.getText().empty() &&
        seenNames.insert({decl->id.name.getIndex(), sharesNameSpace ? DeclKind::Var : decl->kind})
            .second)
      visibleDecls.push_back(decl);
  }
  return visibleDecls;
}

} // namespace dtiger::ide
