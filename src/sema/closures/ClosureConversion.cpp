#include "dtiger/sema/ClosureConversion.h"

#include "EnvironmentBuilder.h"
#include "EscapingFunctions.h"

namespace dtiger {
namespace {

template <class Map, class Key> auto lookupList(const Map &lists, const Key &key) {
  const auto entry = lists.find(&key);
  using List = decltype(llvm::ArrayRef(entry->second));
  return entry == lists.end() ? List() : List(entry->second);
}

} // namespace

ClosureConversion::ClosureConversion(const Program &program)
    : classes(program), flow(program),
      hasClosuresOrClasses(program.hasFunctionValues || !program.classes.empty()) {
  llvm::DenseSet<const FunctionDecl *> unusedFunctions;
  for (const ClassType *type : program.classes) {
    if (!classes.isInstantiated(*type))
      unusedFunctions.insert(type->constructor);
    for (const VarDecl *attribute : type->attributes)
      if (hasLiteralInitializer(*attribute))
        unusedFunctions.insert(attribute->initializer);
  }
  for (const FunctionDecl *function : program.functions)
    if (!function->isPrimitive() && !unusedFunctions.contains(function))
      functions.push_back(function);
  llvm::append_range(functions, flow.getWrappers());
  if (!hasClosuresOrClasses)
    return;

  const FunctionSummaries summaries(*this);
  EscapingFunctions escapingFunctions = findEscapingFunctions(*this, summaries);
  escapeReasons = std::move(escapingFunctions.reasons);
  framePassingCalls = std::move(escapingFunctions.framePassingCalls);
  for (const FunctionDecl *function : functions)
    escapingAncestors.insert(
        {function, isEscaping(*function) ? function : escapingAncestors.lookup(function->parent)});
  EnvironmentBuilder(*this, summaries).buildEnvironments();
}

llvm::ArrayRef<const Environment *> ClosureConversion::getEnvironmentsAt(const Decl &decl) const {
  return lookupList(environmentsByDecl, decl);
}

llvm::ArrayRef<const VarDecl *>
ClosureConversion::getFrameVariables(const FunctionDecl &function) const {
  return hasClosuresOrClasses ? lookupList(frameVariables, function) : function.escapingVars;
}

llvm::ArrayRef<const VarDecl *>
ClosureConversion::getImplicitlyUsedVariables(const FunctionDecl &function) const {
  return lookupList(implicitlyUsedVariables, function);
}

std::optional<VariablePath> ClosureConversion::findPath(const FunctionDecl &user,
                                                        const VarDecl &variable) const {
  const FunctionDecl *ancestor = getEscapingAncestor(user);
  if (!ancestor || !isDeclaredOutside(variable, *ancestor))
    return VariablePath{variable.owner};
  if (getCapture(variable).kind == CaptureKind::Global)
    return VariablePath{variable.owner, /*isGlobal=*/true};
  const Environment *environment = getEnvironment(*ancestor);
  if (!environment ||
      (&variable != environment->variable && !environment->captures.contains(&variable)))
    return std::nullopt;
  if (!environment->fieldIndices.contains(&variable))
    return VariablePath{ancestor};
  return VariablePath{ancestor, false, environment, environment->fieldIndices.at(&variable)};
}

} // namespace dtiger
