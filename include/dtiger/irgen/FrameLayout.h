// Computes the layout of every frame; no other code counts slots. A function's `ft_` struct
// contains its static link, unless it is the main function, and then its escaping variables in
// declaration order. A void variable has no slot. An escaping function has its environment in the
// slot of the static link.
//
// In a function nested more than 16 deep, a skip link to a more distant frame may follow the static
// link. The skip links form Myers' random-access stack, so that any outer frame is reached in a
// logarithmic number of loads, and the size of the IR is not quadratic in the nesting depth.
#pragma once

#include "dtiger/irgen/TypeLowering.h"
#include "dtiger/sema/ClosureConversion.h"

namespace dtiger {

class FrameLayout {
public:
  /// `extraVariables` are assigned slots after the escaping variables of their functions.
  FrameLayout(const ClosureConversion &closures, const TypeLowering &typeLowering,
              llvm::ArrayRef<const VarDecl *> extraVariables = {});

  llvm::StructType *getFrameType(const FunctionDecl &function) const {
    return frameTypes.at(&function);
  }
  static unsigned getStaticLinkSlot() { return 0; }
  static unsigned getSkipLinkSlot() { return 1; }
  /// The function whose frame the skip link of `function` points to, or null if it has none.
  const FunctionDecl *getSkipTarget(const FunctionDecl &function) const {
    const FunctionDecl *target = skipTargets.lookup(&function);
    return target == function.parent ? nullptr : target;
  }
  /// The slot of `function`'s frame that leads towards the frame at the lower `depth`, and the
  /// function whose frame that slot points to.
  std::pair<unsigned, const FunctionDecl *> getLinkTowards(const FunctionDecl &function,
                                                           unsigned depth) const;
  bool isInFrame(const VarDecl &variable) const { return slots.contains(&variable); }
  unsigned getSlot(const VarDecl &variable) const { return slots.at(&variable); }

private:
  const FunctionDecl *computeSkipTarget(const FunctionDecl &function,
                                        const FunctionDecl *escapingAncestor) const;

  /// Includes the skip links of length one, which use the static link.
  llvm::DenseMap<const FunctionDecl *, const FunctionDecl *> skipTargets;
  llvm::DenseMap<const FunctionDecl *, llvm::StructType *> frameTypes;
  llvm::DenseMap<const VarDecl *, unsigned> slots;
};

} // namespace dtiger
