// Tracks the type names in scope during an AST traversal, to determine whether a type can be named
// at a source location: a value may outlive the scope of its type's name, and any name may be
// shadowed.
#pragma once

#include "dtiger/ast/Decl.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include <utility>
#include <vector>

namespace dtiger {

class TypeNameTable {
public:
  TypeNameTable() {
    for (const Type *type : {&intType, &stringType})
      declareName(type->getSpelling(), type);
  }

  void declareName(llvm::StringRef name, const Type *type) {
    undoLog.emplace_back(name, std::exchange(typeByName[name], type));
    namesByType[type].push_back(name);
  }

  size_t getCheckpoint() const { return undoLog.size(); }
  /// Undoes the declarations since `getCheckpoint` returned `checkpoint`.
  void restoreCheckpoint(size_t checkpoint) {
    for (; undoLog.size() > checkpoint; undoLog.pop_back()) {
      auto [name, shadowedType] = undoLog.back();
      namesByType[std::exchange(typeByName[name], shadowedType)].pop_back();
    }
  }

  /// The earliest declared name that still resolves to `type`; empty if there is none.
  llvm::StringRef findName(const Type *type) {
    for (llvm::StringRef name : namesByType[type])
      if (typeByName.lookup(name) == type)
        return name;
    return "";
  }

private:
  llvm::DenseMap<llvm::StringRef, const Type *> typeByName;
  llvm::DenseMap<const Type *, llvm::SmallVector<llvm::StringRef, 1>> namesByType;
  std::vector<std::pair<llvm::StringRef, const Type *>> undoLog;
};

} // namespace dtiger
