// A post-order traversal counts the nodes of each subtree, and outlines a subtree as soon as it has
// `minRegionSize` nodes. An outlined subtree counts as one node in its parent. For the optimiser,
// a loop or an `else if` chain is kept whole if possible, so that it stays fast.
#include "OutliningPlan.h"

#include "dtiger/ast/FunctionWalk.h"
#include "dtiger/ir/SymbolNames.h"

#include "llvm/ADT/StringMap.h"

namespace dtiger {
namespace {

/// Sizes in AST nodes. A function of a thousand lines is below `largeFunctionThreshold`.
constexpr size_t largeFunctionThreshold = 6000;
constexpr size_t minRegionSize = 400;
constexpr size_t maxUnsplitSize = 10000;
/// A longer chain is split into parts of this size, each of which can become one `switch`.
constexpr size_t minChainRegionSize = 4000;

using SubtreeSizes = llvm::DenseMap<const Expr *, size_t>;

/// Counts the nodes of `expr` outside nested functions. If `sizes` is not null, records there the
/// count for each loop and `if`.
size_t countNodes(const Expr &expr, SubtreeSizes *sizes = nullptr) {
  size_t nodeCount = 1;
  forEachChild(
      expr, [&](const Expr &child) { nodeCount += countNodes(child, sizes); },
      [&](const Decl &decl) {
        if (const auto *variable = llvm::dyn_cast<VarDecl>(&decl); variable && variable->init)
          nodeCount += 1 + countNodes(*variable->init, sizes);
      });
  if (sizes && llvm::isa<WhileExpr, ForExpr, IfExpr>(expr))
    (*sizes)[&expr] = nodeCount;
  return nodeCount;
}

/// Appends a number to `name` if it is in use, as for each wrapper of a builtin that is a value.
std::string makeNameUnique(const std::string &name, llvm::StringMap<unsigned> &nameCounts) {
  std::string uniqueName = name;
  while (!nameCounts.try_emplace(uniqueName).second)
    uniqueName = name + "." + std::to_string(++nameCounts[name]);
  return uniqueName;
}

class RegionSelector {
public:
  RegionSelector(const FunctionDecl &function, const ClosureConversion &closures, bool forOptimizer,
                 OutliningPlan &plan)
      : function(function), closures(closures), forOptimizer(forOptimizer), plan(plan) {}

  /// Returns the number of nodes that remain in the function.
  size_t selectRegions() {
    for (const VarDecl *variable : closures.getFrameVariables(function))
      regionIDs[variable] = sharedRegionID;
    for (const VarDecl *variable : closures.getImplicitlyUsedVariables(function))
      if (regionIDs.try_emplace(variable, sharedRegionID).second)
        plan.sharedVariables.push_back(variable);
    references.assign(function.params.begin(), function.params.end());
    if (forOptimizer)
      countNodes(*function.body, &subtreeSizes);
    if (forOptimizer && function.parent)
      forEachTailExpr(*function.body, [&](const Expr &expr) {
        if (const auto *call = llvm::dyn_cast<CallExpr>(&expr);
            call && !(call->callee && call->callee->isPrimitive()))
          tailCalls.insert(call);
      });
    traverseNode(*function.body);
    assignReferencesToRegion(0);
    return nodeCount;
  }

private:
  /// The counters at the start of a candidate region.
  struct Snapshot {
    size_t nodeCount;
    size_t referenceCount;
    size_t pendingJumpCount;
    size_t loopCount;
  };
  Snapshot takeSnapshot() const {
    return {nodeCount, references.size(), pendingJumpCount, loopCount};
  }

  void traverseNode(const Expr &expr) {
    const Snapshot start = takeSnapshot();
    const bool isLoop = llvm::isa<WhileExpr, ForExpr>(expr);
    const auto *conditional = llvm::dyn_cast<IfExpr>(&expr);
    const bool continuesChain = forOptimizer && conditional && conditional == nextChainLink;
    const bool startsChain =
        !continuesChain && conditional && llvm::isa_and_present<IfExpr>(conditional->elseExpr);
    const bool wasUnsplit = isUnsplit;
    isUnsplit = isUnsplit || (forOptimizer && (isLoop || startsChain) &&
                              subtreeSizes.at(&expr) <= maxUnsplitSize);
    pendingJumpCount += tailCalls.contains(&expr);
    ++nodeCount;
    loopCount += isLoop;
    loopDepth += isLoop;
    if (const auto *use = llvm::dyn_cast<VarExpr>(&expr)) {
      if (use->decl && !use->self && use->decl->owner == &function)
        references.push_back(use->decl);
    } else if (const auto *breakExpr = llvm::dyn_cast<BreakExpr>(&expr)) {
      ++breakCounts[breakExpr->loop];
      ++pendingJumpCount;
    } else if (const auto *sequence = llvm::dyn_cast<SeqExpr>(&expr)) {
      traverseItems(sequence->exprs);
    } else if (const auto *let = llvm::dyn_cast<LetExpr>(&expr)) {
      traverseItems(let->decls);
      traverseNode(*let->body);
    } else if (conditional && conditional->elseExpr) {
      traverseNode(*conditional->condition);
      traverseNode(*conditional->thenExpr);
      traverseNode(*(nextChainLink = conditional->elseExpr));
    } else {
      forEachChild(
          expr, [&](const Expr &child) { traverseNode(child); },
          [&](const Decl &decl) { traverseNode(decl); });
    }
    loopDepth -= isLoop;
    pendingJumpCount -= isLoop ? breakCounts.lookup(&expr) : 0;
    isUnsplit = wasUnsplit;
    if (!continuesChain || nodeCount - start.nodeCount >= minChainRegionSize)
      tryOutlineRegion(start, &expr, &expr);
  }

  void traverseNode(const Decl &decl) {
    if (const auto *variable = llvm::dyn_cast<VarDecl>(&decl)) {
      ++nodeCount;
      references.push_back(variable);
      if (variable->init)
        traverseNode(*variable->init);
    }
  }

  template <typename Node> void traverseItems(llvm::ArrayRef<Node *> items) {
    Snapshot start = takeSnapshot();
    size_t first = 0;
    for (size_t end = 1; end <= items.size(); ++end) {
      traverseNode(*items[end - 1]);
      if (tryOutlineRegion(start, static_cast<const void *>(&items[first]),
                           items.slice(first, end - first)) ||
          pendingJumpCount != start.pendingJumpCount) {
        start = takeSnapshot();
        first = end;
      }
    }
  }

  bool tryOutlineRegion(const Snapshot &start, const void *key, CodeUnit::Region region) {
    if (isUnsplit || nodeCount - start.nodeCount < minRegionSize ||
        pendingJumpCount != start.pendingJumpCount)
      return false;
    plan.regionUnitIndices[key] = plan.units.size();
    plan.units.push_back({&function, "", nodeCount - start.nodeCount, region,
                          !function.parent && loopDepth == 0 && loopCount == start.loopCount});
    assignReferencesToRegion(start.referenceCount);
    nodeCount = start.nodeCount + 1;
    return true;
  }

  /// Assigns `references` from index `first` on to a new region, and removes them. A variable that
  /// another region also references becomes shared.
  void assignReferencesToRegion(size_t first) {
    ++lastRegionID;
    for (const VarDecl *variable : llvm::drop_begin(references, first)) {
      size_t &regionID = regionIDs.try_emplace(variable, lastRegionID).first->second;
      if (regionID != lastRegionID && regionID != sharedRegionID) {
        regionID = sharedRegionID;
        plan.sharedVariables.push_back(variable);
      }
    }
    references.truncate(first);
  }

  static constexpr size_t sharedRegionID = 0; ///< For every variable in the frame.

  const FunctionDecl &function;
  const ClosureConversion &closures;
  const bool forOptimizer;
  OutliningPlan &plan;
  SubtreeSizes subtreeSizes;
  llvm::DenseSet<const Expr *> tailCalls;
  const Expr *nextChainLink = nullptr; ///< The last `else` branch that the traversal has entered.
  bool isUnsplit = false; ///< Whether the traversal is in an expression that is kept whole.
  size_t nodeCount = 0;
  size_t loopCount = 0;
  size_t loopDepth = 0;
  size_t pendingJumpCount = 0; ///< Tail calls, and `break`s whose loop is being traversed.
  size_t lastRegionID = 0;
  llvm::DenseMap<const Expr *, size_t> breakCounts;
  llvm::SmallVector<const VarDecl *> references;
  /// The ID of the region that references each variable, or `sharedRegionID`.
  llvm::DenseMap<const VarDecl *, size_t> regionIDs;
};

} // namespace

const Type &CodeUnit::getResultType() const {
  if (const auto *expr = std::get_if<const Expr *>(&region))
    return *(*expr)->type;
  if (const auto *exprs = std::get_if<llvm::ArrayRef<Expr *>>(&region))
    return *exprs->back()->type;
  return isRegion() || !function->parent ? voidType : *function->resultType;
}

OutliningPlan computeOutliningPlan(const ClosureConversion &closures, const IROptions &options) {
  OutliningPlan plan;
  llvm::StringMap<unsigned> nameCounts;
  for (const FunctionDecl *function : closures.getFunctions()) {
    const size_t firstRegionIndex = plan.units.size();
    size_t nodeCount = countNodes(*function->body);
    if (options.outlineLargeFunctions && nodeCount > largeFunctionThreshold)
      nodeCount = RegionSelector(*function, closures, options.forOptimizer, plan).selectRegions();
    const std::string name = makeNameUnique(
        function->parent ? function->getMangledName() : entryPointName.str(), nameCounts);
    for (CodeUnit &region : llvm::drop_begin(plan.units, firstRegionIndex))
      region.name = makeNameUnique(name + outlinedRegionSuffix.str(), nameCounts);
    plan.functionUnitIndices[function] = plan.units.size();
    plan.units.push_back({function, name, nodeCount});
  }
  return plan;
}

} // namespace dtiger
