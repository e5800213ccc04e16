// A function is printed only after a pass that could change it and reports a change. Each distinct
// line is stored once, and a step is a list of indices; the page computes the differences.
//
// Printing a function after each pass on each of its loops would take quadratic time, so in a large
// function consecutive loop passes form one step.
#include "PassRecorder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

namespace dtiger::explorer {
namespace {

/// In a function with more basic blocks, loop passes are not recorded one by one.
constexpr size_t maxBlockCountForLoopSteps = 40;

/// Returns whether `className` only runs other passes.
bool isPassContainer(StringRef className) {
  return isSpecialPass(className, {"PassManager", "PassAdaptor", "AnalysisManagerProxy"});
}

/// Writes the first index and the length of each run of consecutive `indices`.
void writeRuns(ArrayRef<unsigned> indices, json::OStream &json) {
  while (!indices.empty()) {
    unsigned length = 1;
    while (length < indices.size() && indices[length] == indices.front() + length)
      ++length;
    json.value(indices.front());
    json.value(length);
    indices = indices.drop_front(length);
  }
}

} // namespace

PassRecorder::PassRecorder(Module &module, const ProgramIndex &index)
    : module(module), index(index), histories(index.getFunctions().size()) {
  recordPass({"input", "", std::nullopt});
}

void PassRecorder::addCallbacks(PassInstrumentationCallbacks &callbacks) {
  // The IR unit is examined before the pass, which may delete it.
  callbacks.registerBeforeNonSkippedPassCallback([&](StringRef className, const Any &irUnit) {
    if (isPassContainer(className))
      return;
    const StringRef name = callbacks.getPassNameForClassName(className);
    activePasses.push_back(describePass(name.empty() ? className : name, irUnit));
    if (!activePasses.back().isDeferred)
      recordDeferredPasses();
  });
  const auto endPass = [this](StringRef className, const PreservedAnalyses &preserved) {
    if (isPassContainer(className))
      return;
    const ActivePass &pass = activePasses.back();
    if (!preserved.areAllPreserved() && !pass.isDeferred) {
      recordPass(pass);
    } else if (!preserved.areAllPreserved()) {
      lastDeferredPass = pass;
      if (!is_contained(deferredPassNames, pass.name))
        deferredPassNames.push_back(pass.name);
    }
    activePasses.pop_back();
  };
  callbacks.registerAfterPassCallback(
      [=](StringRef className, const Any &, const PreservedAnalyses &preserved) {
        endPass(className, preserved);
      });
  callbacks.registerAfterPassInvalidatedCallback(endPass);
}

PassRecorder::ActivePass PassRecorder::describePass(StringRef name, const Any &irUnit) const {
  ActivePass pass{name.str(), "", SmallVector<unsigned, 1>()};
  const auto addFunction = [&](const Function &function) {
    if (const std::optional<unsigned> functionIndex = index.findFunction(function))
      pass.functionIndices->push_back(*functionIndex);
  };
  if (const auto *function = any_cast<const Function *>(&irUnit)) {
    addFunction(**function);
  } else if (const auto *loop = any_cast<const Loop *>(&irUnit)) {
    const Function &parent = *(*loop)->getHeader()->getParent();
    addFunction(parent);
    pass.isDeferred = hasNItemsOrMore(parent, maxBlockCountForLoopSteps + 1);
    pass.loopName = pass.isDeferred ? "" : (*loop)->getName();
  } else if (const auto *component = any_cast<const LazyCallGraph::SCC *>(&irUnit);
             component && name != "argpromotion") { // That pass also rewrites the callers.
    for (const LazyCallGraph::Node &node : **component)
      addFunction(node.getFunction());
  } else {
    pass.functionIndices.reset();
  }
  return pass;
}

void PassRecorder::recordDeferredPasses() {
  if (deferredPassNames.empty())
    return;
  lastDeferredPass.name = join(std::exchange(deferredPassNames, {}), ", ");
  recordPass(lastDeferredPass);
}

void PassRecorder::recordPass(const ActivePass &pass) {
  if (pass.functionIndices && pass.functionIndices->empty())
    return;
  for (const auto [functionIndex, definitions] : enumerate(index.groupFunctions(module))) {
    // The inliner also deletes the body of a callee that has no other caller.
    const bool isDeleted = none_of(definitions, [](const Function *definition) {
      return !isa<UnreachableInst>(definition->front().front());
    });
    if (isDeleted || !pass.functionIndices || is_contained(*pass.functionIndices, functionIndex))
      recordStep(pass, isDeleted ? ArrayRef<Function *>() : definitions, histories[functionIndex]);
  }
}

void PassRecorder::recordStep(const ActivePass &pass, ArrayRef<Function *> definitions,
                              History &history) {
  Listing listing;
  for (Function *definition : definitions)
    listing.appendIR(*definition);
  const auto getLine = [&](unsigned lineIndex) -> const std::string & {
    return history.distinctLines.lines[lineIndex];
  };
  if (history.steps.empty()
          ? listing.lines.empty()
          : equal(map_range(history.steps.back().lineIndices, getLine), listing.lines))
    return;
  Step &step = history.steps.emplace_back(pass.name, pass.loopName);
  for (const auto [line, location] : zip_equal(listing.lines, listing.locations)) {
    const auto [entry, isNew] =
        history.lineIndices[line].try_emplace(location, history.distinctLines.lines.size());
    if (isNew)
      history.distinctLines.appendLine(line, location);
    step.lineIndices.push_back(entry->second);
  }
}

void PassRecorder::writeHistories(json::OStream &json) {
  recordDeferredPasses();
  json.attributeArray("passes", [&] {
    for (const History &history : histories)
      json.object([&] {
        history.distinctLines.writeLines(index, json);
        json.attributeArray("steps", [&] {
          for (const Step &step : history.steps)
            json.object([&] {
              json.attribute("pass", step.passName);
              json.attribute("loop", step.loopName);
              json.attributeArray("lineRuns", [&] { writeRuns(step.lineIndices, json); });
            });
        });
      });
  });
}

} // namespace dtiger::explorer
