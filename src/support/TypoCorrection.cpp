// Uses LLVM's edit distance, but counts a transposition of two characters as one edit.
#include "dtiger/support/TypoCorrection.h"

#include <algorithm>

namespace dtiger {

std::optional<unsigned> getTypoDistance(llvm::StringRef typo, llvm::StringRef candidate) {
  constexpr size_t maxTypoLength = 64; // The edit distance takes quadratic time.
  if (typo.size() > maxTypoLength)
    return std::nullopt;
  unsigned maxDistance = (typo.size() + 1) / 3;
  unsigned distance =
      typo.edit_distance_insensitive(candidate, /*AllowReplacements=*/true, maxDistance + 1);
  if (distance == 2 && std::ranges::is_permutation(typo, candidate))
    distance = 1;
  return distance <= maxDistance ? std::optional(distance) : std::nullopt;
}

} // namespace dtiger
