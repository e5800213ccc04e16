// Make has no quoting, so special characters are escaped, and paths that cannot be are rejected.
#include "Dependencies.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace dtiger {
namespace {

using llvm::StringRef;

/// The characters that require a backslash differ between targets and prerequisites.
constexpr StringRef specialInTarget = " #:*?[%";
constexpr StringRef specialInPrerequisite = " #:*?[|";

/// Doubles backslashes only before one of `specialCharacters`; elsewhere they are literal.
std::string escapePath(StringRef path, StringRef specialCharacters) {
  std::string escaped;
  size_t backslashCount = 0;
  for (const char byte : path) {
    if (specialCharacters.contains(byte))
      escaped.append(backslashCount + 1, '\\');
    else if (byte == '$')
      escaped += '$';
    escaped += byte;
    backslashCount = byte == '\\' ? backslashCount + 1 : 0;
  }
  return escaped;
}

/// A name of the form `a(b)` denotes an archive member, so `path` must not end in `)`.
bool isValidMakeName(StringRef path) {
  return path.find_first_of("\t\n\r;=") == StringRef::npos && !path.ends_with("\\") &&
         !path.ends_with(")");
}

} // namespace

std::string formatDependencyRules(const Options &options, Diagnostics &diagnostics) {
  const auto formatName = [&](StringRef path, StringRef specialCharacters) {
    if (!isValidMakeName(path))
      diagnostics.report(DiagID::NotAMakeName, {}, path);
    return escapePath(path, specialCharacters);
  };
  const auto &files = diagnostics.getSourceManager().getFiles();
  std::vector<std::string> targets;
  targets.reserve(options.dependencyTargets.size());
  for (const auto &[name, needsEscaping] : options.dependencyTargets)
    targets.push_back(needsEscaping ? formatName(name, specialInTarget) : name);
  std::string rules = llvm::join(targets, " ") + ":";
  for (const SourceFile &file : llvm::drop_begin(files, options.sourcePath == "-"))
    rules += " " + formatName(file.getPath(), specialInPrerequisite);
  rules += '\n';
  if (options.addPhonyTargets)
    for (const SourceFile &file : llvm::drop_begin(files))
      rules += escapePath(file.getPath(), specialInTarget) + ":\n";
  return rules;
}

} // namespace dtiger
