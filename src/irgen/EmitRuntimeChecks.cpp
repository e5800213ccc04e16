// Run-time checks. Each branches to a failure block, at the end of the function, that calls a
// non-returning error handler.
#include "IRGenerator.h"

namespace dtiger {

void IRGenerator::appendSourcePosition(RValue &args, SourceLoc loc) {
  const Position position = state.sources.getPosition(loc);
  args.append({state.getOrCreateCString(position.file->getPath()), builder.getInt32(position.line),
               builder.getInt32(position.column)});
}

void IRGenerator::emitRuntimeCheck(llvm::Value *condition, llvm::StringRef name,
                                   llvm::FunctionCallee failureHandler, SourceLoc loc,
                                   llvm::ArrayRef<llvm::Value *> handlerArgs) {
  if (condition == builder.getTrue())
    return;
  llvm::BasicBlock *successBlock = createBlock(name + ".ok");
  llvm::BasicBlock *failureBlock = failureBlocks.emplace_back(createBlock(name + ".fail"));
  builder.CreateCondBr(condition, successBlock, failureBlock);

  emitBlock(failureBlock);
  RValue args;
  appendSourcePosition(args, loc);
  llvm::append_range(args, handlerArgs);
  emitCall(failureHandler, args);
  if (debugInfo)
    debugInfo->setCallLocation(llvm::cast<llvm::CallInst>(failureBlock->back()), loc);
  builder.CreateUnreachable();
  emitBlock(successBlock);
}

} // namespace dtiger
