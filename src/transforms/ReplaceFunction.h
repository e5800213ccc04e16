// Changes the signature of a function, for which LLVM requires a new function and new calls.
#pragma once

#include "llvm/IR/Instructions.h"

namespace dtiger {

/// Moves the name, metadata and body of `function` to a new function of `type`, and returns that.
llvm::Function *moveToNewFunction(llvm::Function &function, llvm::FunctionType *type,
                                  llvm::AttributeList attributes);

/// Inserts a call of `callee` before `call`, with the same properties but for its attributes.
llvm::CallInst *createReplacementCall(llvm::CallInst &call, llvm::Function &callee,
                                      llvm::ArrayRef<llvm::Value *> arguments);

} // namespace dtiger
