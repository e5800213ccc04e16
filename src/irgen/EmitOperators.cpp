// Arithmetic and comparisons. Ints wrap, so no operation here has `nsw`.
#include "IRGenerator.h"

#include <utility>

namespace dtiger {
namespace {

llvm::CmpInst::Predicate getPredicate(BinaryOp op) {
  // In the order of BinaryOp, starting at `Eq`.
  constexpr llvm::CmpInst::Predicate predicates[] = {
      llvm::CmpInst::ICMP_EQ,  llvm::CmpInst::ICMP_NE,  llvm::CmpInst::ICMP_SLT,
      llvm::CmpInst::ICMP_SLE, llvm::CmpInst::ICMP_SGT, llvm::CmpInst::ICMP_SGE};
  return predicates[std::to_underlying(op) - std::to_underlying(BinaryOp::Eq)];
}

bool isOneByteLiteral(const Expr &expr) {
  const auto *literal = llvm::dyn_cast<StringExpr>(&ignoreParentheses(expr));
  return literal && literal->value.size() == 1;
}

} // namespace

RValue IRGenerator::visitNegate(const NegateExpr &expr) {
  return {builder.CreateNeg(emitScalar(*expr.operand), "negated")};
}

RValue IRGenerator::visitBinary(const BinaryExpr &expr) {
  const auto emitArithmetic = [&](llvm::Instruction::BinaryOps op, const char *name) -> RValue {
    llvm::Value *left = emitScalar(*expr.left);
    llvm::Value *right = emitScalar(*expr.right);
    if (op == llvm::Instruction::SDiv)
      return {emitDivision(left, right, expr.opLoc)};
    return {builder.CreateBinOp(op, left, right, name)};
  };
  switch (expr.op) {
  case BinaryOp::Add: return emitArithmetic(llvm::Instruction::Add, "sum");
  case BinaryOp::Sub: return emitArithmetic(llvm::Instruction::Sub, "difference");
  case BinaryOp::Mul: return emitArithmetic(llvm::Instruction::Mul, "product");
  case BinaryOp::Div: return emitArithmetic(llvm::Instruction::SDiv, "");
  case BinaryOp::And:
  case BinaryOp::Or: return {emitLogicalOperator(expr)};
  case BinaryOp::Eq:
  case BinaryOp::Ne:
  case BinaryOp::Lt:
  case BinaryOp::Le:
  case BinaryOp::Gt:
  case BinaryOp::Ge:
    return {builder.CreateZExt(emitComparison(expr), builder.getInt32Ty(), "condition.int")};
  }
  llvm_unreachable("unknown binary operator");
}

// `sdiv` and `srem` are undefined for INT32_MIN and -1.
std::pair<llvm::Value *, llvm::Value *>
IRGenerator::emitSafeDivisor(llvm::Value *dividend, llvm::Value *divisor, SourceLoc loc) {
  const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(divisor);
  if (constant && !constant->isZero() && !constant->isMinusOne())
    return {divisor, builder.getFalse()};

  emitRuntimeCheck(builder.CreateIsNotNull(divisor, "nonzero"), "division",
                   RUNTIME_FUNCTION(module, tiger_fail_division), loc, {dividend});
  llvm::Value *isMinusOne = builder.CreateICmpEQ(divisor, builder.getInt32(-1), "is_minus_one");
  return {builder.CreateSelect(isMinusOne, builder.getInt32(1), divisor, "safe_divisor"),
          isMinusOne};
}

llvm::Value *IRGenerator::emitRemainder(llvm::Value *dividend, llvm::Value *divisor,
                                        SourceLoc loc) {
  return builder.CreateSRem(dividend, emitSafeDivisor(dividend, divisor, loc).first, "remainder");
}

llvm::Value *IRGenerator::emitDivision(llvm::Value *dividend, llvm::Value *divisor, SourceLoc loc) {
  const auto [safeDivisor, isMinusOne] = emitSafeDivisor(dividend, divisor, loc);
  if (isMinusOne == builder.getFalse())
    return builder.CreateSDiv(dividend, safeDivisor, "quotient");
  llvm::Value *quotient = builder.CreateSDiv(dividend, safeDivisor, "safe_quotient");
  return builder.CreateSelect(isMinusOne, builder.CreateNeg(dividend, "negated"), quotient,
                              "quotient");
}

llvm::Value *IRGenerator::emitComparison(const BinaryExpr &expr) {
  const llvm::CmpInst::Predicate predicate = getPredicate(expr.op);
  if (expr.left->type->isString())
    return emitStringComparison(predicate, *expr.left, *expr.right);
  const RValue left = emitExpr(*expr.left);
  const RValue right = emitExpr(*expr.right);
  if (left.empty())
    return builder.getInt1(expr.op == BinaryOp::Eq);
  return builder.CreateICmp(predicate, left.front(), right.front(), "condition");
}

llvm::Value *IRGenerator::emitStringOrder(const Expr &left, const Expr &right) {
  RValue args = emitStringView(left);
  args.append(emitStringView(right));
  return emitCall(isOneByteLiteral(left) || isOneByteLiteral(right)
                      ? RUNTIME_FUNCTION(module, tiger_compare_byte)
                      : RUNTIME_FUNCTION(module, tiger_compare),
                  args, "order")
      .front();
}

llvm::Value *IRGenerator::emitStringComparison(llvm::CmpInst::Predicate predicate, const Expr &left,
                                               const Expr &right) {
  // With a one-byte literal, ordering folds to a comparison of bytes and needs no branch.
  if (!llvm::CmpInst::isEquality(predicate) || isOneByteLiteral(left) || isOneByteLiteral(right))
    return builder.CreateICmp(predicate, emitStringOrder(left, right), builder.getInt32(0),
                              "condition");
  RValue args = emitStringView(left);
  args.append(emitStringView(right));
  llvm::Value *equal = emitCall(RUNTIME_FUNCTION(module, tiger_equal), args, "equal").front();
  return builder.CreateICmp(llvm::CmpInst::getInversePredicate(predicate), equal,
                            builder.getInt32(0), "condition");
}

} // namespace dtiger
