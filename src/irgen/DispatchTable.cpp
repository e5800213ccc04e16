#include "DispatchTable.h"

#include "dtiger/ir/OpaqueSelector.h"

namespace dtiger {

DispatchTable::DispatchTable(llvm::ArrayRef<const FunctionDecl *> targets) {
  for (const FunctionDecl *target : targets)
    selectorsByTarget[target].push_back(selectorCount++);
}

DispatchTable::DispatchTable(const ClassHierarchy &classes, const ClassType &type,
                             const FunctionDecl &method) {
  const auto [firstID, endID] = classes.getClassIDRange(type);
  for (unsigned classID = firstID; classID < endID; ++classID) {
    const auto vtable = classes.getVTable(*classes.getInstantiatedClasses()[classID]);
    selectorsByTarget[vtable[classes.getVTableSlot(method)]].push_back(classID);
  }
  selectorCount = endID - firstID;
}

void DispatchTable::emitSwitch(llvm::IRBuilder<> &builder, llvm::Value *selector, llvm::Value *link,
                               llvm::function_ref<void(const FunctionDecl &)> emitCase) const {
  llvm::Function *function = builder.GetInsertBlock()->getParent();
  auto *defaultBlock = llvm::BasicBlock::Create(builder.getContext(), "dispatch.none", function);
  llvm::SwitchInst *dispatch = builder.CreateSwitch(emitOpaqueSelector(builder, selector, link),
                                                    defaultBlock, selectorCount);
  builder.SetInsertPoint(defaultBlock);
  builder.CreateUnreachable();
  for (const auto &[target, selectors] : selectorsByTarget) {
    auto *block = llvm::BasicBlock::Create(builder.getContext(), "dispatch.case", function);
    for (const unsigned value : selectors)
      dispatch->addCase(builder.getIntN(selector->getType()->getIntegerBitWidth(), value), block);
    builder.SetInsertPoint(block);
    emitCase(*target);
  }
}

} // namespace dtiger
