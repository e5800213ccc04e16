// A phase ends when the next one begins. The durations of a repeated phase are accumulated.
#include "PhaseTimer.h"

#include "CrashReport.h"

#include "llvm/Support/FormatVariadic.h"

namespace dtiger {

void PhaseTimer::beginPhase(const char *phase) {
  setCurrentPhase(phase);
  endPhase();
  currentPhase = phase;
}

void PhaseTimer::endPhase() {
  const Clock::time_point now = Clock::now();
  if (!currentPhase.empty())
    phaseDurations[currentPhase] += now - phaseStartTime;
  phaseStartTime = now;
}

void PhaseTimer::printTimes(llvm::raw_ostream &out) {
  endPhase();
  if (phaseDurations.empty())
    return;
  using Milliseconds = std::chrono::duration<double, std::milli>;
  const Milliseconds totalDuration =
      llvm::sum_of(llvm::make_second_range(phaseDurations), Clock::duration());
  const auto printRow = [&](llvm::StringRef name, Milliseconds duration) {
    name.consume_back(" of");
    out << llvm::formatv("{0,10:F2} ms {1,5:P0}  {2}\n", duration.count(), duration / totalDuration,
                         name);
  };
  for (const auto &[phase, duration] : phaseDurations)
    printRow(phase, duration);
  printRow("total", totalDuration);
}

} // namespace dtiger
