// Computes the layout of objects. An object starts with a header that identifies its class, and a
// class's struct starts with the struct of its superclass, so an attribute has one offset in every
// subclass. A class whose methods have an environment also stores a pointer to that.
#pragma once

#include "dtiger/irgen/TypeLowering.h"
#include "dtiger/sema/ClosureConversion.h"

namespace dtiger {

enum class ObjectHeader : uint8_t {
  VTablePointer,
  ClassID, ///< An i32. Optimised code dispatches with a `switch` on it.
};

class ClassLayout {
public:
  ClassLayout(const Program &program, const ClosureConversion &closures,
              const TypeLowering &typeLowering, ObjectHeader header);

  llvm::Type *getHeaderType() const { return headerType; }
  llvm::StructType *getStructType(const ClassType &type) const { return classes.at(&type).type; }
  /// The members that `type` adds to its superclass, from index 1 of its struct on: its attributes,
  /// and the variable of its environment.
  llvm::ArrayRef<const VarDecl *> getMembers(const ClassType &type) const {
    return classes.at(&type).members;
  }
  unsigned getMemberIndex(const VarDecl &member) const { return memberIndices.at(&member); }
  /// The offset in an object of `member`, which is among the members of `type`.
  uint64_t getMemberOffset(const ClassType &type, const VarDecl &member) const;
  /// The number of bytes that are allocated for an object of `type`.
  uint32_t getCellSize(const ClassType &type) const;
  /// The runs of members that the collector scans in an object of `type`.
  llvm::SmallVector<runtime::SlotSegment> getSlotSegments(const ClassType &type) const;

private:
  struct ClassInfo {
    llvm::StructType *type;
    llvm::SmallVector<const VarDecl *> members;
  };

  const llvm::Module &module;
  llvm::Type *headerType;
  llvm::DenseMap<const ClassType *, ClassInfo> classes;
  llvm::DenseMap<const VarDecl *, unsigned> memberIndices;
};

} // namespace dtiger
