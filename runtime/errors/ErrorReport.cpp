#include "runtime/errors/ErrorReport.h"

#include "runtime/errors/Backtrace.h"
#include "runtime/errors/JsonReport.h"
#include "runtime/io/StandardIO.h"

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace dtiger::runtime {
namespace {

const char *programSourceName = "";
bool isJsonFormat = false;

void printEntry(const BacktraceEntry &entry) {
  if (!entry.function) {
    printDiagnostic("  ... %zu more %s", entry.callCount, entry.callCount == 1 ? "call" : "calls");
    return;
  }
  const auto [file, line, column] = entry.location;
  char position[32] = "";
  if (line != 0)
    std::snprintf(position, sizeof position, column != 0 ? ":%d:%d" : ":%d", line, column);
  char count[32] = "";
  if (entry.callCount > 1)
    std::snprintf(count, sizeof count, " (%zu times)", entry.callCount);
  printDiagnostic("  in %s at %s%s%s", entry.function, file, position, count);
}

} // namespace

void initializeErrorReports(const char *sourceName) {
  programSourceName = sourceName;
  const char *setting = std::getenv("TIGER_ERROR_FORMAT");
  const std::string_view format = setting ? setting : "";
  isJsonFormat = format == "json";
  if (!isJsonFormat && !format.empty() && format != "text")
    tiger_runtime_error({}, "TIGER_ERROR_FORMAT is '%s', but must be text or json", setting);
}

void printErrorReport(SourceLocation location, const char *message) {
  // Both precede any output, because they probe the stack and so may report an overflow instead.
  tryFlushOutput();
  const Backtrace backtrace = captureBacktrace();
  if (isJsonFormat) {
    printJsonReport(location, message, backtrace);
    return;
  }
  if (location.file)
    printDiagnostic("%s:%d:%d: runtime error: %s", location.file, location.line, location.column,
                    message);
  else
    printDiagnostic("%s: runtime error: %s", programSourceName, message);
  for (const BacktraceEntry &entry : backtrace)
    printEntry(entry);
}

} // namespace dtiger::runtime
