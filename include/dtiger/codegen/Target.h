// The target machine, and the emission of assembly or object code for it.
#pragma once

#include "dtiger/ir/TargetABI.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

#include <functional>
#include <memory>
#include <string>

namespace llvm {
class AsmPrinter;
class Function;
class Module;
class TargetMachine;
} // namespace llvm

namespace dtiger {

class SourceManager;

struct TargetOptions {
  const TargetABI &abi;
  unsigned optLevel = 2;
  std::string cpu; ///< The value of -march, or empty for the baseline of the target.
  bool intelSyntax = false;
  /// If non-null, the assembly is verbose and has the source lines of its debug locations as
  /// comments.
  const SourceManager *commentSources = nullptr;
  bool coloringAllocator = false;
  /// The functions of the module must then have subprograms, and their calls debug locations.
  bool emitsBacktraceTable = false;
  bool keepsFramePointer = false;
  bool disablesInlining = false;
};

/// Parses `arguments`, such as `-print-after-all`, into LLVM's process-wide command-line options.
llvm::Error parseLLVMOptions(llvm::ArrayRef<std::string> arguments);

enum class CodeFormat { Assembly, Object };
using CodeBuffer = llvm::SmallVector<char, 0>;

class Target {
public:
  /// Returns null if `options.cpu` is unknown.
  static std::unique_ptr<Target> create(const TargetOptions &options);
  Target(TargetOptions options, std::unique_ptr<llvm::TargetMachine> machine);
  ~Target();
  /// Returns a target with the same options, for use on another thread.
  std::unique_ptr<Target> clone() const;

  /// Sets the triple, the data layout and the ABI's module flags of an empty `module`.
  void configureModule(llvm::Module &module) const;
  /// Adds the attributes that `options` imply, which the optimiser and other tools read.
  void addFunctionAttributes(llvm::Function &function) const;
  /// If `materializeFunction` is non-null, it is called on each function immediately before code
  /// generation for that function, whose body is deleted immediately afterwards.
  CodeBuffer emitCode(llvm::Module &module, CodeFormat format,
                      llvm::function_ref<void(llvm::Function &)> materializeFunction = {}) const;

  const TargetOptions options;
  const std::unique_ptr<llvm::TargetMachine> machine;
  /// If set, `emitCode` calls it before any code is printed, so that it can add a handler.
  std::function<void(llvm::AsmPrinter &)> onCreatePrinter;
};

} // namespace dtiger
