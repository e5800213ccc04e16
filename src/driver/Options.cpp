// Resolves the parsed arguments, once: the action, the last phase, and the defaults that depend on
// them. The rest of the driver only reads the result.
#include "ArgumentParser.h"
#include "OutputFile.h"

#include "llvm/Support/Path.h"

namespace dtiger {
namespace {

using enum ActionKind;
using llvm::StringRef;

std::string replaceExtension(StringRef path, StringRef extension) {
  llvm::SmallString<128> result(path == "-" ? "stdin" : path);
  llvm::sys::path::replace_extension(result, extension);
  return result.str().str();
}

/// Returns the action of an option such as -c or --run, if any. Reports conflicts.
std::optional<ActionKind> getExplicitAction(ParsedArguments &parsed, Diagnostics &diagnostics) {
  using ActionOption = ParsedArguments::ActionOption;
  std::vector<ActionOption> &actionOptions = parsed.actionOptions;
  if (actionOptions.empty())
    return std::nullopt;
  // As in Clang, `-S -emit-llvm` selects textual IR.
  if (std::ranges::contains(actionOptions, EmitLLVM, &ActionOption::action))
    std::erase_if(actionOptions, [](ActionOption option) { return option.action == EmitAssembly; });
  const ActionOption firstOption = actionOptions.front();
  const auto conflictingOption = std::ranges::find_if(actionOptions, [&](ActionOption option) {
    return option.action != firstOption.action ||
           (option.action == Run && option.spelling != firstOption.spelling);
  });
  if (conflictingOption != actionOptions.end())
    diagnostics.report(DiagID::ConflictingOptions, {}, conflictingOption->spelling,
                       firstOption.spelling);
  else if (firstOption.action == Run && parsed.explicitOutput)
    diagnostics.report(DiagID::ConflictingOptions, {}, "-o", firstOption.spelling);
  return firstOption.action;
}

void resolveAction(ParsedArguments &parsed, Diagnostics &diagnostics) {
  const std::optional<ActionKind> explicitAction = getExplicitAction(parsed, diagnostics);
  const bool hasDump = parsed.dumpASTFormat != DumpFormat::None ||
                       parsed.dumpFramesFormat != DumpFormat::None || parsed.dumpIR ||
                       parsed.dumpCfg || parsed.dumpsRegalloc();
  if (hasDump && parsed.hasObjectOption && !diagnostics.hasErrors())
    diagnostics.report(DiagID::DumpWithObject, {});
  // `stopPhase` takes precedence over the action, except in the dragon-tiger course's `-t -e` and
  // `-i --object FILE`.
  if (parsed.stopPhase && (hasDump || !(parsed.printsResult || parsed.hasObjectOption))) {
    parsed.action = hasDump ? Dump : Check;
    parsed.lastPhase = *parsed.stopPhase;
    parsed.printsResult = false;
  } else if (explicitAction) {
    parsed.action = *explicitAction;
    parsed.lastPhase = parsed.action == EmitLLVM ? Phase::GenerateIR : Phase::GenerateCode;
  } else if ((parsed.traceLexer || parsed.traceParser) && !parsed.explicitOutput) {
    parsed.action = Check;
    parsed.lastPhase = Phase::Parse;
  } else if (parsed.linkInputs.empty() && parsed.explicitOutput.value_or("").ends_with(".o")) {
    parsed.action = EmitObject;
  }
  // Textual IR is meant to be read, so it is optimised only with an explicit -O.
  parsed.promotesVariables = parsed.dumpsRegalloc() && !parsed.explicitOptLevel;
  parsed.optLevel = parsed.explicitOptLevel.value_or(
      parsed.runsPhase(Phase::GenerateCode) && !parsed.promotesVariables ? 2 : 0);
}

void checkInputs(const Options &options, Diagnostics &diagnostics) {
  const auto linkFile = std::ranges::find_if(options.linkInputs, &LinkInput::isFile);
  const bool hasLinkFile = linkFile != options.linkInputs.end();
  if (options.functionFilter && !llvm::is_contained({Dump, EmitLLVM, Explore}, options.action))
    diagnostics.report(DiagID::OptionNeedsDump, {});
  else if (hasLinkFile && options.isRestricted)
    diagnostics.report(DiagID::ConflictingOptions, {}, linkFile->value, "--restricted");
  else if (hasLinkFile && !options.linksProgram())
    diagnostics.report(DiagID::UnusedLinkInput, {}, linkFile->value);
  else if (!options.sourcePath && (!hasLinkFile || options.printsResult))
    diagnostics.report(DiagID::NoInput, {});
}

void resolveOutputPaths(ParsedArguments &parsed) {
  const std::string sourceName = llvm::sys::path::filename(parsed.sourcePath.value_or("-")).str();
  if (parsed.explicitOutput)
    parsed.outputPath = *parsed.explicitOutput;
  else if (parsed.action == LinkExecutable)
    parsed.outputPath = "a.out";
  else if (parsed.action == Explore)
    parsed.outputPath = replaceExtension(sourceName, "html");
  else if (parsed.action == EmitObject || parsed.action == EmitAssembly)
    parsed.outputPath = replaceExtension(sourceName, parsed.action == EmitObject ? "o" : "s");

  if (!parsed.sourcePath)
    parsed.dependencyFile.reset();
  else if (parsed.writesDependencies && !parsed.dependencyFile)
    parsed.dependencyFile =
        replaceExtension(isStream(parsed.outputPath) ? sourceName : parsed.outputPath, "d");
  if (parsed.dependencyFile && parsed.dependencyTargets.empty())
    parsed.dependencyTargets.push_back({parsed.outputPath == "-"
                                            ? replaceExtension(*parsed.dependencyFile, "o")
                                            : parsed.outputPath,
                                        /*needsEscaping=*/true});
}

void resolveTarget(ParsedArguments &parsed, Diagnostics &diagnostics) {
  if (!parsed.targetName)
    return;
  const TargetABI *target = findTargetABI(*parsed.targetName);
  if (!target) {
    diagnostics.report(DiagID::UnknownTarget, {}, *parsed.targetName);
    return;
  }
  parsed.target = target;
  if (!target->isHost() && (parsed.intelSyntax || parsed.cpu == "native"))
    diagnostics.report(DiagID::ConflictingOptions, {},
                       parsed.intelSyntax ? "-masm=intel" : "-march=native",
                       "--target=" + *parsed.targetName);
}

void resolveColor(ParsedArguments &parsed) {
  const bool usesColorByDefault = getDefaultDiagnosticFormat() == DiagnosticFormat::ColoredText;
  if (parsed.diagnosticFormat == DiagnosticFormat::Text &&
      parsed.useColor.value_or(usesColorByDefault))
    parsed.diagnosticFormat = DiagnosticFormat::ColoredText;
}

} // namespace

Options parseOptions(const std::vector<std::string> &arguments, Diagnostics &diagnostics) {
  ParsedArguments parsed = parseArguments(arguments, diagnostics);
  resolveColor(parsed);
  if (!diagnostics.hasErrors())
    resolveTarget(parsed, diagnostics);
  if (parsed.queryAction) {
    parsed.action = *parsed.queryAction;
  } else if (!diagnostics.hasErrors()) {
    resolveAction(parsed, diagnostics);
    resolveOutputPaths(parsed);
    if (!diagnostics.hasErrors())
      checkInputs(parsed, diagnostics);
  }
  return std::move(static_cast<Options &>(parsed));
}

} // namespace dtiger
