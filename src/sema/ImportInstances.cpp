// Records the free names of each instance, searches for a matching instance, and expands imports in
// declaration lists.
#include "ImportInstances.h"

#include "llvm/ADT/STLExtras.h"

namespace dtiger {
namespace {

/// Two names mean the same exactly if their declarations have equal results. `decl` may be null.
const void *getDenotedEntity(const Decl *decl) {
  if (const auto *typeDecl = llvm::dyn_cast_if_present<TypeDecl>(decl))
    return typeDecl->type;
  return decl;
}

} // namespace

void ImportInstances::beginDeclList() {
  lists.emplace_back().outerInstanceCount = openInstances.size();
}

void ImportInstances::addGroup(llvm::ArrayRef<Decl *> group) {
  llvm::append_range(lists.back().decls, group);
  for (Decl *decl : group)
    addMember(decl);
}

llvm::ArrayRef<Decl *> ImportInstances::endDeclList() {
  const DeclarationList &list = lists.back();
  for (Decl *decl : list.decls)
    if (list.restoredSlots.contains(symbolTable.getSlot(decl->kind, decl->id.name)))
      assignUniqueSuffix(*decl);
  llvm::ArrayRef<Decl *> decls = program.arena.copyArray<Decl *>(list.decls);
  lists.pop_back();
  return decls;
}

bool ImportInstances::tryShareInstance(const ImportDecl &import) {
  auto file = lists.back().files.find(import.realPath);
  if (file == lists.back().files.end())
    return false;
  for (const auto &[freeSlots, candidates] : file->second) {
    Environment environment;
    for (size_t slot : freeSlots)
      environment.push_back(getDenotedEntity(symbolTable.getEntry(slot).decl));
    auto match = candidates.find(environment);
    if (match == candidates.end())
      continue;
    for (size_t slot : freeSlots)
      recordUse(slot);
    restoreDeclarations(*match->second, symbolTable.beginGeneration());
    addMember(match->second);
    return true;
  }
  return false;
}

llvm::ArrayRef<Decl *> ImportInstances::beginInstance(const ImportDecl &import) {
  if (isSharingEnabled) {
    Instance *instance = &instances.emplace_back();
    addMember(instance);
    openInstances.push_back({instance, symbolTable.beginGeneration(), FreeNames()});
  }
  return import.decls ? *import.decls : program.importLoader->instantiateImport(import);
}

void ImportInstances::endInstance(const ImportDecl &import) {
  if (!isSharingEnabled)
    return;
  OpenInstance closedInstance = std::move(openInstances.back());
  openInstances.pop_back();
  std::vector<size_t> freeSlots;
  llvm::append_range(freeSlots, closedInstance.freeNames.keys());
  llvm::sort(freeSlots);
  Environment environment;
  for (size_t slot : freeSlots)
    environment.push_back(getDenotedEntity(closedInstance.freeNames.lookup(slot).decl));
  lists.back().files[import.realPath][freeSlots].emplace(std::move(environment),
                                                         closedInstance.instance);
  if (!openInstances.empty())
    for (const auto &[slot, entry] : closedInstance.freeNames)
      recordFreeName(slot, entry);
}

void ImportInstances::recordFreeName(size_t slot, SymbolTable::Entry entry) {
  OpenInstance &innermostInstance = openInstances.back();
  if (entry.generation < innermostInstance.generation)
    innermostInstance.freeNames.try_emplace(slot, entry);
}

void ImportInstances::addMember(std::variant<Decl *, Instance *> member) {
  if (openInstances.size() > lists.back().outerInstanceCount)
    openInstances.back().instance->members.push_back(member);
}

/// The last declaration of a name is the visible one, so this iterates in reverse and skips the
/// names and instances that already have `generation`.
void ImportInstances::restoreDeclarations(Instance &instance, unsigned generation) {
  if (std::exchange(instance.restoredGeneration, generation) == generation)
    return;
  for (const auto &member : llvm::reverse(instance.members)) {
    if (Instance *const *imported = std::get_if<Instance *>(&member)) {
      restoreDeclarations(**imported, generation);
      continue;
    }
    Decl &decl = *std::get<Decl *>(member);
    size_t slot = symbolTable.getSlot(decl.kind, decl.id.name);
    if (symbolTable.getEntry(slot).generation != generation && symbolTable.restoreDecl(decl))
      lists.back().restoredSlots.insert(slot);
  }
}

void ImportInstances::assignUniqueSuffix(Decl &decl) {
  // A primitive is printed under its own name, with a wrapper that has the suffix. A builtin needs
  // no wrapper, since all its declarations have the same signature; for an unused primitive, the
  // call in the wrapper could be a type error.
  if (auto *function = llvm::dyn_cast<FunctionDecl>(&decl); function && function->isPrimitive()) {
    if (function->builtinID || !function->isUsed)
      return;
    for (VarDecl *param : function->params) // No parameter may shadow the primitive.
      assignUniqueSuffix(*param);
  }
  do
    decl.uniqueSuffix = ++lastUniqueSuffix;
  while (program.symbols.contains(decl.getPrintedName()));
}

} // namespace dtiger
