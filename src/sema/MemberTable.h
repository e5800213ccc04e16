// Looks up the declared and inherited members of a class by name, in logarithmic time. Each class
// has persistent maps that share their nodes with those of its superclass.
#pragma once

#include "dtiger/ast/Decl.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/ImmutableMap.h"

namespace dtiger {

class MemberTable {
public:
  /// The superclass of `type` must have been added, unless it is `Object`.
  void addClass(const ClassType &type) {
    Members members = membersByClass.lookup(type.superclass);
    for (VarDecl *attribute : type.attributes)
      members.attributes =
          factory.add(members.attributes, attribute->id.name.getIndex(), attribute);
    for (FunctionDecl *method : type.methods)
      members.methods = factory.add(members.methods, method->id.name.getIndex(), method);
    membersByClass[&type] = members;
  }

  /// Returns null if `type` has no attribute whose name has `symbolIndex`.
  VarDecl *findAttribute(const ClassType &type, uint32_t symbolIndex) const {
    Decl *const *attribute = membersByClass.lookup(&type).attributes.lookup(symbolIndex);
    return attribute ? llvm::cast<VarDecl>(*attribute) : nullptr;
  }
  FunctionDecl *findMethod(const ClassType &type, uint32_t symbolIndex) const {
    Decl *const *method = membersByClass.lookup(&type).methods.lookup(symbolIndex);
    return method ? llvm::cast<FunctionDecl>(*method) : nullptr;
  }

private:
  using MemberMap = llvm::ImmutableMap<uint32_t, Decl *>;
  struct Members {
    MemberMap attributes{nullptr};
    MemberMap methods{nullptr};
  };

  MemberMap::Factory factory{/*canonicalize=*/false};
  llvm::DenseMap<const ClassType *, Members> membersByClass;
};

} // namespace dtiger
