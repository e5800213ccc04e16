// Conditional expressions, short-circuit operators and loops.
#include "IRGenerator.h"

namespace dtiger {

const Expr &ignoreParentheses(const Expr &expr) {
  const Expr *inner = &expr;
  while (const auto *sequence = llvm::dyn_cast<SeqExpr>(inner)) {
    if (sequence->exprs.size() != 1)
      break;
    inner = sequence->exprs.front();
  }
  return *inner;
}

void IRGenerator::emitConditionalBranch(const Expr &condition, llvm::BasicBlock *trueBlock,
                                        llvm::BasicBlock *falseBlock) {
  const auto *binary = llvm::dyn_cast<BinaryExpr>(&ignoreParentheses(condition));
  if (state.outliningPlan.findRegion(binary))
    binary = nullptr;
  if (binary && (binary->op == BinaryOp::And || binary->op == BinaryOp::Or)) {
    emitShortCircuit(*binary, trueBlock, falseBlock);
    return;
  }
  const auto saved = debugInfo ? debugInfo->enterCondition(ignoreParentheses(condition))
                               : FunctionDebugInfo::ScopeState{};
  llvm::Value *conditionValue = binary && isComparison(binary->op)
                                    ? emitComparison(*binary)
                                    : builder.CreateIsNotNull(emitScalar(condition), "nonzero");
  builder.CreateCondBr(conditionValue, trueBlock, falseBlock);
  if (debugInfo)
    debugInfo->leaveExpr(saved);
}

void IRGenerator::emitShortCircuit(const BinaryExpr &expr, llvm::BasicBlock *trueBlock,
                                   llvm::BasicBlock *falseBlock) {
  const bool isAnd = expr.op == BinaryOp::And;
  llvm::BasicBlock *rightBlock = createBlock(isAnd ? "and.right" : "or.right");
  emitConditionalBranch(*expr.left, isAnd ? rightBlock : trueBlock,
                        isAnd ? falseBlock : rightBlock);
  emitBlock(rightBlock);
  emitConditionalBranch(*expr.right, trueBlock, falseBlock);
}

llvm::Value *IRGenerator::emitLogicalOperator(const BinaryExpr &expr) {
  llvm::BasicBlock *resultBlocks[] = {createBlock("logic.false"), createBlock("logic.true")};
  llvm::BasicBlock *endBlock = createBlock("logic.end");
  emitShortCircuit(expr, resultBlocks[1], resultBlocks[0]);
  llvm::PHINode *result = llvm::PHINode::Create(builder.getInt32Ty(), 2);
  for (const auto [value, block] : llvm::enumerate(resultBlocks)) {
    emitBlock(block);
    builder.CreateBr(endBlock);
    result->addIncoming(builder.getInt32(value), block);
  }
  emitBlock(endBlock);
  return builder.Insert(result, "logic");
}

RValue IRGenerator::visitIf(const IfExpr &expr) {
  llvm::BasicBlock *thenBlock = createBlock("if.then");
  llvm::BasicBlock *endBlock = createBlock("if.end");
  llvm::BasicBlock *elseBlock = expr.elseExpr ? createBlock("if.else") : endBlock;
  emitConditionalBranch(*expr.condition, thenBlock, elseBlock);

  const auto emitIfBranch = [&](const Expr &branch, llvm::BasicBlock *startBlock) {
    emitBlock(startBlock);
    RValue value = emitExpr(branch);
    // `jump` has the location of the last instruction in `branch`, so that a debugger does not step
    // back to the `if`.
    llvm::BranchInst *jump = builder.CreateBr(endBlock);
    if (debugInfo)
      jump->setDebugLoc(debugInfo->getBranchEndLocation(branch, *jump));
    return std::pair(std::move(value), jump->getParent());
  };
  const auto [thenValue, thenEndBlock] = emitIfBranch(*expr.thenExpr, thenBlock);
  if (!expr.elseExpr) {
    emitBlock(endBlock);
    return {};
  }
  const auto [elseValue, elseEndBlock] = emitIfBranch(*expr.elseExpr, elseBlock);

  emitBlock(endBlock);
  RValue result;
  for (const auto [thenComponent, elseComponent] : llvm::zip_equal(thenValue, elseValue)) {
    llvm::PHINode *phi = builder.CreatePHI(thenComponent->getType(), 2, "if.value");
    phi->addIncoming(thenComponent, thenEndBlock);
    phi->addIncoming(elseComponent, elseEndBlock);
    result.push_back(phi);
  }
  return result;
}

RValue IRGenerator::visitWhile(const WhileExpr &expr) {
  llvm::BasicBlock *testBlock = createBlock("while.test");
  llvm::BasicBlock *bodyBlock = createBlock("while.body");
  llvm::BasicBlock *endBlock = createLoopExit(expr, "while.end");
  builder.CreateBr(testBlock);
  emitBlock(testBlock);
  emitConditionalBranch(*expr.condition, bodyBlock, endBlock);
  emitBlock(bodyBlock);
  emitExpr(*expr.body);
  builder.CreateBr(testBlock);
  emitLoopExit(expr);
  return {};
}

// `next` is used only if `index` is less than `high`, so the `nsw` addition cannot have overflowed.
RValue IRGenerator::visitFor(const ForExpr &expr) {
  llvm::BasicBlock *bodyBlock = createBlock("for.body");
  llvm::BasicBlock *stepBlock = createBlock("for.step");
  llvm::BasicBlock *endBlock = createLoopExit(expr, "for.end");
  llvm::Value *low = emitScalar(*expr.low);
  llvm::Value *high = emitScalar(*expr.high);
  generate_vardecl(*expr.var, {low});
  builder.CreateCondBr(builder.CreateICmpSLE(low, high, "for.enter"), bodyBlock, endBlock);

  emitBlock(bodyBlock);
  emitExpr(*expr.body);
  const LValue variable = address_of(*expr.var);
  llvm::Value *index = emitLoad(variable, expr.var->id.getText()).front();
  llvm::Value *next = builder.CreateNSWAdd(index, builder.getInt32(1), "for.next");
  builder.CreateCondBr(builder.CreateICmpSLT(index, high, "for.continue"), stepBlock, endBlock);

  emitBlock(stepBlock);
  emitStore(variable, {next});
  builder.CreateBr(bodyBlock);
  emitLoopExit(expr);
  return {};
}

} // namespace dtiger
