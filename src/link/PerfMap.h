// Tells `perf` the names of the functions that the JIT links.
#pragma once

#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"

namespace dtiger {

/// Makes `layer` write /tmp/perf-PID.map when it links an object. The file is never removed,
/// because `perf report` reads it after the program has exited.
void addPerfMapPlugin(llvm::orc::ObjectLinkingLayer &layer);

} // namespace dtiger
