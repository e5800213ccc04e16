// Finds the records and objects that can be passed by value, for `tiger-unbox-records`.
//
// A *node* is a pointer that is a parameter, a phi, a select, or a function's result, which the
// function itself stands for. A node needs no address if it is only compared with nil, used to load
// immutable ints, and passed to other such nodes. A *web* is a connected set of those nodes.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

namespace dtiger {

struct RecordWeb {
  struct Field {
    int64_t offset;
    llvm::MDNode *aliasTag;
    bool operator==(const Field &) const = default;
  };

  llvm::SmallVector<llvm::Value *> nodes;
  llvm::SmallVector<Field> fields;
  /// Bit `index` is set if `fields[index]` may be loaded from the node's value. An object of a
  /// superclass does not have the other fields.
  llvm::DenseMap<const llvm::Value *, unsigned> neededFields;
};

/// The maximum number of fields in a web that includes a function's result. They fit in an i64, so
/// that every target returns them in registers, as a tail call requires.
constexpr size_t maxResultFieldCount = 2;

/// Returns the webs whose unboxing eliminates an allocation.
std::vector<RecordWeb> findRecordWebs(llvm::Module &module);

/// Returns the node of `value`: the callee of a call, or else `value`.
llvm::Value *getWebNode(llvm::Value *value);
/// Returns the node to which `use` passes its value, or null.
llvm::Value *getReceivingNode(const llvm::Use &use);
/// Returns the field that `load` reads.
RecordWeb::Field getLoadedField(llvm::LoadInst &load);

} // namespace dtiger
