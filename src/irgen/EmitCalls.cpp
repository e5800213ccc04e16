// Calls of Tiger functions, of C functions and of builtins.
#include "IRGenerator.h"

#include "dtiger/ir/Metadata.h"

namespace dtiger {

llvm::CallInst *IRGenerator::createCall(llvm::FunctionCallee callee,
                                        llvm::ArrayRef<llvm::Value *> args) {
  llvm::CallInst *call = builder.CreateCall(callee, args);
  if (debugInfo)
    debugInfo->setCallLocation(*call);
  // `tail` asserts that the callee accesses no alloca of the caller. The only alloca whose address
  // is ever taken is `frame`: as a static link, or for the pointer to the main frame.
  if (state.options.forOptimizer && !llvm::is_contained(args, frame) &&
      (functionDecl.parent || !state.closures.hasClosuresOrClasses))
    call->setTailCall();
  // Two primitives of one name may have different types, so the declaration does not suffice.
  if (callee.getFunctionType()->isVarArg())
    call->setAttributes(getCCallAttributes(module, callee.getFunctionType()));
  return call;
}

RValue IRGenerator::emitCallResult(llvm::CallInst &call, const Type &type,
                                   const llvm::Twine &name) {
  if (call.getType()->isVoidTy())
    return {};
  call.setName(name);
  if (!call.getType()->isStructTy())
    return {&call};
  return {builder.CreateExtractValue(&call, 0, name + getComponentSuffix(type, 0)),
          builder.CreateExtractValue(&call, 1, name + getComponentSuffix(type, 1))};
}

RValue IRGenerator::emitCall(llvm::FunctionCallee callee, llvm::ArrayRef<llvm::Value *> args,
                             const llvm::Twine &name) {
  return emitCallResult(*createCall(callee, args), stringType, name);
}

RValue IRGenerator::visitCall(const CallExpr &expr) {
  if (expr.target)
    return expr.callee ? emitMethodCall(expr) : emitValueCall(expr);
  if (expr.callee->builtinID)
    return emitBuiltinCall(expr);
  if (expr.callee->isPrimitive())
    return emitCCall(expr);
  RValue args = emitArguments(expr);
  args.front() = emitLinkArgument(*expr.callee);
  return emitTigerCall(expr, state.getFunction(*expr.callee), args);
}

RValue IRGenerator::emitArguments(const CallExpr &expr) {
  RValue args{nullptr};
  for (const Expr *arg : expr.args)
    args.append(emitExpr(*arg));
  return args;
}

RValue IRGenerator::emitTigerCall(const CallExpr &expr, llvm::FunctionCallee callee,
                                  llvm::ArrayRef<llvm::Value *> args) {
  llvm::CallInst *call = createCall(callee, args);
  if (state.closures.passesCallerFrame(expr))
    call->setTailCall(false);
  return emitCallResult(*call, *expr.type, expr.callee ? expr.callee->id.getText() : "result");
}

RValue IRGenerator::emitCCall(const CallExpr &expr) {
  llvm::SmallVector<RValue> values;
  for (const Expr *arg : expr.args)
    values.push_back(emitStringView(*arg));

  RValue args;
  llvm::SmallVector<llvm::Type *> params;
  for (const auto [param, value] : llvm::zip_equal(expr.callee->params, values)) {
    if (param->type->isString()) {
      args.append(emitCall(RUNTIME_FUNCTION(module, tiger_to_c_string), value, "c_string"));
    } else if (const auto *array = llvm::dyn_cast<ArrayType>(param->type)) {
      if (llvm::MDNode *tag = state.getAliasTag(array, array->id.getText()))
        exportElementTag(module, *tag);
      args.push_back(builder.CreateStructGEP(state.typeLowering.getArrayLayout(*array),
                                             value.front(), TypeLowering::arrayElementsIndex,
                                             "elements"));
    } else {
      args.append(value);
    }
    params.push_back(args.back()->getType());
  }

  const Type &resultType = *expr.callee->resultType;
  llvm::Type *returnType =
      resultType.isString() ? builder.getPtrTy() : state.typeLowering.lowerType(resultType);
  // The prefix \1 keeps the symbol name, but stops passes from matching it as a runtime function.
  const std::string name =
      ((expr.id.getText().starts_with("tiger_") ? "\1" : "") + expr.id.getText()).str();
  // A variadic call is also valid for a non-variadic callee, and `printf` requires one.
  llvm::FunctionCallee callee = getOrInsertCFunction(
      module, name, llvm::FunctionType::get(returnType, params, /*isVarArg=*/true));
  // `name` may be a user-defined function, even if the C library has one of that name.
  if (auto *declaration = llvm::dyn_cast<llvm::Function>(callee.getCallee()))
    declaration->addFnAttr(llvm::Attribute::NoBuiltin);

  emitCall(RUNTIME_FUNCTION(module, tiger_enter_c), {});
  RValue value = emitCall(callee, args, expr.id.getText());
  if (resultType.isString())
    return emitCall(RUNTIME_FUNCTION(module, tiger_from_c_string), value, expr.id.getText());
  return value;
}

RValue IRGenerator::emitStringView(const Expr &expr) {
  const auto *call = llvm::dyn_cast<CallExpr>(&ignoreParentheses(expr));
  if (call && call->callee && call->callee->builtinID == BuiltinID::Substring)
    return emitSubstring(*call, RUNTIME_FUNCTION(module, tiger_substring_view));
  return emitExpr(expr);
}

RValue IRGenerator::emitSubstring(const CallExpr &expr, llvm::FunctionCallee callee) {
  RValue args = emitExpr(*expr.args[0]);
  llvm::Value *first = emitScalar(*expr.args[1]);
  llvm::Value *count = emitScalar(*expr.args[2]);
  llvm::Value *size = emitCall(RUNTIME_FUNCTION(module, tiger_size), args, "size").front();

  // The comparisons are unsigned, so they also reject a negative `first` or `count`.
  llvm::Value *inBounds = nullptr;
  if (count == builder.getInt32(1)) {
    inBounds = builder.CreateICmpULT(first, size, "in_bounds");
  } else {
    const auto emitExtendTo64 = [&](llvm::Value *value) {
      return builder.CreateZExt(value, builder.getInt64Ty(), "zext");
    };
    llvm::Value *start = emitExtendTo64(first);
    llvm::Value *end = builder.CreateAdd(start, emitExtendTo64(count), "end");
    inBounds = builder.CreateICmpULE(end, emitExtendTo64(size), "in_bounds");
  }
  emitRuntimeCheck(inBounds, "substring", RUNTIME_FUNCTION(module, tiger_fail_substring),
                   expr.range.begin, {first, count, size});
  args.append({first, count});
  return emitCall(callee, args, "substring");
}

RValue IRGenerator::emitFileBuiltin(const CallExpr &expr, llvm::FunctionCallee callee) {
  RValue args;
  for (const Expr *arg : expr.args)
    args.append(emitStringView(*arg));
  appendSourcePosition(args, expr.range.begin);
  return emitCall(callee, args, expr.id.getText());
}

RValue IRGenerator::emitBuiltinCall(const CallExpr &expr) {
  const auto emitForwardingCall = [&](llvm::FunctionCallee callee) {
    return emitCall(callee, expr.args.empty() ? RValue() : emitStringView(*expr.args[0]),
                    expr.id.getText());
  };
  const auto emitExtendToInt = [&](llvm::Value *condition) -> RValue {
    return {builder.CreateZExt(condition, builder.getInt32Ty(), expr.id.getText())};
  };
  const auto emitIntOperation = [&](llvm::Instruction::BinaryOps op) -> RValue {
    llvm::Value *left = emitScalar(*expr.args[0]);
    llvm::Value *right = emitScalar(*expr.args[1]);
    if (op == llvm::Instruction::SRem)
      return {emitRemainder(left, right, expr.range.begin)};
    if (llvm::Instruction::isShift(op))
      right = builder.CreateAnd(right, 31, "shift_amount");
    return {builder.CreateBinOp(op, left, right, expr.id.getText())};
  };
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the callee is a builtin.
  switch (*expr.callee->builtinID) {
  case BuiltinID::Print:
  case BuiltinID::PrintLn: emitPrintCall(expr); return {};
  case BuiltinID::Format: return emitFormat(expr);
  case BuiltinID::PrintErr: return emitForwardingCall(RUNTIME_FUNCTION(module, tiger_print_err));
  case BuiltinID::PrintInt:
  case BuiltinID::PrintI: return emitForwardingCall(RUNTIME_FUNCTION(module, tiger_print_int));
  case BuiltinID::Flush: return emitForwardingCall(RUNTIME_FUNCTION(module, tiger_flush));
  case BuiltinID::GetChar: return emitForwardingCall(RUNTIME_FUNCTION(module, tiger_getchar));
  case BuiltinID::Ord: return emitForwardingCall(RUNTIME_FUNCTION(module, tiger_ord));
  case BuiltinID::Size: return emitForwardingCall(RUNTIME_FUNCTION(module, tiger_size));
  case BuiltinID::Exit: return emitForwardingCall(RUNTIME_FUNCTION(module, tiger_exit));
  case BuiltinID::Substring: return emitSubstring(expr, RUNTIME_FUNCTION(module, tiger_substring));
  case BuiltinID::Chr: {
    llvm::Value *code = emitScalar(*expr.args[0]);
    emitRuntimeCheck(builder.CreateICmpULE(code, builder.getInt32(UINT8_MAX), "is_byte"), "chr",
                     RUNTIME_FUNCTION(module, tiger_fail_chr), expr.range.begin, {code});
    return emitCall(RUNTIME_FUNCTION(module, tiger_chr), {code}, "chr");
  }
  case BuiltinID::Concat: return emitConcat(expr);
  case BuiltinID::StrCmp:
    return {builder.CreateIntrinsic(
        builder.getInt32Ty(), llvm::Intrinsic::scmp,
        {emitStringOrder(*expr.args[0], *expr.args[1]), builder.getInt32(0)}, {}, "strcmp")};
  case BuiltinID::StrEq:
    return emitExtendToInt(
        emitStringComparison(llvm::CmpInst::ICMP_EQ, *expr.args[0], *expr.args[1]));
  case BuiltinID::Not:
    return emitExtendToInt(builder.CreateIsNull(emitScalar(*expr.args[0]), "zero"));
  case BuiltinID::Length: {
    llvm::LoadInst *length =
        builder.CreateLoad(builder.getInt32Ty(), emitScalar(*expr.args[0]), "length");
    if (state.options.forOptimizer)
      markArrayLengthLoad(*length, /*isInvariant=*/false);
    return {length};
  }
  case BuiltinID::ParseInt: {
    RValue args = emitStringView(*expr.args[0]);
    args.push_back(emitScalar(*expr.args[1]));
    return emitCall(RUNTIME_FUNCTION(module, tiger_parse_int), args, "parse_int");
  }
  case BuiltinID::Mod: return emitIntOperation(llvm::Instruction::SRem);
  case BuiltinID::BitAnd: return emitIntOperation(llvm::Instruction::And);
  case BuiltinID::BitOr: return emitIntOperation(llvm::Instruction::Or);
  case BuiltinID::BitXor: return emitIntOperation(llvm::Instruction::Xor);
  case BuiltinID::ShiftLeft: return emitIntOperation(llvm::Instruction::Shl);
  case BuiltinID::ShiftRight: return emitIntOperation(llvm::Instruction::LShr);
  case BuiltinID::ReadLine: return emitForwardingCall(RUNTIME_FUNCTION(module, tiger_read_line));
  case BuiltinID::ArgumentCount:
    return emitForwardingCall(RUNTIME_FUNCTION(module, tiger_argument_count));
  case BuiltinID::Argument: {
    llvm::Value *index = emitScalar(*expr.args[0]);
    llvm::Value *count =
        emitCall(RUNTIME_FUNCTION(module, tiger_argument_count), {}, "argument_count").front();
    emitRuntimeCheck(builder.CreateICmpULT(index, count, "in_bounds"), "argument",
                     RUNTIME_FUNCTION(module, tiger_fail_argument), expr.range.begin,
                     {index, count});
    return emitCall(RUNTIME_FUNCTION(module, tiger_argument), {index}, "argument");
  }
  case BuiltinID::FileExists:
    return emitFileBuiltin(expr, RUNTIME_FUNCTION(module, tiger_file_exists));
  case BuiltinID::ReadFile: return emitFileBuiltin(expr, RUNTIME_FUNCTION(module, tiger_read_file));
  case BuiltinID::WriteFile:
    return emitFileBuiltin(expr, RUNTIME_FUNCTION(module, tiger_write_file));
  }
  llvm_unreachable("unknown builtin function");
}

} // namespace dtiger
