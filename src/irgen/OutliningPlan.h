// Selects the regions of very large functions that are outlined into separate functions. Many LLVM
// passes, even at -O0, take superlinear time in the size of a function or basic block, so outlining
// keeps compile time linear. A region is an expression, or a range of a sequence's expressions or
// of a `let`'s declarations. It receives its function's frame, which stores the variables that
// regions share. No `break` leaves a region, and in optimised code no tail call is in one.
#pragma once

#include "dtiger/irgen/IRGen.h"
#include "dtiger/sema/ClosureConversion.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include <string>
#include <variant>
#include <vector>

namespace dtiger {

/// The code of one LLVM function: a Tiger function without its regions, or one of those.
struct CodeUnit {
  /// Nothing for a function, else an expression or a range of items.
  using Region =
      std::variant<std::monostate, const Expr *, llvm::ArrayRef<Expr *>, llvm::ArrayRef<Decl *>>;

  bool isRegion() const { return !std::holds_alternative<std::monostate>(region); }
  const Type &getResultType() const;

  const FunctionDecl *function;
  std::string name; ///< Unique in the program, so that it is the same in every partition.
  size_t nodeCount;
  Region region{};
  bool executesOnce = false; ///< A region of the main function, not in a loop and without one.
};

struct OutliningPlan {
  const CodeUnit *findRegion(const void *key) const {
    const auto entry = regionUnitIndices.find(key);
    return entry == regionUnitIndices.end() ? nullptr : &units[entry->second];
  }
  const CodeUnit &getUnit(const FunctionDecl &function) const {
    return units[functionUnitIndices.at(&function)];
  }

  std::vector<CodeUnit> units;
  llvm::DenseMap<const FunctionDecl *, size_t> functionUnitIndices;
  /// The key is the expression, or the address of a range's first element in its array.
  llvm::DenseMap<const void *, size_t> regionUnitIndices;
  /// The variables that do not escape, but that several regions reference.
  llvm::SmallVector<const VarDecl *> sharedVariables;
};

OutliningPlan computeOutliningPlan(const ClosureConversion &closures, const IROptions &options);

} // namespace dtiger
