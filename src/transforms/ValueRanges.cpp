#include "ValueRanges.h"

#include "dtiger/ir/Metadata.h"
#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace dtiger {
namespace {

constexpr unsigned intBits = 32;
constexpr size_t maxConstraintsPerValue = 6;
constexpr unsigned maxSmallFunctionSize = 40;
constexpr unsigned maxStepsPerFlow = 16;
/// The number of times that a cell may grow before it is widened.
constexpr unsigned maxPhiChanges = 2;
constexpr unsigned maxOtherChanges = 8;

ConstantRange getFullRange() { return ConstantRange::getFull(intBits); }

bool hasRange(const Value &value) {
  return value.getType()->isIntegerTy(intBits) || value.getType()->isPointerTy();
}

/// Returns whether `instruction` is in an inlinable function of the runtime, whose alias tags are
/// those of C++.
bool isRuntimeCode(const Instruction &instruction) {
  return instruction.getFunction()->hasAvailableExternallyLinkage();
}

ConstantRange widenRange(const ConstantRange &range) {
  constexpr int32_t lowerLimits[] = {0, INT8_MIN, INT16_MIN, INT32_MIN};
  constexpr int32_t upperLimits[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, INT32_MAX};
  const int32_t lower =
      *find_if(lowerLimits, [&](int32_t limit) { return range.getSignedMin().sge(limit); });
  const int32_t upper =
      *find_if(upperLimits, [&](int32_t limit) { return range.getSignedMax().sle(limit); });
  return ConstantRange::getNonEmpty(APInt(intBits, lower, /*isSigned=*/true),
                                    APInt(intBits, upper) + 1);
}

Use *findOnlyReturnedOperand(Function &function) {
  Use *result = nullptr;
  for (BasicBlock &block : function) {
    auto *returnInst = dyn_cast<ReturnInst>(block.getTerminator());
    if (returnInst && returnInst->getReturnValue() &&
        std::exchange(result, &returnInst->getOperandUse(0)))
      return nullptr;
  }
  return result;
}

} // namespace

ValueRanges::ValueRanges(Module &module, FunctionAnalysisManager &analyses) {
  for (const MDNode *tag : getExportedElementTags(module))
    cells[tag].range = getFullRange();
  for (Function &function : module.getFunctionDefs()) {
    if (!function.hasLocalLinkage() || function.hasAddressTaken())
      for (Argument &parameter : function.args())
        cells[&parameter].range = getFullRange();
    if (function.getReturnType()->isIntegerTy(intBits) &&
        function.getInstructionCount() <= maxSmallFunctionSize)
      smallFunctionResults[&function] = findOnlyReturnedOperand(function);
    const DominatorTree *dominators =
        function.hasOptNone() ? nullptr : &analyses.getResult<DominatorTreeAnalysis>(function);
    for (BasicBlock *block : ReversePostOrderTraversal(&function)) {
      if (dominators)
        addConstraints(*block, *dominators);
      for (Instruction &instruction : *block)
        addFlows(instruction);
    }
  }

  for (unsigned flowIndex = 0; flowIndex < flows.size(); ++flowIndex) {
    newReader = flowIndex;
    evaluateFlow(flowIndex);
  }
  newReader.reset();
  for (; !worklist.empty(); worklist.pop_front())
    evaluateFlow(worklist.front());
}

void ValueRanges::addConstraints(BasicBlock &block, const DominatorTree &dominators) {
  auto *branch = dyn_cast<BranchInst>(block.getTerminator());
  auto *compare =
      branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
  if (!compare || !compare->getOperand(0)->getType()->isIntegerTy(intBits) ||
      branch->getSuccessor(0) == branch->getSuccessor(1))
    return;
  for (const unsigned successorIndex : {0, 1}) {
    const BasicBlockEdge edge(&block, branch->getSuccessor(successorIndex));
    if (terminatesProgram(*edge.getEnd()))
      continue;
    const CmpInst::Predicate predicate =
        successorIndex == 0 ? compare->getPredicate() : compare->getInversePredicate();
    for (const unsigned operandIndex : {0, 1}) {
      const Value *value = compare->getOperand(operandIndex);
      if (isa<Constant>(value) || value->hasOneUse())
        continue;
      if (auto &list = constraints[value]; list.size() < maxConstraintsPerValue)
        list.push_back({operandIndex == 0 ? predicate : CmpInst::getSwappedPredicate(predicate),
                        compare->getOperand(1 - operandIndex), edge, &dominators});
    }
  }
}

void ValueRanges::addFlows(Instruction &instruction) {
  const auto addOperandFlow = [&](Use &operand, const void *target) {
    if (target && hasRange(*operand))
      flows.push_back({&instruction, &operand, target});
  };
  if (isa<PHINode>(instruction)) {
    for (Use &input : instruction.operands())
      addOperandFlow(input, &instruction);
  } else if (isa<ReturnInst>(instruction)) {
    for (Use &result : instruction.operands())
      addOperandFlow(result, instruction.getFunction());
  } else if (isa<StoreInst>(instruction)) {
    addOperandFlow(instruction.getOperandUse(0), instruction.getMetadata(LLVMContext::MD_tbaa));
  } else if (hasRange(instruction) && !isa<GetElementPtrInst>(instruction)) {
    flows.push_back({&instruction, nullptr, &instruction});
  }

  auto *call = dyn_cast<CallInst>(&instruction);
  Function *callee = call ? call->getCalledFunction() : nullptr;
  if (callee && callee->hasLocalLinkage()) {
    for (Argument &parameter : callee->args())
      addOperandFlow(call->getArgOperandUse(parameter.getArgNo()), &parameter);
  } else if (callee && isArrayAllocation(call)) {
    addOperandFlow(call->getArgOperandUse(1), getElementTag(*call));
  }
}

void ValueRanges::evaluateFlow(unsigned flowIndex) {
  Flow &flow = flows[flowIndex];
  flow.isQueued = false;
  remainingSteps = maxStepsPerFlow;
  ConstantRange range =
      flow.operand ? getRange(*flow.operand) : evaluateInstruction(*flow.instruction, nullptr);
  const bool isPhi = isa<PHINode>(flow.instruction);
  // A `for` loop increments its variable before it compares the old value with the bound.
  Value *oldValue = nullptr;
  if (const APInt *step = nullptr;
      isPhi && match(flow.operand->get(), m_Add(m_Value(oldValue), m_APInt(step))))
    range = range.intersectWith(evaluateAtUse(*oldValue, *flow.operand, nullptr).add(*step),
                                ConstantRange::Signed);

  Cell &cell = cells[flow.target];
  if (cell.range.contains(range))
    return;
  cell.range = cell.range.unionWith(range, ConstantRange::Signed);
  if (++cell.changeCount > (isPhi ? maxPhiChanges : maxOtherChanges))
    cell.range = widenRange(cell.range);
  for (const unsigned reader : cell.readers)
    if (!std::exchange(flows[reader].isQueued, true))
      worklist.push_back(reader);
}

ConstantRange ValueRanges::readCell(const void *key) {
  Cell &cell = cells[key];
  if (newReader)
    cell.readers.push_back(*newReader);
  return cell.range;
}

ConstantRange ValueRanges::evaluateValue(Value &value, const Arguments *arguments) {
  if (auto *constant = dyn_cast<ConstantInt>(&value))
    return constant->getValue();
  if (!hasRange(value))
    return ConstantRange::getFull(
        value.getType()->isIntegerTy() ? value.getType()->getIntegerBitWidth() : intBits);
  if (isa<UndefValue>(value))
    return ConstantRange::getEmpty(intBits);
  if (isa<Constant, GetElementPtrInst>(value))
    return getFullRange();
  if (!arguments)
    return readCell(&value);
  if (auto *parameter = dyn_cast<Argument>(&value))
    return (*arguments)[parameter->getArgNo()];
  if (remainingSteps == 0)
    return readCell(&value);
  --remainingSteps;
  return evaluateInstruction(cast<Instruction>(value), arguments);
}

ConstantRange ValueRanges::evaluateAtUse(Value &value, const Use &use, const Arguments *arguments,
                                         bool restrictsOthers) {
  ConstantRange range = evaluateValue(value, arguments);
  const auto entry = constraints.find(&value);
  if (entry == constraints.end())
    return range;
  for (const Constraint &constraint : entry->second) {
    if (!constraint.dominators->dominates(constraint.edge, use))
      continue;
    // The length of a new array is known to be non-negative only from its own check.
    const ConstantRange other = restrictsOthers ? evaluateAtUse(*constraint.other, use, arguments,
                                                                /*restrictsOthers=*/false)
                                                : evaluateValue(*constraint.other, arguments);
    range = range.intersectWith(ConstantRange::makeAllowedICmpRegion(constraint.predicate, other),
                                ConstantRange::Signed);
  }
  return range;
}

ConstantRange ValueRanges::evaluateInstruction(Instruction &instruction,
                                               const Arguments *arguments) {
  const auto evaluateOperand = [&](unsigned index) {
    Use &use = instruction.getOperandUse(index);
    return evaluateAtUse(*use, use, arguments);
  };
  if (auto *operation = dyn_cast<BinaryOperator>(&instruction)) {
    const ConstantRange left = evaluateOperand(0);
    return left.binaryOp(operation->getOpcode(), evaluateOperand(1));
  }
  if (isa<ZExtInst, SExtInst>(instruction))
    return evaluateOperand(0).castOp(cast<CastInst>(instruction).getOpcode(), intBits);
  if (isa<SelectInst, PHINode>(instruction) &&
      instruction.getNumOperands() <= maxSmallFunctionSize) {
    ConstantRange range = ConstantRange::getEmpty(intBits);
    for (const unsigned index :
         seq<unsigned>(isa<SelectInst>(instruction) ? 1 : 0, instruction.getNumOperands()))
      range = range.unionWith(evaluateOperand(index), ConstantRange::Signed);
    return range;
  }
  if (auto *call = dyn_cast<CallInst>(&instruction))
    return evaluateCall(*call, arguments);
  const MDNode *tag = instruction.getMetadata(LLVMContext::MD_tbaa);
  if (!isa<LoadInst>(instruction) || !tag || isRuntimeCode(instruction))
    return getFullRange();
  if (!getArrayOfLengthLoad(&instruction))
    return readCell(tag);
  return evaluateOperand(0).intersectWith({APInt::getZero(intBits), APInt::getSignMask(intBits)},
                                          ConstantRange::Signed);
}

ConstantRange ValueRanges::evaluateCall(CallInst &call, const Arguments *arguments) {
  if (isArrayAllocation(&call))
    return evaluateAtUse(*call.getArgOperand(0), call.getArgOperandUse(0), arguments);
  const Function *callee = call.getCalledFunction();
  if (!callee || callee->isDeclaration())
    return call.getRange().value_or(getFullRange());
  Use *result = smallFunctionResults.lookup(callee);
  if (!result)
    return readCell(callee);
  Arguments calleeArguments;
  for (Use &argument : call.args())
    calleeArguments.push_back(argument->getType()->isIntegerTy(intBits)
                                  ? evaluateAtUse(*argument, argument, arguments)
                                  : getFullRange());
  const ConstantRange range = evaluateAtUse(**result, *result, &calleeArguments);
  return range.intersectWith(readCell(callee), ConstantRange::Signed);
}

} // namespace dtiger
