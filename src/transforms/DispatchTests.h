// Tiger's passes speculate loads on the basis of types: an array is never nil, and a record that is
// not nil has all its fields. In an inlined case of a dispatch, those facts hold only if the case
// is selected. Otherwise the object has another class, the environment or frame has another layout,
// or the variable is out of scope. So no pass moves a load above a *dispatch test*, which is a
// branch on an opaque selector.
#pragma once

#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class Function;
class Loop;
class LoopInfo;
class Module;
class Value;
} // namespace llvm

namespace dtiger {

/// Returns the loops of `function` that contain a dispatch test, also in a subloop.
llvm::SmallPtrSet<const llvm::Loop *, 4> findDispatchingLoops(const llvm::Function &function,
                                                              const llvm::LoopInfo &loops);

/// Must precede the outlining of a loop of `function`, which may separate a dispatch test from its
/// selector. If there is such a test, every loop of both functions is then assumed to contain one.
void prepareDispatchTestsForOutlining(llvm::Function &function);

/// Returns the phis and selects of pointers whose layout may depend on a dispatch test.
llvm::SmallPtrSet<const llvm::Value *, 8> findPolymorphicMerges(const llvm::Module &module);

/// Removes the link operand of each opaque selector, which keeps its object in memory.
void removeSelectorLinks(llvm::Module &module);

/// Replaces the opaque selectors that `tiger-expose-selectors` has not, as in a function that is
/// not optimised.
void exposeRemainingSelectors(llvm::Module &module);

} // namespace dtiger
