// The interface between compiled programs and the runtime: object layouts and entry points. The
// compiler derives its IR declarations from this header, so they always match the definitions.
#pragma once

#include <cstddef>
#include <cstdint>

namespace dtiger::runtime {

/// A 16-byte value that points to `size` immutable bytes. Several strings may share one buffer.
/// At least `stringPadding` bytes after the last byte are readable.
struct String {
  const char *bytes;
  alignas(8) int32_t size;
  /// The number of unused bytes in the buffer when the string was created: after the string if
  /// positive, before it if negative. See strings/StringBuffer.h.
  int32_t spareCapacity;
#ifndef __x86_64__
  /// Makes Clang pass a string by address, which tools/scalarize-strings turns into two scalars.
  [[no_unique_address]] struct NonTrivialCopy {
    NonTrivialCopy() = default;
    constexpr NonTrivialCopy(const NonTrivialCopy & /*other*/) {}
    NonTrivialCopy &operator=(const NonTrivialCopy &) = default;
  } passedByAddress{};
#endif
};
static_assert(sizeof(String) == 16);
constexpr size_t stringPadding = 8;
constexpr int32_t maxIntTextSize = sizeof "-2147483648" - 1;
/// The `spareCapacity` of a string that may be a small slice of a large buffer.
constexpr int32_t viewCapacity = INT32_MIN;

/// An array header. The elements follow it, aligned for vector instructions.
struct alignas(16) Array {
  int32_t length;
};

/// The layout of a record, which has no header: reference fields, string fields, then int fields.
/// A function value counts as a string: its first word may point into the heap.
struct ObjectLayout {
  uint32_t size; ///< In bytes.
  uint32_t referenceFieldCount;
  uint32_t stringFieldCount;
};
constexpr size_t recordAlignment = 8;

/// A run of reference fields and then string fields in an instance of a class, which has the
/// attributes of each ancestor in turn. A list of segments ends with an `offset` of zero.
struct SlotSegment {
  constexpr size_t getStringsOffset(size_t pointerSize) const {
    return (offset + referenceCount * pointerSize + alignof(String) - 1) & -alignof(String);
  }

  uint32_t offset;
  uint32_t referenceCount;
  uint32_t stringCount;
};

/// Determines how the collector scans an object for pointers.
enum class ObjectKind : uint8_t { Record, PointerFree, ReferenceArray, StringArray, Instance };

struct Block;

/// Allocates objects of one layout. A program defines one allocator for each record layout, with
/// every member except `layout` and `objectKind` initialised to zero.
struct SizeClassAllocator {
  ObjectLayout layout;
  ObjectKind objectKind;
  char *cursor;          ///< The next free cell, unless it equals `limit`.
  char *limit;           ///< The end of the free run that contains `cursor`.
  char *blockEnd;        ///< The end of the last cell of the block that contains `cursor`.
  Block *reusableBlocks; ///< A linked list of other blocks that have free cells.
};

/// An allocator for `ObjectKind::Instance` is followed by its list of segments, at this offset.
constexpr size_t slotSegmentsOffset = 64;
static_assert(sizeof(SizeClassAllocator) <= slotSegmentsOffset);

/// The base addresses of two bitmaps, each with one bit for every heap word. They are biased so
/// that `address >> bitmapShift` is the index of the bitmap word for `address`.
struct Bitmaps {
  /// Has a bit set for the first word of each old object: one that has survived a collection.
  uintptr_t marks;
  /// Has a bit set for each slot of an old object that was assigned since the last collection.
  uintptr_t rememberedSet;
};
constexpr unsigned bitmapShift = sizeof(void *) == 8 ? 9 : 8;

/// Selects the slots of a `RootFrame` that hold roots. If odd, bit `index + 1` selects slot
/// `index`. If even, it is the address of a `RootTable`, or zero for no slot.
using RootMap = uintptr_t;

/// Selects the slots of `remainingMap`, and `rangeCount` half-open ranges of slot indices, which
/// follow it as pairs of words.
struct RootTable {
  RootMap remainingMap;
  uintptr_t rangeCount;
};

/// The header of the roots of one active call, on its stack. Pointer-sized slots follow it. A
/// function roots the pointers that it needs after a call, and the callee roots its own parameters.
struct RootFrame {
  const RootFrame *parent;
  RootMap map;
};

/// The unread range of the input buffer, or the writable range of the output buffer.
struct StreamBuffer {
  char *cursor;
  char *limit;
};

constexpr int runtimeErrorExitStatus = 120;

/// A slow path saves the caller's registers itself, so that the fast path needs no spills.
#if defined(__x86_64__) || defined(__aarch64__)
#define TIGER_SLOW_PATH [[clang::preserve_most]]
#else
#define TIGER_SLOW_PATH
#endif

// An entry point that implements a Tiger builtin has the name of that builtin.
extern "C" {
// Defined by the compiled program.
void tiger_main();
extern const char tiger_source_name[];

/// Whether the program may execute AVX2 instructions.
extern bool tiger_has_avx2;

// Memory.
void *tiger_allocate(SizeClassAllocator *allocator, int64_t size);
Array *tiger_new_int_array(int32_t length, int32_t value, const char *file, int32_t line,
                           int32_t column);
/// Create int arrays with one-byte and two-byte elements, to which `value` is truncated.
Array *tiger_new_int8_array(int32_t length, int32_t value, const char *file, int32_t line,
                            int32_t column);
Array *tiger_new_int16_array(int32_t length, int32_t value, const char *file, int32_t line,
                             int32_t column);
Array *tiger_new_reference_array(int32_t length, void *value, const char *file, int32_t line,
                                 int32_t column);
Array *tiger_new_string_array(int32_t length, String value, const char *file, int32_t line,
                              int32_t column);
/// Returns the minimum length of the arrays whose pointers are stored at `rows + index * stride`,
/// for each `index` from 0 to `lastIndex`.
int32_t tiger_min_row_length(const char *rows, int64_t stride, int64_t lastIndex);
/// Must be called after every store of a pointer to `slot`, which is inside `object`.
void tiger_write_barrier(void *object, void *slot);
/// Equivalent to `tiger_write_barrier`. It inlines to less code, but is slower if `object` is old.
void tiger_write_barrier_outlined(void *object, void *slot);
/// Equivalent to `tiger_write_barrier` for each slot from `firstSlot` up to but excluding
/// `endSlot`, in steps of `stride` bytes. The magnitude of `stride` is the size of a pointer or of
/// a string. `array` may be invalid if the range is empty.
void tiger_write_barrier_range(void *array, char *firstSlot, char *endSlot, int32_t stride);
/// Registers the `size` bytes at `start`, which hold the global variables, as roots.
void tiger_set_roots(const void *start, int64_t size);
/// Registers the variable that points to the innermost root frame. Without this call, the stack is
/// scanned conservatively.
void tiger_set_root_frames(const RootFrame *const *head);
/// Advances `allocator` to its next free run and returns the first cell of that run. If it
/// collects, the roots of `frame`, which need not be linked, are those that `map` selects.
TIGER_SLOW_PATH char *tiger_refill_allocator(SizeClassAllocator *allocator, const RootFrame *frame,
                                             RootMap map);
/// Adds `slot` to the remembered set.
TIGER_SLOW_PATH void tiger_remember_slot(void *slot);
/// Adds the slots of a nonempty range, as in `tiger_write_barrier_range`, to the remembered set.
TIGER_SLOW_PATH void tiger_remember_slots(char *firstSlot, char *endSlot, int32_t stride);
/// Records that `word` of the remembered set bitmap has become nonzero.
TIGER_SLOW_PATH void tiger_log_remembered_word(uint64_t *word);
extern Bitmaps tiger_bitmaps;

// Strings. The caller has checked that `code`, `first` and `count` are in range.
int32_t tiger_size(String text);
int32_t tiger_ord(String text);
String tiger_chr(int32_t code);
String tiger_substring(String text, int32_t first, int32_t count);
/// Returns a substring of `text` without copying. The caller must not store the result.
String tiger_substring_view(String text, int32_t first, int32_t count);
String tiger_concat(String left, String right);
/// Equivalent to `tiger_concat`, for a result to which `extraSize` more bytes will be appended.
String tiger_concat_first(String left, String right, int64_t extraSize);
int32_t tiger_equal(String left, String right);
/// Returns a negative value if `left < right`, zero if they are equal, and else a positive value.
int32_t tiger_compare(String left, String right);
/// Equivalent to `tiger_compare`, provided that `left` or `right` has size 1.
int32_t tiger_compare_byte(String left, String right);
/// Returns a storable string for the `count` bytes at `bytes`, which are inside another string.
String tiger_retain_slice(const char *bytes, int32_t count);
/// The case of `tiger_retain_slice` in which `count` exceeds one word.
String tiger_retain_large_slice(const char *bytes, int32_t count);
String tiger_concat_slow(String left, String right, int64_t extraSize);
/// Returns whether the `size` bytes at `left` and at `right` are equal. `size` exceeds one word.
int32_t tiger_equal_slow(const char *left, const char *right, int32_t size);
/// The case of `tiger_compare` in which the first words, padded with zeros, are equal.
int32_t tiger_compare_slow(String left, String right);
/// Returns a storable string equal to `prefix`, to which up to `extraSize` bytes will be appended.
String tiger_reserve_string(String prefix, int64_t extraSize);
/// Append to `buffer`, the latest result of these functions or of `tiger_reserve_string`.
String tiger_append_string(String buffer, String text);
String tiger_append_int(String buffer, int32_t value);
int32_t tiger_parse_int(String text, int32_t fallback);
extern SizeClassAllocator tiger_short_string_allocator;

// Input and output.
void tiger_print(String text);
void tiger_print_err(String text);
void tiger_print_int(int32_t value);
void tiger_flush();
String tiger_getchar();
/// Returns the next byte of standard input, or -1 at end of file.
int32_t tiger_read_byte();
String tiger_read_line();
[[noreturn]] void tiger_exit(int32_t status);
TIGER_SLOW_PATH int32_t tiger_read_byte_slow();
void tiger_print_slow(String text);
extern StreamBuffer tiger_input;
extern StreamBuffer tiger_output;

// Arguments and files. The caller has checked that `index` is in range.
int32_t tiger_argument_count();
String tiger_argument(int32_t index);
int32_t tiger_file_exists(String path, const char *file, int32_t line, int32_t column);
String tiger_read_file(String path, const char *file, int32_t line, int32_t column);
void tiger_write_file(String path, String text, const char *file, int32_t line, int32_t column);

// Calls of C functions.
const char *tiger_to_c_string(String text);
String tiger_from_c_string(const char *text);
/// Must precede each call of a C function, so that its output follows Tiger's buffered output.
void tiger_enter_c();

// Failed run-time checks.
[[noreturn]] void tiger_fail_index(const char *file, int32_t line, int32_t column, int32_t index,
                                   int32_t length);
[[noreturn]] void tiger_fail_nil(const char *file, int32_t line, int32_t column, const char *field);
[[noreturn]] void tiger_fail_nil_attribute(const char *file, int32_t line, int32_t column,
                                           const char *attribute);
[[noreturn]] void tiger_fail_nil_method(const char *file, int32_t line, int32_t column,
                                        const char *method);
[[noreturn]] void tiger_fail_division(const char *file, int32_t line, int32_t column,
                                      int32_t dividend);
[[noreturn]] void tiger_fail_array_size(const char *file, int32_t line, int32_t column,
                                        int32_t size);
[[noreturn]] void tiger_fail_chr(const char *file, int32_t line, int32_t column, int32_t code);
[[noreturn]] void tiger_fail_argument(const char *file, int32_t line, int32_t column, int32_t index,
                                      int32_t count);
[[noreturn]] void tiger_fail_substring(const char *file, int32_t line, int32_t column,
                                       int32_t first, int32_t count, int32_t size);
}

/// Sets the program's arguments from the parameters of C's `main`, excluding `argv[0]`.
void setProgramArguments(int argc, char *const *argv);

/// Creates the stack and the heap, calls `entryPoint` and exits. Error messages that have no source
/// location start with `sourceName`.
[[noreturn]] void runProgram(void (*entryPoint)(), const char *sourceName);

/// The side effects that the optimiser must assume for a call.
enum class Effect : uint8_t {
  Pure,           ///< Reads only memory that its arguments point to, and always returns.
  UpdatesGCState, ///< Modifies only the collector's state.
  Allocates,      ///< May collect or perform I/O. Modifies no memory that the program can read.
  PerformsIO,     ///< Reads input or writes output, and may terminate the program.
  NoReturn,       ///< Terminates the program.
};

/// When the optimiser replaces a call with the body in Inline.cpp. A body that accesses the
/// runtime's state is inlined late, because the call's `Effect` is more precise than what the
/// optimiser could infer from the body.
enum class Inlining : uint8_t { Never, Early, Late };

// X(name without the `tiger_` prefix, Effect, Inlining)
#define TIGER_FUNCTIONS(X)                                                                         \
  X(allocate, Allocates, Late)                                                                     \
  X(new_int_array, Allocates, Never)                                                               \
  X(new_int8_array, Allocates, Never)                                                              \
  X(new_int16_array, Allocates, Never)                                                             \
  X(new_reference_array, Allocates, Never)                                                         \
  X(new_string_array, Allocates, Never)                                                            \
  X(min_row_length, Pure, Never)                                                                   \
  X(write_barrier, UpdatesGCState, Late)                                                           \
  X(write_barrier_outlined, UpdatesGCState, Late)                                                  \
  X(write_barrier_range, UpdatesGCState, Late)                                                     \
  X(set_roots, UpdatesGCState, Never)                                                              \
  X(set_root_frames, UpdatesGCState, Never)                                                        \
  X(refill_allocator, Allocates, Never)                                                            \
  X(remember_slot, UpdatesGCState, Never)                                                          \
  X(remember_slots, UpdatesGCState, Never)                                                         \
  X(log_remembered_word, UpdatesGCState, Never)                                                    \
  X(size, Pure, Early)                                                                             \
  X(ord, Pure, Early)                                                                              \
  X(chr, Pure, Early)                                                                              \
  X(substring, Allocates, Early)                                                                   \
  X(substring_view, Pure, Early)                                                                   \
  X(concat, Allocates, Late)                                                                       \
  X(concat_first, Allocates, Late)                                                                 \
  X(equal, Pure, Early)                                                                            \
  X(compare, Pure, Early)                                                                          \
  X(compare_byte, Pure, Early)                                                                     \
  X(retain_slice, Allocates, Late)                                                                 \
  X(retain_large_slice, Allocates, Never)                                                          \
  X(concat_slow, Allocates, Never)                                                                 \
  X(equal_slow, Pure, Never)                                                                       \
  X(compare_slow, Pure, Never)                                                                     \
  X(reserve_string, Allocates, Never)                                                              \
  X(append_string, Allocates, Never)                                                               \
  X(append_int, Allocates, Never)                                                                  \
  X(parse_int, Pure, Never)                                                                        \
  X(print, PerformsIO, Late)                                                                       \
  X(print_err, PerformsIO, Never)                                                                  \
  X(print_int, PerformsIO, Never)                                                                  \
  X(flush, PerformsIO, Never)                                                                      \
  X(getchar, PerformsIO, Early)                                                                    \
  X(read_byte, PerformsIO, Late)                                                                   \
  X(exit, NoReturn, Never)                                                                         \
  X(read_byte_slow, PerformsIO, Never)                                                             \
  X(print_slow, PerformsIO, Never)                                                                 \
  X(read_line, Allocates, Never)                                                                   \
  X(argument_count, Pure, Never)                                                                   \
  X(argument, Allocates, Never)                                                                    \
  X(file_exists, PerformsIO, Never)                                                                \
  X(read_file, Allocates, Never)                                                                   \
  X(write_file, PerformsIO, Never)                                                                 \
  X(to_c_string, Allocates, Never)                                                                 \
  X(from_c_string, Allocates, Never)                                                               \
  X(enter_c, PerformsIO, Never)                                                                    \
  X(fail_index, NoReturn, Never)                                                                   \
  X(fail_nil, NoReturn, Never)                                                                     \
  X(fail_nil_attribute, NoReturn, Never)                                                           \
  X(fail_nil_method, NoReturn, Never)                                                              \
  X(fail_division, NoReturn, Never)                                                                \
  X(fail_array_size, NoReturn, Never)                                                              \
  X(fail_chr, NoReturn, Never)                                                                     \
  X(fail_argument, NoReturn, Never)                                                                \
  X(fail_substring, NoReturn, Never)

#define TIGER_VARIABLES(X) X(has_avx2) X(bitmaps) X(short_string_allocator) X(input) X(output)

} // namespace dtiger::runtime
