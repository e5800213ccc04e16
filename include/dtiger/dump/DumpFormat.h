// The output formats of --dump-ast, --dump-frames and --dump-regalloc.
#pragma once

#include <cstdint>

namespace dtiger {

/// `None` means that the dump is disabled.
enum class DumpFormat : uint8_t { None, Text, Dot };

} // namespace dtiger
