// Interns function types, so that two whose infinite expansions are equal are one object.
#pragma once

#include "GraphMinimization.h"

#include "dtiger/support/Arena.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include <map>

namespace dtiger {

class ArrowTypeTable {
public:
  explicit ArrowTypeTable(Arena &arena) : arena(arena) {}

  /// Returns the function type of the interned `components`: the parameter types, then the result
  /// type. Returns the error type if that is a component. `spelling` must be in the arena.
  const Type *internType(llvm::ArrayRef<const Type *> components, llvm::StringRef spelling);
  /// Returns the interned type of each node of `graph`, whose spelling is in `spellings`.
  std::vector<const Type *> internGraph(const TypeGraph &graph,
                                        llvm::ArrayRef<llvm::StringRef> spellings);

private:
  std::vector<const Type *> internCycle(const TypeGraph &graph,
                                        llvm::ArrayRef<llvm::StringRef> spellings);
  std::vector<const Type *> matchReferencedCycle(const TypeGraph &graph) const;
  std::vector<ArrowType *> createCycle(const TypeGraph &graph);
  void defineType(ArrowType &type, llvm::ArrayRef<const Type *> components);

  Arena &arena;
  llvm::DenseMap<llvm::ArrayRef<const Type *>, const ArrowType *> typesByComponents;
  /// The strongly connected components that contain a cycle, keyed by their minimal graph.
  std::map<TypeGraph, std::vector<ArrowType *>> cycles;
  /// The one-based creation index of the entry of `cycles` that contains a type.
  llvm::DenseMap<const Type *, size_t> cycleIndices;
  /// Keyed by a type and an edge index: the types of the same cycle with that edge to that type.
  llvm::DenseMap<std::pair<const Type *, size_t>, llvm::SmallVector<const ArrowType *, 1>>
      cyclePredecessors;
};

} // namespace dtiger
