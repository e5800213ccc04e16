#include "BaseFinder.h"

#include "dtiger/ir/Metadata.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace dtiger {
namespace {

bool isMerge(const Value &value) { return isa<PHINode, SelectInst>(value); }

/// Returns the operand whose object `value` also points into, or null if `value` is not derived.
Value *getDerivationSource(Value &value) {
  if (auto *insert = dyn_cast<InsertValueInst>(&value))
    return insert->getOperand(insert->getIndices().front() == 0 ? 1 : 0);
  return isa<GetElementPtrInst, ExtractValueInst, FreezeInst>(value)
             ? cast<Instruction>(value).getOperand(0)
             : nullptr;
}

Value *stripDerivations(Value *value) {
  while (Value *source = getDerivationSource(*value))
    value = source;
  return value;
}

/// Returns whether `input` of a phi or select is unusable as a root, being undefined or a heap
/// address that may be outside its object.
bool isInvalidRoot(Value *input) {
  while (isa<FreezeInst>(input))
    input = cast<FreezeInst>(input)->getOperand(0);
  return holdsPointer(*input) &&
         (isa<UndefValue>(input) ||
          (isa<GetElementPtrInst>(input) && mayPointIntoHeap(*stripDerivations(input))));
}

} // namespace

bool holdsPointer(const Value &value) {
  const Type *type = value.getType();
  return type->isPointerTy() ||
         (type->isStructTy() && type->getStructElementType(0)->isPointerTy());
}

bool mayPointIntoHeap(const Value &base) {
  return !isa<Constant, AllocaInst>(base) && !isStaticLink(base);
}

bool forwardsPointer(Instruction &instruction) {
  return holdsPointer(instruction) && (isMerge(instruction) || getDerivationSource(instruction));
}

Value *getPointerOfBase(Value *base, BasicBlock::iterator position) {
  return base->getType()->isStructTy() ? ExtractValueInst::Create(base, 0, "", position) : base;
}

BaseFinder::BaseFinder(ArrayRef<BasicBlock *> blocks) {
  SmallVector<Instruction *> worklist;
  for (BasicBlock *block : blocks)
    for (Instruction &instruction : *block)
      if (isMerge(instruction) && holdsPointer(instruction) &&
          (instruction.getType()->isStructTy() ||
           any_of(instruction.operand_values(), isInvalidRoot)))
        worklist.push_back(&instruction);

  SmallVector<Instruction *> derivedMerges;
  while (!worklist.empty()) {
    Instruction *derived = worklist.pop_back_val();
    if (isMerge(*derived)) {
      if (!mergedBases.try_emplace(derived).second)
        continue;
      derivedMerges.push_back(derived);
    }
    for (User *user : derived->users())
      if (holdsPointer(*user) && (isMerge(*user) || getDerivationSource(*user) == derived))
        worklist.push_back(cast<Instruction>(user));
  }

  for (Instruction *merge : derivedMerges)
    createBaseMerge(*merge);
  for (Instruction *merge : derivedMerges)
    for (Use &input : cast<Instruction>(mergedBases.at(merge))->operands())
      if (holdsPointer(*input))
        input = getInputOfBaseMerge(input, *merge->getFunction());
  // A pointer induction variable within one object needs no phi for its base pointer.
  for (Instruction *merge : derivedMerges)
    if (auto *phi = dyn_cast<PHINode>(mergedBases.at(merge));
        phi && insertedInstructions.contains(phi))
      if (Value *onlyInput = phi->hasConstantValue())
        phi->replaceAllUsesWith(onlyInput);
}

void BaseFinder::createBaseMerge(Instruction &merge) {
  Instruction *baseMerge = merge.clone();
  baseMerge->mutateType(PointerType::getUnqual(merge.getContext()));
  baseMerge->insertBefore(merge.getIterator());
  insertedInstructions.insert(baseMerge);
  mergedBases[&merge] = baseMerge;
}

Value *BaseFinder::getInputOfBaseMerge(Value *input, Function &function) {
  Value *base = getBase(input);
  if (!mayPointIntoHeap(*base))
    return ConstantPointerNull::get(PointerType::getUnqual(function.getContext()));
  if (!base->getType()->isStructTy())
    return base;
  // One extraction serves all inputs, as a phi that lists a block twice requires.
  Value *&pointer = extractedPointers[base];
  if (!pointer) {
    auto *call = dyn_cast<Instruction>(base);
    pointer = getPointerOfBase(base, call ? std::next(call->getIterator())
                                          : function.getEntryBlock().begin());
    insertedInstructions.insert(pointer);
  }
  return pointer;
}

Value *BaseFinder::getBase(Value *value) const {
  value = stripDerivations(value);
  const auto merged = mergedBases.find(value);
  return merged == mergedBases.end() ? value : stripDerivations(merged->second);
}

void BaseFinder::eraseUnusedMerges(SmallVector<Value *> usedBases) {
  while (!usedBases.empty())
    if (Value *used = usedBases.pop_back_val(); insertedInstructions.erase(used))
      append_range(usedBases, cast<Instruction>(used)->operand_values());
  mergedBases.clear();
  for (Value *unused : insertedInstructions)
    cast<Instruction>(unused)->dropAllReferences();
  for (Value *unused : insertedInstructions)
    cast<Instruction>(unused)->eraseFromParent();
}

} // namespace dtiger
