// Tracks the current phase, for a crash report and for -ftime-report.
#pragma once

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/raw_ostream.h"

#include <chrono>

namespace dtiger {

class PhaseTimer {
public:
  /// Ends the previous phase. `phase` is a string literal, which a crash report prints before the
  /// name of the input file.
  void beginPhase(const char *phase);
  void printTimes(llvm::raw_ostream &out);

private:
  using Clock = std::chrono::steady_clock;
  void endPhase();

  llvm::SmallMapVector<llvm::StringRef, Clock::duration, 16> phaseDurations;
  llvm::StringRef currentPhase;
  Clock::time_point phaseStartTime;
};

} // namespace dtiger
