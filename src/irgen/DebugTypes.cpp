// A record, an object or an array is a pointer to its contents. Strings and arrays are DWARF
// dynamic arrays, as in Fortran: DWARF expressions compute the data address and the element count
// from the object's address, so a debugger prints exactly those elements without a script. gdb
// cannot evaluate them for a value in registers or for an array element, so there a string is a
// struct of `length` and `ptr`, in that order: a slice of the language D, which gdb also prints as
// text. Slices are not used throughout, because gdb prints the bytes that follow an empty one.
#include "DebugTypes.h"

#include "llvm/IR/Module.h"

#include <climits>

namespace dtiger {

using namespace llvm::dwarf;

DebugTypes::DebugTypes(llvm::DIBuilder &builder, TypeLowering &typeLowering,
                       const ClassLayout &classLayout)
    : builder(builder), typeLowering(typeLowering), classLayout(classLayout),
      intDebugType(builder.createBasicType("int", 32, DW_ATE_signed)) {
  using runtime::String;
  llvm::DIType *byteType = builder.createBasicType("char", CHAR_BIT, DW_ATE_signed_char);
  // gdb prints an empty array of characters as a C string, so that of an empty string is located
  // at its zero `size`. The expression is `object + sizeOffset` if `size` is 0, else `bytes`.
  stringArrayType = createDynamicArrayType("string", byteType, offsetof(String, size),
                                           {DW_OP_plus_uconst, offsetof(String, size), DW_OP_dup,
                                            DW_OP_deref_size, sizeof(int32_t), DW_OP_lit0, DW_OP_ne,
                                            DW_OP_over, DW_OP_push_object_address, DW_OP_deref,
                                            DW_OP_minus, DW_OP_mul, DW_OP_minus});
  static_assert(offsetof(String, bytes) == 0);
  stringSliceType = createStructType(
      "string_slice", sizeof(String),
      {createMember("length", intDebugType, sizeof(String::size), offsetof(String, size)),
       createMember("ptr", createPointerType(byteType),
                    typeLowering.module.getDataLayout().getPointerSize(),
                    offsetof(String, bytes))});
}

llvm::DIType *DebugTypes::getValueType(const Type &type) {
  if (type.isInt())
    return intDebugType;
  if (type.isString())
    return stringSliceType;
  if (type.isFunction())
    return functionValueType ? functionValueType : functionValueType = createFunctionValueType();
  if (!llvm::isa<DeclaredType>(type))
    return nullptr;
  if (!declaredTypes.contains(&type)) {
    // The contents may refer to the type itself.
    llvm::TempDIType forwardDeclaration(builder.createReplaceableCompositeType(
        DW_TAG_structure_type, type.getSpelling(), nullptr, nullptr, 0));
    declaredTypes[&type].reset(createPointerType(forwardDeclaration.get()));
    if (const auto *record = llvm::dyn_cast<RecordType>(&type))
      forwardDeclaration->replaceAllUsesWith(createRecordType(*record));
    else if (const auto *classType = llvm::dyn_cast<ClassType>(&type))
      forwardDeclaration->replaceAllUsesWith(createClassType(*classType));
    else
      forwardDeclaration->replaceAllUsesWith(createArrayType(llvm::cast<ArrayType>(type)));
  }
  return declaredTypes[&type];
}

llvm::DIType *DebugTypes::getStaticLinkType() { return createPointerType(nullptr); }

llvm::DIType *DebugTypes::createFunctionValueType() {
  const uint64_t pointerSize = typeLowering.module.getDataLayout().getPointerSize();
  // Optimised code has an index instead of an address, as it has a class ID instead of a vtable.
  llvm::DIType *code =
      classLayout.getHeaderType()->isPointerTy()
          ? createMember("code", createPointerType(nullptr), pointerSize, sizeof(uint64_t))
          : createMember("index", intDebugType, sizeof(int32_t), sizeof(uint64_t));
  return createStructType(
      "function_value", sizeof(runtime::String),
      {code, createMember("environment", createPointerType(nullptr), pointerSize, 0)});
}

llvm::DIType *DebugTypes::createField(const Identifier &id, const Type &type, uint64_t offset) {
  // gdb ignores the data location of a member whose type is a typedef.
  return createMember(
      id.getText(), type.isString() ? stringArrayType->getBaseType() : getValueType(type),
      typeLowering.module.getDataLayout().getTypeAllocSize(typeLowering.lowerType(type)), offset);
}

// The name of the header is a keyword, so no attribute has it.
llvm::DIType *DebugTypes::createClassType(const ClassType &type) {
  llvm::Type *header = classLayout.getHeaderType();
  llvm::SmallVector<llvm::Metadata *> members{
      createMember("type", header->isPointerTy() ? createPointerType(nullptr) : intDebugType,
                   typeLowering.module.getDataLayout().getTypeAllocSize(header), 0)};
  for (const ClassType *ancestor : getInheritanceChain(type))
    for (const VarDecl *attribute : ancestor->attributes)
      if (!attribute->type->isVoid())
        members.push_back(createField(attribute->id, *attribute->type,
                                      classLayout.getMemberOffset(*ancestor, *attribute)));
  return builder.createTypedef(createStructType("", classLayout.getCellSize(type), members),
                               type.getSpelling(), nullptr, 0, nullptr);
}

llvm::DIType *DebugTypes::createRecordType(const RecordType &type) {
  const RecordLayout &layout = typeLowering.getRecordLayout(type);
  const llvm::DataLayout &dataLayout = typeLowering.module.getDataLayout();
  llvm::SmallVector<llvm::Metadata *> members;
  for (const auto [field, index] : llvm::zip_equal(type.fields, layout.fieldIndices))
    members.push_back(createField(
        field.id, *field.type, dataLayout.getStructLayout(layout.type)->getElementOffset(index)));
  return builder.createTypedef(createStructType("", layout.objectLayout.size, members),
                               type.getSpelling(), nullptr, 0, nullptr);
}

llvm::DIType *DebugTypes::createArrayType(const ArrayType &type) {
  return createDynamicArrayType(type.getSpelling(), getValueType(*type.element),
                                offsetof(runtime::Array, length),
                                {DW_OP_plus_uconst, sizeof(runtime::Array)});
}

llvm::DIType *DebugTypes::createPointerType(llvm::DIType *pointee) {
  return builder.createPointerType(pointee,
                                   typeLowering.module.getDataLayout().getPointerSizeInBits());
}

llvm::DIType *DebugTypes::createMember(llvm::StringRef name, llvm::DIType *type, uint64_t size,
                                       uint64_t offset) {
  return builder.createMemberType(nullptr, name, nullptr, 0, size * CHAR_BIT, 0, offset * CHAR_BIT,
                                  llvm::DINode::FlagZero, type);
}

llvm::DIType *DebugTypes::createStructType(llvm::StringRef name, uint64_t size,
                                           llvm::ArrayRef<llvm::Metadata *> members) {
  return builder.createStructType(nullptr, name, nullptr, 0, size * CHAR_BIT, 0,
                                  llvm::DINode::FlagZero, nullptr,
                                  builder.getOrCreateArray(members));
}

llvm::DIDerivedType *DebugTypes::createDynamicArrayType(llvm::StringRef name, llvm::DIType *element,
                                                        uint64_t lengthOffset,
                                                        llvm::ArrayRef<uint64_t> dataLocationOps) {
  const auto createObjectExpression = [&](llvm::ArrayRef<uint64_t> ops) {
    llvm::SmallVector<uint64_t> allOps{DW_OP_push_object_address};
    llvm::append_range(allOps, ops);
    return builder.createExpression(allOps);
  };
  llvm::Metadata *bounds = builder.getOrCreateSubrange(
      createObjectExpression({DW_OP_plus_uconst, lengthOffset, DW_OP_deref_size, sizeof(int32_t)}),
      nullptr, nullptr, nullptr);
  return builder.createTypedef(builder.createArrayType(0, 0, element,
                                                       builder.getOrCreateArray(bounds),
                                                       createObjectExpression(dataLocationOps)),
                               name, nullptr, 0, nullptr);
}

} // namespace dtiger
