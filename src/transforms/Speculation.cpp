#include "Speculation.h"

#include "dtiger/ir/Metadata.h"
#include "runtime/abi/Abi.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace dtiger {

bool isPureOperation(const Instruction &instruction) {
  if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
    return isa<MinMaxIntrinsic>(intrinsic) ||
           (intrinsic->getIntrinsicID() == Intrinsic::abs &&
            cast<Constant>(intrinsic->getArgOperand(1))->isNullValue());
  return isa<BinaryOperator, CastInst, ICmpInst, SelectInst, GetElementPtrInst>(instruction) &&
         isSafeToSpeculativelyExecute(&instruction) &&
         !canCreatePoison(cast<Operator>(&instruction), /*ConsiderFlagsAndMetadata=*/false);
}

std::optional<int64_t> combineStrides(const Instruction &instruction,
                                      function_ref<std::optional<int64_t>(Value *)> getStride) {
  SmallVector<int64_t, 2> strides;
  for (Value *operand : instruction.operands()) {
    const std::optional<int64_t> stride = getStride(operand);
    if (!stride)
      return std::nullopt;
    strides.push_back(*stride);
  }
  // The limit prevents an overflow, and no client has a use for a larger stride.
  constexpr int64_t maxStride = 64;
  if (all_of(strides, [](int64_t stride) { return stride == 0; }))
    return 0;
  if (any_of(strides, [](int64_t stride) { return std::abs(stride) > maxStride; }))
    return std::nullopt;
  switch (instruction.getOpcode()) {
  case Instruction::Add: return strides[0] + strides[1];
  case Instruction::Sub: return strides[0] - strides[1];
  case Instruction::ZExt:
  case Instruction::SExt:
    return instruction.getOperand(0)->getType()->isIntegerTy(32) ? std::optional(strides[0])
                                                                 : std::nullopt;
  case Instruction::GetElementPtr: {
    Type *elementType = cast<GetElementPtrInst>(instruction).getSourceElementType();
    const auto size =
        static_cast<int64_t>(instruction.getDataLayout().getTypeAllocSize(elementType));
    return strides.size() == 2 ? std::optional(strides[0] + strides[1] * size) : std::nullopt;
  }
  default: return std::nullopt;
  }
}

Instruction *cloneSpeculatively(const Instruction &instruction, IRBuilderBase &builder,
                                function_ref<Value *(Value *)> mapOperand) {
  Instruction *clone = instruction.clone();
  for (Use &operand : clone->operands())
    operand = mapOperand(operand);
  clone->dropPoisonGeneratingAnnotations();
  return builder.Insert(clone, instruction.getName());
}

Value *emitIsInArray(IRBuilderBase &builder, Value *array, Value *address, Type *elementType,
                     Value *count) {
  LoadInst *length = builder.CreateLoad(builder.getInt32Ty(), array, "length");
  markArrayLengthLoad(*length);
  const auto emitSize = [&](Value *elementCount) {
    return builder.CreateMul(
        builder.CreateZExt(elementCount, builder.getInt64Ty()),
        builder.getInt64(length->getDataLayout().getTypeAllocSize(elementType)));
  };
  Value *elements = builder.CreateConstGEP1_32(builder.getInt8Ty(), array, sizeof(runtime::Array));
  Value *offset = builder.CreateZExt(builder.CreatePtrDiff(builder.getInt8Ty(), address, elements),
                                     builder.getInt64Ty());
  Value *size = emitSize(length);
  Value *isFirstInArray = builder.CreateICmpULT(offset, size);
  return builder.CreateAnd(isFirstInArray,
                           builder.CreateICmpULT(builder.CreateAdd(offset, emitSize(count)), size));
}

void emitPointeePrefetch(IRBuilder<> &builder, Value *slot, const Twine &name) {
  // The other arguments mean: for reading, into all cache levels, data.
  builder.CreateIntrinsic(Intrinsic::prefetch, {builder.getPtrTy()},
                          {builder.CreateLoad(builder.getPtrTy(), slot, name), builder.getInt32(0),
                           builder.getInt32(3), builder.getInt32(1)});
}

} // namespace dtiger
