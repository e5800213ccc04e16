// Graphviz's format "plain" has a line for each graph, node and edge, with coordinates in inches
// from the bottom left corner.
#include "GraphLayouts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace dtiger::explorer {
namespace {

constexpr double pixelsPerInch = 72;

/// The numbers of one line of Graphviz's output. Nodes are named by their indices.
using Fields = SmallVector<double, 16>;

Fields parseFields(StringRef line) {
  Fields fields;
  for (const StringRef word : split(line, ' '))
    if (double value = 0; !word.getAsDouble(value))
      fields.push_back(value);
  return fields;
}

int64_t convertToPixels(double inches) { return std::lround(inches * pixelsPerInch); }

/// Writes the layout in `text`, which is the output for one graph.
void writeLayout(StringRef text, bool hasCurvedEdges, json::OStream &json) {
  double height = 0;
  const auto forEachLine = [&](StringRef keyword, function_ref<void(ArrayRef<double>)> callback) {
    for (StringRef line : split(text, '\n'))
      if (line.consume_front(keyword))
        callback(parseFields(line));
  };
  const auto writePoint = [&](ArrayRef<double> point) {
    json.value(convertToPixels(point[0]));
    json.value(convertToPixels(height - point[1]));
  };
  forEachLine("graph ", [&](ArrayRef<double> fields) { // scale width height
    height = fields[2];
    json.attribute("width", convertToPixels(fields[1]));
    json.attribute("height", convertToPixels(height));
  });
  json.attributeArray("nodes", [&] {
    forEachLine("node ", [&](ArrayRef<double> fields) { // name x y width height
      json.array([&] {
        writePoint(fields.drop_front());
        json.value(convertToPixels(fields[3]));
        json.value(convertToPixels(fields[4]));
      });
    });
  });
  json.attributeArray("edges", [&] {
    if (hasCurvedEdges)
      forEachLine("edge ", [&](ArrayRef<double> fields) { // tail head count x y ...
        json.array([&] {
          json.value(std::lround(fields[0]));
          json.value(std::lround(fields[1]));
          for (ArrayRef<double> rest = fields.drop_front(3); rest.size() >= 2;
               rest = rest.drop_front(2))
            writePoint(rest);
        });
      });
  });
}

} // namespace

int GraphLayouts::addGraph(const GraphShape &graph) {
  const size_t maxNodeCount = graph.isDirected ? 600 : 100;
  if (graph.nodeSizes.empty() || graph.nodeSizes.size() > maxNodeCount)
    return -1;
  raw_string_ostream out(dotText);
  // The number of iterations that straighten the edges is proportional to `nslimit`.
  const StringRef iterationLimit = graph.nodeSizes.size() > 100 ? "nslimit=0.5;\n" : "nslimit=2;\n";
  out << (graph.isDirected ? "digraph {\nranksep=0.35; nodesep=0.2; mclimit=0.5;\n"
                             "edge [dir=none];\n"
                           : "graph {\nlayout=neato; overlap=prism; sep=\"+7\"; splines=false;\n"
                             "edge [len=1.5];\n")
      << iterationLimit << "node [shape=box, fixedsize=true, label=\"\"];\n";
  for (const auto [index, size] : enumerate(graph.nodeSizes))
    out << formatv("{0} [width={1:f3}, height={2:f3}];\n", index, size.first / pixelsPerInch,
                   size.second / pixelsPerInch);
  for (const auto &[from, to] : graph.edges)
    out << from << (graph.isDirected ? " -> " : " -- ") << to << ";\n";
  out << "}\n";
  isDirected.push_back(graph.isDirected);
  return isDirected.size() - 1;
}

Error GraphLayouts::writeLayouts(const GraphvizRunner &runGraphviz, json::OStream &json) const {
  Expected<std::string> output = isDirected.empty() ? std::string() : runGraphviz(dotText);
  if (!output)
    return output.takeError();
  SmallVector<StringRef> layouts;
  StringRef(*output).split(layouts, "stop\n", /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  if (layouts.size() != isDirected.size())
    return createStringError(
        formatv("expected {0} layouts, but got {1}", isDirected.size(), layouts.size()));
  json.attributeArray("layouts", [&] {
    for (const auto [index, layout] : enumerate(layouts))
      json.object([&] { writeLayout(layout, isDirected[index], json); });
  });
  return Error::success();
}

} // namespace dtiger::explorer
