// Access to the mark bitmap and the remembered set. Each has one bit for every heap word, whose
// position is computed from the word's address alone.
#pragma once

#include "runtime/abi/Abi.h"

#include <bit>

namespace dtiger::runtime {

/// The number of heap bytes that one bitmap word covers.
constexpr size_t bytesPerBitmapWord = size_t{1} << bitmapShift;

/// Returns the word of `bitmap` that contains the bit for `address`.
inline uint64_t &getBitmapWord(uintptr_t bitmap, const void *address) {
  const uintptr_t index = reinterpret_cast<uintptr_t>(address) >> bitmapShift;
  return *reinterpret_cast<uint64_t *>(bitmap + index * sizeof(uint64_t));
}

inline unsigned getBitIndex(const void *address) {
  return (reinterpret_cast<uintptr_t>(address) / sizeof(void *)) % 64;
}

inline uint64_t getBitMask(const void *address) { return uint64_t{1} << getBitIndex(address); }

inline bool isMarked(const void *object) {
  return (getBitmapWord(tiger_bitmaps.marks, object) & getBitMask(object)) != 0;
}

inline bool isRemembered(const void *slot) {
  return (getBitmapWord(tiger_bitmaps.rememberedSet, slot) & getBitMask(slot)) != 0;
}

/// Sets the nonzero `bits` in `word` of the remembered set, and logs `word` if it was zero, so that
/// the collector visits only nonzero words.
inline void setRememberedBits(uint64_t &word, uint64_t bits) {
  const uint64_t oldWord = word;
  word = oldWord | bits;
  if (oldWord == 0) [[unlikely]]
    tiger_log_remembered_word(&word);
}

inline void addToRememberedSet(const void *slot) {
  setRememberedBits(getBitmapWord(tiger_bitmaps.rememberedSet, slot), getBitMask(slot));
}

/// Calls `visit` with each address whose bit is set in `word`. Bit 0 corresponds to `start`.
template <typename Visitor> void forEachSetBit(uint64_t word, char *start, Visitor visit) {
  for (; word != 0; word &= word - 1)
    visit(start + std::countr_zero(word) * sizeof(void *));
}

} // namespace dtiger::runtime
