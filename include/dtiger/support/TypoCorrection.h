// Finds the candidate with the smallest edit distance from a misspelled word.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace dtiger {

/// The edit distance between `typo` and `candidate`, or `nullopt` if it exceeds about one edit per
/// three characters of `typo`. The comparison is case-insensitive.
std::optional<unsigned> getTypoDistance(llvm::StringRef typo, llvm::StringRef candidate);

/// Selects the candidate with the smallest edit distance from `typo`; on a tie, the first one
/// added.
template <class Candidate> class TypoCorrector {
public:
  explicit TypoCorrector(llvm::StringRef typo) : typo(typo) {}

  void addCandidate(llvm::StringRef spelling, Candidate candidate) {
    std::optional<unsigned> distance = getTypoDistance(typo, spelling);
    if (distance && *distance < bestDistance) {
      bestDistance = *distance;
      bestCandidate = std::move(candidate);
    }
  }

  /// Returns `Candidate{}` if no candidate was within the maximum distance.
  Candidate getBestCandidate() const { return bestCandidate; }

private:
  llvm::StringRef typo;
  unsigned bestDistance = ~0U;
  Candidate bestCandidate{};
};

/// Searching all names for each of many errors would take quadratic time, so a phase stops
/// correcting typos after it has examined `maxCandidateCount` candidates.
class TypoCorrectionLimit {
public:
  /// Adds `candidateCount` to the total and returns whether the total is within the limit.
  bool tryAddCandidates(size_t candidateCount) {
    totalCandidateCount += candidateCount;
    return totalCandidateCount <= maxCandidateCount;
  }

private:
  static constexpr size_t maxCandidateCount = 2'000'000;
  size_t totalCandidateCount = 0;
};

} // namespace dtiger
