// Collects the diagnostics of all phases. A phase reports an entry of Diagnostics.def:
//
//   diagnostics.report(DiagID::DuplicateType, range, name)
//       .addNote(DiagID::FirstOccurrence, firstRange, name);
//
// Nothing is printed here. The driver takes the diagnostics, in source order, when compilation
// stops.
#pragma once

#include "dtiger/support/ExitStatus.h"
#include "dtiger/support/SourceManager.h"
#include "dtiger/support/Symbol.h"

#include "llvm/ADT/ArrayRef.h"

#include <concepts>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace dtiger {

enum class DiagID : uint16_t {
#define DIAG(name) name,
#include "dtiger/support/Diagnostics.def"
};

/// The name of `id` in Diagnostics.def, such as "UndeclaredVariable".
llvm::StringRef getDiagnosticName(DiagID id);

/// The name of the warning `id` in `-WNAME` and `-Wno-NAME`, such as "unused-variable".
std::string getWarningOptionName(DiagID id);
/// All warnings, in the order of Diagnostics.def.
std::vector<DiagID> getWarnings();
/// The warning whose option name or diagnostic name is `name`.
std::optional<DiagID> findWarning(llvm::StringRef name);

enum class Severity : uint8_t { Error, Warning, Note };

llvm::StringRef getSeverityName(Severity severity);

/// One argument of a diagnostic, converted to text and truncated if it is too long.
struct DiagArg {
  DiagArg(llvm::StringRef value);
  DiagArg(const char *value) : DiagArg(llvm::StringRef(value)) {}
  DiagArg(const std::string &value) : DiagArg(llvm::StringRef(value)) {}
  DiagArg(Symbol name) : DiagArg(name.getText()) {}
  DiagArg(std::integral auto number) : text(std::to_string(number)) {}

  std::string text;
};

/// An entry of Diagnostics.def with its arguments substituted. `range` is invalid if the message
/// has no source location.
struct DiagnosticMessage {
  DiagnosticMessage(DiagID id, SourceRange range, llvm::ArrayRef<DiagArg> args);

  DiagID id;
  SourceRange range;
  std::string text;
};

/// A source edit that corrects the error. An empty `range` is an insertion, and an empty
/// `replacement` is a removal.
struct FixItHint {
  SourceRange range;
  std::string replacement;
};

struct Diagnostic : DiagnosticMessage {
  using DiagnosticMessage::DiagnosticMessage;

  template <class... Args>
  Diagnostic &addNote(DiagID noteID, SourceRange noteRange, const Args &...args) {
    notes.push_back(DiagnosticMessage(noteID, noteRange, {DiagArg(args)...}));
    return *this;
  }
  Diagnostic &addReplacement(SourceRange replacedRange, llvm::StringRef replacement) {
    fixIt = FixItHint{replacedRange, replacement.str()};
    return *this;
  }
  Diagnostic &addInsertion(SourceLoc loc, llvm::StringRef insertedText) {
    return addReplacement({loc, loc}, insertedText);
  }

  Severity severity = Severity::Error;
  std::vector<DiagnosticMessage> notes;
  std::optional<FixItHint> fixIt;
};

struct DiagnosticOptions {
  unsigned errorLimit = 20; ///< 0 for no limit.
  bool noWarnings = false;
  bool allWarnings = false;
  bool warningsAreErrors = false;
  /// Set by `-WNAME` and `-Wno-NAME`. Takes precedence over `allWarnings`, but not `noWarnings`.
  std::map<DiagID, bool> warningOverrides = {};
};

class Diagnostics {
public:
  explicit Diagnostics(const SourceManager &sourceManager, DiagnosticOptions options = {})
      : sourceManager(sourceManager), options(std::move(options)) {}

  /// Notes and a fix-it hint may be added to the result until the next report. Pass `{}` as `range`
  /// if there is no source location.
  template <class... Args> Diagnostic &report(DiagID id, SourceRange range, const Args &...args) {
    return addDiagnostic(Diagnostic(id, range, {DiagArg(args)...}));
  }

  bool hasErrors() const { return lowestStatus != ExitStatus::Success; }
  /// The number of errors so far, excluding warnings that -Werror promoted to errors. While it is
  /// 0, the AST is valid.
  size_t getUncompilableErrorCount() const { return uncompilableErrorCount; }
  /// The lowest exit status of all errors so far, including those beyond the error limit.
  ExitStatus getExitStatus() const { return lowestStatus; }
  /// Whether `errorCount` exceeds `errorLimit`, the maximum number of printed errors.
  bool exceedsErrorLimit(size_t errorCount) const {
    return options.errorLimit != 0 && errorCount > options.errorLimit;
  }
  bool isWarningEnabled(DiagID id) const;
  const SourceManager &getSourceManager() const { return sourceManager; }

  /// Removes and returns the pending diagnostics, in source order and up to the error limit.
  std::vector<Diagnostic> takeDiagnostics();

private:
  Diagnostic &addDiagnostic(Diagnostic diagnostic);
  void sortAndPruneDiagnostics();

  const SourceManager &sourceManager;
  DiagnosticOptions options;
  std::list<Diagnostic> pendingDiagnostics;
  size_t pruneThreshold = 64;
  bool hasDroppedErrors = false;
  /// The last disabled warning, stored so that the caller of `report` can add notes to it.
  std::optional<Diagnostic> ignoredDiagnostic;
  size_t uncompilableErrorCount = 0;
  ExitStatus lowestStatus = ExitStatus::Success;
};

} // namespace dtiger
