#include "DistinctObjects.h"

#include "LoopChecks.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace dtiger {
namespace {

constexpr size_t maxObjectCount = 12;
constexpr size_t maxComparisonCount = 8;

struct Object {
  SmallVector<Instruction *, 2> accesses;
  MDNode *scope = nullptr; ///< The alias scope of `accesses`, if another object refers to it.
  SmallVector<Metadata *> distinctScopes;
};

bool mayConflict(const Object &assigned, const Object &other, AAResults &aliasAnalysis) {
  const auto getLocation = [](Instruction *access) {
    return MemoryLocation::getBeforeOrAfter(getLoadStorePointerOperand(access),
                                            access->getAAMetadata());
  };
  return any_of(assigned.accesses, [&](Instruction *store) {
    return isa<StoreInst>(store) && any_of(other.accesses, [&](Instruction *access) {
             return !aliasAnalysis.isNoAlias(getLocation(store), getLocation(access));
           });
  });
}

} // namespace

void separateObjects(Loop &loop, AAResults &aliasAnalysis, function_ref<void(Value *)> emitGuard) {
  SmallMapVector<Value *, Object, 8> objects;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &access : *block)
      if (Value *start = isa<LoadInst, StoreInst>(access) ? findAccessedObject(access) : nullptr;
          start && loop.isLoopInvariant(start))
        objects[start].accesses.push_back(&access);
  if (objects.size() > maxObjectCount)
    return;

  SmallVector<std::pair<Value *, Value *>> pairs;
  for (auto *first = objects.begin(); first != objects.end(); ++first)
    for (auto *second = std::next(first); second != objects.end(); ++second)
      if (mayConflict(first->second, second->second, aliasAnalysis) ||
          mayConflict(second->second, first->second, aliasAnalysis))
        pairs.emplace_back(first->first, second->first);
  if (pairs.empty() || pairs.size() > maxComparisonCount)
    return;

  LLVMContext &context = loop.getHeader()->getContext();
  MDBuilder metadata(context);
  MDNode *domain = metadata.createAnonymousAliasScopeDomain();
  for (const auto &[first, second] : pairs) {
    emitGuard(IRBuilder<>(loop.getLoopPreheader()->getTerminator())
                  .CreateICmpNE(first, second, "distinct"));
    MDNode *&scope = objects[first].scope;
    if (!scope)
      scope = metadata.createAnonymousAliasScope(domain);
    objects[second].distinctScopes.push_back(scope);
  }
  for (const Object &object : make_second_range(objects)) {
    MDNode *scopes = object.scope ? MDNode::get(context, object.scope) : nullptr;
    // The declaration limits the scope to one execution of the loop.
    if (scopes)
      IRBuilder<>(loop.getLoopPreheader()->getTerminator()).CreateNoAliasScopeDeclaration(scopes);
    for (Instruction *access : object.accesses) {
      access->setMetadata(LLVMContext::MD_alias_scope, scopes);
      if (!object.distinctScopes.empty())
        access->setMetadata(LLVMContext::MD_noalias, MDNode::get(context, object.distinctScopes));
    }
  }
}

} // namespace dtiger
