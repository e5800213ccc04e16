#include "DebugInfo.h"

#include "dtiger/irgen/ExpressionRange.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"

namespace dtiger {
namespace {

/// LLVM's time per instruction grows with the depth of its scope, so variables of a `let` beyond
/// this count share lexical blocks.
constexpr unsigned maxLexicalBlocksPerLet = 64;
/// Beyond this depth all variables share blocks, except to shadow a name.
constexpr unsigned softScopeDepthLimit = 128;
/// Beyond this depth a new block replaces the current one, and hides its variables.
constexpr unsigned hardScopeDepthLimit = 256;
/// The maximum number of visible but unused outer variables that a function declares. Declaring all
/// of them in every function would take quadratic space.
constexpr unsigned maxUnusedVariables = 100;

/// Returns the name of `function` in backtraces: `f`, `Class.method`, `Class.attribute` for an
/// initializer, or `Class.new`.
std::string getDisplayName(const FunctionDecl &function) {
  const llvm::StringRef name =
      function.role == FunctionDecl::Role::Constructor ? "new" : function.id.getText();
  return function.declaringClass ? (function.declaringClass->id.getText() + "." + name).str()
                                 : name.str();
}

} // namespace

ModuleDebugInfo::ModuleDebugInfo(Dialect dialect, const SourceManager &sources,
                                 const IROptions &options, TypeLowering &typeLowering,
                                 const ClosureConversion &closures, const FrameLayout &frames,
                                 const ClassLayout &classLayout)
    : hasImplicitSelf(dialect != Dialect::Epita), sources(sources), options(options),
      dataLayout(typeLowering.module.getDataLayout()), typeLowering(typeLowering),
      closures(closures), frames(frames), classLayout(classLayout), builder(typeLowering.module) {
  const bool isFull = options.debugLevel == DebugLevel::Full;
  // DWARF has no language code for Tiger. In D's mode gdb prints strings; see DebugTypes.cpp.
  builder.createCompileUnit(llvm::dwarf::DW_LANG_D, getOrCreateFile(sources.getFiles().front()),
                            "dtiger", options.forOptimizer, "", 0, "",
                            isFull ? llvm::DICompileUnit::FullDebug : llvm::DICompileUnit::NoDebug,
                            0, false, false, llvm::DICompileUnit::DebugNameTableKind::None);
  typeLowering.module.addModuleFlag(llvm::Module::Warning, "Debug Info Version",
                                    llvm::DEBUG_METADATA_VERSION);
  typeLowering.module.addModuleFlag(llvm::Module::Max, "Dwarf Version", 5);
  if (isFull)
    types = std::make_unique<DebugTypes>(builder, typeLowering, classLayout);
}

llvm::DIFile *ModuleDebugInfo::getOrCreateFile(const SourceFile &file) {
  llvm::DIFile *&debugFile = files[&file];
  if (!debugFile) {
    // If the working directory has been deleted, `directory` stays empty and the path is relative.
    llvm::SmallString<128> directory;
    std::ignore = llvm::sys::fs::current_path(directory);
    debugFile =
        builder.createFile(sources.getDebugPath(file.getPath()), sources.getDebugPath(directory));
  }
  return debugFile;
}

llvm::DILocation *ModuleDebugInfo::getLocation(llvm::DILocalScope *scope, SourceLoc loc,
                                               SourceRange range) {
  const auto [file, line, column] = sources.getPosition(loc);
  if (scope->getFile() != getOrCreateFile(*file)) // `loc` is in an imported declaration.
    scope = builder.createLexicalBlockFile(scope, getOrCreateFile(*file));
  if (options.recordsExpressionRanges)
    scope = attachExpressionRange(scope, range);
  return llvm::DILocation::get(scope->getContext(), line, column, scope);
}

llvm::DISubprogram *ModuleDebugInfo::createSubprogram(const FunctionDecl &decl) {
  llvm::SmallVector<llvm::Metadata *> signature;
  if (types) {
    signature.push_back(types->getValueType(*decl.resultType));
    if (decl.self)
      signature.push_back(types->getValueType(*decl.self->type));
    else if (decl.parent)
      signature.push_back(types->getStaticLinkType());
    for (const VarDecl *param : decl.params)
      signature.push_back(types->getValueType(*param->type));
  }
  const Position start = sources.getPosition(decl.range.begin);
  llvm::DIFile *file = getOrCreateFile(*start.file);
  llvm::DISubroutineType *type =
      builder.createSubroutineType(builder.getOrCreateTypeArray(signature));
  return builder.createFunction(file, getDisplayName(decl), "", file, start.line, type, start.line,
                                llvm::DINode::FlagPrototyped,
                                llvm::DISubprogram::toSPFlags(/*IsLocalToUnit=*/true,
                                                              /*IsDefinition=*/true,
                                                              options.forOptimizer));
}

llvm::DILocation *ModuleDebugInfo::describeDispatcher(llvm::Function &dispatcher,
                                                      const FunctionDecl &target) {
  llvm::DIFile *file = getOrCreateFile(*sources.getPosition(target.range.begin).file);
  dispatcher.setSubprogram(builder.createFunction(
      file, dispatcher.getName(), "", file, 0,
      builder.createSubroutineType(builder.getOrCreateTypeArray({})), 0,
      llvm::DINode::FlagArtificial,
      llvm::DISubprogram::toSPFlags(/*IsLocalToUnit=*/true, /*IsDefinition=*/true,
                                    /*IsOptimized=*/true)));
  return llvm::DILocation::get(dispatcher.getContext(), 0, 0, dispatcher.getSubprogram());
}

void ModuleDebugInfo::appendPathOperations(const FunctionDecl &function, const VarDecl &variable,
                                           const VariablePath &path,
                                           llvm::SmallVectorImpl<uint64_t> &ops) {
  const auto appendOffset = [&](llvm::StructType *type, unsigned index) {
    llvm::DIExpression::appendOffset(ops,
                                     dataLayout.getStructLayout(type)->getElementOffset(index));
  };
  if (path.isGlobal)
    ops.push_back(llvm::dwarf::DW_OP_deref);
  for (const FunctionDecl *inner = &function; !path.isGlobal && inner != path.frameOwner;) {
    const auto [slot, outer] = frames.getLinkTowards(*inner, path.frameOwner->depth);
    appendOffset(frames.getFrameType(*inner), slot);
    ops.push_back(llvm::dwarf::DW_OP_deref);
    inner = outer;
  }
  appendOffset(frames.getFrameType(*path.frameOwner), path.frameOwner == variable.owner
                                                          ? frames.getSlot(variable)
                                                          : FrameLayout::getStaticLinkSlot());
  if (path.environment) {
    const RecordLayout &layout = typeLowering.getRecordLayout(*path.environment->type);
    ops.push_back(llvm::dwarf::DW_OP_deref);
    appendOffset(layout.type, layout.fieldIndices[path.fieldIndex]);
  }
}

FunctionDebugInfo::FunctionDebugInfo(ModuleDebugInfo &unit, const FunctionDecl &functionDecl,
                                     llvm::Function &function, llvm::IRBuilder<> &irBuilder)
    : unit(unit), functionDecl(functionDecl), irBuilder(irBuilder),
      subprogram(unit.createSubprogram(functionDecl)),
      current{subprogram,
              unit.visibleAtDeclaration.lookup(&functionDecl),
              0,
              {},
              functionDecl.range.begin,
              functionDecl.range} {
  function.setSubprogram(subprogram);
}

void FunctionDebugInfo::beginFunction(llvm::AllocaInst &frameAlloca,
                                      llvm::AllocaInst *mainFrameCopy) {
  frame = &frameAlloca;
  mainFramePointer = mainFrameCopy;
  if (!unit.types)
    return;
  // A debugger needs the static link parameter to call the function. It is unnamed so that
  // backtraces omit it.
  if (functionDecl.self)
    declaredNames.insert({subprogram, functionDecl.self->id.getText()});
  else if (functionDecl.parent)
    unit.builder.createParameterVariable(subprogram, "", ++parameterCount, nullptr, 0,
                                         unit.types->getStaticLinkType(),
                                         /*AlwaysPreserve=*/true, llvm::DINode::FlagArtificial);
  for (const VarDecl *param : functionDecl.params)
    declaredNames.insert({subprogram, param->id.getText()});
}

bool FunctionDebugInfo::isAccessible(const VarDecl &variable) const {
  const std::optional<VariablePath> path = unit.closures.findPath(functionDecl, variable);
  return variable.owner == &functionDecl ||
         (path && (path->frameOwner != variable.owner || unit.frames.isInFrame(variable)));
}

void FunctionDebugInfo::declareVisibleVariables(llvm::AllocaInst *selfStorage) {
  if (!unit.types)
    return;
  if (functionDecl.self && unit.hasImplicitSelf)
    for (const ClassType *type : getInheritanceChain(*functionDecl.declaringClass))
      for (const VarDecl *attribute : type->attributes)
        if (!attribute->type->isVoid())
          current.visibleVariables = &unit.visibleVariableNodes.emplace_back(
              attribute, current.visibleVariables, functionDecl.self);
  const VisibleVariable *node = current.visibleVariables;
  for (unsigned count = 0; node && count < maxUnusedVariables; ++count, node = node->outer) {
    // An inaccessible variable still shadows outer variables of the same name.
    if (!isAccessible(node->self ? *node->self : *node->variable))
      declaredNames.insert({subprogram, node->variable->id.getText()});
    else if (node->self)
      declareAttribute(*node->variable, *node->self,
                       node->self == functionDecl.self ? selfStorage : nullptr);
    else
      declareCapture(*node->variable);
  }
}

void FunctionDebugInfo::declareCapture(const VarDecl &variable) {
  if (describesOuterVariables() && variable.owner != &functionDecl &&
      declaredNames.insert({subprogram, variable.id.getText()}).second)
    emitDeclareRecord(variable, subprogram, nullptr);
}

void FunctionDebugInfo::declareAttribute(const VarDecl &attribute, const VarDecl &self,
                                         llvm::AllocaInst *selfStorage) {
  if (!describesOuterVariables() ||
      !declaredNames.insert({subprogram, attribute.id.getText()}).second)
    return;
  llvm::SmallVector<uint64_t> ops;
  llvm::AllocaInst *base = computeAddress(self, selfStorage, ops);
  ops.push_back(llvm::dwarf::DW_OP_deref);
  llvm::DIExpression::appendOffset(
      ops, unit.classLayout.getMemberOffset(*attribute.declaringClass, attribute));
  emitDeclareRecord(attribute, subprogram, base, ops);
}

FunctionDebugInfo::ScopeState FunctionDebugInfo::enterExpr(const Expr &expr) {
  current.location = irBuilder.getCurrentDebugLocation();
  ScopeState saved = current;
  current.variableCount = 0;
  const auto *binary = llvm::dyn_cast<BinaryExpr>(&expr);
  setLocation(binary ? binary->opLoc : expr.range.begin, expr.range);
  return saved;
}

FunctionDebugInfo::ScopeState FunctionDebugInfo::enterCondition(const Expr &expr) {
  current.location = irBuilder.getCurrentDebugLocation();
  ScopeState saved = current;
  if (unit.options.recordsExpressionRanges)
    setLocation(current.sourceLoc, expr.range);
  return saved;
}

void FunctionDebugInfo::leaveExpr(const ScopeState &saved) {
  current = saved;
  irBuilder.SetCurrentDebugLocation(saved.location);
}

void FunctionDebugInfo::setLocation(SourceLoc loc) { setLocation(loc, {loc, loc}); }

void FunctionDebugInfo::setLocation(SourceLoc loc, SourceRange range) {
  current.sourceLoc = loc;
  current.range = range;
  if (unit.options.debugLevel != DebugLevel::Calls)
    irBuilder.SetCurrentDebugLocation(unit.getLocation(current.scope, loc, range));
}

void FunctionDebugInfo::setCallLocation(llvm::CallInst &call, SourceLoc loc) {
  call.setDebugLoc(
      unit.getLocation(current.scope, loc.isValid() ? loc : current.sourceLoc, current.range));
}

llvm::DebugLoc FunctionDebugInfo::getBranchEndLocation(const Expr &branch,
                                                       const llvm::Instruction &jump) {
  if (unit.options.debugLevel == DebugLevel::Calls)
    return nullptr;
  if (const llvm::Instruction *previous = jump.getPrevNode())
    return previous->getDebugLoc();
  const bool isConstant = llvm::isa<IntExpr, StringExpr, NilExpr, NegateExpr>(branch);
  return isConstant ? unit.getLocation(current.scope, branch.range.begin, branch.range) : nullptr;
}

void FunctionDebugInfo::declareVariable(const VarDecl &variable, llvm::AllocaInst *storage) {
  if (!unit.types || (!storage && !frame))
    return;
  current.visibleVariables =
      &unit.visibleVariableNodes.emplace_back(&variable, current.visibleVariables);
  if (!isParameter(variable)) {
    if ((current.variableCount++ < maxLexicalBlocksPerLet &&
         current.scopeDepth < softScopeDepthLimit) ||
        declaredNames.contains({current.scope, variable.id.getText()})) {
      const auto [file, line, column] = unit.sources.getPosition(variable.range.begin);
      llvm::DIScope *parent =
          ++current.scopeDepth <= hardScopeDepthLimit ? current.scope : current.scope->getScope();
      current.scope =
          unit.builder.createLexicalBlock(parent, unit.getOrCreateFile(*file), line, column);
    }
    declaredNames.insert({current.scope, variable.id.getText()});
  }
  emitDeclareRecord(variable, current.scope, storage);
}

llvm::AllocaInst *FunctionDebugInfo::computeAddress(const VarDecl &variable,
                                                    llvm::AllocaInst *storage,
                                                    llvm::SmallVectorImpl<uint64_t> &ops) const {
  if (const auto path = unit.closures.findPath(functionDecl, variable); path && !storage) {
    unit.appendPathOperations(functionDecl, variable, *path, ops);
    storage = path->isGlobal ? mainFramePointer : frame;
  }
  if (unit.closures.getCapture(variable).boxType)
    ops.push_back(llvm::dwarf::DW_OP_deref);
  return storage;
}

void FunctionDebugInfo::emitDeclareRecord(const VarDecl &variable, llvm::DILocalScope *scope,
                                          llvm::AllocaInst *storage) {
  llvm::SmallVector<uint64_t> ops;
  llvm::AllocaInst *base = computeAddress(variable, storage, ops);
  emitDeclareRecord(variable, scope, base, ops);
}

void FunctionDebugInfo::emitDeclareRecord(const VarDecl &variable, llvm::DILocalScope *scope,
                                          llvm::AllocaInst *base, llvm::ArrayRef<uint64_t> ops) {
  llvm::DIBuilder &builder = unit.builder;
  const Position position = unit.sources.getPosition(variable.id.range.begin);
  llvm::DIFile *file = unit.getOrCreateFile(*position.file);
  llvm::DIType *type = unit.options.forOptimizer ? unit.types->getValueType(*variable.type)
                                                 : unit.types->getMemoryType(*variable.type);
  llvm::DILocalVariable *debugVariable =
      isParameter(variable) && variable.owner == &functionDecl
          ? builder.createParameterVariable(scope, variable.id.getText(), ++parameterCount, file,
                                            position.line, type, /*AlwaysPreserve=*/true)
          : builder.createAutoVariable(scope, variable.id.getText(), file, position.line, type,
                                       /*AlwaysPreserve=*/true);
  builder.insertDeclare(base, debugVariable, builder.createExpression(ops),
                        unit.getLocation(scope, variable.id.range.begin, variable.range),
                        irBuilder.GetInsertBlock());
}

} // namespace dtiger
