#include "dtiger/irgen/FrameLayout.h"

#include "dtiger/ir/SymbolNames.h"

#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/Module.h"

namespace dtiger {

FrameLayout::FrameLayout(const ClosureConversion &closures, const TypeLowering &typeLowering,
                         llvm::ArrayRef<const VarDecl *> extraVariables) {
  llvm::DenseMap<const FunctionDecl *, llvm::SmallVector<const VarDecl *, 0>> extraVariablesByOwner;
  for (const VarDecl *variable : extraVariables)
    extraVariablesByOwner[variable->owner].push_back(variable);
  llvm::LLVMContext &context = typeLowering.module.getContext();
  for (const FunctionDecl *function : closures.getFunctions()) {
    llvm::SmallVector<llvm::Type *> fields;
    if (function->parent)
      fields.push_back(llvm::PointerType::getUnqual(context));
    if (const FunctionDecl *target =
            computeSkipTarget(*function, closures.getEscapingAncestor(*function)))
      skipTargets[function] = target;
    if (getSkipTarget(*function))
      fields.push_back(llvm::PointerType::getUnqual(context));
    for (const VarDecl *variable : llvm::concat<const VarDecl *const>(
             closures.getFrameVariables(*function), extraVariablesByOwner.lookup(function))) {
      if (!variable->type->isVoid()) {
        slots[variable] = fields.size();
        fields.push_back(typeLowering.lowerType(closures.getStorageType(*variable)));
      }
    }
    frameTypes[function] = llvm::StructType::create(
        context, fields, frameTypePrefix.str() + function->getMangledName());
  }
}

const FunctionDecl *FrameLayout::computeSkipTarget(const FunctionDecl &function,
                                                   const FunctionDecl *escapingAncestor) const {
  constexpr unsigned maxDepthWithoutSkipLink = 16;
  if (function.depth - (escapingAncestor ? escapingAncestor->depth : 0) <= maxDepthWithoutSkipLink)
    return nullptr;
  // Two skip links of equal length merge into one.
  const FunctionDecl *firstTarget = skipTargets.lookup(function.parent);
  const FunctionDecl *secondTarget = skipTargets.lookup(firstTarget);
  return secondTarget && function.parent->depth - firstTarget->depth ==
                             firstTarget->depth - secondTarget->depth
             ? secondTarget
             : function.parent;
}

std::pair<unsigned, const FunctionDecl *> FrameLayout::getLinkTowards(const FunctionDecl &function,
                                                                      unsigned depth) const {
  const FunctionDecl *target = getSkipTarget(function);
  if (target && target->depth >= depth)
    return {getSkipLinkSlot(), target};
  return {getStaticLinkSlot(), function.parent};
}

} // namespace dtiger
