// The attributes and metadata that record Tiger's semantics in IR, each with the function that
// attaches it and the function that queries it. Unoptimised `-emit-llvm` has none.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace llvm {
class AllocaInst;
class Argument;
class CallInst;
class ConstantRange;
class Function;
class Instruction;
class LLVMContext;
class LoadInst;
class MDNode;
class Module;
class Value;
} // namespace llvm

namespace dtiger {

/// Returns whether `function` is the entry point, which executes exactly once.
bool isEntryPoint(const llvm::Function &function);

/// Marks `function` as a region of its only caller. A backtrace shows the two as one call.
void markOutlined(llvm::Function &function);
bool isOutlined(const llvm::Function &function);

/// Has `function` compiled as at -O0.
void disableOptimization(llvm::Function &function);

/// Marks `frame` as the frame of the entry point.
void markMainFrame(llvm::AllocaInst &frame);
/// Returns the alloca that was passed to `markMainFrame`, or null if `module` has none.
llvm::AllocaInst *findMainFrame(llvm::Module &module);

/// Marks `function` as top-level: its first parameter, the static link, points to the main frame.
void markTopLevel(llvm::Function &function);
bool isTopLevel(const llvm::Function &function);
void removeTopLevelMark(llvm::Function &function);

/// The `name` of the alias tag of a static or skip link slot. No identifier has this spelling.
inline constexpr llvm::StringLiteral linkAliasTagName = "static link";
void markStaticLink(llvm::Argument &parameter);
/// Returns whether `value` is known to point to a frame, and therefore not into the heap.
bool isStaticLink(const llvm::Value &value);
/// Records that the first `count` fields of `frame` are static or skip links.
void setLinkCount(llvm::AllocaInst &frame, unsigned count);
unsigned getLinkCount(const llvm::AllocaInst &alloca);

/// Returns the TBAA tag for the field, array type or frame slot called `name`. Accesses whose tags
/// differ in `name` or in `discriminator` never alias.
llvm::MDNode *getAliasTag(llvm::LLVMContext &context, llvm::StringRef name, unsigned discriminator);
/// Returns a string that identifies `tag` in any context, or "" if `tag` is null.
llvm::StringRef getTBAATypeName(const llvm::MDNode *tag);
/// Returns the `name` that was passed to `getAliasTag` for `tag`, or "" if `tag` is null. It is
/// available even if the context discards value names.
llvm::StringRef getAliasTagName(const llvm::MDNode *tag);

/// Records that the elements of the array that `allocation` creates have the alias tag `tag`.
void setElementTag(llvm::CallInst &allocation, llvm::MDNode *tag);
const llvm::MDNode *getElementTag(const llvm::CallInst &allocation);
/// Records that code outside `module` accesses the array elements that have the alias tag `tag`.
void exportElementTag(llvm::Module &module, llvm::MDNode &tag);
llvm::SmallVector<const llvm::MDNode *> getExportedElementTags(const llvm::Module &module);

/// Records that the result of `load` is in `range`, which must not be empty.
void setLoadRange(llvm::LoadInst &load, const llvm::ConstantRange &range);

/// Marks `load` as reading the bytes of a string.
void markStringBytesLoad(llvm::LoadInst &load);
bool isStringBytesLoad(const llvm::Instruction &instruction);

/// Marks `load` as reading the length of an array, which is non-negative and never changes. LLVM
/// may sink a load that `isInvariant` to its first use, which keeps the array alive until then.
void markArrayLengthLoad(llvm::LoadInst &load, bool isInvariant = true);
/// Returns the array whose length `value` loads, or null if `value` is not such a load.
llvm::Value *getArrayOfLengthLoad(llvm::Value *value);

/// Records that `function` is in the call graph's strongly connected component (SCC) `index`. The
/// index is preserved when a pass replaces `function` with one that has different parameters.
void setSCCIndex(llvm::Function &function, unsigned index);
std::optional<unsigned> getSCCIndex(const llvm::Function &function);
void removeSCCIndex(llvm::Function &function);

} // namespace dtiger
