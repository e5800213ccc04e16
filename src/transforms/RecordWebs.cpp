#include "RecordWebs.h"

#include "DispatchTests.h"

#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace dtiger {
namespace {

constexpr size_t maxFieldCount = 4;

bool isFieldAccess(const Use &use) {
  const User *user = use.getUser();
  if (const auto *address = dyn_cast<GetElementPtrInst>(user))
    return address->hasAllConstantIndices() && all_of(address->uses(), isFieldAccess);
  return isa<LoadInst>(user) || isWriteBarrier(user) ||
         (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex());
}

/// Returns whether `store` writes to a record before any other pointer to that record exists.
bool isInitializingStore(const StoreInst &store, const Value &object) {
  if (!isRecordAllocation(&object))
    return false;
  constexpr size_t maxPathLength = 16;
  SmallPtrSet<const BasicBlock *, 4> path{store.getParent()};
  for (const BasicBlock *block = store.getParent();
       block != cast<Instruction>(object).getParent();) {
    block = block->getUniquePredecessor();
    if (!block || !path.insert(block).second || path.size() > maxPathLength)
      return false;
  }
  return all_of(object.uses(), [&](const Use &use) {
    const auto *user = cast<Instruction>(use.getUser());
    return !path.contains(user->getParent()) || isa<PHINode>(user) || isFieldAccess(use) ||
           (user->getParent() == store.getParent() && store.comesBefore(user));
  });
}

class WebFinder {
public:
  explicit WebFinder(Module &module) : module(module) {}

  std::vector<RecordWeb> findWebs() {
    const Function *allocate = module.getFunction("tiger_allocate");
    if (!allocate || !findMutableFields())
      return {};
    collectNodes();
    rejectNodes();
    std::vector<RecordWeb> webs;
    for (const auto &[node, info] : nodes)
      if (!info.isRejected && !info.isVisited)
        if (RecordWeb web = collectWeb(node); isProfitable(web))
          webs.push_back(std::move(web));
    for (RecordWeb &web : webs)
      computeNeededFields(web);
    return webs;
  }

private:
  struct NodeInfo {
    SmallVector<Value *, 2> sources; ///< Nodes and other pointers.
    SmallVector<Value *, 2> receivers;
    SmallVector<RecordWeb::Field, 2> fields;
    bool isRejected = false;
    bool isVisited = false;
  };

  /// Returns false if a store may modify any field.
  bool findMutableFields() {
    for (const Function &function : module)
      for (const Instruction &instruction : instructions(function))
        if (const auto *store = dyn_cast<StoreInst>(&instruction);
            store && !store->getValueOperand()->getType()->isPointerTy()) {
          const MDNode *tag = store->getMetadata(LLVMContext::MD_tbaa);
          if (mutableTags.contains(tag))
            continue;
          const Value &object = *getUnderlyingObject(store->getPointerOperand());
          // A variable that is not in a frame has no tag. SROA has promoted it, if it has run.
          const bool isLocalVariable = !tag && isa<AllocaInst>(object) && function.hasOptNone();
          if (!isa<GlobalVariable>(object) && !isLocalVariable &&
              !isInitializingStore(*store, object))
            mutableTags.insert(tag);
        }
    return mutableTags.insert(nullptr).second;
  }

  // The link of a dispatch is rejected as an operand of the opaque selector.
  void collectNodes() {
    const SmallPtrSet<const Value *, 8> polymorphicMerges = findPolymorphicMerges(module);
    for (Function &function : module.getFunctionDefs()) {
      if (function.hasOptNone())
        continue;
      if (function.getReturnType()->isPointerTy())
        nodes[&function];
      for (Argument &parameter : function.args())
        if (parameter.getType()->isPointerTy())
          nodes[&parameter];
      for (Instruction &instruction : instructions(function))
        if (isa<PHINode, SelectInst>(instruction) && instruction.getType()->isPointerTy() &&
            !polymorphicMerges.contains(&instruction))
          nodes[&instruction];
    }
    for (Function &function : module)
      for (Instruction &instruction : instructions(function))
        for (const Use &use : instruction.operands())
          if (use->getType()->isPointerTy() && !isa<Function>(use))
            addUse(use);
  }

  NodeInfo *findNode(Value *node) {
    auto *const entry = nodes.find(node);
    return entry == nodes.end() ? nullptr : &entry->second;
  }

  void addUse(const Use &use) {
    Value *source = isa<CallInst>(use) && findNode(getWebNode(use)) ? getWebNode(use) : use.get();
    NodeInfo *info = findNode(source);
    Value *receiver = getReceivingNode(use);
    if (NodeInfo *receiverInfo = findNode(receiver)) {
      receiverInfo->sources.push_back(source);
      if (info)
        info->receivers.push_back(receiver);
    } else if (info && !isNilComparison(*use.getUser()) && !addLoads(*use.getUser(), *info)) {
      info->isRejected = true;
    }
  }

  static bool isNilComparison(const User &user) {
    const auto *comparison = dyn_cast<ICmpInst>(&user);
    return comparison && comparison->isEquality() &&
           isa<ConstantPointerNull>(comparison->getOperand(1));
  }

  /// Returns false unless `user` only serves to load immutable ints.
  bool addLoads(User &user, NodeInfo &info) const {
    if (auto *address = dyn_cast<GetElementPtrInst>(&user))
      return address->hasAllConstantIndices() &&
             all_of(address->users(), [&](User *next) { return addLoads(*next, info); });
    auto *load = dyn_cast<LoadInst>(&user);
    if (!load || !load->getType()->isIntegerTy(32))
      return false;
    const RecordWeb::Field field = getLoadedField(*load);
    info.fields.push_back(field);
    return !mutableTags.contains(field.aliasTag);
  }

  void rejectNodes() {
    SmallVector<Value *> worklist;
    for (const auto &[node, info] : nodes)
      if (info.isRejected)
        worklist.push_back(node);
    while (!worklist.empty())
      for (Value *source : findNode(worklist.pop_back_val())->sources)
        if (NodeInfo *info = findNode(source); info && !std::exchange(info->isRejected, true))
          worklist.push_back(source);
  }

  RecordWeb collectWeb(Value *start) {
    RecordWeb web;
    for (SmallVector<Value *> worklist{start}; !worklist.empty();) {
      Value *node = worklist.pop_back_val();
      NodeInfo *info = findNode(node);
      if (!info || info->isRejected || std::exchange(info->isVisited, true))
        continue;
      web.nodes.push_back(node);
      for (const RecordWeb::Field &field : info->fields)
        if (web.fields.size() <= maxFieldCount && !is_contained(web.fields, field))
          web.fields.push_back(field);
      worklist.append(info->sources);
      worklist.append(info->receivers);
    }
    return web;
  }

  bool isUnboxable(Value *node) {
    const NodeInfo *info = findNode(node);
    return info && !info->isRejected;
  }

  bool isProfitable(const RecordWeb &web) {
    const bool hasResult = any_of(web.nodes, IsaPred<Function>);
    if (web.fields.size() > (hasResult ? maxResultFieldCount : maxFieldCount))
      return false;
    bool eliminatesAllocation = false;
    for (Value *node : web.nodes) {
      for (Value *source : findNode(node)->sources) {
        if (isRecordAllocation(source))
          eliminatesAllocation |= all_of(source->uses(), [&](const Use &use) {
            return isFieldAccess(use) || isUnboxable(getReceivingNode(use));
          });
        // A load must not move into a callee, whose known effects would not include it.
        else if (hasResult && !isUnboxable(source) && !isa<ConstantPointerNull, UndefValue>(source))
          return false;
      }
    }
    return eliminatesAllocation;
  }

  void computeNeededFields(RecordWeb &web) {
    SmallVector<std::pair<Value *, unsigned>> worklist;
    for (Value *node : web.nodes) {
      web.neededFields[node] = 0;
      for (const RecordWeb::Field &field : findNode(node)->fields)
        worklist.emplace_back(node, 1U << (find(web.fields, field) - web.fields.begin()));
    }
    while (!worklist.empty()) {
      const auto [node, fieldBit] = worklist.pop_back_val();
      const auto entry = web.neededFields.find(node);
      if (entry == web.neededFields.end() || (entry->second & fieldBit) != 0)
        continue;
      entry->second |= fieldBit;
      for (Value *source : findNode(node)->sources)
        worklist.emplace_back(source, fieldBit);
    }
  }

  Module &module;
  SmallPtrSet<const MDNode *, 16> mutableTags;
  MapVector<Value *, NodeInfo> nodes;
};

} // namespace

Value *getWebNode(Value *value) {
  auto *call = dyn_cast<CallInst>(value);
  return call ? call->getCalledOperand() : value;
}

Value *getReceivingNode(const Use &use) {
  auto *user = cast<Instruction>(use.getUser());
  if (isa<PHINode, SelectInst>(user))
    return user;
  if (isa<ReturnInst>(user))
    return user->getFunction();
  auto *call = dyn_cast<CallInst>(user);
  Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && !callee->isDeclaration() ? callee->getArg(use.getOperandNo()) : nullptr;
}

RecordWeb::Field getLoadedField(LoadInst &load) {
  int64_t offset = 0;
  GetPointerBaseWithConstantOffset(load.getPointerOperand(), offset, load.getDataLayout());
  return {offset, load.getMetadata(LLVMContext::MD_tbaa)};
}

std::vector<RecordWeb> findRecordWebs(Module &module) { return WebFinder(module).findWebs(); }

} // namespace dtiger
