// Interchanges a loop nest whose inner loop walks down a column, so that it walks along rows and
// can be vectorised:
//
//   for j := ... do (sum := 0; for k := ... do sum := sum + a[i][k] * b[k][j]; c[i][j] := sum)
//
// The outer loop keeps its order. When it reaches the inner loop, a new nest computes that loop's
// results for this and the next columns, with one buffer element for each column. The outer loop's
// next iterations only read the buffer. The new nest has no other side effect, and is abandoned for
// the original loop if any check would fail, or if the outer loop assigns an array that it reads.
//
// Each value has a stride: its change from one column to the next. A value with a stride is
// computed once for each row, as are the checks. Only the other values are computed for each
// column.
#include "ColumnNest.h"
#include "DispatchTests.h"
#include "LoopChecks.h"
#include "Passes.h"
#include "Speculation.h"

#include "dtiger/ir/Metadata.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace dtiger {
namespace {

constexpr unsigned bufferLength = 512;

class NestEmitter {
public:
  NestEmitter(ColumnNest &columnNest, DominatorTree &dominatorTree)
      : nest(columnNest), dominators(dominatorTree), function(*nest.column->getFunction()),
        builder(function.getContext()) {}

  void emitNest(ScalarEvolution &scalarEvolution, LoopInfo &loops) {
    BasicBlock *outerPreheader = nest.outer.getLoopPreheader();
    Value *lastIteration = SCEVExpander(scalarEvolution, "columns")
                               .expandCodeFor(nest.lastIteration, builder.getInt32Ty(),
                                              outerPreheader->getTerminator());
    scalarEvolution.forgetTopmostLoop(&nest.outer);
    // The buffers hold the results of the iterations from `start` to before `end`.
    builder.SetInsertPoint(outerPreheader->getTerminator());
    lastIteration = builder.CreateFreeze(lastIteration);
    AllocaInst *start = createVariable(builder.getInt32(0), "buffer.start");
    AllocaInst *end = createVariable(builder.getInt32(0), "buffer.end");
    AllocaInst *isEnabled = createVariable(builder.getTrue(), "buffer.enabled");
    createBuffers();

    entry = nest.inner.getLoopPreheader();
    BasicBlock *original = SplitBlock(entry, entry->getTerminator(), &dominators, &loops);
    entry->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(entry);
    builder.SetCurrentDebugLocation({});
    fallback = original;
    emitEarlyValues();
    Value *iteration =
        builder.CreateSub(nest.column, nest.column->getIncomingValueForBlock(outerPreheader));
    BasicBlock *readBlock = createBlock("buffer.read");
    BasicBlock *fillBlock = createBlock("buffer.fill");
    builder.CreateCondBr(builder.CreateICmpULT(iteration, emitLoad(*end)), readBlock, fillBlock);

    builder.SetInsertPoint(fillBlock);
    Value *remaining = builder.CreateSub(lastIteration, iteration);
    emitGuard(emitLoad(*isEnabled));
    emitGuard(builder.CreateICmpUGE(remaining, builder.getInt32(ColumnNest::minColumnCount - 1)));
    lastColumn = builder.CreateBinaryIntrinsic(Intrinsic::umin, remaining,
                                               builder.getInt32(bufferLength - 1));
    fallback = createBlock("buffer.abandon");
    emitInitialValues();
    emitRowLoop();
    builder.CreateStore(iteration, start);
    builder.CreateStore(
        builder.CreateAdd(builder.CreateAdd(iteration, lastColumn), builder.getInt32(1)), end);
    builder.CreateBr(readBlock);
    builder.SetInsertPoint(fallback);
    builder.CreateStore(builder.getFalse(), isEnabled);
    builder.CreateBr(original);

    builder.SetInsertPoint(readBlock);
    emitResults(builder.CreateZExt(builder.CreateSub(iteration, emitLoad(*start)), getIndexType()));
    dominators.recalculate(function);
  }

private:
  using ValueMap = DenseMap<Value *, Value *>;

  struct Buffer {
    GlobalVariable *storage;
    MDNode *aliasTag;
  };

  Type *getIndexType() { return builder.getIndexTy(function.getDataLayout(), 0); }

  std::optional<int64_t> getStride(Value *value) const {
    const auto stride = nest.strides.find(value);
    return stride == nest.strides.end() ? 0 : stride->second;
  }

  BasicBlock *createBlock(const Twine &name) {
    return BasicBlock::Create(builder.getContext(), name, &function, nest.inner.getHeader());
  }

  AllocaInst *createVariable(Value *initialValue, const Twine &name) {
    AllocaInst *variable = IRBuilder<>(&function.getEntryBlock().front())
                               .CreateAlloca(initialValue->getType(), nullptr, name);
    builder.CreateStore(initialValue, variable);
    return variable;
  }

  Value *emitLoad(AllocaInst &variable) {
    return builder.CreateLoad(variable.getAllocatedType(), &variable);
  }

  /// The nest contains no call, so one buffer serves all activations of the function.
  void createBuffers() {
    const auto createBuffer = [&](Instruction *accumulator, Type *elementType) {
      auto *type = ArrayType::get(elementType, bufferLength);
      auto *storage =
          new GlobalVariable(*function.getParent(), type, /*isConstant=*/false,
                             GlobalValue::InternalLinkage, Constant::getNullValue(type), "columns");
      storage->setAlignment(Align(32));
      buffers[accumulator] = {storage, getAliasTag(builder.getContext(), "column buffer", 0)};
    };
    for (PHINode *phi : nest.accumulators)
      createBuffer(phi, phi->getType());
    if (nest.innerStore)
      createBuffer(nest.innerStore, getLoadStoreType(nest.innerStore));
  }

  /// Stores `value` in the element `index` of the buffer of `accumulator`, or if null, loads it.
  Value *emitBufferAccess(Instruction *accumulator, Value *index, Value *value = nullptr) {
    const auto [storage, aliasTag] = buffers.at(accumulator);
    Type *type = storage->getValueType()->getArrayElementType();
    Value *address = builder.CreateInBoundsGEP(type, storage, index);
    Instruction *access = value ? static_cast<Instruction *>(builder.CreateStore(value, address))
                                : builder.CreateLoad(type, address, "accumulator");
    access->setMetadata(LLVMContext::MD_tbaa, aliasTag);
    return access;
  }

  /// Emits a branch to `fallback` unless `condition` is true.
  void emitGuard(Value *condition) {
    BasicBlock *next = createBlock("buffer.guarded");
    builder.CreateCondBr(condition, next, fallback,
                         MDBuilder(builder.getContext()).createLikelyBranchWeights());
    builder.SetInsertPoint(next);
  }

  /// Guards that the `count` elements after that of `access` are in its array, as is that element.
  /// A check in the loop does not suffice, because one before the loop may have made it redundant.
  void emitBoundsGuard(Instruction &access, const ValueMap &scalars, Value *count) {
    const auto getScalar = [&](Value *value) { return scalars.lookup_or(value, value); };
    emitGuard(emitIsInArray(builder, getScalar(findAccessedArray(access)),
                            getScalar(getLoadStorePointerOperand(&access)),
                            getLoadStoreType(&access), count));
  }

  void emitConflictGuards(LoadInst &load, const ValueMap &scalars) {
    for (Value *assignedArray : nest.conflicts.lookup(&load)) {
      Value *array = findAccessedArray(load);
      emitGuard(builder.CreateICmpNE(scalars.lookup_or(array, array), earlyValues[assignedArray]));
    }
  }

  /// Emits `value` before the inner loop, although the program computes it later.
  Value *emitEarlyValue(Value *value) {
    if (Value *emitted = earlyValues.lookup(value))
      return emitted;
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || dominators.dominates(instruction->getParent(), entry))
      return earlyValues[value] = value;
    for (Value *operand : instruction->operands())
      emitEarlyValue(operand);
    if (isa<LoadInst>(value) && findAccessedArray(*instruction))
      emitBoundsGuard(*instruction, earlyValues, builder.getInt32(0));
    Value *clone = cloneSpeculatively(*instruction, builder,
                                      [&](Value *operand) { return earlyValues[operand]; });
    return earlyValues[value] = clone;
  }

  Instruction *findAccumulator(Value *result) const {
    for (PHINode *phi : nest.accumulators)
      if (nest.getNextValue(*phi) == result)
        return phi;
    return nest.innerStore && nest.innerStore->getValueOperand() == result ? nest.innerStore
                                                                           : nullptr;
  }

  void emitEarlyValues() {
    for (const auto &[load, assignedArrays] : nest.conflicts)
      for (Value *array : assignedArrays)
        emitEarlyValue(array);
    for (Instruction *result : nest.results)
      if (!findAccumulator(result))
        emitEarlyValue(result);
    if (nest.innerStore)
      emitEarlyValue(nest.innerStore->getPointerOperand());
  }

  /// Emits a loop over the columns. `emitBody` receives the column's index in the buffers.
  void emitColumnLoop(function_ref<void(Value *)> emitBody) {
    Value *lastIndex = builder.CreateZExt(lastColumn, getIndexType());
    BasicBlock *preheader = builder.GetInsertBlock();
    BasicBlock *body = createBlock("columns.body");
    BasicBlock *exit = createBlock("columns.end");
    builder.CreateBr(body);
    builder.SetInsertPoint(body);
    PHINode *index = builder.CreatePHI(getIndexType(), 2, "column");
    emitBody(index);
    index->addIncoming(ConstantInt::get(getIndexType(), 0), preheader);
    index->addIncoming(builder.CreateAdd(index, ConstantInt::get(getIndexType(), 1), "",
                                         /*HasNUW=*/true, /*HasNSW=*/true),
                       body);
    builder.CreateCondBr(builder.CreateICmpEQ(index, lastIndex), exit, body);
    builder.SetInsertPoint(exit);
  }

  Value *emitColumnLoad(LoadInst &load, Value *firstAddress, Value *index) {
    return cloneSpeculatively(load, builder, [&](Value * /*address*/) {
      return builder.CreateInBoundsGEP(load.getType(), firstAddress, index);
    });
  }

  /// Emits `value` for the column `index`, and caches it in `values`.
  Value *emitColumnValue(Value *value, Value *index, ValueMap &values) {
    if (Value *emitted = values.lookup(value))
      return emitted;
    const std::optional<int64_t> stride = getStride(value);
    Value *result = rowValues.lookup_or(value, value);
    if (stride == 0)
      return result;
    if (stride && isa<PHINode>(value)) {
      result = builder.CreateAdd(
          result, builder.CreateMul(builder.CreateTrunc(index, value->getType()),
                                    ConstantInt::getSigned(value->getType(), *stride)));
    } else if (auto *load = dyn_cast<LoadInst>(value)) {
      Value *address = load->getPointerOperand();
      result = emitColumnLoad(*load, rowValues.lookup_or(address, address), index);
    } else {
      result = cloneSpeculatively(*cast<Instruction>(value), builder, [&](Value *operand) {
        return emitColumnValue(operand, index, values);
      });
    }
    return values[value] = result;
  }

  void emitInitialValues() {
    for (LoadInst *load : nest.loads) {
      if (nest.inner.contains(load))
        continue;
      emitConflictGuards(*load, earlyValues);
      if (!getStride(load))
        emitBoundsGuard(*load, earlyValues, lastColumn);
    }
    const auto *accumulatorLoad =
        find_if(nest.loads, [&](LoadInst *load) { return nest.isAccumulatorLoad(load); });
    if (accumulatorLoad != nest.loads.end())
      emitBoundsGuard(**accumulatorLoad, earlyValues, lastColumn);
    emitColumnLoop([&](Value *index) {
      ValueMap values;
      for (PHINode *phi : nest.accumulators)
        emitBufferAccess(phi, index, emitColumnValue(nest.getInitialValue(*phi), index, values));
      if (accumulatorLoad != nest.loads.end())
        emitBufferAccess(nest.innerStore, index,
                         emitColumnLoad(**accumulatorLoad,
                                        earlyValues[nest.innerStore->getPointerOperand()], index));
    });
  }

  /// Emits the part of `instruction` that executes once for each row.
  void emitRowInstruction(Instruction &instruction) {
    const auto getRowValue = [&](Value *value) { return rowValues.lookup_or(value, value); };
    if (auto *load = dyn_cast<LoadInst>(&instruction)) {
      emitConflictGuards(*load, rowValues);
      if (!getStride(load))
        emitBoundsGuard(*load, rowValues, lastColumn);
    }
    if (!isa<BranchInst, StoreInst>(instruction) && getStride(&instruction))
      rowValues[&instruction] = cloneSpeculatively(instruction, builder, getRowValue);
    const std::optional<RuntimeCheck> check =
        instruction.isTerminator() ? matchRuntimeCheck(*instruction.getParent(), nest.inner)
                                   : std::nullopt;
    if (!check)
      return;
    Value *condition = check->branch->getCondition();
    if (getStride(condition)) {
      emitGuard(check->passesIfTrue ? getRowValue(condition)
                                    : builder.CreateNot(getRowValue(condition)));
    } else if (const std::optional<Comparison> comparison = getPassingComparison(*check)) {
      Value *index = getRowValue(comparison->left);
      Value *limit = getRowValue(comparison->right);
      emitGuard(builder.CreateICmpULT(index, limit));
      emitGuard(builder.CreateICmpULT(lastColumn, builder.CreateSub(limit, index)));
    }
  }

  void emitAccumulation(Value *index) {
    ValueMap values;
    for (PHINode *phi : nest.accumulators)
      values[phi] = emitBufferAccess(phi, index);
    for (Instruction *instruction : nest.body) {
      if (nest.isAccumulatorLoad(instruction))
        values[instruction] = emitBufferAccess(nest.innerStore, index);
      else if (instruction == nest.innerStore)
        emitBufferAccess(instruction, index,
                         emitColumnValue(nest.innerStore->getValueOperand(), index, values));
    }
    for (PHINode *phi : nest.accumulators)
      emitBufferAccess(phi, index, emitColumnValue(nest.getNextValue(*phi), index, values));
  }

  void emitRowLoop() {
    BasicBlock *preheader = builder.GetInsertBlock();
    BasicBlock *header = createBlock("rows.body");
    BasicBlock *exit = createBlock("rows.end");
    builder.CreateBr(header);
    builder.SetInsertPoint(header);
    SmallVector<std::pair<PHINode *, PHINode *>> variables;
    for (PHINode &phi : nest.inner.getHeader()->phis()) {
      if (!getStride(&phi))
        continue;
      PHINode *variable = builder.CreatePHI(phi.getType(), 2, phi.getName());
      variable->addIncoming(nest.getInitialValue(phi), preheader);
      variables.emplace_back(&phi, variable);
      rowValues[&phi] = variable;
    }
    for (Instruction *instruction : nest.body)
      emitRowInstruction(*instruction);
    emitColumnLoop([&](Value *index) { emitAccumulation(index); });

    const auto getRowValue = [&](Value *value) { return rowValues.lookup_or(value, value); };
    for (const auto &[phi, variable] : variables)
      variable->addIncoming(getRowValue(nest.getNextValue(*phi)), builder.GetInsertBlock());
    auto *latch = cast<BranchInst>(nest.body.back());
    BranchInst *branch = builder.CreateCondBr(getRowValue(latch->getCondition()), header, exit);
    if (latch->getSuccessor(0) == nest.exitBlock)
      branch->swapSuccessors();
    builder.SetInsertPoint(exit);
  }

  /// Replaces the inner loop by reading the element `index` of each buffer.
  void emitResults(Value *index) {
    BasicBlock *block = builder.GetInsertBlock();
    if (nest.innerStore)
      builder
          .CreateStore(emitBufferAccess(nest.innerStore, index),
                       earlyValues[nest.innerStore->getPointerOperand()])
          ->copyMetadata(*nest.innerStore, LLVMContext::MD_tbaa);
    builder.SetInsertPoint(builder.CreateBr(nest.exitBlock));
    for (PHINode &phi : nest.exitBlock->phis())
      phi.addIncoming(phi.getIncomingValueForBlock(nest.inner.getLoopLatch()), block);
    for (Instruction *result : nest.results) {
      Instruction *accumulator = findAccumulator(result);
      SSAUpdater updater;
      updater.Initialize(result->getType(), result->getName());
      updater.AddAvailableValue(result->getParent(), result);
      updater.AddAvailableValue(block, accumulator ? emitBufferAccess(accumulator, index)
                                                   : earlyValues[result]);
      for (Use *use : to_vector(make_pointer_range(result->uses())))
        if (!nest.inner.contains(cast<Instruction>(use->getUser())))
          updater.RewriteUse(*use);
    }
  }

  ColumnNest &nest;
  DominatorTree &dominators;
  Function &function;
  IRBuilder<> builder;

  /// The block that the original inner loop followed.
  BasicBlock *entry = nullptr;
  /// The target of a guard that fails.
  BasicBlock *fallback = nullptr;
  /// The number of columns in the buffers, minus 1.
  Value *lastColumn = nullptr;
  DenseMap<Instruction *, Buffer> buffers;
  ValueMap earlyValues;
  /// The values of the inner loop that have a stride, in the first column of the current row.
  ValueMap rowValues;
};

} // namespace

PreservedAnalyses InterchangeLoopsPass::run(Function &function, FunctionAnalysisManager &analyses) {
  LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  const auto dispatchingLoops = findDispatchingLoops(function, loops);
  bool changed = false;
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || loop->isOutermost() || areLoopPassesDisabled(*loop) ||
        loop->getParentLoop()->getSubLoops().size() > 1 ||
        dispatchingLoops.contains(loop->getParentLoop()))
      continue;
    if (std::optional<ColumnNest> nest = findColumnNest(*loop, analyses)) {
      NestEmitter(*nest, analyses.getResult<DominatorTreeAnalysis>(function))
          .emitNest(analyses.getResult<ScalarEvolutionAnalysis>(function), loops);
      changed = true;
    }
  }
  return getPreservedAnalyses(changed);
}

} // namespace dtiger
