#include "ModuleState.h"

#include "dtiger/ir/Metadata.h"
#include "dtiger/ir/SymbolNames.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

namespace dtiger {
namespace {

llvm::Constant *getZeroBytes(llvm::LLVMContext &context, size_t count) {
  return llvm::Constant::getNullValue(llvm::ArrayType::get(llvm::Type::getInt8Ty(context), count));
}

} // namespace

ModuleState::ModuleState(const IRPlan &plan, const Partition &partition, llvm::Module &module)
    : program(plan.program), sources(plan.sources), options(plan.options), module(module),
      context(module.getContext()), typeLowering(module), closures(plan.closures),
      outliningPlan(plan.outliningPlan),
      frames(closures, typeLowering, outliningPlan.sharedVariables),
      classLayout(program, closures, typeLowering,
                  options.forOptimizer ? ObjectHeader::ClassID : ObjectHeader::VTablePointer) {
  if (options.debugLevel != DebugLevel::None)
    debugInfo = std::make_unique<ModuleDebugInfo>(program.dialect, sources, options, typeLowering,
                                                  closures, frames, classLayout);

  defineSourceName();
  for (const unsigned index : partition) {
    llvm::Function *function = getFunction(outliningPlan.units[index]);
    units[function] = &outliningPlan.units[index];
    // LLVM treats a materializable function as a definition, although it has no body yet.
    function->setIsMaterializable(true);
  }
}

llvm::Function *ModuleState::getFunction(const CodeUnit &unit) {
  llvm::Function *&function = functions[&unit];
  if (!function) {
    function = unit.isRegion() ? declareRegion(unit) : declareFunction(unit);
    if (isPartitioned && function->hasLocalLinkage())
      shareFunction(*function);
  }
  return function;
}

void ModuleState::defineSourceName() {
  const llvm::StringRef path = sources.getFiles().front().getPath();
  module.setSourceFileName(path);
  llvm::GlobalVariable *global =
      llvm::IRBuilder<>(context).CreateGlobalString(path, sourceNameSymbol, 0, &module);
  global->setLinkage(llvm::GlobalValue::ExternalLinkage);
  if (isPartitioned)
    shareVariable(*global);
  cStrings[path] = global;
}

llvm::Function *ModuleState::declareFunction(const CodeUnit &unit) {
  const FunctionDecl &decl = *unit.function;
  if (!decl.parent) {
    llvm::Function *entryPoint = createFunction(unit.name, {}, voidType);
    entryPoint->setLinkage(llvm::Function::ExternalLinkage);
    entryPoint->setDSOLocal(false);
    return entryPoint;
  }
  llvm::SmallVector<llvm::Type *> params{llvm::PointerType::getUnqual(context)};
  for (const VarDecl *param : decl.params)
    params.append(typeLowering.getComponentTypes(*param->type));
  llvm::Function *function = createFunction(unit.name, params, *decl.resultType);
  if (!closures.isEscaping(decl))
    describeStaticLink(*function, *decl.parent);
  else if (decl.self && options.forOptimizer)
    function->addParamAttr(0, llvm::Attribute::NonNull);
  return function;
}

llvm::Function *ModuleState::declareRegion(const CodeUnit &unit) {
  llvm::Function *function =
      createFunction(unit.name, llvm::PointerType::getUnqual(context), unit.getResultType());
  describeStaticLink(*function, *unit.function);
  markOutlined(*function);
  function->addFnAttr(llvm::Attribute::NoInline);
  if (unit.executesOnce) {
    function->addFnAttr(llvm::Attribute::OptimizeNone);
    function->setDoesNotRecurse();
  }
  return function;
}

llvm::Function *ModuleState::createFunction(const llvm::Twine &name,
                                            llvm::ArrayRef<llvm::Type *> params,
                                            const Type &resultType) {
  llvm::Function *function = llvm::Function::Create(
      llvm::FunctionType::get(typeLowering.lowerType(resultType), params, false),
      llvm::Function::InternalLinkage, name, module);
  function->setDoesNotThrow();
  // A stack frame larger than a page must not skip the stack's guard page.
  function->addFnAttr("probe-stack", "inline-asm");

  // A merged call would have no source position for a backtrace.
  if (options.forOptimizer)
    function->addFnAttr(llvm::Attribute::NoMerge);
  return function;
}

void ModuleState::describeStaticLink(llvm::Function &function,
                                     const FunctionDecl &frameOwner) const {
  if (options.preciseRoots)
    markStaticLink(*function.getArg(0));
  if (options.forOptimizer && &frameOwner == program.main) {
    markTopLevel(function);
  } else if (options.forOptimizer) {
    llvm::StructType *frameType = frames.getFrameType(frameOwner);
    const llvm::DataLayout &dataLayout = module.getDataLayout();
    function.addParamAttrs(0, llvm::AttrBuilder(context)
                                  .addDereferenceableAttr(dataLayout.getTypeAllocSize(frameType))
                                  .addAlignmentAttr(dataLayout.getABITypeAlign(frameType)));
  }
}

llvm::MDNode *ModuleState::getAliasTag(const void *key, llvm::StringRef name) {
  if (!options.forOptimizer)
    return nullptr;
  llvm::MDNode *&tag = aliasTags[key];
  if (!tag)
    tag = dtiger::getAliasTag(context, name, aliasTags.size());
  return tag;
}

llvm::Constant *ModuleState::getOrCreateStringBytes(llvm::StringRef text) {
  llvm::Constant *&bytes = stringBytes[text];
  if (!bytes) {
    llvm::Constant *initializer = llvm::ConstantStruct::getAnon(
        {llvm::ConstantDataArray::getString(context, text, /*AddNull=*/false),
         getZeroBytes(context, runtime::stringPadding)});
    auto *global = new llvm::GlobalVariable(module, initializer->getType(), /*isConstant=*/true,
                                            llvm::GlobalValue::PrivateLinkage, initializer,
                                            "string." + llvm::Twine(stringBytes.size()));
    global->setAlignment(llvm::Align(1));
    bytes = global;
  }
  return bytes;
}

llvm::Constant *ModuleState::getOrCreateCString(llvm::StringRef text) {
  llvm::Constant *&constant = cStrings[text];
  if (!constant)
    constant = llvm::IRBuilder<>(context).CreateGlobalString(
        text, "name." + llvm::Twine(cStrings.size()), 0, &module);
  return constant;
}

llvm::Constant *
ModuleState::getOrCreateAllocator(llvm::StringRef name, runtime::ObjectLayout layout,
                                  llvm::ArrayRef<llvm::Constant *> remainingFields) {
  if (llvm::GlobalVariable *allocator = module.getNamedGlobal(name))
    return allocator;
  static_assert(offsetof(runtime::SizeClassAllocator, layout) == 0);
  llvm::SmallVector<llvm::Constant *> fields{llvm::ConstantDataArray::get(
      context, llvm::ArrayRef{layout.size, layout.referenceFieldCount, layout.stringFieldCount})};
  llvm::append_range(fields, remainingFields);
  llvm::GlobalVariable *allocator =
      createInternalVariable(module, llvm::ConstantStruct::getAnon(fields), name);
  allocator->setAlignment(llvm::Align(alignof(runtime::SizeClassAllocator)));
  return allocator;
}

llvm::Constant *ModuleState::getOrCreateAllocator(runtime::ObjectLayout layout) {
  static_assert(runtime::ObjectKind{} == runtime::ObjectKind::Record);
  return getOrCreateAllocator(
      llvm::formatv("allocator.{0}.{1}.{2}", layout.size, layout.referenceFieldCount,
                    layout.stringFieldCount)
          .str(),
      layout, getZeroBytes(context, sizeof(runtime::SizeClassAllocator) - sizeof layout));
}

llvm::Constant *ModuleState::getOrCreateAllocator(const ClassType &type) {
  const runtime::ObjectLayout layout{classLayout.getCellSize(type), 0, 0};
  llvm::SmallVector<uint32_t> words;
  for (const runtime::SlotSegment &segment : classLayout.getSlotSegments(type))
    words.append({segment.offset, segment.referenceCount, segment.stringCount});
  if (words.empty())
    return getOrCreateAllocator(layout);
  const std::string name =
      llvm::formatv("allocator.{0}.at.{1:$[.]}", layout.size, llvm::iterator_range(words));
  words.push_back(0);
  static_assert(offsetof(runtime::SizeClassAllocator, objectKind) == sizeof layout);
  return getOrCreateAllocator(
      name, layout,
      {llvm::ConstantInt::get(llvm::Type::getInt8Ty(context),
                              std::to_underlying(runtime::ObjectKind::Instance)),
       getZeroBytes(context, runtime::slotSegmentsOffset - sizeof layout - 1),
       llvm::ConstantDataArray::get(context, words)});
}

llvm::Constant *ModuleState::createObjectHeader(const ClassType &type) {
  if (options.forOptimizer)
    return llvm::ConstantInt::get(classLayout.getHeaderType(),
                                  closures.classes.getClassIDRange(type).first);
  const auto methods = llvm::map_to_vector(
      closures.classes.getVTable(type),
      [&](const FunctionDecl *method) -> llvm::Constant * { return getFunction(*method); });
  auto *vtableType = llvm::ArrayType::get(classLayout.getHeaderType(), methods.size());
  return new llvm::GlobalVariable(
      module, vtableType, /*isConstant=*/true, llvm::GlobalValue::InternalLinkage,
      llvm::ConstantArray::get(vtableType, methods), "vtable." + type.id.getText());
}

llvm::Constant *ModuleState::getMainFramePointer() {
  auto *type = llvm::PointerType::getUnqual(context);
  return module.getOrInsertGlobal(mainFramePointerName, type, [&] {
    return createInternalVariable(module, llvm::ConstantPointerNull::get(type),
                                  mainFramePointerName);
  });
}

DispatchTable &ModuleState::getDispatchTable(const CallExpr &call) {
  if (!call.callee) {
    const llvm::ArrayRef<const FunctionDecl *> targets = closures.flow.getTargets(call);
    return dispatchTables.try_emplace({static_cast<const void *>(targets.data()), 0}, targets)
        .first->second;
  }
  const auto &type = llvm::cast<ClassType>(*llvm::cast<FieldExpr>(call.target)->record->type);
  const auto getMethodTable = [&](const ClassType &staticType) -> DispatchTable & {
    return dispatchTables
        .try_emplace({&staticType, closures.classes.getVTableSlot(*call.callee)}, closures.classes,
                     staticType, *call.callee)
        .first->second;
  };
  // A call with more targets uses the table of the class that first declares the method. Otherwise
  // the total size of the dispatchers is quadratic in the depth of the hierarchy.
  constexpr size_t maxSubclassTargetCount = 48;
  DispatchTable &table = getMethodTable(type);
  return table.selectorsByTarget.size() <= maxSubclassTargetCount
             ? table
             : getMethodTable(*closures.classes.getRootMethod(*call.callee).declaringClass);
}

} // namespace dtiger
