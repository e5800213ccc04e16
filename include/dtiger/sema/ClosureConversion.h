// Decides how each function reaches the variables outside it.
//
// A function that cannot outlive its parent's call has a static link, also if it is used as a
// value. Any other function is *escaping*: it receives a heap-allocated environment instead, with
// the outer variables that it and its nested functions use. No chain of static links passes through
// an escaping function. Environments and boxes are described as record types, and the pointer to an
// environment as a variable, so that IR generation treats them as any others.
#pragma once

#include "dtiger/sema/ClassHierarchy.h"
#include "dtiger/sema/FunctionValueFlow.h"

#include "llvm/ADT/SetVector.h"

namespace dtiger {

/// The captured variables of one escaping function, of several mutually recursive ones, or of the
/// methods of one class. It is created by the parent of those functions, where they are declared.
struct Environment {
  llvm::SmallVector<const FunctionDecl *, 1> functions;
  /// Never empty. May include the `variable` of other environments.
  llvm::SmallSetVector<const VarDecl *, 4> captures;
  /// Has a field for each of `captures`. Null if the only capture is a record, an object or a
  /// box, which then serves as the environment.
  const RecordType *type = nullptr;
  const VarDecl *variable = nullptr; ///< The implicit variable that points to the environment.
  llvm::DenseMap<const VarDecl *, unsigned> fieldIndices;
};

enum class CaptureKind : uint8_t {
  None,
  /// It belongs to the main function and has one instance, so it stays in the main frame.
  Global,
  Copied, ///< It is never assigned, so each environment has a copy.
  /// It is assigned, but only by the functions of one environment, so it is a field of that.
  Moved,
  Boxed, ///< It is allocated on its own, and each environment has a pointer to it.
};

struct Capture {
  CaptureKind kind = CaptureKind::None;
  const FunctionDecl *function = nullptr; ///< The first escaping function that uses the variable.
  const RecordType *boxType = nullptr;
};

/// Why a function is escaping.
struct EscapeReason {
  enum Kind : uint8_t { Method, Returned, Stored, TailCall, UsedByEscapingFunction };

  Kind kind;
  SourceLoc loc;
};

/// Where a function finds the storage of a variable.
struct VariablePath {
  /// The variable's owner, or an escaping function, whose environment then contains the variable.
  const FunctionDecl *frameOwner;
  /// Whether `frameOwner` is the main function, and no chain of static links leads to its frame.
  bool isGlobal = false;
  /// The environment of `frameOwner` and the index of the field, unless the storage is in a frame.
  const Environment *environment = nullptr;
  unsigned fieldIndex = 0;
};

class ClosureConversion {
public:
  explicit ClosureConversion(const Program &program);

  /// The functions that need code, each after its parent.
  llvm::ArrayRef<const FunctionDecl *> getFunctions() const { return functions; }
  bool isEscaping(const FunctionDecl &function) const { return escapeReasons.contains(&function); }
  EscapeReason getEscapeReason(const FunctionDecl &function) const {
    return escapeReasons.at(&function);
  }
  /// The innermost escaping function that is or encloses `function`, or null.
  const FunctionDecl *getEscapingAncestor(const FunctionDecl &function) const {
    return escapingAncestors.lookup(&function);
  }
  /// Null unless `function` is escaping and captures something.
  const Environment *getEnvironment(const FunctionDecl &function) const {
    return environmentsByFunction.lookup(&function);
  }
  /// The environment of the methods that `type` itself declares, or null.
  const Environment *getEnvironment(const ClassType &type) const {
    return type.methods.empty() ? nullptr : getEnvironment(*type.methods.front());
  }
  /// The environments to create, in order, at `decl`: the first declaration of a group, or an
  /// anonymous function.
  llvm::ArrayRef<const Environment *> getEnvironmentsAt(const Decl &decl) const;

  Capture getCapture(const VarDecl &variable) const { return captures.lookup(&variable); }
  /// The type of what the frame or an environment stores for `variable`: its value or its box.
  const Type &getStorageType(const VarDecl &variable) const {
    const Type *boxType = getCapture(variable).boxType;
    return boxType ? *boxType : *variable.type;
  }
  /// The variables of `function` that other functions access in its frame, including void ones.
  llvm::ArrayRef<const VarDecl *> getFrameVariables(const FunctionDecl &function) const;
  /// The variables of `function` that its code may access without naming them.
  llvm::ArrayRef<const VarDecl *> getImplicitlyUsedVariables(const FunctionDecl &function) const;
  /// Returns how `user` reaches `variable`, or `nullopt` if no environment has captured it.
  std::optional<VariablePath> findPath(const FunctionDecl &user, const VarDecl &variable) const;
  /// Whether the callee or an argument of `call` may have the caller's frame as its static link.
  bool passesCallerFrame(const CallExpr &call) const { return framePassingCalls.contains(&call); }

  const ClassHierarchy classes;
  const FunctionValueFlow flow;
  const bool hasClosuresOrClasses;

private:
  friend class EnvironmentBuilder;

  template <class Key, class Element>
  using ListMap = llvm::DenseMap<const Key *, llvm::SmallVector<const Element *, 2>>;

  Arena arena;
  SymbolInterner symbols;
  std::vector<const FunctionDecl *> functions;
  llvm::DenseMap<const FunctionDecl *, EscapeReason> escapeReasons;
  llvm::DenseMap<const FunctionDecl *, const FunctionDecl *> escapingAncestors;
  llvm::DenseSet<const CallExpr *> framePassingCalls;
  std::deque<Environment> environments;
  llvm::DenseMap<const FunctionDecl *, const Environment *> environmentsByFunction;
  ListMap<Decl, Environment> environmentsByDecl;
  llvm::DenseMap<const VarDecl *, Capture> captures;
  ListMap<FunctionDecl, VarDecl> frameVariables;
  ListMap<FunctionDecl, VarDecl> implicitlyUsedVariables;
};

} // namespace dtiger
