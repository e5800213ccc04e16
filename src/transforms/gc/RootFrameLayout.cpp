#include "RootFrameLayout.h"

#include "dtiger/ir/Metadata.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include <queue>

using namespace llvm;

namespace dtiger {
namespace {

/// Calls `visit` with `offset` plus the offset of each pointer in `type`.
void forEachPointerOffset(Type *type, uint64_t offset, const DataLayout &layout,
                          function_ref<void(uint64_t)> visit) {
  if (type->isPointerTy())
    visit(offset);
  else if (auto *structType = dyn_cast<StructType>(type))
    for (const auto [element, elementOffset] :
         zip_equal(structType->elements(), layout.getStructLayout(structType)->getMemberOffsets()))
      forEachPointerOffset(element, offset + elementOffset, layout, visit);
}

} // namespace

RootFrameLayout::RootFrameLayout(Function &function, const RootLiveness &liveness)
    : function(function), liveness(liveness), wordSize(function.getDataLayout().getPointerSize()),
      liveSlotRanges(liveness.safepoints.size()) {
  assignSlots();
  computeLiveSlots();
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *alloca = dyn_cast<AllocaInst>(&instruction))
      addAlloca(*alloca);
}

// Linear scan. The roots are in the order of their definitions.
void RootFrameLayout::assignSlots() {
  using ActiveInterval = std::pair<unsigned, unsigned>; // The last position, and the slot.
  std::priority_queue<ActiveInterval, std::vector<ActiveInterval>, std::greater<>> activeIntervals;
  for (const Root &root : liveness.roots) {
    unsigned slot = slotCount;
    if (!activeIntervals.empty() && activeIntervals.top().first < root.firstPosition) {
      slot = activeIntervals.top().second;
      activeIntervals.pop();
    } else {
      ++slotCount;
    }
    activeIntervals.emplace(root.lastPosition, slot);
    rootSlots.push_back(slot);
  }
}

// A sweep over the safepoints. Ranges keep the result linear in size when many slots are live, as
// before the allocation of a record with thousands of fields.
void RootFrameLayout::computeLiveSlots() {
  SmallVector<std::pair<unsigned, unsigned>> toggles; // A safepoint index, and a slot.
  for (const auto &[root, slot] : zip_equal(liveness.roots, rootSlots))
    for (const auto &[begin, end] : root.safepointRanges)
      toggles.append({{begin, slot}, {end, slot}});
  sort(toggles, std::greater());
  BitVector isLive(slotCount + 1);
  for (const auto [safepointIndex, ranges] : enumerate(liveSlotRanges)) {
    while (!toggles.empty() && toggles.back().first == safepointIndex)
      isLive.flip(toggles.pop_back_val().second);
    for (int begin = isLive.find_first(); begin >= 0;
         begin = isLive.find_next(ranges.back().second))
      ranges.emplace_back(begin, isLive.find_next_unset(begin));
  }
}

void RootFrameLayout::addAlloca(AllocaInst &alloca) {
  const DataLayout &layout = function.getDataLayout();
  MovedAlloca moved{&alloca, alignTo(getSlotOffset(slotCount), alloca.getAlign()), {}};
  const uint64_t linkBytes = getLinkCount(alloca) * wordSize;
  forEachPointerOffset(alloca.getAllocatedType(), 0, layout, [&](uint64_t offset) {
    if (offset >= linkBytes)
      moved.slots.push_back((moved.offset + offset) / wordSize - headerWordCount);
  });
  if (moved.slots.empty())
    return;
  slotCount =
      divideCeil(moved.offset + layout.getTypeAllocSize(alloca.getAllocatedType()), wordSize) -
      headerWordCount;
  allocaSlots.append(moved.slots);
  movedAllocas.push_back(std::move(moved));
}

void RootFrameLayout::createFrame() {
  BasicBlock &entry = function.getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  builder.SetCurrentDebugLocation({});
  frame = builder.CreateAlloca(ArrayType::get(builder.getPtrTy(), headerWordCount + slotCount),
                               nullptr, "roots");
  for (const MovedAlloca &moved : movedAllocas)
    moveAlloca(moved);

  const SmallDenseSet<unsigned> initializedSlots = findInitializedSlots();
  builder.SetInsertPoint(&entry, std::next(frame->getIterator()));
  builder.SetCurrentDebugLocation({});
  for (const unsigned slot : allocaSlots)
    if (!initializedSlots.contains(slot))
      emitNullStore(builder, slot);
  allocaRootMap = encodeRootMap(
      map_to_vector(allocaSlots, [](unsigned slot) { return IndexRange(slot, slot + 1); }),
      nullptr);
}

void RootFrameLayout::moveAlloca(const MovedAlloca &moved) {
  frame->setAlignment(std::max(frame->getAlign(), moved.alloca->getAlign()));
  SmallVector<DbgVariableRecord *> records;
  if (moved.alloca->isUsedByMetadata())
    findDbgUsers(moved.alloca, records);
  for (DbgVariableRecord *record : records) {
    if (record->hasArgList())
      continue;
    const bool isAddress = record->isDbgDeclare() || record->getExpression()->startsWithDeref();
    record->setExpression(DIExpression::prepend(
        record->getExpression(), isAddress ? DIExpression::ApplyOffset : DIExpression::StackValue,
        moved.offset));
    record->replaceVariableLocationOp(moved.alloca, frame);
  }

  while (!moved.alloca->use_empty()) {
    Use &use = *moved.alloca->use_begin();
    auto *user = cast<Instruction>(use.getUser());
    if (auto *marker = dyn_cast<LifetimeIntrinsic>(user)) {
      // The frame of an inlined call must not retain its objects after that call.
      IRBuilder<> builder(marker);
      if (marker->getIntrinsicID() == Intrinsic::lifetime_end)
        for (const unsigned slot : moved.slots)
          emitNullStore(builder, slot);
      marker->eraseFromParent();
    } else if (auto *phi = dyn_cast<PHINode>(user)) {
      IRBuilder<> builder(frame->getNextNode());
      phi->replaceUsesOfWith(moved.alloca, emitAddress(builder, moved.offset));
    } else {
      // An address that is computed next to its use folds into that instruction, even at -O0.
      IRBuilder<> builder(user);
      use = emitAddress(builder, moved.offset);
    }
  }
  moved.alloca->eraseFromParent();
}

/// Returns the slots that the entry block stores to before its first safepoint.
SmallDenseSet<unsigned> RootFrameLayout::findInitializedSlots() const {
  SmallDenseSet<unsigned> slots;
  if (!hasAllocaRoots())
    return slots;
  for (Instruction &instruction : function.getEntryBlock()) {
    if (&instruction == liveness.safepoints.front())
      break;
    int64_t offset = 0;
    if (auto *store = dyn_cast<StoreInst>(&instruction);
        store && store->getValueOperand()->getType()->isPointerTy() &&
        GetPointerBaseWithConstantOffset(store->getPointerOperand(), offset,
                                         function.getDataLayout()) == frame)
      slots.insert(offset / wordSize - headerWordCount);
  }
  return slots;
}

Value *RootFrameLayout::emitAddress(IRBuilder<> &builder, uint64_t offset) const {
  return builder.CreateConstInBoundsGEP1_32(builder.getInt8Ty(), frame, offset);
}

void RootFrameLayout::emitNullStore(IRBuilder<> &builder, unsigned slot) const {
  builder.CreateStore(ConstantPointerNull::get(builder.getPtrTy()),
                      emitAddress(builder, getSlotOffset(slot)));
}

Value *RootFrameLayout::emitRootMapAddress(IRBuilder<> &builder) const {
  return emitAddress(builder, wordSize);
}

Value *RootFrameLayout::emitSlotAddress(IRBuilder<> &builder, size_t rootIndex) const {
  return emitAddress(builder, getSlotOffset(rootSlots[rootIndex]));
}

Constant *RootFrameLayout::getRootMap(size_t safepointIndex) {
  const SlotRanges &slots = liveSlotRanges[safepointIndex];
  if (slots.empty())
    return allocaRootMap;
  Constant *&map = rootMapCache[slots];
  if (!map)
    map = encodeRootMap(slots, allocaRootMap);
  return map;
}

/// Returns a map that selects `slotRanges`, which are sorted, and the slots of `remainingMap`, if
/// any.
Constant *RootFrameLayout::encodeRootMap(ArrayRef<IndexRange> slotRanges, Constant *remainingMap) {
  IntegerType *wordType = function.getDataLayout().getIntPtrType(function.getContext());
  if (!remainingMap)
    remainingMap = ConstantInt::get(wordType, 0);
  // A 32-bit signed immediate holds the mask on every target.
  constexpr unsigned maskSlotCount = 30;
  if (const auto *remainingMask = dyn_cast<ConstantInt>(remainingMap);
      remainingMask && (slotRanges.empty() || slotRanges.back().second <= maskSlotCount)) {
    uint64_t mask = remainingMask->getZExtValue();
    for (const auto &[begin, end] : slotRanges)
      mask |= ((uint64_t{2} << end) - (uint64_t{2} << begin)) | 1;
    return ConstantInt::get(wordType, mask);
  }
  SmallVector<Constant *> words{remainingMap, ConstantInt::get(wordType, slotRanges.size())};
  for (const auto &[begin, end] : slotRanges)
    words.append({ConstantInt::get(wordType, begin), ConstantInt::get(wordType, end)});
  auto *type = ArrayType::get(wordType, words.size());
  auto *table = new GlobalVariable(*function.getParent(), type, /*isConstant=*/true,
                                   GlobalValue::PrivateLinkage, ConstantArray::get(type, words),
                                   "root_table");
  return ConstantExpr::getPtrToInt(table, wordType);
}

} // namespace dtiger
