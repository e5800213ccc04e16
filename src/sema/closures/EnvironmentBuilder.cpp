// Environments are flat: each holds only what its functions use, so a closure retains nothing else.
// Only mutually recursive functions, and the methods of a class, share one. A reference to an
// escaping function is a use of the variable that points to its environment.
#include "EnvironmentBuilder.h"

#include "DirectedGraph.h"

#include "dtiger/ast/FunctionWalk.h"

#include "llvm/ADT/Twine.h"

namespace dtiger {

using llvm::dyn_cast;

void EnvironmentBuilder::buildEnvironments() {
  findFreeDecls();
  findGlobals(*conversion.functions.front());
  for (const auto &group : findRecursiveGroups())
    createEnvironment(group);

  for (const FunctionDecl *function : conversion.functions) {
    const FunctionDecl *ancestor = conversion.getEscapingAncestor(*function);
    for (const Reference &reference : summaries.getSummary(*function).references) {
      addAccess(*function, *reference.target);
      if (const auto *variable = dyn_cast<VarDecl>(reference.target);
          variable && !(ancestor && isDeclaredOutside(*variable, *ancestor)))
        directlyUsedVariables.insert(variable);
    }
  }
  for (Environment &environment : conversion.environments) {
    for (const VarDecl *variable : environment.captures)
      addAccess(*environment.variable->owner, *variable);
    classifyCaptures(environment);
    defineType(environment);
  }
  for (const FunctionDecl *function : conversion.functions)
    assignFrameVariables(*function);
}

void EnvironmentBuilder::findFreeDecls() {
  for (const auto &[function, reason] : conversion.escapeReasons)
    freeDecls.try_emplace(function);
  const auto addUse = [&](const FunctionDecl &user, const Decl *decl) {
    if (const FunctionDecl *ancestor = conversion.getEscapingAncestor(user);
        ancestor && isDeclaredOutside(*decl, *ancestor))
      freeDecls[ancestor].insert(decl);
  };
  for (const FunctionDecl *function : conversion.functions)
    for (const Reference &reference : summaries.getSummary(*function).references)
      addUse(*function, reference.target);
  // The parent of a function creates its environment, and so uses all that it captures.
  for (const FunctionDecl *function : llvm::reverse(conversion.functions))
    if (conversion.isEscaping(*function))
      for (const Decl *decl : freeDecls[function])
        addUse(*function->parent, decl);
}

// A variable that holds a pointer must also be in scope until the program ends. Otherwise the main
// frame would retain its object after the last closure has become garbage.
void EnvironmentBuilder::findGlobals(const FunctionDecl &main) {
  for (const VarDecl *variable : summaries.getSummary(main).variables)
    if (variable->type->isInt() && !summaries.getPosition(*variable).loop)
      globals.insert(variable);
  forEachTailExpr(*main.body, [&](const Expr &expr) {
    if (const auto *let = dyn_cast<LetExpr>(&expr))
      for (const Decl *decl : let->decls)
        if (const auto *variable = dyn_cast<VarDecl>(decl))
          globals.insert(variable);
  });
}

/// Returns the sets of functions that share an environment, each after those that it refers to.
std::vector<llvm::SmallVector<const FunctionDecl *, 1>>
EnvironmentBuilder::findRecursiveGroups() const {
  DirectedGraph<FunctionDecl> graph;
  for (const FunctionDecl *function : conversion.functions) {
    if (!conversion.isEscaping(*function))
      continue;
    graph.addNode(function);
    for (const Decl *decl : freeDecls.at(function))
      if (const auto *callee = dyn_cast<FunctionDecl>(decl))
        graph.addEdge(function, callee);
    if (function->self) {
      const FunctionDecl *firstMethod = function->declaringClass->methods.front();
      graph.addEdge(function, firstMethod);
      graph.addEdge(firstMethod, function);
    }
  }
  // No edge leads to a deeper function, so the members of a component have one parent.
  return graph.findComponents();
}

const VarDecl *EnvironmentBuilder::getAccessedVariable(const Decl &decl) const {
  if (const auto *variable = dyn_cast<VarDecl>(&decl))
    return variable;
  const Environment *environment = conversion.getEnvironment(llvm::cast<FunctionDecl>(decl));
  return environment ? environment->variable : nullptr;
}

void EnvironmentBuilder::createEnvironment(llvm::ArrayRef<const FunctionDecl *> functions) {
  Environment environment;
  environment.functions.assign(functions.rbegin(), functions.rend());
  for (const FunctionDecl *function : environment.functions) {
    for (const Decl *decl : freeDecls.at(function)) {
      const VarDecl *variable = getAccessedVariable(*decl);
      if (!variable)
        continue;
      const bool isGlobal = globals.contains(variable);
      conversion.captures.try_emplace(
          variable, isGlobal ? CaptureKind::Global : CaptureKind::Copied, function);
      if (isGlobal)
        variablesInFrames.insert(variable);
      else if (environment.captures.insert(variable))
        ++captureCounts[variable];
    }
  }
  if (environment.captures.empty())
    return;

  const FunctionDecl &first = *environment.functions.front();
  const llvm::StringRef name = (first.self ? first.declaringClass->id : first.id).getText();
  const Identifier id{conversion.symbols.internSymbol((name + ".environment").str()), first.range};
  auto *variable = conversion.arena.create<VarDecl>(first.range, id, VarDecl::Role::Variable);
  variable->owner = first.parent;
  environment.variable = variable;
  const Environment *stored = &conversion.environments.emplace_back(std::move(environment));
  environmentVariables[stored] = variable;
  for (const FunctionDecl *function : functions)
    conversion.environmentsByFunction[function] = stored;
  conversion.environmentsByDecl[summaries.getPosition(first).groupStart].push_back(stored);
  conversion.implicitlyUsedVariables[first.parent].push_back(variable);
}

void EnvironmentBuilder::addAccess(const FunctionDecl &user, const Decl &decl) {
  const VarDecl *variable = getAccessedVariable(decl);
  const FunctionDecl *ancestor = conversion.getEscapingAncestor(user);
  if (variable && variable->owner != &user &&
      !(ancestor && isDeclaredOutside(*variable, *ancestor)))
    variablesInFrames.insert(variable);
}

void EnvironmentBuilder::classifyCaptures(const Environment &environment) {
  const FunctionDecl &first = *environment.functions.front();
  for (const VarDecl *variable : environment.captures) {
    Capture &capture = conversion.captures[variable];
    if (!variable->isAssigned || capture.boxType)
      continue;
    // Whether each instance of `variable` has at most one instance of `environment`.
    const bool hasOneInstance =
        variable->owner == first.parent &&
        summaries.getPosition(*variable).loop == summaries.getPosition(first).loop;
    if (hasOneInstance && captureCounts.at(variable) == 1 &&
        !directlyUsedVariables.contains(variable)) {
      capture.kind = CaptureKind::Moved;
    } else {
      capture.kind = CaptureKind::Boxed;
      capture.boxType =
          createRecordType(variable->id.getText() + ".box", {{variable->id, variable->type}});
    }
  }
}

void EnvironmentBuilder::defineType(Environment &environment) {
  VarDecl &variable = *environmentVariables.at(&environment);
  const VarDecl &firstCapture = *environment.captures.front();
  if (environment.captures.size() == 1 &&
      conversion.getCapture(firstCapture).kind != CaptureKind::Moved &&
      llvm::isa<RecordType, ClassType, ArrayType>(conversion.getStorageType(firstCapture))) {
    variable.type = &conversion.getStorageType(firstCapture);
    return;
  }
  llvm::SmallVector<RecordField> fields;
  for (const VarDecl *capture : environment.captures) {
    environment.fieldIndices[capture] = fields.size();
    fields.push_back({capture->id, &conversion.getStorageType(*capture)});
  }
  variable.type = environment.type = createRecordType(variable.id.getText(), fields);
}

RecordType *EnvironmentBuilder::createRecordType(const llvm::Twine &name,
                                                 llvm::ArrayRef<RecordField> fields) {
  auto *type = conversion.arena.create<RecordType>(
      Identifier{conversion.symbols.internSymbol(name.str()), {}});
  type->fields = conversion.arena.copyArray(fields);
  return type;
}

void EnvironmentBuilder::assignFrameVariables(const FunctionDecl &function) {
  auto &implicitlyUsedVariables = conversion.implicitlyUsedVariables[&function];
  const llvm::ArrayRef<const VarDecl *> variables = summaries.getSummary(function).variables;
  for (const VarDecl *variable :
       llvm::concat<const VarDecl *const>(variables, implicitlyUsedVariables))
    if (variablesInFrames.contains(variable))
      conversion.frameVariables[&function].push_back(variable);
  for (const VarDecl *variable : variables)
    if (variable == function.self || captureCounts.contains(variable))
      implicitlyUsedVariables.push_back(variable);
}

} // namespace dtiger
