// A group is resolved in steps, so that its members can refer to each other: create a type for each
// record, array and class and a placeholder for each function type, resolve the aliases, replace
// the placeholders by interned types, then link each class to its superclass.
#include "TypeResolver.h"

#include "dtiger/ast/Walk.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace dtiger {
namespace {

/// Resolves the whole chain that starts at `alias`, so that each alias is visited only once.
void resolveAlias(TypeDecl &alias) {
  llvm::SmallSetVector<TypeDecl *, 4> chain;
  TypeDecl *nextDecl = &alias;
  while (nextDecl && !nextDecl->type && chain.insert(nextDecl))
    nextDecl = nextDecl->target->decl;

  const Type *type = nextDecl && nextDecl->type ? nextDecl->type : &errorType;
  if (nextDecl && !nextDecl->type)
    nextDecl->cyclePredecessor = chain.back();
  for (TypeDecl *chainedAlias : chain)
    chainedAlias->type = type;
}

/// A function type inside another keeps its written name, since its expansion may be infinite.
llvm::StringRef getComponentSpelling(const TypeName &name) {
  const Type *type = getNamedType(name);
  return type->isFunction() ? name.getText() : type->getSpelling();
}

/// Builds the graph of a group's function types. The declared ones are the first nodes.
class TypeGraphBuilder {
public:
  TypeGraphBuilder(llvm::ArrayRef<const TypeDecl *> decls, Arena &arena)
      : graph(decls.size()), spellings(decls.size()) {
    for (auto [node, decl] : llvm::enumerate(decls))
      placeholderNodes[decl->type] = node;
    for (auto [node, decl] : llvm::enumerate(decls)) {
      defineNode(node, *decl->arrow);
      // Nested arrows share the text of the outermost one, which keeps the total size linear.
      std::string text;
      llvm::raw_string_ostream out(text);
      llvm::SmallVector<std::tuple<unsigned, size_t, size_t>> ranges;
      printTypeExpr(*decl->arrow, out, getComponentSpelling,
                    [&](const TypeExpr &arrow, size_t begin) {
                      ranges.emplace_back(arrowNodes.lookup(&arrow), begin, text.size());
                    });
      llvm::StringRef savedText = arena.copyString(text);
      for (auto [arrowNode, begin, end] : ranges)
        spellings[arrowNode] = savedText.slice(begin, end);
    }
  }

  TypeGraph graph;
  std::vector<llvm::StringRef> spellings;
  llvm::DenseMap<const Type *, unsigned> placeholderNodes;

private:
  void defineNode(unsigned node, const TypeExpr &arrow) {
    arrowNodes[&arrow] = node;
    std::vector<TypeEdge> edges;
    for (const TypeExpr *param : arrow.params)
      edges.push_back(createEdge(*param));
    edges.push_back(arrow.result ? createEdge(*arrow.result) : TypeEdge{&voidType, 0});
    graph[node] = std::move(edges);
  }

  TypeEdge createEdge(const TypeExpr &expr) {
    if (expr.name) {
      const Type *type = getNamedType(*expr.name);
      auto entry = placeholderNodes.find(type);
      return entry == placeholderNodes.end() ? TypeEdge{type, 0} : TypeEdge{nullptr, entry->second};
    }
    unsigned node = graph.size();
    graph.emplace_back();
    spellings.emplace_back();
    defineNode(node, expr);
    return {nullptr, node};
  }

  llvm::DenseMap<const TypeExpr *, unsigned> arrowNodes;
};

} // namespace

void TypeResolver::resolveGroup(llvm::ArrayRef<Decl *> group) {
  auto decls = llvm::map_range(group, llvm::CastTo<TypeDecl>);
  llvm::SmallVector<std::pair<TypeDecl *, ClassType *>> classes;
  for (TypeDecl *decl : decls) {
    // The members of an invalid class are checked too, so it needs a `ClassType`.
    if (decl->form == TypeDecl::Form::Class)
      decl->type = classes.emplace_back(decl, createClassType(*decl)).second;
    else if (decl->form == TypeDecl::Form::Record)
      decl->type = program.arena.create<RecordType>(decl->id);
    else if (decl->form == TypeDecl::Form::Array)
      decl->type = program.arena.create<ArrayType>(decl->id);
    else if (decl->form == TypeDecl::Form::Function)
      decl->type = program.arena.create<ArrowType>();
    if (decl->isInvalid)
      decl->type = &errorType;
  }
  for (TypeDecl *decl : decls)
    if (!decl->type)
      resolveAlias(*decl);
  resolveArrows(group);
  resolveSuperclasses(classes);
}

ClassType *TypeResolver::createClassType(const TypeDecl &decl) {
  auto *type = program.arena.create<ClassType>(decl.id);
  llvm::SmallVector<VarDecl *> attributes;
  llvm::SmallVector<FunctionDecl *> methods;
  for (Decl *member : decl.members) {
    if (auto *attribute = llvm::dyn_cast<VarDecl>(member))
      attributes.emplace_back(attribute)->declaringClass = type;
    else
      methods.push_back(llvm::cast<FunctionDecl>(member));
  }
  type->attributes = program.arena.copyArray<VarDecl *>(attributes);
  type->methods = program.arena.copyArray<FunctionDecl *>(methods);
  type->constructor = decl.constructor;
  type->constructor->resultType = type;
  forEachDeclaredFunction(decl, [&](FunctionDecl &function) { function.declaringClass = type; });
  return type;
}

void TypeResolver::resolveArrows(llvm::ArrayRef<Decl *> group) {
  auto decls = llvm::map_range(group, llvm::CastTo<TypeDecl>);
  llvm::SmallVector<const TypeDecl *> arrowDecls;
  for (const TypeDecl *decl : decls)
    if (decl->arrow && !decl->isInvalid)
      arrowDecls.push_back(decl);
  if (arrowDecls.empty())
    return;
  TypeGraphBuilder builder(arrowDecls, program.arena);
  std::vector<const Type *> types = arrowTypes.internGraph(builder.graph, builder.spellings);
  for (TypeDecl *decl : decls)
    if (auto entry = builder.placeholderNodes.find(decl->type);
        entry != builder.placeholderNodes.end())
      decl->type = types[entry->second];
}

/// A class with an invalid superclass, and the last class of a cycle in source order, extend
/// `Object` instead.
void TypeResolver::resolveSuperclasses(llvm::ArrayRef<std::pair<TypeDecl *, ClassType *>> classes) {
  llvm::DenseMap<const Type *, size_t> unresolvedIndices;
  for (auto [index, entry] : llvm::enumerate(classes))
    unresolvedIndices[entry.second] = index;
  // Returns the indices of `type` and its unresolved ancestors, and the index that repeats if they
  // end in a cycle.
  auto findUnresolvedChain = [&](const Type *type) {
    llvm::SmallSetVector<size_t, 4> chain;
    for (auto entry = unresolvedIndices.find(type); entry != unresolvedIndices.end();) {
      const TypeDecl &decl = *classes[entry->second].first;
      if (!chain.insert(entry->second))
        return std::pair(chain.takeVector(), std::optional(entry->second));
      if (decl.cyclePredecessor)
        break;
      entry = unresolvedIndices.find(getNamedType(*decl.target));
    }
    return std::pair(chain.takeVector(), std::optional<size_t>());
  };
  auto resolveChain = [&](llvm::ArrayRef<size_t> chain) {
    for (size_t index : llvm::reverse(chain)) {
      auto [decl, type] = classes[index];
      const auto *superclass = llvm::dyn_cast<ClassType>(getNamedType(*decl->target));
      type->hasInvalidAncestor = !superclass || decl->cyclePredecessor || decl->isInvalid;
      type->setSuperclass(superclass && !decl->cyclePredecessor ? *superclass : objectClass);
      unresolvedIndices.erase(type);
      program.classes.push_back(type);
    }
  };
  for (auto [decl, type] : classes) {
    auto [chain, cycleStart] = findUnresolvedChain(type);
    if (cycleStart) {
      llvm::ArrayRef<size_t> cycle(llvm::find(chain, *cycleStart), chain.end());
      const size_t *last = llvm::max_element(cycle);
      classes[*last].first->cyclePredecessor =
          classes[last == cycle.begin() ? cycle.back() : last[-1]].first;
      chain = findUnresolvedChain(type).first;
    }
    resolveChain(chain);
  }
}

const Type *TypeResolver::resolveSignature(const FunctionDecl &function) {
  llvm::SmallVector<const Type *> components;
  llvm::SmallVector<llvm::StringRef> spellings;
  // A predeclared function has types instead of type names.
  auto addComponent = [&](const TypeName *name, const Type *type) {
    components.push_back(name ? getNamedType(*name) : type);
    spellings.push_back(name ? getComponentSpelling(*name) : type->getSpelling());
  };
  for (const VarDecl *param : function.params)
    addComponent(param->typeName, param->type);
  std::string text = llvm::join(spellings, ", ");
  if (function.params.size() != 1)
    text = "(" + text + ")";
  addComponent(function.resultTypeName, function.resultType);
  text += " -> " + (components.back()->isVoid() ? "()" : spellings.back().str());
  return arrowTypes.internType(components, program.arena.copyString(text));
}

} // namespace dtiger
