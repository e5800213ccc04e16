#include "FieldEffects.h"

#include "dtiger/ir/Metadata.h"
#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace dtiger {

const FieldEffects::Summary *FieldEffects::getSummary(const Function &function) const {
  const std::optional<unsigned> index = getSCCIndex(function);
  return index ? &summaries[*index] : nullptr;
}

void FieldEffects::addEffects(const Instruction &instruction, Summary &summary) {
  if (const auto *call = dyn_cast<CallBase>(&instruction)) {
    const auto *callee = dyn_cast<Function>(call->getCalledOperand());
    if (const Summary *calleeSummary = callee ? getSummary(*callee) : nullptr) {
      summary.read |= calleeSummary->read;
      summary.written |= calleeSummary->written;
    } else if (!callee || (!callee->isIntrinsic() && !callee->doesNotAccessMemory() &&
                           !getRuntimeEffect(*callee))) {
      summary.read.set();
      summary.written.set();
    }
    return;
  }
  const Value *address = getLoadStorePointerOperand(&instruction);
  if (!address)
    return;
  const bool isStore = isa<StoreInst>(instruction);
  TagSet accessedTags;
  if (const MDNode *tag = instruction.getMetadata(LLVMContext::MD_tbaa))
    accessedTags.set(
        tagIndices.try_emplace(getTBAATypeName(tag), tagIndices.size() % accessedTags.size())
            .first->second);
  else
    accessedTags.set();
  const Value *object = getUnderlyingObject(address);
  if (!isa<AllocaInst>(object) && !isRecordAllocation(object))
    (isStore ? summary.written : summary.read) |= accessedTags;
}

void FieldEffects::summarizeModule(Module &module) {
  const CallGraph callGraph(module);
  for (auto scc = scc_begin(&callGraph); !scc.isAtEnd(); ++scc) {
    SmallVector<Function *> members;
    for (const CallGraphNode *node : *scc)
      if (node->getFunction() && !node->getFunction()->isDeclaration())
        members.push_back(node->getFunction());
    if (members.empty())
      continue;
    for (Function *member : members)
      setSCCIndex(*member, summaries.size());
    Summary &summary = summaries.emplace_back();
    for (const Function *member : members)
      for (const Instruction &instruction : instructions(*member))
        addEffects(instruction, summary);
  }
}

ModRefInfo FieldEffects::getModRefInfo(const Function &callee, const MDNode *tag) const {
  const auto tagIndex = tagIndices.find(getTBAATypeName(tag));
  const Summary *summary = tagIndex == tagIndices.end() ? nullptr : getSummary(callee);
  if (!summary)
    return ModRefInfo::ModRef;
  return (summary->read[tagIndex->second] ? ModRefInfo::Ref : ModRefInfo::NoModRef) |
         (summary->written[tagIndex->second] ? ModRefInfo::Mod : ModRefInfo::NoModRef);
}

} // namespace dtiger
