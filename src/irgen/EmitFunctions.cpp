// Functions, their frames and static links.
#include "IRGenerator.h"

#include "dtiger/ast/Walk.h"
#include "dtiger/ir/Metadata.h"

namespace dtiger {

void IRGenerator::emitFunction() {
  // The prologue has no source location, so that a debugger steps over it.
  generate_frame();
  emitParameters();
  beginFunctionScope();
  setDebugLocation(functionDecl.body->range.begin);
  const RValue result = functionDecl.role == FunctionDecl::Role::Constructor
                            ? emitConstructorBody()
                            : emitExpr(*functionDecl.body);
  // A function returns at its closing `end` or `)`. The last line of any other body may
  // not have executed.
  const bool hasClosingDelimiter = llvm::isa<LetExpr, SeqExpr>(functionDecl.body);
  setDebugLocation(hasClosingDelimiter ? functionDecl.body->range.end : functionDecl.range.begin);
  if (!functionDecl.parent && state.options.printResult) {
    emitPrintValue(intType, result);
    emitPrintValue(stringType, emitStringConstant("\n"));
  }
  emitEpilogue(functionDecl.resultType->isVoid() ? RValue() : result);
}

void IRGenerator::emitParameters() {
  if (debugInfo) {
    auto &frameAlloca = llvm::cast<llvm::AllocaInst>(*frame);
    // A location expression cannot start at a global variable, so this copies the one it needs.
    llvm::AllocaInst *mainFrameCopy = nullptr;
    if (debugInfo->describesOuterVariables() && state.closures.getEscapingAncestor(functionDecl)) {
      mainFrameCopy = createAlloca(builder.getPtrTy(), "frame.main.addr");
      builder.CreateStore(emitMainFrame(), mainFrameCopy);
    }
    debugInfo->beginFunction(frameAlloca, mainFrameCopy);
  }
  if (functionDecl.self)
    generate_vardecl(*functionDecl.self, {function.getArg(0)});
  if (debugInfo)
    debugInfo->declareVisibleVariables(localAllocas.lookup(functionDecl.self));
  llvm::Argument *arg = function.arg_begin() + (functionDecl.parent ? 1 : 0);
  for (const VarDecl *param : functionDecl.params) {
    RValue value;
    while (value.size() < state.typeLowering.getComponentTypes(*param->type).size()) {
      arg->setName(param->id.getText() + getComponentSuffix(*param->type, value.size()));
      value.push_back(arg++);
    }
    generate_vardecl(*param, value);
  }
}

LValue IRGenerator::emitEnvironmentSlot(const FunctionDecl &owner, llvm::Value *ownerFrame) {
  return {builder.CreateStructGEP(state.frames.getFrameType(owner), ownerFrame,
                                  FrameLayout::getStaticLinkSlot(), "environment.addr"),
          &nilType, state.getAliasTag(&owner, "environment pointer")};
}

void IRGenerator::emitEpilogue(const RValue &result) {
  if (result.empty())
    builder.CreateRetVoid();
  else if (result.size() == 1)
    builder.CreateRet(result.front());
  else
    builder.CreateAggregateRet(result.data(), result.size());
  for (llvm::BasicBlock *failureBlock : failureBlocks)
    failureBlock->moveAfter(&function.back());
}

void IRGenerator::generate_frame() {
  llvm::StructType *type = state.frames.getFrameType(functionDecl);
  frame = lastAlloca = builder.CreateAlloca(type, nullptr, "frame");
  if (!functionDecl.parent) {
    if (state.options.forOptimizer)
      markMainFrame(*lastAlloca);
    if (state.closures.hasClosuresOrClasses)
      builder.CreateStore(frame, state.getMainFramePointer());
    return;
  }
  llvm::Argument *link = function.getArg(0);
  if (state.closures.isEscaping(functionDecl)) {
    link->setName(functionDecl.self ? "self" : "environment");
    const Environment *environment = state.closures.getEnvironment(functionDecl);
    if (!environment) {
      if (state.options.preciseRoots)
        setLinkCount(*lastAlloca, 1); // The slot is unused, and so not a root.
      return;
    }
    RValue value{link};
    if (functionDecl.self)
      value = emitLoad(emitMemberLValue(*functionDecl.declaringClass, link, *environment->variable),
                       "environment");
    emitStore(emitEnvironmentSlot(functionDecl, frame), value);
    return;
  }
  link->setName("static_link");
  builder
      .CreateStore(
          link, builder.CreateStructGEP(type, frame, FrameLayout::getStaticLinkSlot(), "link.addr"))
      ->setMetadata(llvm::LLVMContext::MD_tbaa, state.getAliasTag(&functionDecl, linkAliasTagName));

  const FunctionDecl *target = state.frames.getSkipTarget(functionDecl);
  if (state.options.preciseRoots)
    setLinkCount(*lastAlloca, target ? 2 : 1);
  if (!target)
    return;
  llvm::Value *skipLink = emitLinkTraversal(link, *functionDecl.parent, target->depth).first;
  builder
      .CreateStore(skipLink, builder.CreateStructGEP(type, frame, FrameLayout::getSkipLinkSlot(),
                                                     "skip_link.addr"))
      ->setMetadata(llvm::LLVMContext::MD_tbaa, state.getAliasTag(&functionDecl, linkAliasTagName));
}

std::pair<llvm::Value *, const FunctionDecl *> IRGenerator::frame_up(unsigned levels) {
  return emitLinkTraversal(frame, functionDecl, functionDecl.depth - levels);
}

std::pair<llvm::Value *, const FunctionDecl *>
IRGenerator::emitLinkTraversal(llvm::Value *startFrame, const FunctionDecl &start, unsigned depth) {
  llvm::Value *ownerFrame = startFrame;
  const FunctionDecl *owner = &start;
  while (owner->depth > depth) {
    const auto [slot, outerFunction] = state.frames.getLinkTowards(*owner, depth);
    llvm::LoadInst *link = builder.CreateLoad(
        builder.getPtrTy(),
        builder.CreateStructGEP(state.frames.getFrameType(*owner), ownerFrame, slot, "link.addr"),
        "frame." + outerFunction->id.getText());
    link->setMetadata(llvm::LLVMContext::MD_tbaa, state.getAliasTag(owner, linkAliasTagName));
    ownerFrame = link;
    owner = outerFunction;
  }
  return {ownerFrame, owner};
}

RValue IRGenerator::emitItem(const Decl &decl) {
  if (const auto *variable = llvm::dyn_cast<VarDecl>(&decl)) {
    setDebugLocation(variable->range.begin);
    generate_vardecl(*variable, emitExpr(*variable->init));
    return {};
  }
  emitEnvironmentsAt(decl);
  if (debugInfo)
    forEachDeclaredFunction(decl, [&](const FunctionDecl &nestedFunction) {
      debugInfo->declareFunction(nestedFunction);
    });
  return {};
}

RValue IRGenerator::visitSeq(const SeqExpr &expr) { return emitItems(expr.exprs); }

} // namespace dtiger
