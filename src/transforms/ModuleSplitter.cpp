#include "dtiger/transforms/ModuleSplitter.h"

#include "gc/Safepoints.h"

#include "dtiger/ir/Metadata.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace dtiger {
namespace {

/// Returns the partitions of those `functions` for which `isColdFunction` is `isCold`.
std::vector<Partition> planPartitionsOfKind(ArrayRef<Function *> functions, bool isCold,
                                            std::optional<unsigned> requestedCount) {
  std::vector<unsigned> indices;
  std::vector<size_t> costs;
  for (const auto [index, function] : enumerate(functions)) {
    if (isColdFunction(*function) != isCold)
      continue;
    indices.push_back(index);
    costs.push_back(function->getInstructionCount() * (isCold ? 1 : optimizedInstructionCost));
  }
  std::vector<Partition> partitions = planPartitions(costs, requestedCount);
  for (Partition &partition : partitions)
    for (unsigned &index : partition)
      index = indices[index];
  return partitions;
}

void shareSymbols(Module &module, ArrayRef<Function *> functions, ArrayRef<Partition> partitions) {
  DenseMap<const Function *, const Partition *> owners;
  for (const Partition &partition : partitions)
    for (const unsigned index : partition)
      owners[functions[index]] = &partition;
  const Safepoints safepoints(module);
  for (Function *function : functions) {
    if (all_of(function->users(), [&](const User *user) {
          return owners.at(cast<CallInst>(user)->getFunction()) == owners.at(function);
        }))
      continue;
    shareFunction(*function);
    if (!safepoints.mayCollect(*function))
      function->addFnAttr(Safepoints::leafAttribute);
  }
  // Each partition has its own copy of the constants that it uses.
  for (GlobalVariable &variable : module.globals())
    if (variable.hasInitializer() && !(variable.isConstant() && variable.hasLocalLinkage()))
      shareVariable(variable);
}

} // namespace

// The -O0 code generator gives each value a stack slot, which a recursion cannot afford.
bool isColdFunction(const Function &function) {
  return function.hasOptNone() && function.doesNotRecurse();
}

ModuleSplitter::ModuleSplitter(Module &module, std::optional<unsigned> requestedCount) {
  if (requestedCount == 1)
    return;
  const auto functions = to_vector(make_pointer_range(module.getFunctionDefs()));
  for (const bool isCold : {false, true})
    partitions.append_range(planPartitionsOfKind(functions, isCold, requestedCount));
  if (partitions.size() == 1)
    return;
  for (const Function *function : functions)
    sccIndices.push_back(getSCCIndex(*function));
  shareSymbols(module, functions, partitions);
  BitcodeWriter writer(bitcode);
  writer.writeModule(module);
  writer.writeStrtab();
}

std::unique_ptr<Module> ModuleSplitter::loadPartition(unsigned index, LLVMContext &context) const {
  std::unique_ptr<Module> module =
      cantFail(getLazyBitcodeModule({{bitcode.data(), bitcode.size()}, "partition"}, context));
  setPartitionID(*module, {index, getPartitionCount()});
  const auto functions = to_vector(make_pointer_range(module->getFunctionDefs()));
  for (const unsigned functionIndex : partitions[index])
    cantFail(functions[functionIndex]->materialize());
  for (const auto [function, sccIndex] : zip_equal(functions, sccIndices)) {
    if (!function->isMaterializable())
      continue;
    function->deleteBody();
    if (sccIndex && !function->use_empty())
      setSCCIndex(*function, *sccIndex);
  }
  for (Function *function : functions)
    if (function->isDeclaration() && function->use_empty())
      function->eraseFromParent();
  return module;
}

} // namespace dtiger
