// Formats the messages of Diagnostics.def and retains the first errors in source order. Phases
// report out of order, so the list is sorted and truncated to the error limit whenever its size has
// doubled. Memory use therefore does not grow with the number of errors.
#include "dtiger/support/Diagnostics.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <array>
#include <set>
#include <tuple>
#include <utility>

namespace dtiger {
namespace {

enum class WarningLevel : uint8_t { Default, All };

struct DiagnosticInfo {
  const char *name;
  Severity severity;
  ExitStatus status;
  WarningLevel level;
  const char *text;
};

constexpr DiagnosticInfo diagnosticInfos[] = {
#define DIAG_ERROR(name, status, text)                                                             \
  {#name, Severity::Error, ExitStatus::status, WarningLevel::Default, text},
#define DIAG_WARNING(name, level, text)                                                            \
  {#name, Severity::Warning, ExitStatus::Type, WarningLevel::level, text},
#define DIAG_NOTE(name, text)                                                                      \
  {#name, Severity::Note, ExitStatus::Success, WarningLevel::Default, text},
#include "dtiger/support/Diagnostics.def"
};

const DiagnosticInfo &getDiagnosticInfo(DiagID id) {
  return diagnosticInfos[std::to_underlying(id)];
}

constexpr size_t maxArgumentBytes = 4096; // Large enough for any path.
constexpr unsigned maxImportNotes = 10;

} // namespace

llvm::StringRef getDiagnosticName(DiagID id) { return getDiagnosticInfo(id).name; }

std::string getWarningOptionName(DiagID id) {
  std::string name = llvm::convertToSnakeFromCamelCase(getDiagnosticName(id));
  std::ranges::replace(name, '_', '-');
  return name;
}

std::vector<DiagID> getWarnings() {
  std::vector<DiagID> warnings;
  for (auto [index, info] : llvm::enumerate(diagnosticInfos))
    if (info.severity == Severity::Warning)
      warnings.push_back(static_cast<DiagID>(index));
  return warnings;
}

std::optional<DiagID> findWarning(llvm::StringRef name) {
  for (DiagID id : getWarnings())
    if (name == getDiagnosticName(id) || name == getWarningOptionName(id))
      return id;
  return std::nullopt;
}

llvm::StringRef getSeverityName(Severity severity) {
  switch (severity) {
  case Severity::Error: return "error";
  case Severity::Warning: return "warning";
  case Severity::Note: return "note";
  }
  std::unreachable();
}

DiagArg::DiagArg(llvm::StringRef value) : text(value.take_front(maxArgumentBytes)) {
  if (value.size() > maxArgumentBytes)
    text += "...";
}

DiagnosticMessage::DiagnosticMessage(DiagID id, SourceRange range, llvm::ArrayRef<DiagArg> args)
    : id(id), range(range) {
  std::array<llvm::StringRef, 4> argTexts;
  llvm::transform(args, argTexts.begin(),
                  [](const DiagArg &arg) { return llvm::StringRef(arg.text); });
  text = llvm::formatv(/*Validate=*/false, getDiagnosticInfo(id).text, argTexts[0], argTexts[1],
                       argTexts[2], argTexts[3]);
}

bool Diagnostics::isWarningEnabled(DiagID id) const {
  if (options.noWarnings)
    return false;
  if (auto entry = options.warningOverrides.find(id); entry != options.warningOverrides.end())
    return entry->second;
  return getDiagnosticInfo(id).level == WarningLevel::Default || options.allWarnings;
}

Diagnostic &Diagnostics::addDiagnostic(Diagnostic diagnostic) {
  const DiagnosticInfo &info = getDiagnosticInfo(diagnostic.id);
  bool isWarning = info.severity == Severity::Warning;
  if (isWarning && !isWarningEnabled(diagnostic.id))
    return ignoredDiagnostic.emplace(std::move(diagnostic));

  uncompilableErrorCount += info.severity == Severity::Error;
  diagnostic.severity = isWarning && options.warningsAreErrors ? Severity::Error : info.severity;
  if (diagnostic.severity == Severity::Error && (!hasErrors() || info.status < lowestStatus))
    lowestStatus = info.status;
  if (options.errorLimit != 0 && pendingDiagnostics.size() >= pruneThreshold) {
    sortAndPruneDiagnostics();
    pruneThreshold = std::max(pruneThreshold, 2 * pendingDiagnostics.size());
  }
  return pendingDiagnostics.emplace_back(std::move(diagnostic));
}

void Diagnostics::sortAndPruneDiagnostics() {
  auto isBeforeInSource = [this](const Diagnostic &first, const Diagnostic &second) {
    return sourceManager.isBefore(first.range.begin, second.range.begin);
  };
  if (!llvm::is_sorted(pendingDiagnostics, isBeforeInSource))
    pendingDiagnostics.sort(isBeforeInSource);

  // Without deduplication, a file that is imported twice would have each error reported twice.
  std::set<std::tuple<const char *, DiagID, std::string>> seenInImports;
  auto isDuplicate = [&](const Diagnostic &diagnostic) {
    SourceLoc loc = diagnostic.range.begin;
    if (!loc.isValid() || !sourceManager.getImportLoc(loc).isValid())
      return false;
    const char *sourcePointer = sourceManager.getText({loc, loc}).data();
    return !seenInImports.emplace(sourcePointer, diagnostic.id, diagnostic.text).second;
  };
  size_t errorCount = 0;
  pendingDiagnostics.remove_if([&](const Diagnostic &diagnostic) {
    if (isDuplicate(diagnostic))
      return true;
    errorCount += diagnostic.severity == Severity::Error;
    return exceedsErrorLimit(errorCount);
  });
  hasDroppedErrors |= exceedsErrorLimit(errorCount);
}

std::vector<Diagnostic> Diagnostics::takeDiagnostics() {
  sortAndPruneDiagnostics();
  std::set<SourceLoc> notedImports;
  for (Diagnostic &diagnostic : pendingDiagnostics) {
    SourceLoc loc = diagnostic.range.begin;
    for (unsigned noteCount = 0; loc.isValid() && noteCount < maxImportNotes; ++noteCount) {
      loc = sourceManager.getImportLoc(loc);
      if (!loc.isValid() || !notedImports.insert(loc).second)
        break;
      diagnostic.addNote(DiagID::ImportedHere, {loc, loc});
    }
  }
  if (std::exchange(hasDroppedErrors, false))
    report(DiagID::TooManyErrors, {}, options.errorLimit);
  std::vector<Diagnostic> result(std::move_iterator(pendingDiagnostics.begin()),
                                 std::move_iterator(pendingDiagnostics.end()));
  pendingDiagnostics.clear();
  return result;
}

} // namespace dtiger
