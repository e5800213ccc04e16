// The entry point's frame has a single instance, so its fields become global variables, which are
// accessed without a static link. They are initialised to `undef`, since a Tiger variable is never
// read before its declaration executes. LLVM can then fold a variable whose only stored value is a
// constant.
#include "Passes.h"
#include "Poison.h"

#include "dtiger/ir/Metadata.h"
#include "dtiger/ir/SymbolNames.h"
#include "runtime/abi/Abi.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace dtiger {
namespace {

/// Keyed by byte offset in the frame, because each word of a string becomes a separate global.
using GlobalsByOffset = DenseMap<int64_t, GlobalVariable *>;

/// Counts the declarations of each name in `entryPoint` and in frames. If a name has several, a
/// debugger could resolve it to the global instead of the local variable in scope.
StringMap<unsigned> countVariableNames(Function &entryPoint) {
  StringMap<unsigned> counts;
  for (Function &function : *entryPoint.getParent()) {
    for (Instruction &instruction : instructions(function)) {
      auto *slot = dyn_cast<AllocaInst>(&instruction);
      const auto *type = slot ? dyn_cast<StructType>(slot->getAllocatedType()) : nullptr;
      if (slot && (&function == &entryPoint || (type && type->hasName())))
        for (const DbgVariableRecord *declaration : findDVRDeclares(slot))
          ++counts[declaration->getVariable()->getName()];
    }
  }
  return counts;
}

/// Replaces the debug information of the variables in `frame` with that of their `globals`.
void moveDebugInfo(AllocaInst &frame, const GlobalsByOffset &globals) {
  const TinyPtrVector<DbgVariableRecord *> declarations = findDVRDeclares(&frame);
  if (declarations.empty())
    return;
  LLVMContext &context = frame.getContext();
  DISubprogram *entryPoint = frame.getFunction()->getSubprogram();
  DIBuilder builder(*frame.getModule(), /*AllowUnresolved=*/false, entryPoint->getUnit());
  const StringMap<unsigned> counts = countVariableNames(*frame.getFunction());
  SmallPtrSet<const Metadata *, 16> movedLocals;
  for (DbgVariableRecord *declaration : declarations) {
    const DILocalVariable *local = declaration->getVariable();
    int64_t offset = 0;
    if (counts.lookup(local->getName()) > 1 ||
        !declaration->getExpression()->extractIfOffset(offset))
      continue;
    DIGlobalVariableExpression *global =
        builder.createGlobalVariableExpression(entryPoint->getUnit(), local->getName(), "",
                                               local->getFile(), local->getLine(), local->getType(),
                                               /*IsLocalToUnit=*/true);
    constexpr unsigned sizeOffsetBits = offsetof(runtime::String, size) * CHAR_BIT;
    if (local->getType()->getSizeInBits() <= sizeOffsetBits) {
      globals.at(offset)->addDebugInfo(global);
    } else {
      for (const unsigned bitOffset : {0U, sizeOffsetBits}) {
        GlobalVariable *component = globals.at(offset + bitOffset / CHAR_BIT);
        const uint64_t bitCount =
            component->getDataLayout().getTypeSizeInBits(component->getValueType());
        component->addDebugInfo(DIGlobalVariableExpression::get(
            context, global->getVariable(),
            builder.createExpression({dwarf::DW_OP_LLVM_fragment, bitOffset, bitCount})));
      }
    }
    movedLocals.insert(local);
    declaration->eraseFromParent();
  }
  SmallVector<Metadata *> locals(entryPoint->getRetainedNodes().begin(),
                                 entryPoint->getRetainedNodes().end());
  erase_if(locals, [&](const Metadata *local) { return movedLocals.contains(local); });
  entryPoint->replaceRetainedNodes(builder.getOrCreateArray(locals));
  builder.finalize();
}

} // namespace

PreservedAnalyses PromoteMainFramePass::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  AllocaInst *frame = findMainFrame(module);
  if (!frame)
    return PreservedAnalyses::all();
  const Type *frameType = frame->getAllocatedType();
  const DataLayout &layout = module.getDataLayout();
  GlobalsByOffset globals;

  for (Function &function : module) {
    for (Instruction &access : instructions(function)) {
      Value *address = getLoadStorePointerOperand(&access);
      auto *field = dyn_cast_or_null<GetElementPtrInst>(address);
      while (field && field->getSourceElementType() != frameType)
        field = dyn_cast<GetElementPtrInst>(field->getPointerOperand());
      if (!field)
        continue;
      int64_t offset = 0;
      GetPointerBaseWithConstantOffset(address, offset, layout);
      GlobalVariable *&variable = globals[offset];
      if (!variable) {
        Type *type = getLoadStoreType(&access);
        const StringRef name = getAliasTagName(access.getMetadata(LLVMContext::MD_tbaa));
        variable =
            new GlobalVariable(module, type, /*isConstant=*/false, GlobalValue::InternalLinkage,
                               UndefValue::get(type), "var." + name);
      }
      access.replaceUsesOfWith(address, variable);
    }
    if (isTopLevel(function)) {
      Argument *staticLink = function.getArg(0);
      staticLink->replaceAllUsesWith(PoisonValue::get(staticLink->getType()));
      removeTopLevelMark(function);
    }
  }

  // Only a program with closures or classes has this variable.
  if (GlobalVariable *pointer = module.getNamedGlobal(mainFramePointerName)) {
    for (User *user : make_early_inc_range(pointer->users())) {
      // A function value may hold the loaded pointer, which is then a root and must not be poison.
      if (isa<LoadInst>(user))
        user->replaceAllUsesWith(Constant::getNullValue(user->getType()));
      cast<Instruction>(user)->eraseFromParent();
    }
    pointer->eraseFromParent();
    markUninitializedReads(module);
  }

  // The remaining uses of `frame` are static link arguments, which no callee reads.
  moveDebugInfo(*frame, globals);
  frame->replaceAllUsesWith(PoisonValue::get(frame->getType()));
  return PreservedAnalyses::none();
}

} // namespace dtiger
