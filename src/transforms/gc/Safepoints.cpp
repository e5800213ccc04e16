#include "Safepoints.h"

#include "dtiger/ir/Partitions.h"
#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace dtiger {
namespace {

/// Answers without the body of `function`.
bool isAssumedToCollect(const Function &function) {
  return function.isDeclaration() && !isInternalFunction(function)
             ? getRuntimeEffect(function) == runtime::Effect::Allocates
             : !function.hasFnAttribute(Safepoints::leafAttribute);
}

/// Only unoptimised IR has such calls, of function values and methods. Each may collect.
bool isIndirectCall(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->isIndirectCall();
}

} // namespace

Safepoints::Safepoints(const Module &module) : isAnalyzed(true) {
  SmallVector<const Function *> worklist;
  for (const Function &function : module)
    if (function.isDeclaration() ? isAssumedToCollect(function)
                                 : any_of(instructions(function), isIndirectCall))
      worklist.push_back(&function);
  while (!worklist.empty()) {
    const Function *callee = worklist.pop_back_val();
    if (collectingFunctions.insert(callee).second)
      for (const User *user : callee->users())
        if (const auto *call = dyn_cast<CallInst>(user))
          worklist.push_back(call->getFunction());
  }
}

bool Safepoints::mayCollect(const Function &function) const {
  return isAnalyzed ? collectingFunctions.contains(&function) : isAssumedToCollect(function);
}

bool Safepoints::mayCollect(const Instruction &instruction) const {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee ? mayCollect(*callee) : isIndirectCall(instruction);
}

} // namespace dtiger
