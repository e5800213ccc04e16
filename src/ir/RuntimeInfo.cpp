#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace dtiger {
namespace {

using runtime::Effect;
using runtime::Inlining;

struct RuntimeFunctionInfo {
  Effect effect;
  Inlining inlining;
};

std::optional<RuntimeFunctionInfo> getRuntimeFunctionInfo(const Function &function) {
  StringRef name = function.getName();
  if (!name.consume_front("tiger_"))
    return std::nullopt;
#define CASE(id, effect, inlining)                                                                 \
  .Case(#id, RuntimeFunctionInfo{Effect::effect, Inlining::inlining})
  return StringSwitch<std::optional<RuntimeFunctionInfo>>(name) TIGER_FUNCTIONS(CASE).Default(
      std::nullopt);
#undef CASE
}

} // namespace

std::optional<Effect> getRuntimeEffect(const Function &function) {
  return getRuntimeFunctionInfo(function).transform(
      [](RuntimeFunctionInfo info) { return info.effect; });
}

bool canReportError(const Function &function) {
  const std::optional<Effect> effect = getRuntimeEffect(function);
  return effect && effect != Effect::Pure && effect != Effect::UpdatesGCState;
}

std::optional<Inlining> getRuntimeInlining(const Function &function) {
  return getRuntimeFunctionInfo(function).transform(
      [](RuntimeFunctionInfo info) { return info.inlining; });
}

bool isCallOf(const Value *value, StringRef calleeName) {
  const auto *call = dyn_cast<CallInst>(value);
  return call && call->getCalledOperand()->getName() == calleeName;
}

bool isRecordAllocation(const Value *value) { return isCallOf(value, "tiger_allocate"); }

bool isArrayAllocation(const Value *value) {
  return isCallOf(value, "tiger_new_int_array") || isCallOf(value, "tiger_new_reference_array") ||
         isCallOf(value, "tiger_new_string_array") || isCallOf(value, "tiger_new_int8_array") ||
         isCallOf(value, "tiger_new_int16_array");
}

bool isWriteBarrier(const Value *value) { return isCallOf(value, "tiger_write_barrier"); }

AllocatedLayout getRecordLayout(const CallBase &allocation) {
  const Constant *allocator = cast<GlobalVariable>(allocation.getArgOperand(0))->getInitializer();
  const auto getWord = [](const Value *words, unsigned index) {
    return static_cast<uint32_t>(cast<ConstantDataArray>(words)->getElementAsInteger(index));
  };
  const Value *layout = allocator->getOperand(0);
  const auto *segments = dyn_cast<ConstantDataArray>(allocator->operands().end()[-1]);
  if (!segments)
    return {getWord(layout, 0), {{0, getWord(layout, 1), getWord(layout, 2)}}};
  AllocatedLayout result{getWord(layout, 0), {}};
  for (unsigned index = 0; getWord(segments, index) != 0; index += 3)
    result.segments.push_back(
        {getWord(segments, index), getWord(segments, index + 1), getWord(segments, index + 2)});
  return result;
}

bool terminatesProgram(const BasicBlock &block) {
  return isa<UnreachableInst>(block.getTerminator());
}

} // namespace dtiger
