// A function value escapes if it is stored anywhere, or is the result of a function or of a `let`.
// It does not escape by being called, passed as an argument or used to initialise a variable,
// unless that parameter or variable escapes. Everything that an escaping function refers to outside
// itself escapes too. The analysis is a backward search from those uses.
//
// A value with the caller's frame as its static link would keep a tail call from reusing that
// frame, so it also escapes if it is passed in a tail call that can be part of a cycle.
#include "EscapingFunctions.h"

#include "DirectedGraph.h"

#include "dtiger/ast/FunctionWalk.h"

namespace dtiger {
namespace {

using llvm::dyn_cast;

class EscapeSolver {
public:
  EscapeSolver(const ClosureConversion &conversion, const FunctionSummaries &summaries)
      : conversion(conversion), summaries(summaries) {}

  EscapingFunctions solve() {
    for (const FunctionDecl *function : conversion.getFunctions())
      addFunction(*function);
    addTailCallCycles();
    while (!worklist.empty()) {
      const auto [decl, reason] = worklist.pop_back_val();
      if (!escapingDecls.insert(decl).second)
        continue;
      for (const Decl *source : sourcesByVariable.lookup(decl))
        worklist.emplace_back(source, reason);
      if (const auto *function = dyn_cast<FunctionDecl>(decl)) {
        result.reasons.insert({function, reason});
        addOuterReferences(*function);
      }
    }
    for (const auto [caller, call] : calls)
      forEachLocalOperand(*caller, *call, [&](const Decl &source) {
        if (!escapingDecls.contains(&source))
          result.framePassingCalls.insert(call);
      });
    return std::move(result);
  }

private:
  using SourceCallback = llvm::function_ref<void(const Decl &)>;
  struct CallSite {
    const FunctionDecl *caller;
    const CallExpr *call;
  };

  /// Calls `visit` on each function and variable whose value `expr` may yield. Any other function
  /// value that it yields has escaped already.
  void forEachSource(const Expr &expr, SourceCallback visit) const {
    if (!expr.type->isFunction())
      return;
    if (const FunctionDecl *function = conversion.flow.getFunction(expr)) {
      visit(*function);
    } else if (const auto *use = dyn_cast<VarExpr>(&expr); use && !use->self) {
      visit(*use->decl);
    } else if (const auto *sequence = dyn_cast<SeqExpr>(&expr)) {
      forEachSource(*sequence->exprs.back(), visit);
    } else if (const auto *conditional = dyn_cast<IfExpr>(&expr)) {
      forEachSource(*conditional->thenExpr, visit);
      forEachSource(*conditional->elseExpr, visit);
    }
  }

  /// Calls `visit` on each source of an operand of `call` that `caller` itself declares.
  void forEachLocalOperand(const FunctionDecl &caller, const CallExpr &call,
                           SourceCallback visit) const {
    const auto visitIfLocal = [&](const Decl &source) {
      if (&getDeclaringFunction(source) == &caller && !llvm::is_contained(caller.params, &source))
        visit(source);
    };
    if (!call.callee)
      forEachSource(*call.target, visitIfLocal);
    for (const Expr *arg : call.args)
      forEachSource(*arg, visitIfLocal);
  }

  void addEscape(const Expr &expr, EscapeReason::Kind kind) {
    forEachSource(expr, [&](const Decl &source) {
      worklist.emplace_back(&source, EscapeReason{kind, expr.range.begin});
    });
  }

  void addFlow(const Expr &expr, const VarDecl &variable) {
    forEachSource(expr,
                  [&](const Decl &source) { sourcesByVariable[&variable].push_back(&source); });
  }

  /// Returns the function that stands for all possible callees of `call`, or null if there is none.
  const FunctionDecl *getRepresentative(const CallExpr &call) const {
    if (call.callee)
      return call.target ? &conversion.classes.getRootMethod(*call.callee) : call.callee;
    const llvm::ArrayRef<const FunctionDecl *> targets = conversion.flow.getTargets(call);
    return targets.empty() ? nullptr : targets.front();
  }

  /// Returns the representative of the indirect calls that can reach `function`, or null.
  const FunctionDecl *getRepresentative(const FunctionDecl &function) const {
    if (function.self)
      return &conversion.classes.getRootMethod(function);
    const llvm::ArrayRef<const FunctionDecl *> targets = conversion.flow.getTargetSet(function);
    return targets.empty() ? nullptr : targets.front();
  }

  void addFunction(const FunctionDecl &function) {
    if (function.self)
      worklist.emplace_back(&function, EscapeReason{EscapeReason::Method, function.range.begin});
    if (const FunctionDecl *representative = getRepresentative(function))
      for (const auto [param, sharedParam] :
           llvm::zip_equal(function.params, representative->params))
        if (param->type->isFunction())
          sourcesByVariable[param].push_back(sharedParam);
    addEscape(*function.body, function.role == FunctionDecl::Role::Initializer
                                  ? EscapeReason::Stored
                                  : EscapeReason::Returned);
    forEachNodeInFunction(
        *function.body, [&](const Expr &expr) { addExpr(function, expr); },
        [&](const Decl &decl) {
          if (const auto *variable = dyn_cast<VarDecl>(&decl); variable && variable->init)
            addFlow(*variable->init, *variable);
        });
  }

  void addExpr(const FunctionDecl &function, const Expr &expr) {
    if (const auto *assignment = dyn_cast<AssignExpr>(&expr)) {
      addEscape(*assignment->value, EscapeReason::Stored);
    } else if (const auto *record = dyn_cast<RecordExpr>(&expr)) {
      for (const FieldInit &field : record->fields)
        addEscape(*field.value, EscapeReason::Stored);
    } else if (const auto *array = dyn_cast<ArrayExpr>(&expr)) {
      addEscape(*array->init, EscapeReason::Stored);
    } else if (const auto *let = dyn_cast<LetExpr>(&expr)) {
      addEscape(*let->body, EscapeReason::Returned);
    } else if (const auto *call = dyn_cast<CallExpr>(&expr)) {
      calls.push_back({&function, call});
      if (const FunctionDecl *callee = getRepresentative(*call); callee && !callee->isPrimitive())
        for (const auto [arg, param] : llvm::zip_equal(call->args, callee->params))
          addFlow(*arg, *param);
    }
  }

  /// Returns the node of the tail call graph that has an edge to each function that
  /// `representative` stands for.
  static const void *getDispatchNode(const FunctionDecl &representative) {
    return &representative.params;
  }

  const void *getCalleeNode(const CallExpr &call) const {
    const FunctionDecl *callee = getRepresentative(call);
    return callee && call.target ? getDispatchNode(*callee) : callee;
  }

  void addTailCallCycles() {
    DirectedGraph<void> graph;
    llvm::SmallVector<CallSite> tailCalls;
    for (const FunctionDecl *function : conversion.getFunctions()) {
      if (const FunctionDecl *representative = getRepresentative(*function))
        graph.addEdge(getDispatchNode(*representative), function);
      forEachTailExpr(*function->body, [&](const Expr &expr) {
        if (const auto *call = dyn_cast<CallExpr>(&expr); call && getCalleeNode(*call)) {
          graph.addEdge(function, getCalleeNode(*call));
          tailCalls.push_back({function, call});
        }
      });
    }
    llvm::DenseMap<const void *, size_t> componentIndices;
    for (const auto &[index, component] : llvm::enumerate(graph.findComponents()))
      for (const void *node : component)
        componentIndices[node] = index;
    for (const auto [caller, call] : tailCalls)
      if (componentIndices.at(caller) == componentIndices.at(getCalleeNode(*call)))
        forEachLocalOperand(*caller, *call, [&](const Decl &source) {
          worklist.emplace_back(&source, EscapeReason{EscapeReason::TailCall, call->range.begin});
        });
  }

  /// Adds what `function` and the functions in it refer to outside `function`.
  void addOuterReferences(const FunctionDecl &function) {
    for (llvm::SmallVector<const FunctionDecl *> users{&function}; !users.empty();) {
      const FunctionSummary &summary = summaries.getSummary(*users.pop_back_val());
      for (const auto [target, loc] : summary.references)
        if (isDeclaredOutside(*target, function))
          worklist.emplace_back(target, EscapeReason{EscapeReason::UsedByEscapingFunction, loc});
      // An escaping child has added a superset of its references to declarations outside.
      for (const FunctionDecl *child : summary.children)
        if (!escapingDecls.contains(child))
          users.push_back(child);
    }
  }

  const ClosureConversion &conversion;
  const FunctionSummaries &summaries;
  /// The functions and variables whose values flow into each variable.
  llvm::DenseMap<const Decl *, llvm::SmallVector<const Decl *, 2>> sourcesByVariable;
  llvm::SmallVector<CallSite> calls;
  llvm::SmallVector<std::pair<const Decl *, EscapeReason>> worklist;
  llvm::DenseSet<const Decl *> escapingDecls;
  EscapingFunctions result;
};

} // namespace

EscapingFunctions findEscapingFunctions(const ClosureConversion &conversion,
                                        const FunctionSummaries &summaries) {
  return EscapeSolver(conversion, summaries).solve();
}

} // namespace dtiger
