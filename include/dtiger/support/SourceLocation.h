// Source locations, compact enough to store in every AST node. A SourceManager decodes them.
#pragma once

#include <compare>
#include <cstdint>

namespace dtiger {

/// An offset into the single address space in which a SourceManager lays out all its files.
/// `SourceLoc{}` is the invalid location.
struct SourceLoc {
  uint32_t offset;

  bool isValid() const { return offset != 0; }
  SourceLoc operator+(uint32_t byteCount) const { return {offset + byteCount}; }
  auto operator<=>(const SourceLoc &) const = default;
};

/// The bytes from `begin` up to, but not including, `end`.
struct SourceRange {
  SourceLoc begin;
  SourceLoc end;

  bool operator==(const SourceRange &) const = default;
};

} // namespace dtiger
