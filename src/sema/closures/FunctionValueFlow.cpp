// Every location that can hold a function is a node: an expression, a variable, a field of a record
// type, the elements of an array type, or a function's result. A flow of a value unifies two nodes,
// and that unifies the nodes of their parameters and results.
#include "dtiger/sema/FunctionValueFlow.h"

#include "dtiger/ast/FunctionWalk.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace dtiger {
namespace {

using llvm::cast;
using llvm::dyn_cast;

using Node = const void *;
/// The nodes of those parameters, and then of the result, that have function types.
using NodeSignature = llvm::SmallVector<Node, 2>;

Node getResultNode(const FunctionDecl &function) {
  return static_cast<const void *>(&function.resultType);
}

NodeSignature getNodeSignature(const FunctionDecl &function) {
  NodeSignature signature;
  for (const VarDecl *param : function.params)
    if (param->type->isFunction())
      signature.push_back(param);
  if (function.resultType->isFunction())
    signature.push_back(getResultNode(function));
  return signature;
}

NodeSignature getNodeSignature(const CallExpr &call) {
  NodeSignature signature;
  for (const Expr *operand :
       llvm::concat<const Expr *const>(call.args, llvm::SmallVector<const Expr *, 1>{&call}))
    if (operand->type->isFunction())
      signature.push_back(operand);
  return signature;
}

class FlowSolver {
public:
  Node getLeader(Node node) { return nodes.getOrInsertLeaderValue(node); }

  void unifyNodes(Node left, Node right) {
    worklist.emplace_back(left, right);
    drainWorklist();
  }

  void unifySignatures(const NodeSignature &left, const NodeSignature &right) {
    enqueuePairs(left, right);
    drainWorklist();
  }

  /// Records that `node` holds a function with `signature`, or is called with it.
  void addSignature(Node node, const NodeSignature &signature) {
    mergeSignature(getLeader(node), signature);
    drainWorklist();
  }

  /// Adds the flows from the operands of `expr`, other than from a function that it denotes.
  void addFlows(const Expr &expr) {
    if (const auto *call = dyn_cast<CallExpr>(&expr)) {
      if (!call->callee)
        addSignature(call->target, getNodeSignature(*call));
      else if (!call->callee->isPrimitive())
        unifySignatures(getNodeSignature(*call->callee), getNodeSignature(*call));
    } else if (const auto *record = dyn_cast<RecordExpr>(&expr)) {
      for (const auto [field, init] :
           llvm::zip_equal(cast<RecordType>(expr.type)->fields, record->fields))
        addFlow(*init.value, &field);
    } else if (const auto *array = dyn_cast<ArrayExpr>(&expr)) {
      addFlow(*array->init, expr.type);
    } else if (const auto *assignment = dyn_cast<AssignExpr>(&expr)) {
      addFlow(*assignment->value, assignment->target);
    } else if (const auto *use = dyn_cast<VarExpr>(&expr); use && use->decl) {
      addFlow(expr, use->decl);
    } else if (const auto *field = dyn_cast<FieldExpr>(&expr); field && expr.type->isFunction()) {
      if (const auto *type = dyn_cast<RecordType>(field->record->type))
        addFlow(expr, &type->fields[field->index]);
      else if (field->attribute)
        addFlow(expr, field->attribute);
    } else if (const auto *element = dyn_cast<IndexExpr>(&expr)) {
      addFlow(expr, element->array->type);
    } else if (const auto *sequence = dyn_cast<SeqExpr>(&expr);
               sequence && !sequence->exprs.empty()) {
      addFlow(*sequence->exprs.back(), &expr);
    } else if (const auto *let = dyn_cast<LetExpr>(&expr)) {
      addFlow(*let->body, &expr);
    } else if (const auto *conditional = dyn_cast<IfExpr>(&expr);
               conditional && conditional->elseExpr) {
      addFlow(*conditional->thenExpr, &expr);
      addFlow(*conditional->elseExpr, &expr);
    }
  }

  void addFlow(const Expr &expr, Node node) {
    if (expr.type->isFunction())
      unifyNodes(&expr, node);
  }

private:
  void enqueuePairs(const NodeSignature &left, const NodeSignature &right) {
    for (const auto [leftNode, rightNode] : llvm::zip_equal(left, right))
      worklist.emplace_back(leftNode, rightNode);
  }

  void mergeSignature(Node leader, const NodeSignature &signature) {
    if (signature.empty())
      return;
    if (const auto [entry, isNew] = signatures.try_emplace(leader, signature); !isNew)
      enqueuePairs(entry->second, signature);
  }

  void drainWorklist() {
    while (!worklist.empty()) {
      const auto [left, right] = worklist.pop_back_val();
      const Node leader = getLeader(left);
      const Node mergedLeader = getLeader(right);
      if (leader == mergedLeader)
        continue;
      nodes.unionSets(leader, mergedLeader); // `leader` stays the leader.
      mergeSignature(leader, signatures.lookup(mergedLeader));
    }
  }

  llvm::EquivalenceClasses<Node> nodes;
  llvm::DenseMap<Node, NodeSignature> signatures; ///< Keyed by leader.
  llvm::SmallVector<std::pair<Node, Node>> worklist;
};

} // namespace

// Every node has the range of `use`, which is therefore the position of a run-time error.
const FunctionDecl &FunctionValueFlow::createWrapper(const VarExpr &use, FunctionDecl &main) {
  FunctionDecl &primitive = *use.function;
  const Identifier id{primitive.id.name, use.range};
  auto *call = arena.create<CallExpr>(use.range, id, llvm::ArrayRef<Expr *>());
  auto *wrapper =
      arena.create<FunctionDecl>(use.range, id, llvm::ArrayRef<VarDecl *>(), nullptr, call);
  llvm::SmallVector<VarDecl *> params;
  llvm::SmallVector<Expr *> args;
  for (const VarDecl *original : primitive.params) {
    VarDecl *param = params.emplace_back(arena.create<VarDecl>(
        use.range, Identifier{original->id.name, use.range}, VarDecl::Role::Parameter));
    auto *arg = arena.create<VarExpr>(param->id);
    arg->type = param->type = original->type;
    arg->decl = param;
    param->owner = wrapper;
    args.push_back(arg);
  }
  call->args = arena.copyArray<Expr *>(args);
  call->callee = &primitive;
  call->type = wrapper->resultType = primitive.resultType;
  wrapper->params = arena.copyArray<VarDecl *>(params);
  wrapper->parent = &main;
  wrapper->depth = 1;
  return *wrappers.emplace_back(wrapper);
}

FunctionValueFlow::FunctionValueFlow(const Program &program) {
  if (!program.hasFunctionValues)
    return;
  FlowSolver solver;
  llvm::SetVector<const FunctionDecl *> values;
  llvm::SmallVector<const CallExpr *> calls;
  const auto visitExpr = [&](const Expr &expr) {
    solver.addFlows(expr);
    const FunctionDecl *function = nullptr;
    if (const auto *use = dyn_cast<VarExpr>(&expr); use && use->function)
      function = use->function->isPrimitive() ? &createWrapper(*use, *program.main) : use->function;
    else if (const auto *anonymous = dyn_cast<FunctionExpr>(&expr))
      function = anonymous->decl;
    else if (const auto *call = dyn_cast<CallExpr>(&expr); call && !call->callee)
      calls.push_back(call);
    if (!function)
      return;
    functionsByExpr[&expr] = function;
    solver.unifyNodes(function, &expr);
    if (values.insert(function))
      solver.addSignature(function, getNodeSignature(*function));
  };
  for (const FunctionDecl *function : program.functions) {
    if (function->isPrimitive())
      continue;
    forEachNodeInFunction(*function->body, visitExpr, [&](const Decl &decl) {
      if (const auto *variable = dyn_cast<VarDecl>(&decl); variable && variable->init)
        solver.addFlow(*variable->init, variable);
    });
    solver.addFlow(*function->body, getResultNode(*function));
    if (function->overriddenMethod)
      solver.unifySignatures(getNodeSignature(*function->overriddenMethod),
                             getNodeSignature(*function));
  }
  for (const ClassType *type : program.classes)
    for (const VarDecl *attribute : type->attributes)
      solver.addFlow(*attribute->init, attribute);

  llvm::DenseMap<Node, TargetSet *> setsByLeader;
  for (const FunctionDecl *function : values) {
    TargetSet *&targets = setsByLeader[solver.getLeader(function)];
    if (!targets)
      targets = &targetSets.emplace_back();
    members[function] = {targets, targets->size()};
    targets->push_back(function);
  }
  for (const CallExpr *call : calls)
    if (const TargetSet *targets = setsByLeader.lookup(solver.getLeader(call->target)))
      targetsByCall[call] = *targets;
}

} // namespace dtiger
