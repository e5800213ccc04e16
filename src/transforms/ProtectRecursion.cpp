// Prepares IR for another tool's optimiser. LLVM 22's IPSCCP incorrectly infers that a parameter is
// constant when a recursive call passes it in another position, as `f(b, a + 7)` does in `f(a, b)`
// (llvm-project #219503). IPSCCP ignores the parameters of a function in `@llvm.compiler.used`.
#include "dtiger/transforms/Optimizer.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace dtiger {
namespace {

bool hasTwoParametersOfOneType(const Function &function) {
  const ArrayRef<Type *> parameters = function.getFunctionType()->params();
  return SmallPtrSet<Type *, 4>(from_range, parameters).size() < parameters.size();
}

} // namespace

void protectRecursiveFunctions(Module &module) {
  const CallGraph callGraph(module);
  SmallVector<GlobalValue *> affectedFunctions;
  for (auto scc = scc_begin(&callGraph); !scc.isAtEnd(); ++scc)
    if (scc.hasCycle())
      for (const CallGraphNode *node : *scc)
        if (node->getFunction() && hasTwoParametersOfOneType(*node->getFunction()))
          affectedFunctions.push_back(node->getFunction());
  appendToCompilerUsed(module, affectedFunctions);
}

} // namespace dtiger
