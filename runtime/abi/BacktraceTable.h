// The table from which a failing program computes its backtrace. It maps the return address of each
// call to the source positions of that call and of the inlined calls around it, and to the size of
// the stack frame. It consists of 32-bit words and strings, and needs no relocation at load time.
#pragma once

#include <cstdint>

namespace dtiger::runtime {

/// The header of the table. These arrays follow it, in this order:
///
///     uint32_t functionOffsets[functionCount]  the start of each function, ascending
///     uint32_t returnOffsets[callSiteCount]    the return address of each call site, ascending
///     Function functions[functionCount]
///     CallSite callSites[callSiteCount]
///     Location inlinedCalls[inlinedCallCount]
///     Position positions[positionCount]
///     Scope    scopes[scopeCount]
///     char     strings[]                       each terminated by NUL
///
/// The first two hold offsets from the start of the code. Each partition of the program has a
/// table.
struct BacktraceTable {
  static constexpr unsigned maxCount = 32;
  static constexpr uint32_t none = UINT32_MAX;

  enum class FunctionKind : uint32_t {
    Regular,
    EntryPoint,
    Outlined, ///< A region of its caller, with which it shares one line of the backtrace.
  };

  /// The frame of a machine function. Its base is the address above the return address on x86-64,
  /// and the stack pointer at entry elsewhere.
  struct Function {
    uint32_t frameSize;           ///< From the stack pointer to the base; `none` if it varies.
    uint32_t returnAddressOffset; ///< From the saved return address to the base; 0 if not saved.
    uint32_t poppedSize;          ///< The size of the stack arguments that the function pops.
    FunctionKind kind;
  };

  /// A call. If its function was inlined, `inlinedAt` is an index into `inlinedCalls`, else `none`.
  struct Location {
    uint32_t positionIndex;
    uint32_t inlinedAt;
  };

  struct CallSite {
    Location location;
    uint32_t poppedSize; ///< The size of the stack arguments that the callee pops.
  };

  /// No two positions are equal. `line` and `column` are 0 if unknown.
  struct Position {
    uint32_t scopeIndex;
    uint32_t line;
    uint32_t column;
  };

  /// A Tiger function and a source file, as offsets into `strings`.
  struct Scope {
    uint32_t functionName;
    uint32_t fileName;
  };

  int32_t nextOffset; ///< From this header to that of the next partition; 0 in the last.
  int32_t codeOffset; ///< From this header to the start of the code.
  uint32_t codeSize;
  uint32_t functionCount;
  uint32_t callSiteCount;
  uint32_t inlinedCallCount;
  uint32_t positionCount;
  uint32_t scopeCount;
};

/// Defined by the compiled program, unless another tool generated its machine code.
extern "C" [[gnu::weak]] const BacktraceTable tiger_backtrace_table;

/// Sets the `table` of the running program. If it is null, errors have no backtrace.
void setBacktraceTable(const BacktraceTable *table);

} // namespace dtiger::runtime
