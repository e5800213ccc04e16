// The binder's scoped symbol table. A vector indexed by symbol and namespace holds the innermost
// declaration of each name; exiting a scope restores the shadowed entries from an undo log.
//
// The attributes that a method sees have no entries, since adding the inherited ones for each class
// would take quadratic time. A lookup searches the classes of the enclosing methods instead.
#pragma once

#include "MemberTable.h"

#include "dtiger/ast/Decl.h"
#include "dtiger/support/Dialect.h"

#include "llvm/ADT/STLExtras.h"

#include <utility>
#include <vector>

namespace dtiger {

class SymbolTable {
public:
  /// `symbols` must already contain every name of the program.
  SymbolTable(const SymbolInterner &symbols, Dialect dialect)
      : hasSharedValueNameSpace(dialect != Dialect::Epita),
        entries(size_t{symbols.size()} * nameSpaceCount) {}

  struct Entry {
    Decl *decl = nullptr;
    unsigned generation = 0; ///< The generation in which `decl` was declared or last restored.
    VarDecl *self = nullptr; ///< If `decl` is an attribute, the `self` that it belongs to.
  };

  /// If functions and variables share a namespace, the result may be of either kind.
  Decl *findDecl(DeclKind kind, Symbol name) const { return getEntry(getSlot(kind, name)).decl; }
  Entry getEntry(size_t slot) const {
    if (slot % nameSpaceCount != std::to_underlying(DeclKind::Var))
      return entries[slot];
    for (auto [method, methodGeneration] : llvm::reverse(attributeScopes)) {
      if (entries[slot].generation >= methodGeneration)
        break;
      if (VarDecl *attribute =
              members.findAttribute(*method->declaringClass, slot / nameSpaceCount))
        return {attribute, methodGeneration, method->self};
    }
    return entries[slot];
  }

  void addClass(const ClassType &type) { members.addClass(type); }
  const MemberTable &getMembers() const { return members; }
  /// Makes the attributes of the class of `method` shadow all existing entries.
  void enterAttributeScope(const FunctionDecl &method) {
    attributeScopes.emplace_back(&method, beginGeneration());
  }
  void exitAttributeScope() { attributeScopes.pop_back(); }

  /// Returns the index in `entries` of `name` in the namespace of `kind`.
  size_t getSlot(DeclKind kind, Symbol name) const {
    if (kind == DeclKind::Function && hasSharedValueNameSpace)
      kind = DeclKind::Var;
    return (name.getIndex() * nameSpaceCount) + std::to_underlying(kind);
  }

  void addDecl(Decl &decl) {
    Entry &entry = entries[getSlot(decl.kind, decl.id.name)];
    undoLog.push_back({&decl, std::exchange(entry, {&decl, generation})});
  }

  /// Declares `decl` again in the scope that declared it, and returns whether it was shadowed.
  bool restoreDecl(Decl &decl) {
    Entry &entry = entries[getSlot(decl.kind, decl.id.name)];
    if (entry.decl != &decl) {
      addDecl(decl);
      return true;
    }
    entry.generation = generation;
    return false;
  }

  /// Returns a generation greater than that of every existing entry, and at most that of every
  /// later entry.
  unsigned beginGeneration() { return ++generation; }

  size_t getCheckpoint() const { return undoLog.size(); }
  /// Removes the declarations added since the `getCheckpoint` call that returned `checkpoint`.
  void restoreCheckpoint(size_t checkpoint) {
    for (; undoLog.size() > checkpoint; undoLog.pop_back()) {
      auto [decl, shadowed] = undoLog.back();
      entries[getSlot(decl->kind, decl->id.name)] = shadowed;
    }
  }

  struct Binding {
    Decl *decl;
    Entry shadowed;
  };
  /// Returns all bindings, outermost first, including shadowed ones.
  llvm::ArrayRef<Binding> getBindings() const { return undoLog; }

private:
  static constexpr size_t nameSpaceCount = 3;

  bool hasSharedValueNameSpace;
  unsigned generation = 0;
  std::vector<Entry> entries;
  std::vector<Binding> undoLog;
  MemberTable members;
  /// The enclosing methods, outermost first, each with the first generation of its scope.
  std::vector<std::pair<const FunctionDecl *, unsigned>> attributeScopes;
};

} // namespace dtiger
