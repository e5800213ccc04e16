// An instruction's debug location has the source range of its node; see ExpressionRange.h.
#include "ProgramIndex.h"

#include "dtiger/dump/FunctionFilter.h"
#include "dtiger/irgen/ExpressionRange.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace dtiger::explorer {
namespace {

/// Returns the declaration that a name in `expr` refers to, or null.
const Decl *getReferencedDecl(const Expr &expr) {
  if (const auto *variable = dyn_cast<VarExpr>(&expr))
    return variable->decl ? static_cast<const Decl *>(variable->decl) : variable->function;
  if (const auto *field = dyn_cast<FieldExpr>(&expr))
    return field->attribute;
  if (const auto *newExpr = dyn_cast<NewExpr>(&expr))
    return newExpr->typeName.decl;
  if (const auto *call = dyn_cast<CallExpr>(&expr))
    return call->callee;
  if (const auto *record = dyn_cast<RecordExpr>(&expr))
    return record->typeName.decl;
  const auto *array = dyn_cast<ArrayExpr>(&expr);
  return array ? array->typeName.decl : nullptr;
}

StringRef getCategoryName(NodeCategory category) {
  switch (category) {
  case NodeCategory::Declaration: return "declaration";
  case NodeCategory::ControlFlow: return "control";
  case NodeCategory::Leaf: return "leaf";
  case NodeCategory::Operation: return "operation";
  }
  std::unreachable();
}

} // namespace

ProgramIndex::ProgramIndex(const Program &program, ArrayRef<const FunctionDecl *> selectedFunctions)
    : nodes(outlineAST(*program.main)) {
  for (const auto [index, node] : enumerate(nodes)) {
    nodeIndices[node.decl ? static_cast<const void *>(node.decl) : node.expr] = index;
    // An initializer is shown as its attribute, and a constructor as its class.
    if (const auto *variable = dyn_cast_or_null<VarDecl>(node.decl);
        variable && variable->initializer)
      nodeIndices[variable->initializer] = index;
    else if (const auto *type = dyn_cast_or_null<TypeDecl>(node.decl); type && type->constructor)
      nodeIndices[type->constructor] = index;
    const auto [begin, end] = node.getRange();
    nodesByRange[{begin.offset, end.offset}] = index;
    // The store of an initial value and the return have empty ranges.
    if (node.decl)
      nodesByRange[{begin.offset, begin.offset}] = index;
    if (const auto *function = dyn_cast_or_null<FunctionDecl>(node.decl);
        function && function->body)
      nodesByRange.insert(
          {{function->body->range.end.offset, function->body->range.end.offset}, index});
  }
  const DenseSet<const FunctionDecl *> selection(from_range, selectedFunctions);
  for (const FunctionDecl *function : program.functions) {
    if (function->isPrimitive())
      continue;
    functionsBySymbol[getSymbolName(*function)] = functions.size();
    functions.push_back(function);
    isSelected.push_back(selection.contains(function));
  }
}

std::optional<unsigned> ProgramIndex::findFunction(const Function &function) const {
  // An outlined region, or a loop that a pass has extracted, adds a suffix to the name.
  for (StringRef name = function.getName();; name = name.rsplit('.').first) {
    if (const auto entry = functionsBySymbol.find(name); entry != functionsBySymbol.end())
      return isSelected[entry->second] ? std::optional(entry->second) : std::nullopt;
    if (!name.contains('.'))
      return std::nullopt;
  }
}

std::vector<SmallVector<Function *, 1>> ProgramIndex::groupFunctions(Module &module) const {
  std::vector<SmallVector<Function *, 1>> groups(functions.size());
  for (Function &function : module.getFunctionDefs())
    if (const std::optional<unsigned> index = findFunction(function))
      groups[*index].push_back(&function);
  return groups;
}

void ProgramIndex::writeNode(const OutlineNode &node, const SourceText &sourceText,
                             json::OStream &json) const {
  json.attribute("label", StringRef(node.label));
  json.attribute("category", getCategoryName(node.category));
  json.attribute("parent", node.parent);
  sourceText.writeRange("range", node.getRange(), json);
  if (node.decl)
    sourceText.writeRange("nameRange", node.decl->id.range, json);
  if (!node.role.empty())
    json.attribute("role", node.role);
  const auto *variable = dyn_cast_or_null<VarDecl>(node.decl);
  if (const Type *type = variable    ? variable->type
                         : node.expr ? node.expr->type
                                     : nullptr;
      type && !type->isVoid())
    json.attribute("type", type->getSpelling());
  if (variable)
    json.attribute("escapes", variable->isEscaping());
  if (const int declaration = node.expr ? findNode(getReferencedDecl(*node.expr)) : -1;
      declaration >= 0)
    json.attribute("declaration", declaration);
}

void ProgramIndex::writeProgram(const SourceText &sourceText, json::OStream &json) const {
  json.attributeArray("nodes", [&] {
    for (const OutlineNode &node : nodes)
      json.object([&] { writeNode(node, sourceText, json); });
  });
  json.attributeArray("functions", [&] {
    for (const auto [index, function] : enumerate(functions))
      json.object([&] {
        json.attribute("name", function->getMangledName());
        json.attribute("node", findNode(static_cast<const Decl *>(function)));
        json.attribute("isSelected", static_cast<bool>(isSelected[index]));
      });
  });
}

void ProgramIndex::writeOrigin(const DILocation *location, json::OStream &json) const {
  SmallVector<int, 4> origin;
  for (; location; location = location->getInlinedAt())
    if (const std::optional<SourceRange> range = getExpressionRange(location))
      if (const int node = nodesByRange.lookup_or({range->begin.offset, range->end.offset}, -1);
          node >= 0)
        origin.push_back(node);
  if (origin.size() <= 1)
    json.value(origin.empty() ? -1 : origin.front());
  else
    json.value(json::Array(origin));
}

} // namespace dtiger::explorer
