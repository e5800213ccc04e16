#include "LoopChecks.h"

#include "dtiger/ir/Metadata.h"
#include "dtiger/ir/OpaqueSelector.h"
#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace dtiger {
namespace {
constexpr const char *vectorizedAttribute = "llvm.loop.isvectorized";

/// Tiger has no interior pointers, but LLVM creates phis of addresses, and outlining passes them as
/// arguments and results.
bool isObjectStart(const Value &pointer, unsigned depth = 0) {
  constexpr unsigned maxDepth = 2;
  if (const auto *parameter = dyn_cast<Argument>(&pointer))
    return !isOutlined(*parameter->getParent());
  if (const auto *load = dyn_cast<LoadInst>(&pointer))
    return load->hasMetadata(LLVMContext::MD_tbaa);
  if (const auto *phi = dyn_cast<PHINode>(&pointer))
    return depth < maxDepth && all_of(
                                   phi->incoming_values(),
                                   [&](const Value *input) {
                                     return input == phi || isObjectStart(*input, depth + 1);
                                   });
  return isa<CallInst>(pointer) && !isa<IntrinsicInst>(pointer);
}

} // namespace

bool areLoopPassesDisabled(const Loop &loop) {
  return getBooleanLoopAttribute(&loop, vectorizedAttribute);
}

void disableLoopPasses(Loop &loop) {
  loop.setLoopAlreadyUnrolled();
  addStringMetadataToLoop(&loop, vectorizedAttribute, 1);
}

bool isFunctionCall(const Instruction &instruction) {
  return isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction) &&
         !isOpaqueSelector(instruction);
}

std::optional<RuntimeCheck> matchRuntimeCheck(BasicBlock &block, const Loop &loop) {
  auto *branch = dyn_cast<BranchInst>(block.getTerminator());
  if (!branch || branch->isUnconditional() || loop.isLoopLatch(&block))
    return std::nullopt;
  for (const unsigned successorIndex : {0, 1}) {
    // Each loop that is exited may add a block of phis.
    constexpr unsigned maxDistance = 3;
    const BasicBlock *exit = branch->getSuccessor(successorIndex);
    if (loop.contains(exit))
      continue;
    for (unsigned distance = 0; distance < maxDistance && exit->getSingleSuccessor() &&
                                (distance == 0 || isa<BranchInst>(exit->getFirstNonPHIIt()));
         ++distance)
      exit = exit->getSingleSuccessor();
    if (terminatesProgram(*exit))
      return RuntimeCheck{branch, successorIndex == 1};
  }
  return std::nullopt;
}

std::optional<Comparison> getPassingComparison(const RuntimeCheck &check) {
  auto *compare = dyn_cast<ICmpInst>(check.branch->getCondition());
  if (!compare)
    return std::nullopt;
  const CmpInst::Predicate predicate =
      check.passesIfTrue ? compare->getPredicate() : compare->getInversePredicate();
  if (predicate == CmpInst::ICMP_UGT)
    return Comparison{CmpInst::ICMP_ULT, compare->getOperand(1), compare->getOperand(0)};
  return Comparison{predicate, compare->getOperand(0), compare->getOperand(1)};
}

bool guardsLoad(const Comparison &comparison, LoadInst &load, ScalarEvolution &scalarEvolution) {
  const SCEV *address = scalarEvolution.getSCEV(load.getPointerOperand());
  const SCEV *base = scalarEvolution.getPointerBase(address);
  const SCEV *offset = scalarEvolution.removePointerBase(address);
  if (comparison.predicate == CmpInst::ICMP_NE)
    return isa<ConstantPointerNull>(comparison.right) &&
           scalarEvolution.getSCEV(comparison.left) == base && isa<SCEVConstant>(offset);

  Value *array = getArrayOfLengthLoad(comparison.right);
  if (comparison.predicate != CmpInst::ICMP_ULT || !array || scalarEvolution.getSCEV(array) != base)
    return false;
  Type *offsetType = offset->getType();
  const SCEV *index =
      scalarEvolution.getNoopOrZeroExtend(scalarEvolution.getSCEV(comparison.left), offsetType);
  return offset == scalarEvolution.getAddExpr(
                       scalarEvolution.getConstant(offsetType, sizeof(runtime::Array)),
                       scalarEvolution.getMulExpr(
                           index, scalarEvolution.getSizeOfExpr(offsetType, load.getType())));
}

Value *findAccessedObject(Instruction &access) {
  if (!access.hasMetadata(LLVMContext::MD_tbaa) || isStringBytesLoad(access))
    return nullptr;
  Value *object = getLoadStorePointerOperand(&access);
  while (auto *address = dyn_cast<GetElementPtrInst>(object))
    object = address->getPointerOperand();
  return isObjectStart(*object) ? object : nullptr;
}

Value *findAccessedArray(Instruction &access) {
  // The offset of a field is constant.
  Value *object = findAccessedObject(access);
  int64_t offset = 0;
  return object == GetPointerBaseWithConstantOffset(getLoadStorePointerOperand(&access), offset,
                                                    access.getDataLayout())
             ? nullptr
             : object;
}

} // namespace dtiger
