// The last step of the pipeline: writes the generated code and the dependency file, or links.
#pragma once

#include "LinkJob.h"

namespace dtiger {

class OutputWriter {
public:
  OutputWriter(const Options &options, const char *argv0, Diagnostics &diagnostics)
      : options(options), diagnostics(diagnostics), linkJob(options, argv0, diagnostics) {}

  /// Reports an output that is also an input, and link inputs that cannot be read.
  void checkPaths();
  /// `program` is null if there are only link inputs. `code` has the contents of the output, or the
  /// object of each partition. Returns the program that --run is to execute.
  std::optional<RunnableProgram> writeOutputs(const Program *program,
                                              llvm::ArrayRef<llvm::StringRef> code);

private:
  const Options &options;
  Diagnostics &diagnostics;
  LinkJob linkJob;
};

} // namespace dtiger
