#include "FailurePositions.h"

#include "dtiger/ir/RuntimeFunction.h"
#include "dtiger/ir/RuntimeInfo.h"
#include "runtime/abi/FailureHandlers.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace dtiger {
namespace {

constexpr unsigned positionArgumentCount = 3;

/// The debug location differs after -fdebug-prefix-map, and has no column beyond 65,535.
bool hasPositionInDebugLocation(const CallInst &call) {
  using namespace PatternMatch;
  const DILocation *location = call.getDebugLoc();
  const auto *file = dyn_cast<GlobalVariable>(call.getArgOperand(0));
  return location && file && match(call.getArgOperand(1), m_SpecificInt(location->getLine())) &&
         match(call.getArgOperand(2), m_SpecificInt(location->getColumn())) &&
         cast<ConstantDataArray>(file->getInitializer())->getAsCString() == location->getFilename();
}

/// Returns the handler that replaces `handler`, or null.
Function *getPositionlessHandler(Function &handler) {
#define CASE(name) .Case("tiger_" #name, "tiger_" #name "_at_caller")
  const StringRef name =
      StringSwitch<StringRef>(handler.getName()) TIGER_POSITIONLESS_HANDLERS(CASE).Default("");
#undef CASE
  if (name.empty())
    return nullptr;
  Module &module = *handler.getParent();
  if (Function *existing = module.getFunction(name))
    return existing;
  FunctionType *type =
      FunctionType::get(handler.getReturnType(),
                        handler.getFunctionType()->params().drop_front(positionArgumentCount),
                        /*isVarArg=*/false);
  auto *replacement = cast<Function>(getOrInsertCFunction(module, name, type).getCallee());
  replacement->addFnAttrs(AttrBuilder(module.getContext(), handler.getAttributes().getFnAttrs()));
  return replacement;
}

} // namespace

void removeFailurePositions(Function &function) {
  for (BasicBlock &block : function) {
    auto *call = terminatesProgram(block)
                     ? dyn_cast_or_null<CallInst>(block.getTerminator()->getPrevNode())
                     : nullptr;
    Function *callee = call ? call->getCalledFunction() : nullptr;
    Function *handler = callee ? getPositionlessHandler(*callee) : nullptr;
    if (!handler || !hasPositionInDebugLocation(*call))
      continue;
    const SmallVector<Value *, 3> arguments(drop_begin(call->args(), positionArgumentCount));
    CallInst::Create(handler, arguments, "", call->getIterator())->setDebugLoc(call->getDebugLoc());
    call->eraseFromParent();
  }
}

} // namespace dtiger
