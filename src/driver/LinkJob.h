// Links the program's objects with the runtime and the link inputs, and reports the linker's
// errors.
#pragma once

#include "OutputFile.h"
#include "RunnableProgram.h"

#include "dtiger/ast/Program.h"
#include "dtiger/driver/Options.h"
#include "dtiger/link/Toolchain.h"

#include <list>
#include <optional>
#include <string>
#include <utility>

namespace dtiger {

/// In each method, `partitions` are the contents of the program's objects. They are empty, and
/// `program` is null, if there are only link inputs.
class LinkJob {
public:
  LinkJob(const Options &options, const char *argv0, Diagnostics &diagnostics)
      : options(options), argv0(argv0), diagnostics(diagnostics) {}

  void linkExecutable(const Program *program, llvm::ArrayRef<llvm::StringRef> partitions,
                      llvm::StringRef outputPath);
  /// Merges `partitions` into one relocatable object.
  void linkObject(llvm::ArrayRef<llvm::StringRef> partitions, llvm::StringRef outputPath);
  /// Removes its temporary files. Returns nullopt after a reported error.
  std::optional<RunnableProgram> linkRunnableProgram(const Program *program,
                                                     llvm::ArrayRef<llvm::StringRef> partitions);

private:
  /// The object of a partition or of a C or assembly input.
  struct TemporaryObject {
    explicit TemporaryObject(std::string sourcePath) : sourcePath(std::move(sourcePath)) {}

    std::string sourcePath;
    TemporaryFile file{getTemporaryDirectory(), "o"};
  };

  Toolchain getToolchain() const;
  bool canUseJIT() const;
  /// Returns the path of a new, empty object for `sourcePath`.
  std::string createObject(const std::string &sourcePath);
  /// Returns the paths of new objects. Reports the first failure to write any temporary object.
  std::vector<std::string> writePartitions(llvm::ArrayRef<llvm::StringRef> partitions);
  LinkOptions getLinkOptions(llvm::ArrayRef<llvm::StringRef> partitions);
  /// Reports in one message what is not installed, and otherwise sets `emulator` if one is needed.
  void checkPackages(const Toolchain &toolchain, const LinkCommand &command);
  void compileSources(const Toolchain &toolchain);
  void reportResult(LinkResult result, const Program *program);

  const Options &options;
  const char *argv0;
  Diagnostics &diagnostics;
  std::list<TemporaryObject> objects;
  std::optional<Emulator> emulator;
  bool hasRunLinker = false;
};

} // namespace dtiger
