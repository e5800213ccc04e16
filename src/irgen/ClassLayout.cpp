#include "dtiger/irgen/ClassLayout.h"

#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/Module.h"

namespace dtiger {

ClassLayout::ClassLayout(const Program &program, const ClosureConversion &closures,
                         const TypeLowering &typeLowering, ObjectHeader header)
    : module(typeLowering.module),
      headerType(typeLowering.lowerType(header == ObjectHeader::ClassID ? intType : nilType)) {
  const llvm::DataLayout &dataLayout = module.getDataLayout();
  for (const ClassType *type : program.classes) {
    llvm::Type *prefix = type->superclass ? getStructType(*type->superclass) : headerType;
    llvm::SmallVector<const VarDecl *> members;
    if (const Environment *environment = closures.getEnvironment(*type))
      members.push_back(environment->variable);
    for (const VarDecl *attribute : type->attributes)
      if (!attribute->type->isVoid())
        members.push_back(attribute);
    // The order of a record's fields, except that an int may fill the gap after `prefix`.
    llvm::stable_sort(members, [](const VarDecl *left, const VarDecl *right) {
      return getSlotKind(*left->type) < getSlotKind(*right->type);
    });
    if (!members.empty() && members.back()->type->isInt() &&
        dataLayout.getTypeAllocSize(prefix) % dataLayout.getPointerSize() != 0)
      std::ranges::rotate(members, members.end() - 1);

    llvm::SmallVector<llvm::Type *> fields{prefix};
    for (const VarDecl *member : members) {
      memberIndices[member] = fields.size();
      fields.push_back(typeLowering.lowerType(*member->type));
    }
    classes[type] = {llvm::StructType::create(fields, ("class." + type->id.getText()).str()),
                     std::move(members)};
  }
}

uint64_t ClassLayout::getMemberOffset(const ClassType &type, const VarDecl &member) const {
  return module.getDataLayout()
      .getStructLayout(getStructType(type))
      ->getElementOffset(getMemberIndex(member));
}

uint32_t ClassLayout::getCellSize(const ClassType &type) const {
  return roundToCellSize(module.getDataLayout().getTypeAllocSize(getStructType(type)));
}

llvm::SmallVector<runtime::SlotSegment> ClassLayout::getSlotSegments(const ClassType &type) const {
  llvm::SmallVector<runtime::SlotSegment> segments;
  const uint64_t pointerSize = module.getDataLayout().getPointerSize();
  for (const ClassType *ancestor : getInheritanceChain(type)) {
    for (const VarDecl *member : getMembers(*ancestor)) {
      const SlotKind kind = getSlotKind(*member->type);
      if (kind == SlotKind::Int)
        continue;
      const uint32_t offset = getMemberOffset(*ancestor, *member);
      const auto getNextOffset = [&](const runtime::SlotSegment &last) -> uint64_t {
        if (kind == SlotKind::TwoWords)
          return last.getStringsOffset(pointerSize) + last.stringCount * sizeof(runtime::String);
        return last.stringCount == 0 ? last.offset + last.referenceCount * pointerSize : 0;
      };
      if (segments.empty() || getNextOffset(segments.back()) != offset)
        segments.push_back({offset, 0, 0});
      ++(kind == SlotKind::TwoWords ? segments.back().stringCount : segments.back().referenceCount);
    }
  }
  return segments;
}

} // namespace dtiger
