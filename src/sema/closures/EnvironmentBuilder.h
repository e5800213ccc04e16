// Computes the environments of the escaping functions, and the frames that remain.
#pragma once

#include "FunctionSummaries.h"

namespace dtiger {

class EnvironmentBuilder {
public:
  EnvironmentBuilder(ClosureConversion &conversion, const FunctionSummaries &summaries)
      : conversion(conversion), summaries(summaries) {}

  void buildEnvironments();

private:
  void findFreeDecls();
  void findGlobals(const FunctionDecl &main);
  std::vector<llvm::SmallVector<const FunctionDecl *, 1>> findRecursiveGroups() const;
  void createEnvironment(llvm::ArrayRef<const FunctionDecl *> functions);
  /// Returns the variable that a reference to `decl` accesses, or null if there is none.
  const VarDecl *getAccessedVariable(const Decl &decl) const;
  void addAccess(const FunctionDecl &user, const Decl &decl);
  void classifyCaptures(const Environment &environment);
  void defineType(Environment &environment);
  RecordType *createRecordType(const llvm::Twine &name, llvm::ArrayRef<RecordField> fields);
  void assignFrameVariables(const FunctionDecl &function);

  ClosureConversion &conversion;
  const FunctionSummaries &summaries;
  /// What each escaping function, and every function in it, refers to outside that function.
  llvm::DenseMap<const FunctionDecl *, llvm::SmallSetVector<const Decl *, 4>> freeDecls;
  llvm::DenseSet<const VarDecl *> globals;
  /// The number of environments that capture each variable.
  llvm::DenseMap<const VarDecl *, unsigned> captureCounts;
  /// The variables that source code uses other than through an environment.
  llvm::DenseSet<const VarDecl *> directlyUsedVariables;
  llvm::DenseSet<const VarDecl *> variablesInFrames;
  llvm::DenseMap<const Environment *, VarDecl *> environmentVariables;
};

} // namespace dtiger
