// Translates the driver's `Options` into the options of each phase.
#pragma once

#include "dtiger/codegen/Target.h"
#include "dtiger/driver/Options.h"
#include "dtiger/dump/ASTDump.h"
#include "dtiger/frontend/CompilerInstance.h"
#include "dtiger/irgen/IRGen.h"

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace dtiger {

FrontendOptions getFrontendOptions(const Options &options);
ASTDumpOptions getASTDumpOptions(const Options &options);
IROptions getIROptions(const Options &options);
bool needsRootFrames(const Options &options);
/// Returns true if no phase requires the IR of the whole module.
bool shouldCompileEachFunction(const Options &options);
CodeFormat getCodeFormat(const Options &options);

/// Also parses the -mllvm options. Reports an error and returns null if they or the CPU are
/// invalid.
std::unique_ptr<Target> createTarget(const Options &options, Diagnostics &diagnostics);

/// Returns nullopt if the size of the program is to decide.
std::optional<unsigned> getRequestedPartitionCount(const Options &options);
unsigned getThreadCount(const Options &options);

std::unique_ptr<llvm::LLVMContext> createContext(const Options &options);
/// Creates an empty module for the program.
std::unique_ptr<llvm::Module> createModule(const Target &target, const Options &options,
                                           llvm::LLVMContext &context);

} // namespace dtiger
