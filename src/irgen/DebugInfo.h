// Emits debug information: the source location of each instruction and the storage of each
// variable.
//
// A variable is in scope from its declaration on, so each opens a lexical block. LLVM cannot
// describe static links or environments, so a nested function declares the variables of outer
// frames as local variables, with location expressions that follow the links.
#pragma once

#include "DebugTypes.h"

#include "dtiger/irgen/FrameLayout.h"
#include "dtiger/irgen/IRGen.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/IRBuilder.h"

#include <deque>
#include <memory>

namespace dtiger {

inline bool isParameter(const VarDecl &variable) {
  return variable.role == VarDecl::Role::Parameter || variable.role == VarDecl::Role::Self;
}

/// A node in a linked list of the variables in scope, innermost first.
struct VisibleVariable {
  const VarDecl *variable;
  const VisibleVariable *outer;
  const VarDecl *self = nullptr; ///< The object, if `variable` is an attribute.
};

/// The compile unit, and the state that all of its functions share.
class ModuleDebugInfo {
public:
  ModuleDebugInfo(Dialect dialect, const SourceManager &sources, const IROptions &options,
                  TypeLowering &typeLowering, const ClosureConversion &closures,
                  const FrameLayout &frames, const ClassLayout &classLayout);

  void finalizeCompileUnit() { builder.finalize(); }
  /// Gives `dispatcher` an artificial subprogram, which backtraces omit, and returns the location
  /// for its instructions.
  llvm::DILocation *describeDispatcher(llvm::Function &dispatcher, const FunctionDecl &target);

private:
  friend class FunctionDebugInfo;

  llvm::DIFile *getOrCreateFile(const SourceFile &file);
  /// `range` is that of the expression or declaration that contains `loc`.
  llvm::DILocation *getLocation(llvm::DILocalScope *scope, SourceLoc loc, SourceRange range);
  llvm::DISubprogram *createSubprogram(const FunctionDecl &decl);
  /// Appends the operations that compute the address of the storage of `variable` from the address
  /// at which `path` starts: that of the frame of `function`, or of a pointer to the main frame.
  void appendPathOperations(const FunctionDecl &function, const VarDecl &variable,
                            const VariablePath &path, llvm::SmallVectorImpl<uint64_t> &ops);

  const bool hasImplicitSelf; ///< Whether a method can name an attribute without `self`.
  const SourceManager &sources;
  const IROptions &options;
  const llvm::DataLayout &dataLayout;
  TypeLowering &typeLowering;
  const ClosureConversion &closures;
  const FrameLayout &frames;
  const ClassLayout &classLayout;
  llvm::DIBuilder builder;
  std::unique_ptr<DebugTypes> types; ///< Null below DebugLevel::Full.
  llvm::DenseMap<const SourceFile *, llvm::DIFile *> files;
  std::deque<VisibleVariable> visibleVariableNodes;
  /// The variables in scope at the declaration of each function.
  llvm::DenseMap<const FunctionDecl *, const VisibleVariable *> visibleAtDeclaration;
};

/// The scopes and variables of one LLVM function. An outlined region has only those variables that
/// are not in the frame.
class FunctionDebugInfo {
public:
  /// The state that `leaveExpr` restores.
  struct ScopeState {
    llvm::DILocalScope *scope;
    const VisibleVariable *visibleVariables;
    unsigned variableCount; ///< The number that the current expression has declared so far.
    llvm::DebugLoc location;
    SourceLoc sourceLoc;
    SourceRange range; ///< Of the current expression; empty at a declaration or a return.
    unsigned scopeDepth = 0;
  };

  /// Attaches a subprogram to `function`, which implements `functionDecl` or a region of it.
  FunctionDebugInfo(ModuleDebugInfo &unit, const FunctionDecl &functionDecl,
                    llvm::Function &function, llvm::IRBuilder<> &irBuilder);

  /// Declares the static link.
  /// `mainFrameCopy` points to the main frame if no static link leads there; otherwise it is null.
  void beginFunction(llvm::AllocaInst &frameAlloca, llvm::AllocaInst *mainFrameCopy);
  /// Declares the visible attributes and outer variables. `selfStorage` is the alloca of `self`.
  void declareVisibleVariables(llvm::AllocaInst *selfStorage);
  /// The optimiser deletes stores of static links, and a stale link would show wrong values.
  bool describesOuterVariables() const { return unit.types && !unit.options.forOptimizer; }
  ScopeState enterExpr(const Expr &expr);
  void leaveExpr(const ScopeState &saved);
  /// Sets the source location of subsequent instructions to `loc`.
  void setLocation(SourceLoc loc);
  /// Attributes subsequent instructions to `expr`, which is emitted without `enterExpr`, if
  /// expression ranges are recorded. Returns the state for `leaveExpr`.
  ScopeState enterCondition(const Expr &expr);
  /// Sets the source location of `call` to `loc`, by default that of the current expression.
  void setCallLocation(llvm::CallInst &call, SourceLoc loc = {});
  /// The location of the `jump` that ends `branch` of an `if`; empty if several lines lead to it.
  llvm::DebugLoc getBranchEndLocation(const Expr &branch, const llvm::Instruction &jump);
  /// `storage` is null if `variable` is in the frame.
  void declareVariable(const VarDecl &variable, llvm::AllocaInst *storage);
  /// Records the variables that are in scope at `nestedFunction`.
  void declareFunction(const FunctionDecl &nestedFunction) {
    if (unit.types)
      unit.visibleAtDeclaration[&nestedFunction] = current.visibleVariables;
  }
  /// Declares `variable` if it belongs to an outer function and its name is not declared yet.
  void declareCapture(const VarDecl &variable);
  /// Declares `attribute` of `self` as a variable, unless its name is declared already.
  void declareAttribute(const VarDecl &attribute, const VarDecl &self,
                        llvm::AllocaInst *selfStorage);

private:
  void setLocation(SourceLoc loc, SourceRange range);
  bool isAccessible(const VarDecl &variable) const;
  /// Returns the alloca from whose address `ops` compute that of `variable`. `storage` is the
  /// variable's own alloca, or null.
  llvm::AllocaInst *computeAddress(const VarDecl &variable, llvm::AllocaInst *storage,
                                   llvm::SmallVectorImpl<uint64_t> &ops) const;
  void emitDeclareRecord(const VarDecl &variable, llvm::DILocalScope *scope,
                         llvm::AllocaInst *storage);
  void emitDeclareRecord(const VarDecl &variable, llvm::DILocalScope *scope, llvm::AllocaInst *base,
                         llvm::ArrayRef<uint64_t> ops);

  ModuleDebugInfo &unit;
  const FunctionDecl &functionDecl;
  llvm::IRBuilder<> &irBuilder;
  llvm::DISubprogram *subprogram;
  ScopeState current;
  llvm::AllocaInst *frame = nullptr;
  llvm::AllocaInst *mainFramePointer = nullptr;
  unsigned parameterCount = 0;
  llvm::DenseSet<std::pair<const llvm::DIScope *, llvm::StringRef>> declaredNames;
};

} // namespace dtiger
