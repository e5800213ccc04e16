#include "ColumnNest.h"

#include "LoopChecks.h"
#include "Poison.h"
#include "Speculation.h"

#include "dtiger/ir/Metadata.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace dtiger {
namespace {

constexpr size_t maxNestSize = 200;

class NestAnalysis : public ColumnNest {
public:
  NestAnalysis(Loop &innerLoop, FunctionAnalysisManager &analysisManager)
      : ColumnNest{innerLoop, *innerLoop.getParentLoop()}, analyses(analysisManager),
        function(*inner.getHeader()->getParent()),
        dominators(analyses.getResult<DominatorTreeAnalysis>(function)) {}

  bool analyzeNest() {
    if (!inner.isLoopSimplifyForm() || !outer.isLoopSimplifyForm() || !collectInstructions())
      return false;
    findAccumulators();
    return any_of(body, [&](Instruction *instruction) { return isColumnLoad(*instruction); }) &&
           column && analyzeControlFlow() &&
           all_of(body, [&](Instruction *instruction) { return analyzeBody(*instruction); }) &&
           all_of(inner.getHeader()->phis(),
                  [&](PHINode &phi) { return analyzeValue(getInitialValue(phi)); }) &&
           analyzeResults() && analyzeAliasing() && analyzeTripCount() &&
           all_of(inputs, [](Value *value) { return removePoisonSources(*value); });
  }

private:
  std::optional<int64_t> getStride(Value *value) {
    if (outer.isLoopInvariant(value))
      return 0;
    if (const auto entry = strides.find(value); entry != strides.end())
      return entry->second;
    const std::optional<int64_t> stride = computeStride(*cast<Instruction>(value));
    return strides[value] = stride;
  }

  /// Returns whether `value` has been computed when the inner loop starts.
  bool isAvailable(Value *value) const {
    return dominators.dominates(value, inner.getLoopPreheader()->getTerminator());
  }

  bool collectInstructions() {
    size_t size = 0;
    for (BasicBlock *block : outer.blocks()) {
      for (Instruction &instruction : *block) {
        auto *store = dyn_cast<StoreInst>(&instruction);
        if (++size > maxNestSize || (!store && instruction.mayHaveSideEffects()) ||
            (store && inner.contains(store) && std::exchange(innerStore, store)))
          return false;
        if (store)
          stores.push_back(store);
      }
    }
    for (BasicBlock *block = inner.getHeader();;) {
      append_range(body, make_pointer_range(make_range(block->getFirstNonPHIIt(), block->end())));
      if (inner.isLoopLatch(block))
        return isa<BranchInst>(block->getTerminator()) && inner.isLoopExiting(block);
      const std::optional<RuntimeCheck> check = matchRuntimeCheck(*block, inner);
      block = check ? check->branch->getSuccessor(check->passesIfTrue ? 0 : 1)
                    : block->getSingleSuccessor();
      if (!block || isa<PHINode>(block->front()))
        return false;
    }
  }

  /// Assumes that each phi has the stride of its initial value, until its next value refutes that.
  void findAccumulators() {
    for (bool changed = true; changed;) {
      strides.clear();
      changed = false;
      for (PHINode &phi : inner.getHeader()->phis()) {
        if (!is_contained(accumulators, &phi) &&
            (!getStride(&phi) || getStride(&phi) != getStride(getNextValue(phi)) ||
             (getStride(&phi) != 0 && !phi.getType()->isIntegerTy(32)))) {
          accumulators.push_back(&phi);
          changed = true;
        }
      }
    }
  }

  std::optional<int64_t> computeStride(Instruction &instruction) {
    if (auto *phi = dyn_cast<PHINode>(&instruction)) {
      if (phi->getParent() == inner.getHeader())
        return is_contained(accumulators, phi) ? std::nullopt : getStride(getInitialValue(*phi));
      const bool isColumn = phi->getParent() == outer.getHeader() &&
                            phi->getType()->isIntegerTy(32) &&
                            match(phi->getIncomingValueForBlock(outer.getLoopLatch()),
                                  m_Add(m_Specific(phi), m_One()));
      if (isColumn)
        column = phi;
      return isColumn ? std::optional(1) : std::nullopt;
    }
    if (!isa<LoadInst>(instruction) && !isPureOperation(instruction))
      return std::nullopt;
    return combineStrides(instruction, [&](Value *operand) { return getStride(operand); });
  }

  /// Returns whether `access` refers to consecutive elements of one array in consecutive columns.
  bool isConsecutive(Instruction &access) {
    Type *type = getLoadStoreType(&access);
    Value *array = findAccessedArray(access);
    return array && type->isIntegerTy() && getStride(array) == 0 &&
           getStride(getLoadStorePointerOperand(&access)) ==
               static_cast<int64_t>(access.getDataLayout().getTypeAllocSize(type));
  }

  /// Returns whether `instruction` is a load that prevents the vectorisation of the inner loop.
  bool isColumnLoad(Instruction &instruction) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (!load || !isConsecutive(*load) || isAccumulatorLoad(load))
      return false;
    if (!inner.isLoopInvariant(findAccessedArray(*load)))
      return true;
    // In `b[k * n + j]`, the array is invariant.
    auto *address = dyn_cast<GetElementPtrInst>(load->getPointerOperand());
    Value *index = nullptr;
    if (!address || !match(address->getOperand(1), m_ZExtOrSExt(m_Value(index))))
      return false;
    ScalarEvolution &scalarEvolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    const auto *recurrence = dyn_cast<SCEVAddRecExpr>(scalarEvolution.getSCEV(index));
    return recurrence && recurrence->getLoop() == &inner && !recurrence->getOperand(1)->isOne() &&
           !recurrence->getOperand(1)->isAllOnesValue();
  }

  /// The work for later columns would be wasted if the outer loop could skip them.
  bool analyzeControlFlow() {
    return all_of(outer.blocks(), [&](BasicBlock *block) {
      auto *branch = dyn_cast<BranchInst>(block->getTerminator());
      if (!branch || branch->isUnconditional() || outer.isLoopLatch(block) ||
          inner.contains(block) || matchRuntimeCheck(*block, outer))
        return branch != nullptr;
      return !outer.isLoopExiting(block) && (!dominators.dominates(block, inner.getHeader()) ||
                                             getStride(branch->getCondition()) == 0);
    });
  }

  bool analyzeBody(Instruction &instruction) {
    if (&instruction == innerStore)
      return isConsecutive(*innerStore) && isComputableEarly(innerStore->getPointerOperand()) &&
             analyzeValue(innerStore->getPointerOperand()) &&
             analyzeValue(innerStore->getValueOperand());
    auto *branch = dyn_cast<BranchInst>(&instruction);
    if (!branch)
      return analyzeValue(&instruction);
    if (branch->isUnconditional())
      return true;
    if (getStride(branch->getCondition()) == 0)
      return analyzeValue(branch->getCondition());
    const std::optional<RuntimeCheck> check = matchRuntimeCheck(*branch->getParent(), inner);
    const std::optional<Comparison> comparison =
        check ? getPassingComparison(*check) : std::nullopt;
    return comparison && comparison->predicate == CmpInst::ICMP_ULT &&
           comparison->left->getType()->isIntegerTy(32) && getStride(comparison->left) == 1 &&
           getStride(comparison->right) == 0 && analyzeValue(branch->getCondition());
  }

  /// Returns whether the new nest can provide each value that is used after the inner loop.
  bool analyzeResults() {
    for (BasicBlock *successor : successors(inner.getLoopLatch()))
      if (!inner.contains(successor))
        exitBlock = successor;
    const auto isLiveOut = [&](const Use &use) {
      auto *user = cast<Instruction>(use.getUser());
      auto *phi = dyn_cast<PHINode>(user);
      const BasicBlock *block = phi ? phi->getIncomingBlock(use) : user->getParent();
      const bool isFailedCheck =
          block != exitBlock && !pred_empty(block) && inner.contains(*pred_begin(block));
      return user->getParent() == exitBlock || !(inner.contains(block) || isFailedCheck);
    };
    for (BasicBlock *block : inner.blocks())
      for (Instruction &instruction : *block)
        if (any_of(instruction.uses(), isLiveOut))
          results.push_back(&instruction);
    return all_of(results, [&](Instruction *result) { return isResult(*result); });
  }

  bool isResult(Instruction &instruction) {
    return any_of(accumulators, [&](PHINode *phi) { return getNextValue(*phi) == &instruction; }) ||
           (innerStore && innerStore->getValueOperand() == &instruction) ||
           isComputableEarly(&instruction);
  }

  /// Returns whether the new nest can compute `value` for each column, and collects its inputs.
  bool analyzeValue(Value *value) {
    if (!analyzedValues.insert(value).second || isa<Function>(value))
      return true;
    getStride(value); // Completes `strides`.
    if (outer.isLoopInvariant(value) || isAvailable(value))
      inputs.push_back(value);
    if (outer.isLoopInvariant(value))
      return true;
    auto *instruction = cast<Instruction>(value);
    if (auto *phi = dyn_cast<PHINode>(value))
      return getStride(phi) || (is_contained(accumulators, phi) && phi->getType()->isIntegerTy());
    if (auto *load = dyn_cast<LoadInst>(value)) {
      loads.push_back(load);
      return (getStride(load) || isConsecutive(*load)) && analyzeValue(load->getPointerOperand());
    }
    return isPureOperation(*instruction) &&
           all_of(instruction->operands(), [&](Value *operand) { return analyzeValue(operand); });
  }

  /// Returns whether `value` has a stride, and can be computed before the inner loop.
  bool isComputableEarly(Value *value, unsigned depth = 0) {
    constexpr unsigned maxDepth = 8;
    if (!getStride(value) || isAvailable(value))
      return getStride(value).has_value();
    auto *instruction = cast<Instruction>(value);
    const bool isCheckable = !isa<LoadInst>(value) || getArrayOfLengthLoad(value) ||
                             findAccessedArray(*instruction) ||
                             isa<GlobalVariable>(instruction->getOperand(0));
    return depth < maxDepth && !isa<PHINode>(value) && isCheckable &&
           all_of(
               instruction->operands(),
               [&](Value *operand) { return isComputableEarly(operand, depth + 1); });
  }

  /// Returns whether `store` can execute before the inner loop in one iteration of the outer loop.
  /// The new nest would then load the value that it has stored in the first column.
  bool precedesInnerLoop(const StoreInst &store) const {
    const SmallPtrSet<BasicBlock *, 1> latch{outer.getLoopLatch()};
    return isPotentiallyReachable(store.getParent(), inner.getHeader(), &latch);
  }

  bool analyzeAliasing() {
    AAResults &aliasAnalysis = analyses.getResult<AAManager>(function);
    const auto getLocation = [](Instruction &access) {
      return MemoryLocation::getBeforeOrAfter(getLoadStorePointerOperand(&access),
                                              access.getAAMetadata());
    };
    // `analyzeValue` appends to `loads`.
    // NOLINTNEXTLINE(modernize-loop-convert): `analyzeValue` appends to `loads`.
    for (size_t index = 0; index < loads.size(); ++index) {
      LoadInst *load = loads[index];
      for (StoreInst *store : stores) {
        // A column reads its own element before it assigns it, and no other column accesses it.
        const bool isOwnElement =
            load->getPointerOperand() == store->getPointerOperand() && isConsecutive(*load) &&
            isComputableEarly(load->getPointerOperand()) &&
            (store == innerStore ||
             (dominators.dominates(load, store) && !precedesInnerLoop(*store)));
        if (isOwnElement || aliasAnalysis.isNoAlias(getLocation(*load), getLocation(*store)))
          continue;
        Value *array = findAccessedArray(*store);
        if (!array || !load->getType()->isIntegerTy() || !findAccessedArray(*load) ||
            getStride(array) != 0 || !isComputableEarly(array) || !analyzeValue(array))
          return false;
        conflicts[load].push_back(array);
      }
    }
    return true;
  }

  bool analyzeTripCount() {
    ScalarEvolution &scalarEvolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    if (!outer.isLoopExiting(outer.getLoopLatch()))
      return false;
    lastIteration = scalarEvolution.getExitCount(&outer, outer.getLoopLatch());
    return !isa<SCEVCouldNotCompute>(lastIteration) && lastIteration->getType()->isIntegerTy(32) &&
           scalarEvolution.getUnsignedRangeMax(lastIteration).uge(minColumnCount - 1) &&
           SCEVExpander(scalarEvolution, "columns").isSafeToExpand(lastIteration);
  }

  FunctionAnalysisManager &analyses;
  Function &function;
  DominatorTree &dominators;
  SmallVector<StoreInst *> stores;
  SmallVector<Value *> inputs;
  SmallPtrSet<Value *, 32> analyzedValues;
};

} // namespace

std::optional<ColumnNest> findColumnNest(Loop &inner, FunctionAnalysisManager &analyses) {
  NestAnalysis analysis(inner, analyses);
  if (!analysis.analyzeNest())
    return std::nullopt;
  return std::move(static_cast<ColumnNest &>(analysis));
}

} // namespace dtiger
