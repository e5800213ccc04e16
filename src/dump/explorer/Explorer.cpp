// Assembles the JSON document that page/document.ts describes.
//
// The program is compiled four times for each target: at two optimisation levels, and for register
// colouring with and without a register limit. Each variant has its own LLVM context and writes its
// own section of the document, so they run in parallel. LLVM's choice of allocator is global to the
// process, so the colouring variants start after all others have finished.
#include "dtiger/dump/Explorer.h"

#include "CodeViews.h"
#include "FrameViews.h"
#include "PageTemplate.h"

#include "dtiger/dump/FunctionFilter.h"
#include "dtiger/support/Parallel.h"

#include <algorithm>

using namespace llvm;

namespace dtiger {
namespace {

using namespace explorer;

/// The limit of the second colouring if --registers is absent. Small functions spill with it.
constexpr unsigned defaultRegisterLimit = 4;

struct Job {
  ExplorerVariant variant;
  GeneratedModule code = {};
  std::string encodedSection = {};
  std::string errorMessage = {};
};

class DocumentWriter {
public:
  DocumentWriter(const ExplorerOptions &options, Diagnostics &diagnostics, raw_ostream &out)
      : options(options), diagnostics(diagnostics), sourceText(sources), json(out) {}

  /// Returns false after it has reported an error.
  bool writeDocument(const Program *program) {
    json.objectBegin();
    sourceText.writeFiles(json);
    sourceText.writeDiagnostics(Diagnostics(diagnostics).takeDiagnostics(), json);
    if (program)
      json.attributeObject("program", [&] { writeProgram(*program); });
    json.objectEnd();
    return !program || !diagnostics.hasErrors();
  }

  ArrayRef<std::string> getEncodedSections() const { return encodedSections; }

private:
  void writeProgram(const Program &program) {
    const ProgramIndex index(program, findDefinitions(program, options.functionName, diagnostics));
    index.writeProgram(sourceText, json);
    const bool omitsCode = index.getNodeCount() > maxExplorerNodeCount && !options.functionName;
    json.attribute("maxNodeCount", maxExplorerNodeCount);
    json.attribute("initialTarget", options.initialTarget->getShortName());

    std::vector<Job> levels;
    std::vector<Job> colorings;
    if (!omitsCode) {
      for (const unsigned optLevel : {options.optLevel, 0U}) // The longest jobs start first.
        for (const TargetABI &abi : getTargetABIs())
          levels.push_back({{&abi, optLevel}});
      for (const TargetABI &abi : getTargetABIs()) {
        colorings.push_back({{&abi, 0, true, options.registerLimit}});
        colorings.push_back(
            {{&abi, 0, true,
              options.registerLimit ? std::nullopt : std::optional(defaultRegisterLimit)}});
      }
    }
    runJobs(levels, index);
    runJobs(colorings, index);
    std::ranges::reverse(levels);
    if (diagnostics.hasErrors())
      return;
    json.attributeArray("targets", [&] {
      for (const TargetABI &abi : getTargetABIs())
        json.object([&] {
          json.attribute("name", abi.getShortName());
          writeFrames(program, index, getDataLayout(abi), sources, json);
          writeResults("levels", levels, abi);
          writeResults("colorings", colorings, abi);
        });
    });
  }

  static DataLayout getDataLayout(const TargetABI &abi) {
    return DataLayout(Triple(abi.llvmTriple).computeDataLayout());
  }

  void runJobs(MutableArrayRef<Job> jobs, const ProgramIndex &index) {
    // Creating a target sets LLVM's global options, so no job may be running.
    for (Job &job : jobs)
      if (!diagnostics.hasErrors())
        job.code = options.generateModule(job.variant);
    if (diagnostics.hasErrors())
      return;
    runInParallel(jobs.size(), options.threadCount,
                  [&](size_t jobIndex) { runJob(jobs[jobIndex], index); });
    for (const Job &job : jobs)
      if (!job.errorMessage.empty() && !diagnostics.hasErrors())
        diagnostics.report(DiagID::GraphvizFailed, {}, job.errorMessage);
  }

  void runJob(Job &job, const ProgramIndex &index) const {
    GeneratedModule code = std::move(job.code);
    GraphLayouts layouts;
    std::string section;
    raw_string_ostream stream(section);
    stream.SetBuffered(); // The writer emits single characters.
    json::OStream jobJson(stream);
    jobJson.object([&] {
      if (job.variant.tracesAllocation)
        writeColoring(code, index, sources, layouts, jobJson);
      else
        writeLevel(code, job.variant.abi == options.initialTarget, index, layouts, jobJson);
      job.errorMessage = toString(layouts.writeLayouts(options.runGraphviz, jobJson));
    });
    stream.flush();
    job.encodedSection = encodeJson(section);
  }

  void writeResults(StringRef key, ArrayRef<Job> jobs, const TargetABI &abi) {
    json.attributeArray(key, [&] {
      for (const Job &job : jobs) {
        if (job.variant.abi != &abi)
          continue;
        json.object([&] {
          if (job.variant.tracesAllocation)
            json.attribute("registerLimit", job.variant.registerLimit);
          else
            json.attribute("name", "-O" + std::to_string(job.variant.optLevel));
          json.attribute("sectionIndex", encodedSections.size());
        });
        encodedSections.push_back(job.encodedSection);
      }
    });
  }

  const ExplorerOptions &options;
  Diagnostics &diagnostics;
  const SourceManager &sources = diagnostics.getSourceManager();
  const SourceText sourceText;
  json::OStream json;
  std::vector<std::string> encodedSections;
};

} // namespace

void writeExplorerPage(const Program *program, const ExplorerOptions &options,
                       Diagnostics &diagnostics, raw_ostream &out) {
  std::string document;
  raw_string_ostream stream(document);
  DocumentWriter writer(options, diagnostics, stream);
  if (writer.writeDocument(program))
    writePage(encodeJson(document), writer.getEncodedSections(), out);
}

} // namespace dtiger
