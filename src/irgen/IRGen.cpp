#include "dtiger/irgen/IRGen.h"

#include "IRGenerator.h"

#include "llvm/IR/Verifier.h"

#include <numeric>

namespace dtiger {
namespace {

void materializeFunction(ModuleState &state, llvm::Function &function) {
  if (!function.isMaterializable())
    return;
  function.setIsMaterializable(false);
  const CodeUnit &unit = state.getUnit(function);
  IRGenerator generator(state, *unit.function, function);
  if (unit.isRegion())
    generator.emitRegion(unit.region);
  else
    generator.emitFunction();
}

/// `isBroken` returns true if the IR is invalid, and prints the errors to its argument.
llvm::Error runVerifier(llvm::function_ref<bool(llvm::raw_ostream *)> isBroken) {
  std::string errors;
  llvm::raw_string_ostream stream(errors);
  if (isBroken(&stream))
    return llvm::createStringError("invalid IR: " + errors);
  return llvm::Error::success();
}

} // namespace

void generateIR(const Program &program, const SourceManager &sources, const IROptions &options,
                llvm::Module &module) {
  const IRPlan plan{program, sources, options};
  Partition wholeProgram(plan.outliningPlan.units.size());
  std::ranges::iota(wholeProgram, 0);
  ModuleState state(plan, wholeProgram, module);
  for (llvm::Function &function : module)
    materializeFunction(state, function);
  if (state.debugInfo)
    state.debugInfo->finalizeCompileUnit();
}

std::shared_ptr<const IRPlan> planIR(const Program &program, const SourceManager &sources,
                                     const IROptions &options) {
  return std::make_shared<IRPlan>(program, sources, options);
}

std::vector<size_t> getFunctionCosts(const IRPlan &plan) {
  constexpr size_t prologueCost = 10;
  std::vector<size_t> costs;
  costs.reserve(plan.outliningPlan.units.size());
  for (const CodeUnit &unit : plan.outliningPlan.units)
    costs.push_back(prologueCost + unit.nodeCount);
  return costs;
}

BodyGenerator declareIR(const IRPlan &plan, const Partition &partition, llvm::Module &module) {
  return [state = std::make_unique<ModuleState>(plan, partition, module)](
             llvm::Function &function) { materializeFunction(*state, function); };
}

llvm::Error verifyIR(const llvm::Module &module) {
  return runVerifier([&](llvm::raw_ostream *out) { return llvm::verifyModule(module, out); });
}

llvm::Error verifyIR(const llvm::Function &function) {
  return runVerifier([&](llvm::raw_ostream *out) { return llvm::verifyFunction(function, out); });
}

} // namespace dtiger
