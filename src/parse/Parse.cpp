// Parses a program in at most two sessions.
//
// The fast session passes tokens directly from the lexer to the parser, and aborts without a
// diagnostic at a lexical, syntax or import error. The recovering session lexes each file into a
// buffer, reports its errors, repairs the buffer into a valid token sequence, and passes that to
// the same parser.
//
// An imported file is parsed at its first import only, so the parse time does not depend on the
// number of paths through the import graph. The successful session becomes the program's
// `ImportLoader`.
#include "dtiger/parse/Parse.h"

#include "ASTBuilder.h"
#include "SourceLoader.h"
#include "Trace.h"
#include "recovery/EncodingCheck.h"
#include "recovery/LexicalErrors.h"
#include "recovery/Recovery.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"

#include <map>
#include <memory>

namespace dtiger {
namespace {

enum class ParseMode : uint8_t { Fast, Recovering };

class ParseSession final : public ImportLoader {
public:
  ParseSession(ParseMode mode, Program &program, std::shared_ptr<SourceLoader> sourceLoader,
               SourceManager &sources, Diagnostics &diagnostics)
      : mode(mode), loader(std::move(sourceLoader)), options(loader->getOptions()),
        sources(sources), diagnostics(diagnostics), program(program),
        builder(program, options.dialect, diagnostics) {}

  /// Returns false if `mode` is `Fast` and `file` must be parsed again with error recovery.
  bool parseMainFile(const SourceFile &file) {
    if (parseFile(file, {}))
      return true;
    if (mode == ParseMode::Fast && !builder.hasExceededLimit())
      return false;
    createErrorProgram(file);
    return true;
  }

  void createErrorProgram(const SourceFile &file) {
    builder.finishErrorProgram(sources.enterFile(file));
  }

  bool hasImports() const { return !parsedImports.empty(); }

  llvm::ArrayRef<Decl *> instantiateImport(const ImportDecl &import) override {
    if (hasExceededLimit)
      return {};
    if (++instanceCount > maxImportInstances)
      diagnostics.report(DiagID::TooManyImportInstances, import.range, maxImportInstances);
    else if (exceedsSizeLimit(*import.file))
      reportSourceTooLarge(import.range, diagnostics);
    else if (parseFile(*import.file, import.range.begin))
      return builder.getImportedFile().decls;
    hasExceededLimit = true;
    program.recoveryInfo.hasMissingDeclarations = true;
    return {};
  }

private:
  /// The data that later imports of a file use instead of parsing it again.
  struct ImportSummary {
    ParserLocation location;
    const Decl *entryPoint;
    unsigned importDepth; ///< The number of files in the longest import chain that starts here.
  };

  bool parseFile(const SourceFile &file, SourceLoc importLoc) {
    FileView view{&file, sources.enterFile(file, importLoc)};
    llvm::ArrayRef<Token> tokens;
    if (mode == ParseMode::Recovering) {
      tokens = getRepairedTokens(view, importLoc.isValid());
      if (tokens.empty())
        return false;
    }
    parsedBytes += file.getText().size();
    openFiles.insert(&file);
    unsigned nestedImportDepth = 0;
    bool succeeded = builder.parseFile(view, importLoc.isValid(), tokens, [&](ImportDecl &import) {
      if (!parseImport(file, import))
        builder.stopParsing();
      ImportSummary summary = parsedImports.lookup(import.file);
      import.entryPoint = summary.entryPoint;
      nestedImportDepth = std::max(nestedImportDepth, summary.importDepth);
      return summary.location;
    });
    openFiles.erase(&file);
    if (succeeded && importLoc.isValid()) {
      const ImportedFile &parsed = builder.getImportedFile();
      parsedImports.try_emplace(
          &file, ImportSummary{parsed.location, parsed.entryPoint, nestedImportDepth + 1});
    }
    return succeeded;
  }

  bool exceedsSizeLimit(const SourceFile &file) const {
    return parsedBytes + file.getText().size() > maxSourceBytes;
  }

  /// Returns the repaired tokens of `view`, or an empty array if the file is binary or has a wide
  /// encoding.
  llvm::ArrayRef<Token> getRepairedTokens(FileView view, bool isImport) {
    auto [entry, isNew] = tokenBuffers.try_emplace(view.file);
    std::vector<Token> &tokens = entry->second;
    if (!isNew || diagnoseInvalidEncoding(view, options.dialect, diagnostics))
      return tokens;
    tokens = lexAndReportErrors(view, options.dialect, diagnostics);
    if (options.lexerTrace)
      traceTokens(view, tokens, *options.lexerTrace);
    tokens = repairSyntaxErrors(view, std::move(tokens), isImport, program, diagnostics);
    if (options.parserTrace)
      traceParser(view, tokens, isImport, *options.parserTrace);
    return tokens;
  }

  /// Resolves `import` and parses its file if necessary. Returns whether parsing can continue.
  bool parseImport(const SourceFile &importer, ImportDecl &import) {
    if (!options.followsImports)
      return true;
    const auto &[file, error, realPath, violatesRestriction] =
        loader->resolveImport(importer, import.path);
    auto summary = parsedImports.find(file);
    bool isFirstImport = summary == parsedImports.end();
    bool isTooLarge =
        error == std::errc::file_too_large || (file && isFirstImport && exceedsSizeLimit(*file));
    bool isTooDeep =
        openFiles.size() + (isFirstImport ? 0 : summary->second.importDepth - 1) > maxImportDepth;
    if (file && !isTooLarge && !isTooDeep && !openFiles.contains(file)) {
      import.file = file;
      import.realPath = realPath;
      if (!isFirstImport)
        return true;
      if (!parseFile(*file, import.range.begin))
        return false;
      import.decls = builder.getImportedFile().decls;
      return true;
    }
    if (mode == ParseMode::Fast)
      return false;
    if (isTooLarge) {
      reportSourceTooLarge(import.range, diagnostics);
    } else if (!file) {
      if (violatesRestriction)
        diagnostics.report(DiagID::RestrictedImport, import.range, import.path);
      else
        diagnostics.report(error ? DiagID::CannotRead : DiagID::ImportNotFound, import.range,
                           import.path, error.message());
      program.recoveryInfo.hasMissingDeclarations = true;
      return true;
    } else if (openFiles.contains(file)) {
      diagnostics.report(DiagID::ImportCycle, import.range, file->getPath());
    } else {
      diagnostics.report(DiagID::ImportsTooDeep, import.range, maxImportDepth);
    }
    return false;
  }

  ParseMode mode;
  std::shared_ptr<SourceLoader> loader;
  const ParseOptions &options;
  SourceManager &sources;
  Diagnostics &diagnostics;
  Program &program;
  ASTBuilder builder;
  llvm::SmallPtrSet<const SourceFile *, 8> openFiles;
  llvm::DenseMap<const SourceFile *, ImportSummary> parsedImports;
  std::map<const SourceFile *, std::vector<Token>> tokenBuffers;
  size_t parsedBytes = 0;
  size_t instanceCount = 0;
  bool hasExceededLimit = false;
};

} // namespace

std::unique_ptr<Program> parseProgram(const SourceFile &file, const ParseOptions &options,
                                      SourceManager &sources, Diagnostics &diagnostics) {
  auto loader = std::make_shared<SourceLoader>(options, sources, diagnostics);
  bool isRejected = !loader->checkRestriction(file) ||
                    (options.dialect == Dialect::Epita && !loader->checkExpandedSize(file));
  auto parseProgramInMode = [&](ParseMode mode) -> std::unique_ptr<Program> {
    auto program = std::make_unique<Program>();
    program->dialect = options.dialect;
    auto session = std::make_unique<ParseSession>(mode, *program, loader, sources, diagnostics);
    if (isRejected)
      session->createErrorProgram(file);
    else if (!session->parseMainFile(file))
      return nullptr;
    if (session->hasImports())
      program->importLoader = std::move(session);
    return program;
  };
  if (!options.lexerTrace && !options.parserTrace)
    if (std::unique_ptr<Program> program = parseProgramInMode(ParseMode::Fast))
      return program;
  return parseProgramInMode(ParseMode::Recovering);
}

} // namespace dtiger
