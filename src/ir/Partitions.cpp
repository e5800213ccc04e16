#include "dtiger/ir/Partitions.h"

#include "runtime/abi/BacktraceTable.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

#include <algorithm>
#include <bit>
#include <cmath>

using namespace llvm;

namespace dtiger {
namespace {

constexpr StringLiteral partitionIndexFlag = "tiger.partition_index";
constexpr StringLiteral partitionCountFlag = "tiger.partition_count";
constexpr StringLiteral sharedAttribute = "tiger-shared";

/// The optimised and the unoptimised functions are planned separately.
constexpr size_t maxPartitionCount = runtime::BacktraceTable::maxCount / 2;
/// The work that repays a second partition: its target machine, its passes and its thread.
constexpr size_t minParallelCost = 60 * optimizedInstructionCost;
/// Four times the cost doubles the count, so the share of that overhead falls as programs grow.
constexpr size_t costPerSquaredCount = 100 * optimizedInstructionCost;
/// Consecutive functions tend to call each other, so they are assigned in runs.
constexpr size_t runsPerPartition = 8;

size_t getDefaultPartitionCount(size_t totalCost, size_t maxCost) {
  if (totalCost - maxCost < minParallelCost)
    return 1;
  const size_t countForSize = std::bit_floor(
      static_cast<size_t>(std::sqrt(static_cast<double>(totalCost) / costPerSquaredCount)));
  // More partitions would finish no earlier than the largest function.
  const size_t countForBalance = std::bit_ceil(divideCeil(totalCost, maxCost));
  return std::max<size_t>(std::min(countForSize, countForBalance), 2);
}

struct FunctionGroup {
  size_t cost = 0;
  Partition indices;
};

} // namespace

// Graham's rule: the most expensive run goes to the partition with the lowest cost so far.
std::vector<Partition> planPartitions(ArrayRef<size_t> costs,
                                      std::optional<unsigned> requestedCount) {
  if (costs.empty())
    return {};
  const size_t totalCost = sum_of(costs);
  const size_t count = std::min<size_t>(
      requestedCount.value_or(getDefaultPartitionCount(totalCost, *max_element(costs))),
      maxPartitionCount);
  std::vector<FunctionGroup> runs;
  for (const auto [index, cost] : enumerate(costs)) {
    if (runs.empty() || runs.back().cost + cost > totalCost / (count * runsPerPartition))
      runs.emplace_back();
    runs.back().cost += cost;
    runs.back().indices.push_back(index);
  }
  std::ranges::stable_sort(runs, std::greater(), &FunctionGroup::cost);

  std::vector<FunctionGroup> groups(count);
  for (const FunctionGroup &run : runs) {
    FunctionGroup &group = *std::ranges::min_element(groups, {}, &FunctionGroup::cost);
    group.cost += run.cost;
    group.indices.append_range(run.indices);
  }
  std::vector<Partition> partitions;
  for (FunctionGroup &group : groups)
    if (!group.indices.empty())
      sort(partitions.emplace_back(std::move(group.indices)));
  return partitions;
}

void setPartitionID(Module &module, PartitionID id) {
  if (id.count == 1)
    return;
  module.addModuleFlag(Module::Error, partitionIndexFlag, id.index);
  module.addModuleFlag(Module::Error, partitionCountFlag, id.count);
}

PartitionID getPartitionID(const Module &module) {
  const auto getFlag = [&](StringRef name, unsigned defaultValue) -> unsigned {
    const auto *value = mdconst::extract_or_null<ConstantInt>(module.getModuleFlag(name));
    return value ? value->getZExtValue() : defaultValue;
  };
  return {getFlag(partitionIndexFlag, 0), getFlag(partitionCountFlag, 1)};
}

void shareFunction(Function &function) {
  function.setLinkage(GlobalValue::ExternalLinkage);
  function.setVisibility(GlobalValue::HiddenVisibility);
  function.addFnAttr(sharedAttribute);
}

bool isInternalFunction(const Function &function) {
  return function.hasLocalLinkage() || function.hasFnAttribute(sharedAttribute);
}

void shareVariable(GlobalVariable &variable) {
  if (variable.hasLocalLinkage()) {
    variable.setLinkage(GlobalValue::LinkOnceODRLinkage);
    variable.setVisibility(GlobalValue::HiddenVisibility);
  } else {
    variable.setLinkage(GlobalValue::WeakODRLinkage);
  }
}

bool isInternalVariable(const GlobalVariable &variable) {
  return variable.hasLocalLinkage() || variable.hasLinkOnceODRLinkage();
}

GlobalVariable *createInternalVariable(Module &module, Constant *initializer, const Twine &name) {
  auto *variable = new GlobalVariable(module, initializer->getType(), /*isConstant=*/false,
                                      GlobalValue::InternalLinkage, initializer, name);
  if (getPartitionID(module).count > 1)
    shareVariable(*variable);
  return variable;
}

} // namespace dtiger
