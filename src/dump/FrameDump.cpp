// Prints the frame tables as text columns or as DOT tables.
#include "dtiger/dump/FrameDump.h"

#include "DotEscaping.h"
#include "FrameTables.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

namespace dtiger {
namespace {

using llvm::formatv;
using llvm::StringRef;

/// Prints `title` and then `rows` in aligned columns, without padding the last column.
void printColumns(StringRef title, llvm::ArrayRef<Row> rows, llvm::raw_ostream &out) {
  if (rows.empty())
    return;
  constexpr size_t maxColumnWidth = 40; // One long name must not widen every row.
  llvm::SmallVector<size_t> widths(rows.front().cells.size());
  for (const Row &row : rows)
    for (const auto [width, cell] : llvm::zip_equal(widths, row.cells))
      width = std::max(width, std::min(cell.size(), maxColumnWidth));
  widths.back() = 0;
  out << "  " << title << ":\n";
  for (const Row &row : rows) {
    out << "  ";
    for (const auto [width, cell] : llvm::zip_equal(widths, row.cells))
      out << "  " << llvm::left_justify(cell, width);
    out << '\n';
  }
}

void printTableRows(llvm::ArrayRef<Row> rows, StringRef color, llvm::raw_ostream &out) {
  for (const Row &row : rows) {
    out << "    <tr>";
    for (const std::string &cell : row.cells)
      out << R"(<td align="left" bgcolor=")" << color << "\">" << escapeDotHTML(cell) << "</td>";
    out << "</tr>\n";
  }
}

void printText(const FunctionDecl &function, const FrameTables &tables, llvm::raw_ostream &out) {
  out << function.getMangledName() << ": depth " << function.depth << '\n';
  printColumns(tables.frame.title, tables.frame.rows, out);
  if (tables.frame.rows.empty())
    out << "  " << tables.frame.title << '\n';
  const auto locals = llvm::map_to_vector(
      tables.localVariables, [](const VarDecl *variable) { return variable->id.getText(); });
  if (!locals.empty())
    out << "  not in the frame: " << llvm::join(locals, ", ") << '\n';
  for (const Table &table : tables.heapTables)
    printColumns(table.title, table.rows, out);
  llvm::SmallVector<Row> uses;
  for (const NonLocalUse &use : tables.uses)
    uses.push_back(use.row);
  printColumns("non-local uses", uses, out);
}

void printGraphNode(const FunctionDecl &function, const FrameTableMap &frames,
                    llvm::raw_ostream &out) {
  const auto getNodeIndex = [&](const FunctionDecl *owner) {
    return frames.find(owner) - frames.begin();
  };
  const FrameTables &tables = frames.find(&function)->second;
  out << "  f" << getNodeIndex(&function)
      << R"( [label=<<table border="0" cellborder="1" cellspacing="0" cellpadding="4")"
         R"( color="gray60">)"
      << "\n    "
      << formatv(R"(<tr><td colspan="4" bgcolor="#dae8fc"><b>{0}</b>  (depth {1}; {2})</td></tr>)",
                 function.getMangledName(), function.depth, tables.frame.title)
      << '\n';
  printTableRows(tables.frame.rows, "#fff2cc", out);
  for (const Table &table : tables.heapTables) {
    out << R"(    <tr><td colspan="4" align="left" bgcolor="#d5e8d4">)"
        << escapeDotHTML(table.title) << "</td></tr>\n";
    printTableRows(table.rows, "#eef6ed", out);
  }
  std::vector<Row> uses;
  llvm::DenseSet<const Decl *> seenTargets;
  for (const NonLocalUse &use : tables.uses)
    if (seenTargets.insert(use.row.decl).second)
      uses.emplace_back(use.row).cells.front() = llvm::isa<CallExpr>(use.expr) ? "calls" : "uses";
  printTableRows(uses, "white", out);
  out << "  </table>>];\n";
  if (function.parent)
    out << "  f" << getNodeIndex(&function) << " -> f" << getNodeIndex(function.parent)
        << (tables.hasStaticLink ? " [label=\" static link\"];\n"
                                 : " [label=\" declared in\", style=dashed];\n");
}

/// Prints the frames of `selectedFunctions` and of all their enclosing functions.
void printGraph(llvm::ArrayRef<const FunctionDecl *> selectedFunctions, const FrameTableMap &frames,
                llvm::raw_ostream &out) {
  llvm::SetVector<const FunctionDecl *> functions;
  for (const FunctionDecl *function : selectedFunctions)
    while (function && functions.insert(function))
      function = function->parent;
  out << "digraph frames {\n  rankdir=BT;\n"
         "  node [shape=plain, fontname=Helvetica, fontsize=11];\n"
         "  edge [fontname=Helvetica, fontsize=11, penwidth=1.5, color=\"#3b6fb6\"];\n";
  for (const FunctionDecl *function : functions)
    printGraphNode(*function, frames, out);
  out << "}\n";
}

} // namespace

void dumpFrames(const Program &program, llvm::ArrayRef<const FunctionDecl *> functions,
                DumpFormat format, const llvm::DataLayout &dataLayout, const SourceManager &sources,
                llvm::raw_ostream &out) {
  const FrameTableMap frames = describeFrames(program, dataLayout, sources);
  const auto functionsWithFrames = llvm::filter_to_vector(
      functions, [&](const FunctionDecl *function) { return frames.contains(function); });
  if (format == DumpFormat::Dot)
    printGraph(functionsWithFrames, frames, out);
  else
    llvm::interleave(
        functionsWithFrames, out,
        [&](const FunctionDecl *function) {
          printText(*function, frames.find(function)->second, out);
        },
        "\n");
}

} // namespace dtiger
