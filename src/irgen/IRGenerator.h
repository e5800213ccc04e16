// The visitor that emits the body of one LLVM function: a Tiger function, or an outlined region of
// one. The state that functions share is in ModuleState.
//
// A Tiger function starts by allocating its frame. A nested function receives the frame of the
// function that declares it as its first argument, the static link, and accesses outer variables by
// following static links. The comments between the methods name the files that define them.
#pragma once

#include "ModuleState.h"

#include "dtiger/ast/Visitor.h"
#include "dtiger/ir/RuntimeFunction.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/IRBuilder.h"

#include <memory>

namespace dtiger {

/// The value of an expression: one scalar for each of TypeLowering::getComponentTypes.
using RValue = llvm::SmallVector<llvm::Value *, 2>;

/// The memory location of a value of `type`.
struct LValue {
  llvm::Value *address;
  const Type *type;
  llvm::MDNode *aliasTag = nullptr;
  llvm::Value *heapObject = nullptr; ///< The object that contains `address`; null on the stack.
};

class IRGenerator final : public ConstVisitor<RValue> {
public:
  /// Creates the entry block of `function`, which implements `functionDecl` or a region of it.
  IRGenerator(ModuleState &state, const FunctionDecl &functionDecl, llvm::Function &function);

  /// Emits the prologue, body and epilogue of `functionDecl`.
  void emitFunction();
  /// Emits `region`, which is a part of `functionDecl`.
  void emitRegion(const CodeUnit::Region &region);

private:
  struct ScopeVariable {
    const VarDecl *decl;
    bool isClearedAtLoopExit;
  };
  struct LoopExit {
    llvm::BasicBlock *block;
    size_t outerVariableCount; ///< The size of `scopeVariables` at the start of the loop.
    llvm::SmallVector<const VarDecl *, 0> variablesToClear;
  };

#define EXPR(name) RValue visit##name(const name##Expr &expr) override;
#include "dtiger/ast/Expr.def"

  // IRGenerator.cpp
  llvm::BasicBlock *createBlock(const llvm::Twine &name);
  /// Appends `block` to `function` and moves the insertion point to it.
  void emitBlock(llvm::BasicBlock *block);
  /// Visits `expr`, with its source location on the instructions if `debugInfo` is set.
  RValue emitExprWithLocation(const Expr &expr);
  void setDebugLocation(SourceLoc loc);

  // EmitOutlinedRegions.cpp
  RValue emitExpr(const Expr &expr);
  /// Emits `expr`, whose type is neither void nor string.
  llvm::Value *emitScalar(const Expr &expr) { return emitExpr(expr).front(); }
  /// Emits `items`, the expressions of a sequence or the declarations of a `let`, and returns the
  /// value of the last.
  template <typename Node> RValue emitItems(llvm::ArrayRef<Node *> items);
  RValue emitRegionCall(const CodeUnit &unit);

  // EmitFunctions.cpp
  void generate_frame();
  /// Returns the frame that is `levels` static links away, and the function that owns it.
  std::pair<llvm::Value *, const FunctionDecl *> frame_up(unsigned levels);
  /// Like `frame_up`, from `startFrame`, which belongs to `start`, to the frame at `depth`.
  std::pair<llvm::Value *, const FunctionDecl *>
  emitLinkTraversal(llvm::Value *startFrame, const FunctionDecl &start, unsigned depth);
  /// The slot of the environment in `ownerFrame`, the frame of the escaping function `owner`.
  LValue emitEnvironmentSlot(const FunctionDecl &owner, llvm::Value *ownerFrame);
  void emitParameters();
  /// Emits the return of `result`, and moves `failureBlocks` to the end of `function`.
  void emitEpilogue(const RValue &result);
  RValue emitItem(const Expr &expr) { return emitExpr(expr); }
  RValue emitItem(const Decl &decl);

  // EmitVariables.cpp
  llvm::AllocaInst *createAlloca(llvm::Type *type, const llvm::Twine &name);
  void emitVariableStorage(const VarDecl &decl, const RValue &storedValue);
  void generate_vardecl(const VarDecl &decl, const RValue &initialValue);
  llvm::Value *emitMainFrame();
  /// The location of the value of `decl`, or if it is boxed, of the pointer to its box.
  LValue emitStorageLValue(const VarDecl &decl);
  LValue address_of(const VarDecl &decl);
  /// `expr` must name a variable or an attribute that is not void.
  LValue emitVariableLValue(const VarExpr &expr);

  // EmitClosures.cpp
  llvm::Value *emitEnvironment(const Environment &environment);
  void emitEnvironmentsAt(const Decl &decl);
  /// Returns the static link or the environment of `callee`.
  llvm::Value *emitLinkArgument(const FunctionDecl &callee);
  RValue emitFunctionValue(const Expr &expr);

  // EmitObjects.cpp
  /// `type` is the class that adds `member`, an attribute or the variable of an environment.
  LValue emitMemberLValue(const ClassType &type, llvm::Value *object, const VarDecl &member);
  RValue emitConstructorBody();
  /// Calls a constructor or an initializer.
  RValue emitImplicitCall(const FunctionDecl &callee, const llvm::Twine &name);

  // EmitDispatch.cpp
  RValue emitValueCall(const CallExpr &expr);
  RValue emitMethodCall(const CallExpr &expr);
  RValue emitIndirectCall(const CallExpr &expr, llvm::Value *code,
                          llvm::ArrayRef<llvm::Value *> args);
  RValue emitDispatch(const CallExpr &expr, DispatchTable &table, llvm::Value *selector,
                      RValue args);

  // EmitScopes.cpp
  bool holdsPointer(const VarDecl &variable) const;
  void beginFunctionScope();
  void emitClearVariable(const VarDecl &variable);
  /// Returns the block that follows `loop`, which `emitLoopExit` later appends to `function`.
  llvm::BasicBlock *createLoopExit(const Expr &loop, const llvm::Twine &name);
  void emitLoopExit(const Expr &loop);

  // EmitMemoryAccess.cpp
  RValue emitLoad(const LValue &lvalue, const llvm::Twine &name);
  void emitStore(const LValue &lvalue, const RValue &value);
  llvm::Value *emitComponentAddress(const LValue &lvalue, unsigned index);
  RValue emitStringConstant(llvm::StringRef text);

  // EmitControlFlow.cpp
  void emitConditionalBranch(const Expr &condition, llvm::BasicBlock *trueBlock,
                             llvm::BasicBlock *falseBlock);
  void emitShortCircuit(const BinaryExpr &expr, llvm::BasicBlock *trueBlock,
                        llvm::BasicBlock *falseBlock);
  llvm::Value *emitLogicalOperator(const BinaryExpr &expr);

  // EmitOperators.cpp
  llvm::Value *emitComparison(const BinaryExpr &expr);
  llvm::Value *emitStringComparison(llvm::CmpInst::Predicate predicate, const Expr &left,
                                    const Expr &right);
  /// Returns an i32 that is negative, zero or positive as `left` is less than, equal to or greater
  /// than `right`.
  llvm::Value *emitStringOrder(const Expr &left, const Expr &right);
  llvm::Value *emitDivision(llvm::Value *dividend, llvm::Value *divisor, SourceLoc loc);
  llvm::Value *emitRemainder(llvm::Value *dividend, llvm::Value *divisor, SourceLoc loc);
  /// Checks that `divisor` is not zero. Returns it with -1 replaced by 1, and whether it was -1.
  std::pair<llvm::Value *, llvm::Value *> emitSafeDivisor(llvm::Value *dividend,
                                                          llvm::Value *divisor, SourceLoc loc);

  // EmitAggregates.cpp
  LValue emitFieldLValue(const RecordType &type, llvm::Value *record, unsigned index);
  llvm::Value *emitAllocation(llvm::Constant *allocator, uint32_t size, const llvm::Twine &name);
  llvm::Value *emitRecordAllocation(const RecordType &type, llvm::ArrayRef<RValue> values);
  void emitNilCheck(const FieldExpr &expr, llvm::Value *object,
                    llvm::FunctionCallee failureHandler);
  LValue emitCheckedFieldLValue(const FieldExpr &expr, llvm::Value *record);
  LValue emitCheckedElementLValue(const IndexExpr &expr, llvm::Value *array, llvm::Value *index);
  void emitStoreWithBarrier(const LValue &lvalue, const RValue &value);

  // EmitCalls.cpp
  llvm::CallInst *createCall(llvm::FunctionCallee callee, llvm::ArrayRef<llvm::Value *> args);
  RValue emitCallResult(llvm::CallInst &call, const Type &type, const llvm::Twine &name);
  /// Calls a function that does not return a function value.
  RValue emitCall(llvm::FunctionCallee callee, llvm::ArrayRef<llvm::Value *> args,
                  const llvm::Twine &name = "");
  /// Returns a null first element, for the static link, followed by the arguments of `expr`.
  RValue emitArguments(const CallExpr &expr);
  RValue emitTigerCall(const CallExpr &expr, llvm::FunctionCallee callee,
                       llvm::ArrayRef<llvm::Value *> args);
  RValue emitCCall(const CallExpr &expr);
  RValue emitBuiltinCall(const CallExpr &expr);
  /// Like `emitExpr`, for a value that is read but not retained, so a substring needs no copy.
  RValue emitStringView(const Expr &expr);
  RValue emitSubstring(const CallExpr &expr, llvm::FunctionCallee callee);
  RValue emitFileBuiltin(const CallExpr &expr, llvm::FunctionCallee callee);

  // EmitFormatting.cpp
  /// A literal, or the value of an int or string expression, in the output of a format string.
  struct FormatPart {
    const Type *type;
    RValue value;
  };
  /// Evaluates `expr` into `parts`. A call of `format` adds its own parts, and creates no string.
  void emitFormatParts(const Expr &expr, llvm::SmallVectorImpl<FormatPart> &parts);
  /// Evaluates the arguments of a `println` or `format` call into `parts`, followed by `suffix`.
  void emitFormatCallParts(const CallExpr &call, llvm::StringRef suffix,
                           llvm::SmallVectorImpl<FormatPart> &parts);
  /// Emits a call of `print` or `println`.
  void emitPrintCall(const CallExpr &expr);
  void emitPrintValue(const Type &type, const RValue &value);
  /// Returns an upper bound of the total size of `parts`, as an i64.
  llvm::Value *emitTotalSize(llvm::ArrayRef<FormatPart> parts);
  RValue emitFormat(const CallExpr &expr);
  /// Evaluates the operands of a `concat` call, and of the `concat` calls nested in it, into
  /// `parts`.
  void emitConcatParts(const CallExpr &call, llvm::SmallVectorImpl<FormatPart> &parts);
  RValue emitConcat(const CallExpr &expr);

  // EmitRuntimeChecks.cpp
  /// Emits a branch, taken if `condition` is false, to a block that calls `failureHandler` with the
  /// source position of `loc` and `handlerArgs`. `name` is the prefix of the blocks' names.
  void emitRuntimeCheck(llvm::Value *condition, llvm::StringRef name,
                        llvm::FunctionCallee failureHandler, SourceLoc loc,
                        llvm::ArrayRef<llvm::Value *> handlerArgs);
  void appendSourcePosition(RValue &args, SourceLoc loc);

  ModuleState &state;
  llvm::Module &module;
  const FunctionDecl &functionDecl;
  llvm::Function &function;
  llvm::IRBuilder<> builder;
  std::unique_ptr<FunctionDebugInfo> debugInfo; ///< Null for DebugLevel::None.

  /// The frame of `functionDecl`: an alloca, or the argument of an outlined region.
  llvm::Value *frame = nullptr;
  llvm::AllocaInst *lastAlloca = nullptr;
  llvm::DenseMap<const VarDecl *, llvm::AllocaInst *> localAllocas;
  llvm::DenseMap<const Expr *, LoopExit> loopExits;
  /// The variables to clear when the `let` expressions that enclose the insertion point end.
  llvm::SmallVector<ScopeVariable, 0> scopeVariables;
  /// The `let` expressions that end with the function, and therefore need not clear anything.
  llvm::DenseSet<const LetExpr *> tailScopes;
  llvm::SmallVector<llvm::BasicBlock *, 0> failureBlocks;
};

/// Returns `expr` without any enclosing parentheses.
const Expr &ignoreParentheses(const Expr &expr);

} // namespace dtiger
