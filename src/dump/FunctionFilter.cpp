// Matches --function against qualified function names, and maps the matches to IR symbol names.
#include "dtiger/dump/FunctionFilter.h"

#include "dtiger/ir/SymbolNames.h"
#include "dtiger/support/TypoCorrection.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"

namespace dtiger {

std::string getSymbolName(const FunctionDecl &function) {
  return function.parent || function.isPrimitive() ? function.getMangledName()
                                                   : entryPointName.str();
}

namespace {

/// Calls `callback` with each name that selects `function`, such as `g`, `main.f.g.2` and `f.g.2`.
void forEachSelector(const FunctionDecl &function,
                     llvm::function_ref<void(llvm::StringRef)> callback) {
  callback(function.id.getText());
  const std::string symbolName = getSymbolName(function);
  // No selector starts at a discriminator, which distinguishes functions of the same name.
  for (llvm::StringRef suffix = symbolName; !suffix.empty(); suffix = suffix.split('.').second)
    if (!llvm::isDigit(suffix.front()))
      callback(suffix);
}

void reportUnknownFunction(const Program &program, llvm::StringRef name, Diagnostics &diagnostics) {
  TypoCorrector<std::string> corrector(name);
  for (const FunctionDecl *function : program.functions)
    forEachSelector(*function, [&](llvm::StringRef selector) {
      if (selector.count('.') == name.count('.'))
        corrector.addCandidate(selector, selector.str());
    });
  diagnostics.report(corrector.getBestCandidate().empty() ? DiagID::NoSuchFunction
                                                          : DiagID::MisspeltFunctionOption,
                     {}, name, corrector.getBestCandidate());
}

} // namespace

std::vector<const FunctionDecl *> findFunctions(const Program &program, llvm::StringRef name,
                                                Diagnostics &diagnostics) {
  std::vector<const FunctionDecl *> matches;
  for (const FunctionDecl *function : program.functions) {
    // A fully qualified name selects one function, even if it is also a suffix of another name.
    if (function->parent && !function->isPrimitive() && function->getMangledName() == name)
      return {function};
    bool isSelected = false;
    forEachSelector(*function, [&](llvm::StringRef selector) { isSelected |= selector == name; });
    if (isSelected)
      matches.push_back(function);
  }
  if (matches.empty())
    reportUnknownFunction(program, name, diagnostics);
  return matches;
}

std::vector<const FunctionDecl *> findDefinitions(const Program &program,
                                                  const std::optional<std::string> &name,
                                                  Diagnostics &diagnostics) {
  std::vector<const FunctionDecl *> decls(program.functions.begin(), program.functions.end());
  if (name)
    decls = findFunctions(program, *name, diagnostics);
  if (std::erase_if(decls, std::mem_fn(&FunctionDecl::isPrimitive)) > 0 && decls.empty())
    diagnostics.report(DiagID::FunctionIsPrimitive, {}, name.value_or(""));
  return decls;
}

std::vector<const llvm::Function *> findIRFunctions(llvm::ArrayRef<const FunctionDecl *> decls,
                                                    const llvm::Module &module,
                                                    const std::optional<std::string> &functionName,
                                                    Diagnostics &diagnostics) {
  llvm::StringSet<> names;
  for (const FunctionDecl *decl : decls)
    names.insert(getSymbolName(*decl));
  std::vector<const llvm::Function *> matches;
  for (const llvm::Function &function : module)
    if (!function.isDeclarationForLinker() &&
        (!functionName || names.contains(function.getName().split(outlinedRegionSuffix).first)))
      matches.push_back(&function);
  if (functionName && matches.empty())
    diagnostics.report(DiagID::FunctionOptimizedAway, {}, *functionName);
  return matches;
}

} // namespace dtiger
