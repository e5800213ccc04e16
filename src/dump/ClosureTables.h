// The part of the frame dump that describes the heap: environments, the variables that left the
// stack, and the layouts and vtables of classes.
#pragma once

#include "FrameTables.h"

#include "dtiger/irgen/ClassLayout.h"
#include "dtiger/support/SourceManager.h"

#include <string>
#include <vector>

namespace dtiger {

/// Returns `LINE:COLUMN`, preceded by the path unless `loc` is in the main file.
std::string formatLocation(const SourceManager &sources, SourceLoc loc);

class ClosureTables {
public:
  ClosureTables(const Program &program, const ClosureConversion &closures,
                TypeLowering &typeLowering, const SourceManager &sources);

  /// Completes "`function` ...", which must be escaping.
  std::string formatEscapeReason(const FunctionDecl &function) const;
  /// `variables` are all those of `function`.
  std::vector<Table> getTables(const FunctionDecl &function,
                               llvm::ArrayRef<const VarDecl *> variables) const;

private:
  Table getEnvironmentTable(const Environment &environment) const;
  Table getCapturedVariableTable(llvm::ArrayRef<const VarDecl *> variables) const;
  Table getLayoutTable(const ClassType &type) const;
  Table getVTable(const ClassType &type) const;

  const ClosureConversion &closures;
  TypeLowering &typeLowering;
  const ClassLayout classLayout;
  const SourceManager &sources;
  llvm::DenseMap<const FunctionDecl *, llvm::SmallVector<const ClassType *>> classesByFunction;
};

} // namespace dtiger
