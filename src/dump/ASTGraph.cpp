// Prints the AST as a DOT graph, with each node's children ordered from left to right. An edge is
// labelled with the child's role where the order alone is ambiguous.
#include "ASTFormatting.h"
#include "ASTOutline.h"
#include "DotEscaping.h"

#include "dtiger/dump/ASTDump.h"

#include "llvm/Support/raw_ostream.h"

#include <utility>

namespace dtiger {
namespace {

const char *getFillColor(NodeCategory category) {
  switch (category) {
  case NodeCategory::Declaration: return "#fff2cc";
  case NodeCategory::ControlFlow: return "#dae8fc";
  case NodeCategory::Leaf: return "#d5e8d4";
  case NodeCategory::Operation: return "#f5f5f5";
  }
  std::unreachable();
}

std::string formatLabel(const OutlineNode &node, PrintingPolicy policy,
                        const SourceManager &sources) {
  std::string text = node.label;
  if (const auto *variable = llvm::dyn_cast_or_null<VarDecl>(node.decl);
      variable && (variable->typeName || policy.showTypes))
    text +=
        ": " +
        (variable->typeName ? variable->typeName->getText() : variable->type->getSpelling()).str();
  else if (node.expr && policy.showTypes && !node.expr->type->isVoid())
    text += "\n: " + node.expr->type->getSpelling().str();
  if (!policy.showAnnotations)
    return text;
  const std::string annotation = node.decl ? formatAnnotation(*node.decl)
                                           : formatAnnotation(*node.expr, *node.function, sources);
  return annotation.empty() ? text : text + "\n/*" + annotation + "*/";
}

} // namespace

void printASTGraph(llvm::ArrayRef<const FunctionDecl *> functions, PrintingPolicy policy,
                   const SourceManager &sources, llvm::raw_ostream &out) {
  out << R"(digraph ast {
  graph [ordering=out, nodesep=0.2, ranksep=0.3];
  node [shape=box, style="rounded,filled", color="#888888", fontname=monospace, fontsize=11,
        width=0.3, height=0.3];
  edge [arrowhead=none, color="#888888", fontname=sans, fontsize=9, fontcolor="#555555"];
)";
  size_t nodeCount = 0;
  for (const FunctionDecl *function : functions) {
    const size_t rootId = nodeCount;
    for (const OutlineNode &node : outlineAST(*function)) {
      const size_t nodeId = nodeCount++;
      out << "  n" << nodeId << " [label=" << quoteDotString(formatLabel(node, policy, sources))
          << ", fillcolor=\"" << getFillColor(node.category) << "\"];\n";
      if (node.parent < 0)
        continue;
      out << "  n" << rootId + node.parent << " -> n" << nodeId;
      if (!node.role.empty())
        out << " [label=" << quoteDotString(" " + node.role.str()) << ']';
      out << ";\n";
    }
  }
  out << "}\n";
}

} // namespace dtiger
