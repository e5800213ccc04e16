// Calls of function values and methods: through a code address in readable IR, and by a
// DispatchTable in IR for the optimiser.
#include "IRGenerator.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace dtiger {
namespace {

/// A call with more cases shares one `switch` with the others, so that the size of the IR is not
/// the product of the numbers of calls and of targets.
constexpr size_t maxInlineTargetCount = 12;
constexpr size_t maxInlineSelectorCount = 48;

llvm::Function *createDispatcher(ModuleState &state, const DispatchTable &table,
                                 llvm::Type *selectorType) {
  const FunctionDecl &firstTarget = *table.selectorsByTarget.front().first;
  llvm::SmallVector<llvm::Type *> params(
      state.getFunction(firstTarget)->getFunctionType()->params());
  params.push_back(selectorType);
  llvm::Function *dispatcher =
      state.createFunction("dispatch." + firstTarget.id.getText(), params, *firstTarget.resultType);
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(state.context, "entry", dispatcher));
  if (state.debugInfo)
    builder.SetCurrentDebugLocation(state.debugInfo->describeDispatcher(*dispatcher, firstTarget));
  llvm::SmallVector<llvm::Value *> args(llvm::make_pointer_range(dispatcher->args()));
  llvm::Value *selector = args.pop_back_val();
  table.emitSwitch(builder, selector, args.front(), [&](const FunctionDecl &target) {
    llvm::CallInst *call = builder.CreateCall(state.getFunction(target), args);
    call->setTailCall();
    builder.CreateRet(target.resultType->isVoid() ? nullptr : call);
  });
  return dispatcher;
}

} // namespace

RValue IRGenerator::emitDispatch(const CallExpr &expr, DispatchTable &table, llvm::Value *selector,
                                 RValue args) {
  if (table.selectorsByTarget.size() == 1)
    return emitTigerCall(expr, state.getFunction(*table.selectorsByTarget.front().first), args);
  if (table.selectorsByTarget.size() > maxInlineTargetCount ||
      table.selectorCount > maxInlineSelectorCount) {
    if (!table.dispatcher)
      table.dispatcher = createDispatcher(state, table, selector->getType());
    args.push_back(selector);
    return emitTigerCall(expr, table.dispatcher, args);
  }

  llvm::BasicBlock *endBlock = createBlock("dispatch.end");
  llvm::SmallVector<std::pair<RValue, llvm::BasicBlock *>> results;
  table.emitSwitch(builder, selector, args.front(), [&](const FunctionDecl &target) {
    results.emplace_back(emitTigerCall(expr, state.getFunction(target), args),
                         builder.GetInsertBlock());
    builder.CreateBr(endBlock);
  });
  emitBlock(endBlock);
  RValue result;
  for (const auto [index, type] :
       llvm::enumerate(state.typeLowering.getComponentTypes(*expr.type))) {
    // A call that has no target is never executed.
    if (results.empty()) {
      result.push_back(llvm::Constant::getNullValue(type));
      continue;
    }
    llvm::PHINode *phi = builder.CreatePHI(type, results.size(), "dispatch.value");
    for (const auto &[value, block] : results)
      phi->addIncoming(value[index], block);
    result.push_back(phi);
  }
  return result;
}

RValue IRGenerator::emitIndirectCall(const CallExpr &expr, llvm::Value *code,
                                     llvm::ArrayRef<llvm::Value *> args) {
  const auto params = llvm::map_to_vector(args, [](llvm::Value *arg) { return arg->getType(); });
  return emitTigerCall(
      expr,
      {llvm::FunctionType::get(state.typeLowering.lowerType(*expr.type), params, false), code},
      args);
}

RValue IRGenerator::emitValueCall(const CallExpr &expr) {
  const RValue callee = emitExpr(*expr.target);
  RValue args = emitArguments(expr);
  args.front() = callee[0];
  if (!state.options.forOptimizer)
    return emitIndirectCall(expr, builder.CreateIntToPtr(callee[1], builder.getPtrTy(), "code"),
                            args);
  return emitDispatch(expr, state.getDispatchTable(expr), callee[1], args);
}

RValue IRGenerator::emitMethodCall(const CallExpr &expr) {
  const auto &selection = llvm::cast<FieldExpr>(*expr.target);
  llvm::Value *object = emitScalar(*selection.record);
  RValue args = emitArguments(expr);
  args.front() = object;
  emitNilCheck(selection, object, RUNTIME_FUNCTION(module, tiger_fail_nil_method));
  llvm::LoadInst *header = builder.CreateLoad(state.classLayout.getHeaderType(), object,
                                              state.options.forOptimizer ? "class_id" : "vtable");
  header->setMetadata(llvm::LLVMContext::MD_tbaa, state.getHeaderAliasTag());
  if (state.options.forOptimizer)
    return emitDispatch(expr, state.getDispatchTable(expr), header, args);
  llvm::Value *slot = builder.CreateConstInBoundsGEP1_32(
      builder.getPtrTy(), header, state.closures.classes.getVTableSlot(*expr.callee),
      selection.field.getText() + ".slot");
  return emitIndirectCall(
      expr, builder.CreateLoad(builder.getPtrTy(), slot, selection.field.getText() + ".code"),
      args);
}

} // namespace dtiger
