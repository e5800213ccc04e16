// Describes the name at a position: its declaration, its comment, and for a variable the results of
// escape analysis and closure conversion.
#include "dtiger/ide/Description.h"

#include "dtiger/sema/ClosureConversion.h"

#include "llvm/Support/FormatVariadic.h"

namespace dtiger::ide {
namespace {

std::string describeFunction(const FunctionDecl &function) {
  if (!function.parent)
    return "the main program";
  if (function.role == FunctionDecl::Role::Anonymous)
    return "an anonymous function";
  const bool isInitializer = function.role == FunctionDecl::Role::Initializer;
  return llvm::formatv("{0}'{1}'", isInitializer ? "the initializer of " : "",
                       function.id.getText());
}

std::string printDeclaration(Entity entity) {
  const std::string name = getIdentifier(entity).getText().str();
  const std::string detail = getDetail(entity);
  if (const auto *function = getDeclAs<FunctionDecl>(entity)) {
    const char *keyword = function->self ? "method " : "function ";
    return (function->isPrimitive() ? "primitive " : keyword) + name + detail;
  }
  if (const auto *type = getDeclAs<TypeDecl>(entity)) {
    const bool isClass = type->form == TypeDecl::Form::Class;
    const char *separator = isClass ? " " : " = ";
    return (isClass ? "class " : "type ") + name + (detail.empty() ? "" : separator + detail);
  }
  const auto *variable = getDeclAs<VarDecl>(entity);
  return (variable && variable->init ? "var " : "") + name + ": " + detail;
}

std::string describeEscape(const Analysis &analysis, const VarDecl &variable) {
  const bool isParameter = variable.role == VarDecl::Role::Parameter;
  const char *role = variable.role == VarDecl::Role::LoopIndex ? "Loop variable" : "Variable";
  std::string text = llvm::formatv("{0} of {1}. ", isParameter ? "Parameter" : role,
                                   describeFunction(*variable.owner));
  if (!variable.isEscaping())
    return text + "Does not escape.";
  const FileRange use = getFileRange(analysis.getSources(), variable.escapingUse->range);
  const auto occurrences = analysis.getIndex().findOccurrences(*use.file, use.begin);
  const auto *user =
      occurrences.empty() ? nullptr : llvm::dyn_cast<FunctionDecl>(occurrences[0].enclosingDecl);
  return text + (user ? "Escapes: " + describeFunction(*user) + " uses it." : "Escapes.");
}

/// Describes how `user` reaches `variable`, which belongs to an enclosing function.
std::string describeAccess(const Analysis &analysis, const VarDecl &variable,
                           const FunctionDecl &user) {
  const Program &program = *analysis.getProgram();
  const unsigned distance = user.depth - variable.owner->depth;
  const char *plural = distance == 1 ? "" : "s";
  std::string linkText = llvm::formatv("Here it is {0} static link{1} away.", distance, plural);
  if (!program.hasFunctionValues && program.classes.empty())
    return linkText;
  // Closure conversion decides which functions keep their static link, and needs a valid program.
  if (analysis.getErrorCount() != 0)
    return llvm::formatv("It is declared {0} function level{1} above this use.", distance, plural);

  const ClosureConversion closures(program);
  const CaptureKind kind = closures.getCapture(variable).kind;
  const std::optional<VariablePath> path = closures.findPath(user, variable);
  if (!path)
    return "This use is never executed.";
  if (path->isGlobal)
    return "Here it is accessed directly in the main frame.";
  if (path->frameOwner == variable.owner)
    return linkText + (kind == CaptureKind::Boxed ? " It is boxed on the heap." : "");
  return llvm::formatv("Here it is {0} the environment of {1}.",
                       kind == CaptureKind::Boxed   ? "boxed on the heap, and reached through"
                       : kind == CaptureKind::Moved ? "a field of"
                                                    : "a copy in",
                       describeFunction(*path->frameOwner));
}

/// Returns the declaration of the record type that has `field`, or null.
const Decl *findRecordDecl(const Analysis &analysis, const RecordField &field) {
  const FileRange range = getFileRange(analysis.getSources(), field.id.range);
  const auto occurrences = analysis.getIndex().findOccurrences(*range.file, range.begin);
  return occurrences.empty() ? nullptr : occurrences.front().enclosingDecl;
}

std::string describeContext(const Analysis &analysis, const Occurrence &occurrence) {
  if (const auto *field = llvm::dyn_cast<const RecordField *>(occurrence.entity)) {
    const Decl *record = findRecordDecl(analysis, *field);
    return record ? llvm::formatv("Field of '{0}'.", record->id.getText()).str() : "";
  }
  if (const auto *method = getDeclAs<FunctionDecl>(occurrence.entity); method && method->self) {
    std::string text = llvm::formatv("Method of '{0}'.", method->declaringClass->getSpelling());
    if (method->overriddenMethod)
      text += llvm::formatv(" Overrides that of '{0}'.",
                            method->overriddenMethod->declaringClass->getSpelling());
    return text;
  }
  const auto *variable = getDeclAs<VarDecl>(occurrence.entity);
  if (!variable)
    return "";
  if (variable->role == VarDecl::Role::Attribute)
    return llvm::formatv("Attribute of '{0}'.", variable->declaringClass->getSpelling());
  std::string text = describeEscape(analysis, *variable);
  if (occurrence.enclosingDecl != variable->owner)
    text += ' ' + describeAccess(analysis, *variable,
                                 *llvm::cast<FunctionDecl>(occurrence.enclosingDecl));
  return text;
}

} // namespace

std::optional<Hover> getHover(const AnalyzedFile &document, uint32_t offset) {
  const Analysis &analysis = *document.analysis;
  const auto occurrences = analysis.getIndex().findOccurrences(*document.file, offset);
  if (occurrences.empty() || !occurrences.front().entity)
    return std::nullopt;
  const Occurrence &occurrence = occurrences.front();
  Hover hover{occurrence.range,
              printDeclaration(occurrence.entity),
              {getDocumentation(analysis.getSources(), occurrence.entity),
               describeContext(analysis, occurrence)}};
  std::erase(hover.paragraphs, "");
  return hover;
}

} // namespace dtiger::ide
