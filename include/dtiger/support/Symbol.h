// Interned identifiers. Two symbols are equal exactly when their pointers are, and each has a dense
// index, so that a table keyed by symbol can be a vector.
#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"

#include <cstdint>

namespace dtiger {

class Symbol {
public:
  Symbol() = default;

  llvm::StringRef getText() const { return entry->getKey(); }
  /// Zero-based, in the order in which the symbols were interned.
  uint32_t getIndex() const { return entry->getValue(); }
  bool operator==(const Symbol &) const = default;

private:
  friend class SymbolInterner;
  explicit Symbol(const llvm::StringMapEntry<uint32_t> &entry) : entry(&entry) {}

  const llvm::StringMapEntry<uint32_t> *entry;
};

class SymbolInterner {
public:
  Symbol internSymbol(llvm::StringRef text) {
    return Symbol(*symbols.try_emplace(text, symbols.size()).first);
  }
  bool contains(llvm::StringRef text) const { return symbols.contains(text); }
  uint32_t size() const { return symbols.size(); }

private:
  llvm::StringMap<uint32_t, llvm::BumpPtrAllocator> symbols;
};

} // namespace dtiger
