// Decides which imports share an instance of a file.
//
// While the binder visits an instance, each name that resolves outside the file is recorded as a
// free name. Another import of that file in the same declaration list looks up the free names
// again. If an instance has the same bindings for them, the import only restores that instance's
// declarations.
//
// An instance refers to the instances that it imports instead of copying their declarations, so a
// shared import takes time linear in the number of declarations that it restores.
#pragma once

#include "SymbolTable.h"

#include "dtiger/ast/Program.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

#include <deque>
#include <map>
#include <variant>
#include <vector>

namespace dtiger {

class ImportInstances {
public:
  ImportInstances(Program &program, SymbolTable &symbolTable, Dialect dialect)
      : program(program), symbolTable(symbolTable), isSharingEnabled(dialect != Dialect::Epita) {}

  /// Starts a declaration list that contains imports.
  void beginDeclList();
  /// Adds a group, written in the current list or in a file that it imports, to that list.
  void addGroup(llvm::ArrayRef<Decl *> group);
  /// Returns the declarations of the current list, with each import replaced by its instance's.
  /// All uses of the declarations must have been bound.
  llvm::ArrayRef<Decl *> endDeclList();

  /// If `import` can share an instance, restores that instance's declarations and returns true.
  bool tryShareInstance(const ImportDecl &import);
  /// Starts a new instance and returns its declarations, which the caller binds.
  llvm::ArrayRef<Decl *> beginInstance(const ImportDecl &import);
  void endInstance(const ImportDecl &import);

  /// Must be called for every lookup of the name in `slot`.
  void recordUse(size_t slot) {
    if (!openInstances.empty())
      recordFreeName(slot, symbolTable.getEntry(slot));
  }

private:
  struct Instance {
    /// The file's declarations and imports, in source order.
    std::vector<std::variant<Decl *, Instance *>> members;
    unsigned restoredGeneration = 0;
  };

  using FreeNames = llvm::SmallDenseMap<size_t, SymbolTable::Entry>; ///< Keyed by slot.

  struct OpenInstance {
    Instance *instance;
    unsigned generation; ///< Entries of an earlier generation are outside the file.
    FreeNames freeNames;
  };

  /// The type or declaration that each free name of an instance resolves to.
  using Environment = std::vector<const void *>;
  /// Keyed by the sorted slots of the free names. Those differ between instances only if a name in
  /// a method is an inherited attribute in some of them.
  using FileInstances = std::map<std::vector<size_t>, std::map<Environment, Instance *>>;

  struct DeclarationList {
    std::vector<Decl *> decls;
    llvm::StringMap<FileInstances> files; ///< Keyed by real path.
    /// The symbol table slots in which a shared import restored a shadowed declaration.
    llvm::DenseSet<size_t> restoredSlots;
    size_t outerInstanceCount = 0; ///< The open instances that belong to enclosing lists.
  };

  void recordFreeName(size_t slot, SymbolTable::Entry entry);
  void addMember(std::variant<Decl *, Instance *> member);
  void restoreDeclarations(Instance &instance, unsigned generation);
  void assignUniqueSuffix(Decl &decl);

  Program &program;
  SymbolTable &symbolTable;
  bool isSharingEnabled;
  std::deque<Instance> instances;
  std::vector<OpenInstance> openInstances;
  std::deque<DeclarationList> lists;
  uint32_t lastUniqueSuffix = 0;
};

} // namespace dtiger
