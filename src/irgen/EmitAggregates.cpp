// Records and arrays, and assignment. Every operand is evaluated before anything is checked, and
// no collection can occur between the allocation of a record and the stores that initialise it, so
// those need no write barrier.
#include "IRGenerator.h"

#include "dtiger/ir/Metadata.h"

namespace dtiger {

LValue IRGenerator::emitFieldLValue(const RecordType &type, llvm::Value *record, unsigned index) {
  const RecordLayout &layout = state.typeLowering.getRecordLayout(type);
  const RecordField &field = type.fields[index];
  return {builder.CreateStructGEP(layout.type, record, layout.fieldIndices[index],
                                  field.id.getText() + ".addr"),
          field.type, state.getAliasTag(&field, field.id.getText()), record};
}

RValue IRGenerator::visitRecord(const RecordExpr &expr) {
  llvm::SmallVector<RValue> values;
  for (const FieldInit &field : expr.fields)
    values.push_back(emitExpr(*field.value));
  return {emitRecordAllocation(llvm::cast<RecordType>(*expr.type), values)};
}

llvm::Value *IRGenerator::emitAllocation(llvm::Constant *allocator, uint32_t size,
                                         const llvm::Twine &name) {
  return emitCall(RUNTIME_FUNCTION(module, tiger_allocate), {allocator, builder.getInt64(size)},
                  name)
      .front();
}

llvm::Value *IRGenerator::emitRecordAllocation(const RecordType &type,
                                               llvm::ArrayRef<RValue> values) {
  const RecordLayout &layout = state.typeLowering.getRecordLayout(type);
  llvm::Value *record = emitAllocation(state.getOrCreateAllocator(layout.objectLayout),
                                       layout.objectLayout.size, type.id.getText());
  for (const auto [index, value] : llvm::enumerate(values))
    emitStore(emitFieldLValue(type, record, index), value);
  for (const unsigned index : layout.paddingIndices)
    builder.CreateStore(llvm::ConstantPointerNull::get(builder.getPtrTy()),
                        builder.CreateStructGEP(layout.type, record, index, "padding.addr"));
  return record;
}

RValue IRGenerator::visitArray(const ArrayExpr &expr) {
  llvm::Value *size = emitScalar(*expr.size);
  RValue args{size};
  args.append(emitExpr(*expr.init));
  emitRuntimeCheck(builder.CreateIsNotNeg(size, "nonnegative"), "size",
                   RUNTIME_FUNCTION(module, tiger_fail_array_size), expr.range.begin, {size});
  appendSourcePosition(args, expr.range.begin);

  const auto &type = llvm::cast<ArrayType>(*expr.type);
  const SlotKind kind = getSlotKind(*type.element);
  const RValue array =
      emitCall(kind == SlotKind::Int        ? RUNTIME_FUNCTION(module, tiger_new_int_array)
               : kind == SlotKind::TwoWords ? RUNTIME_FUNCTION(module, tiger_new_string_array)
                                            : RUNTIME_FUNCTION(module, tiger_new_reference_array),
               args, type.id.getText());
  setElementTag(*llvm::cast<llvm::CallInst>(array.front()),
                state.getAliasTag(&type, type.id.getText()));
  return array;
}

void IRGenerator::emitNilCheck(const FieldExpr &expr, llvm::Value *object,
                               llvm::FunctionCallee failureHandler) {
  if (const auto *use = llvm::dyn_cast<VarExpr>(expr.record);
      use && use->decl->role == VarDecl::Role::Self)
    return;
  emitRuntimeCheck(builder.CreateIsNotNull(object, "nonnull"), "nil", failureHandler,
                   expr.range.begin, {state.getOrCreateCString(expr.field.getText())});
}

LValue IRGenerator::emitCheckedFieldLValue(const FieldExpr &expr, llvm::Value *record) {
  if (expr.attribute) {
    emitNilCheck(expr, record, RUNTIME_FUNCTION(module, tiger_fail_nil_attribute));
    return emitMemberLValue(*expr.attribute->declaringClass, record, *expr.attribute);
  }
  emitNilCheck(expr, record, RUNTIME_FUNCTION(module, tiger_fail_nil));
  return emitFieldLValue(llvm::cast<RecordType>(*expr.record->type), record, expr.index);
}

// The length is reloaded for each access. Under an optimiser that is unaware of the collector, this
// keeps the base pointer `array` live across every call that may collect.
LValue IRGenerator::emitCheckedElementLValue(const IndexExpr &expr, llvm::Value *array,
                                             llvm::Value *index) {
  llvm::LoadInst *length = builder.CreateLoad(builder.getInt32Ty(), array, "length");
  if (state.options.forOptimizer)
    markArrayLengthLoad(*length);
  // The comparison is unsigned, so it also rejects a negative `index`.
  emitRuntimeCheck(builder.CreateICmpULT(index, length, "in_bounds"), "index",
                   RUNTIME_FUNCTION(module, tiger_fail_index), expr.range.begin, {index, length});

  const auto &type = llvm::cast<ArrayType>(*expr.array->type);
  llvm::Value *offset = builder.CreateZExt(
      index, module.getDataLayout().getIndexType(array->getType()), "offset", /*IsNonNeg=*/true);
  return {builder.CreateInBoundsGEP(
              state.typeLowering.getArrayLayout(type), array,
              {builder.getInt32(0), builder.getInt32(TypeLowering::arrayElementsIndex), offset},
              "element.addr"),
          type.element, state.getAliasTag(&type, type.id.getText()), array};
}

RValue IRGenerator::visitField(const FieldExpr &expr) {
  return emitLoad(emitCheckedFieldLValue(expr, emitScalar(*expr.record)), expr.field.getText());
}

RValue IRGenerator::visitIndex(const IndexExpr &expr) {
  llvm::Value *array = emitScalar(*expr.array);
  return emitLoad(emitCheckedElementLValue(expr, array, emitScalar(*expr.index)), "element");
}

void IRGenerator::emitStoreWithBarrier(const LValue &lvalue, const RValue &value) {
  emitStore(lvalue, value);
  // Nil and literals are not in the heap.
  if (!lvalue.heapObject || value.empty() || lvalue.type->isInt() ||
      llvm::isa<llvm::Constant>(value.front()))
    return;
  llvm::CallInst *barrier = builder.CreateCall(RUNTIME_FUNCTION(module, tiger_write_barrier),
                                               {lvalue.heapObject, lvalue.address});
  barrier->setMetadata(llvm::LLVMContext::MD_tbaa, lvalue.aliasTag);
  if (debugInfo)
    debugInfo->setCallLocation(*barrier);
}

RValue IRGenerator::visitAssign(const AssignExpr &expr) {
  if (const auto *field = llvm::dyn_cast<FieldExpr>(expr.target)) {
    llvm::Value *record = emitScalar(*field->record);
    const RValue value = emitExpr(*expr.value);
    emitStoreWithBarrier(emitCheckedFieldLValue(*field, record), value);
  } else if (const auto *element = llvm::dyn_cast<IndexExpr>(expr.target)) {
    llvm::Value *array = emitScalar(*element->array);
    llvm::Value *index = emitScalar(*element->index);
    const RValue value = emitExpr(*expr.value);
    emitStoreWithBarrier(emitCheckedElementLValue(*element, array, index), value);
  } else if (const RValue value = emitExpr(*expr.value); !value.empty()) {
    emitStoreWithBarrier(emitVariableLValue(llvm::cast<VarExpr>(*expr.target)), value);
  }
  return {};
}

} // namespace dtiger
