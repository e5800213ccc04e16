// Replaces the pointers in the frame tables by the indices of nodes and functions.
#include "FrameViews.h"

#include "FrameTables.h"

using namespace llvm;

namespace dtiger::explorer {
namespace {

class FrameWriter {
public:
  FrameWriter(const ProgramIndex &index, json::OStream &json) : index(index), json(json) {
    for (const auto [functionIndex, function] : enumerate(index.getFunctions()))
      functionIndices[function] = functionIndex;
  }

  void writeFrame(const FunctionDecl &function, const FrameTables &tables) {
    json.attribute("parent", functionIndices.lookup_or(function.parent, -1));
    json.attribute("hasStaticLink", tables.hasStaticLink);
    json.attributeArray("tables", [&] {
      if (!tables.frame.title.empty())
        writeTable(tables.frame);
      for (const Table &table : tables.heapTables)
        writeTable(table);
    });
    json.attributeArray("locals", [&] {
      for (const Decl *variable : tables.localVariables)
        json.value({variable->id.getText(), index.findNode(variable)});
    });
    json.attributeArray("uses", [&] {
      for (const NonLocalUse &use : tables.uses)
        json.object([&] { writeUse(use); });
    });
  }

private:
  void writeRow(const Row &row) {
    json.attribute("cells", json::Array(row.cells));
    json.attribute("declaration", index.findNode(row.decl));
  }

  void writeTable(const Table &table) {
    json.object([&] {
      json.attribute("title", StringRef(table.title));
      json.attributeArray("rows", [&] {
        for (const Row &row : table.rows)
          json.object([&] { writeRow(row); });
      });
    });
  }

  void writeUse(const NonLocalUse &use) {
    writeRow(use.row);
    json.attribute("node", index.findNode(use.expr));
    json.attribute("owner", functionIndices.at(use.frameOwner));
    json.attributeArray("links", [&] {
      for (const auto &[function, rowIndex] : use.links)
        json.value({functionIndices.at(function), rowIndex});
    });
  }

  const ProgramIndex &index;
  json::OStream &json;
  DenseMap<const FunctionDecl *, int> functionIndices;
};

} // namespace

void writeFrames(const Program &program, const ProgramIndex &index, const DataLayout &dataLayout,
                 const SourceManager &sources, json::OStream &json) {
  const FrameTableMap frames = describeFrames(program, dataLayout, sources);
  FrameWriter writer(index, json);
  json.attributeArray("frames", [&] {
    for (const FunctionDecl *function : index.getFunctions())
      json.object([&] { writer.writeFrame(*function, frames.lookup(function)); });
  });
}

} // namespace dtiger::explorer
