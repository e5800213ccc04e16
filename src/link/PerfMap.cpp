// Each line of the map has the address, the size and the name of a function. LLVM's own perf plugin
// writes the jitdump format, which needs `perf record -k 1` and a run of `perf inject`.
#include "PerfMap.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

#include <memory>
#include <string>
#include <unistd.h>

using namespace llvm;
using namespace llvm::orc;

namespace dtiger {
namespace {

/// Errors are ignored: without the map, the program still runs and perf shows addresses.
void writePerfMap(jitlink::LinkGraph &graph) {
  const std::string path = formatv("/tmp/perf-{0}.map", getpid());
  // The name is predictable, so an existing file or symbolic link must not be opened.
  unlink(path.c_str());
  std::error_code error;
  raw_fd_ostream map(path, error, sys::fs::CD_CreateNew);
  if (error)
    return;
  for (const jitlink::Symbol *symbol : graph.defined_symbols())
    if (symbol->isCallable() && symbol->hasName())
      map << formatv("{0:x-} {1:x-} {2}\n", symbol->getAddress().getValue(), symbol->getSize(),
                     *symbol->getName());
  map.close();
  map.clear_error();
}

class PerfMapPlugin final : public ObjectLinkingLayer::Plugin {
public:
  void modifyPassConfig(MaterializationResponsibility & /*responsibility*/,
                        jitlink::LinkGraph & /*graph*/,
                        jitlink::PassConfiguration &passes) override {
    // No relocation refers to an internal function, so its symbol would be pruned.
    passes.PrePrunePasses.emplace_back(jitlink::markAllSymbolsLive);
    passes.PostFixupPasses.emplace_back([](jitlink::LinkGraph &graph) {
      writePerfMap(graph);
      return Error::success();
    });
  }

  Error notifyFailed(MaterializationResponsibility & /*responsibility*/) override {
    return Error::success();
  }
  Error notifyRemovingResources(JITDylib & /*library*/, ResourceKey /*key*/) override {
    return Error::success();
  }
  void notifyTransferringResources(JITDylib & /*library*/, ResourceKey /*destination*/,
                                   ResourceKey /*source*/) override {}
};

} // namespace

void addPerfMapPlugin(ObjectLinkingLayer &layer) {
  layer.addPlugin(std::make_shared<PerfMapPlugin>());
}

} // namespace dtiger
