// `print`, `println`, `format` and `concat`. Their arguments are first evaluated into a flat list
// of parts, in which nested calls of `format` and `concat` are expanded. The parts are then printed
// one by one, or appended to a string whose capacity is reserved once.
#include "IRGenerator.h"

#include "dtiger/sema/FormatString.h"

namespace dtiger {
namespace {

/// All operands of a chain are live at once, so a longer chain is divided.
constexpr unsigned maxNestedConcatCount = 6;

/// Returns `expr` if it is a call of `builtin`, or else null.
const CallExpr *matchBuiltinCall(const Expr &expr, BuiltinID builtin) {
  const auto *call = llvm::dyn_cast<CallExpr>(&expr);
  return call && call->callee && call->callee->builtinID == builtin ? call : nullptr;
}

/// Appends the operands of `call` to `operands`, and expands up to `budget` nested `concat` calls.
void collectConcatOperands(const CallExpr &call, const OutliningPlan &plan, unsigned &budget,
                           llvm::SmallVectorImpl<const Expr *> &operands) {
  for (const Expr *arg : call.args) {
    const auto *nested = matchBuiltinCall(*arg, BuiltinID::Concat);
    if (budget > 0 && nested && !plan.findRegion(arg))
      collectConcatOperands(*nested, plan, --budget, operands);
    else
      operands.push_back(arg);
  }
}

/// Returns whether `expr` is a literal, a variable or a substring of one with such bounds, none of
/// which can run for long.
bool isSimpleOperand(const Expr *expr) {
  if (const auto *call = matchBuiltinCall(*expr, BuiltinID::Substring))
    return llvm::all_of(call->args, llvm::IsaPred<StringExpr, IntExpr, VarExpr>);
  return llvm::isa<StringExpr, VarExpr>(expr);
}

} // namespace

void IRGenerator::emitConcatParts(const CallExpr &call, llvm::SmallVectorImpl<FormatPart> &parts) {
  llvm::SmallVector<const Expr *> operands;
  unsigned budget = state.options.forOptimizer ? maxNestedConcatCount : 0;
  collectConcatOperands(call, state.outliningPlan, budget, operands);
  // A view keeps its parent alive while the later operands are evaluated.
  for (const auto [index, operand] : llvm::enumerate(operands))
    parts.push_back(
        {&stringType, llvm::all_of(llvm::drop_begin(operands, index + 1), isSimpleOperand)
                          ? emitStringView(*operand)
                          : emitExpr(*operand)});
}

RValue IRGenerator::emitConcat(const CallExpr &expr) {
  llvm::SmallVector<FormatPart> parts;
  emitConcatParts(expr, parts);
  RValue result = parts.front().value;
  for (size_t index = 1; index < parts.size(); ++index) {
    const bool shouldReserve = index == 1 && parts.size() > 2;
    result.append(parts[index].value);
    if (shouldReserve)
      result.push_back(emitTotalSize(llvm::ArrayRef(parts).drop_front(2)));
    result = emitCall(shouldReserve ? RUNTIME_FUNCTION(module, tiger_concat_first)
                                    : RUNTIME_FUNCTION(module, tiger_concat),
                      result, "concat");
  }
  return result;
}

llvm::Value *IRGenerator::emitTotalSize(llvm::ArrayRef<FormatPart> parts) {
  llvm::Value *total = nullptr;
  for (const FormatPart &part : parts) {
    // The size of a string is the low half of its second word.
    llvm::Value *size = part.type->isInt()
                            ? builder.getInt64(runtime::maxIntTextSize)
                            : builder.CreateAnd(part.value.back(), UINT32_MAX, "size");
    total = total ? builder.CreateAdd(total, size, "total_size") : size;
  }
  return total ? total : builder.getInt64(0);
}

void IRGenerator::emitFormatParts(const Expr &expr, llvm::SmallVectorImpl<FormatPart> &parts) {
  const CallExpr *concat = matchBuiltinCall(ignoreParentheses(expr), BuiltinID::Concat);
  if (const CallExpr *format = matchBuiltinCall(ignoreParentheses(expr), BuiltinID::Format))
    emitFormatCallParts(*format, "", parts);
  else if (concat && state.options.forOptimizer && !state.outliningPlan.findRegion(&expr))
    emitConcatParts(*concat, parts);
  else
    parts.push_back({expr.type, emitStringView(expr)});
}

void IRGenerator::emitFormatCallParts(const CallExpr &call, llvm::StringRef suffix,
                                      llvm::SmallVectorImpl<FormatPart> &parts) {
  const llvm::StringRef format = llvm::cast<StringExpr>(call.args[0])->value;
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the type checker validated `format`.
  std::vector<std::string> literals = *splitFormatString(format);
  literals.back() += suffix;
  for (const auto [index, literal] : llvm::enumerate(literals)) {
    if (index > 0)
      emitFormatParts(*call.args[index], parts);
    if (!literal.empty())
      parts.push_back({&stringType, emitStringConstant(literal)});
  }
}

void IRGenerator::emitPrintCall(const CallExpr &expr) {
  llvm::SmallVector<FormatPart> parts;
  if (expr.callee->builtinID == BuiltinID::PrintLn)
    emitFormatCallParts(expr, "\n", parts);
  else
    emitFormatParts(*expr.args[0], parts);
  for (const FormatPart &part : parts)
    emitPrintValue(*part.type, part.value);
}

void IRGenerator::emitPrintValue(const Type &type, const RValue &value) {
  emitCall(type.isInt() ? RUNTIME_FUNCTION(module, tiger_print_int)
                        : RUNTIME_FUNCTION(module, tiger_print),
           value);
}

RValue IRGenerator::emitFormat(const CallExpr &expr) {
  llvm::SmallVector<FormatPart> parts;
  emitFormatCallParts(expr, "", parts);
  // A leading string is extended in place if possible, so a loop that appends takes linear time.
  const bool hasPrefix = !parts.empty() && !parts.front().type->isInt();
  RValue result = hasPrefix ? parts.front().value : emitStringConstant("");
  const llvm::ArrayRef<FormatPart> appendedParts = llvm::ArrayRef(parts).drop_front(hasPrefix);
  result.push_back(emitTotalSize(appendedParts));
  result = emitCall(RUNTIME_FUNCTION(module, tiger_reserve_string), result, "format");
  for (const FormatPart &part : appendedParts) {
    result.append(part.value);
    result = emitCall(part.type->isInt() ? RUNTIME_FUNCTION(module, tiger_append_int)
                                         : RUNTIME_FUNCTION(module, tiger_append_string),
                      result, "format");
  }
  return result;
}

} // namespace dtiger
