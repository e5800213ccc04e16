// Passes small immutable records and objects by value, across calls, returns and loop iterations,
// also among mutually recursive functions. Each pointer of a RecordWeb becomes a flag that is false
// for nil, and the fields that are loaded from it. The allocations are then only used locally, so
// `tiger-local-records` eliminates them.
#include "DispatchTests.h"
#include "Passes.h"
#include "RecordWebs.h"
#include "ReplaceFunction.h"

#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace dtiger {
namespace {

/// The flag, and then the fields of the web.
using Components = SmallVector<Value *, 4>;

class Unboxer {
public:
  Unboxer(Module &module, ArrayRef<RecordWeb> webs)
      : module(module), builder(module.getContext()),
        resultType(StructType::get(builder.getInt64Ty(), builder.getInt1Ty())) {
    for (const RecordWeb &web : webs)
      for (Value *node : web.nodes)
        websByNode[node] = &web;
  }

  // Every pointer first gets placeholders for its components, so that the order is irrelevant.
  void unboxWebs(FunctionAnalysisManager &analyses) {
    SmallVector<Instruction *> originals;
    for (Function &function : module)
      for (Instruction &instruction : instructions(function))
        if (isa<PHINode, SelectInst, CallInst, ReturnInst>(instruction))
          originals.push_back(&instruction);
    SmallVector<Function *> returningFunctions;
    for (Instruction *original : originals) {
      if (const RecordWeb *web = websByNode.lookup(getWebNode(original)))
        createPlaceholders(*original, *web);
      returningFunctions.push_back(original->getFunction());
    }
    for (Function *function : SmallVector<Function *>(make_pointer_range(module)))
      if (websByNode.contains(function) ||
          any_of(function->args(), [&](Argument &arg) { return websByNode.contains(&arg); }))
        replaceFunction(*function);
    for (Instruction *original : originals)
      if (auto *call = dyn_cast<CallInst>(original))
        rewriteCall(*call);
    for (const auto [original, function] : zip_equal(originals, returningFunctions))
      rewriteMergeOrReturn(*original, *function);
    for (const auto &[pointer, value] : unboxedValues)
      for (User *user : make_early_inc_range(pointer->users()))
        rewriteAccess(*cast<Instruction>(user), value);
    eraseOriginals(analyses);
  }

private:
  struct UnboxedValue {
    const RecordWeb *web;
    Components placeholders;
    Components definitions;
    Value *packedResult = nullptr; ///< For a call, the call that replaces it.
  };

  void createPlaceholders(Value &pointer, const RecordWeb &web) {
    UnboxedValue &value = unboxedValues[&pointer] = {&web, {}, {}};
    for (size_t index = 0; index <= web.fields.size(); ++index)
      value.placeholders.push_back(new Argument(builder.getIntNTy(index == 0 ? 1 : 32)));
  }

  /// Returns the components of `pointer`, for the node `receiver`. Any loads precede `position`.
  Components getComponents(Value *pointer, const Value &receiver, Instruction &position) {
    if (const auto *entry = unboxedValues.find(pointer); entry != unboxedValues.end())
      return entry->second.placeholders;
    const RecordWeb &web = *websByNode.at(&receiver);
    Components components(1 + web.fields.size(), builder.getInt32(0));
    components.front() = builder.getFalse();
    if (isa<ConstantPointerNull, UndefValue>(pointer))
      return components;
    builder.SetInsertPoint(&position);
    const bool isAllocation = isRecordAllocation(pointer);
    components.front() = isAllocation ? builder.getTrue() : builder.CreateIsNotNull(pointer);
    for (const auto [index, field] : enumerate(web.fields)) {
      if ((web.neededFields.at(&receiver) >> index & 1) == 0 ||
          (isAllocation &&
           std::cmp_greater_equal(field.offset, getRecordLayout(*cast<CallInst>(pointer)).size)))
        continue;
      Value *address = builder.CreateConstGEP1_64(builder.getInt8Ty(), pointer, field.offset);
      if (!isAllocation)
        address = builder.CreateSelect(components.front(), address, getZeroVariable());
      LoadInst *load = builder.CreateLoad(builder.getInt32Ty(), address);
      load->setMetadata(LLVMContext::MD_tbaa, field.aliasTag);
      components[1 + index] = load;
    }
    return components;
  }

  /// Returns the address from which the fields of nil are loaded.
  Constant *getZeroVariable() {
    if (!zeroVariable)
      zeroVariable = new GlobalVariable(module, builder.getInt32Ty(), /*isConstant=*/true,
                                        GlobalValue::PrivateLinkage, builder.getInt32(0), "zero");
    return zeroVariable;
  }

  void replaceFunction(Function &function) {
    const AttributeList attributes = function.getAttributes();
    const bool hasUnboxedResult = websByNode.contains(&function);
    SmallVector<Type *> types;
    SmallVector<AttributeSet> parameterAttributes;
    for (Argument &parameter : function.args()) {
      if (const RecordWeb *web = websByNode.lookup(&parameter)) {
        createPlaceholders(parameter, *web);
        for (const Value *placeholder : unboxedValues[&parameter].placeholders)
          types.push_back(placeholder->getType());
        parameterAttributes.resize(types.size());
      } else {
        types.push_back(parameter.getType());
        parameterAttributes.push_back(attributes.getParamAttrs(parameter.getArgNo()));
      }
    }
    Function *replacement = replacements[&function] = moveToNewFunction(
        function,
        FunctionType::get(hasUnboxedResult ? resultType : function.getReturnType(), types, false),
        AttributeList::get(module.getContext(), attributes.getFnAttrs(),
                           hasUnboxedResult ? AttributeSet() : attributes.getRetAttrs(),
                           parameterAttributes));
    Argument *next = replacement->arg_begin();
    for (Argument &parameter : function.args()) {
      if (auto *entry = unboxedValues.find(&parameter); entry != unboxedValues.end()) {
        while (entry->second.definitions.size() < entry->second.placeholders.size())
          entry->second.definitions.push_back(next++);
      } else {
        next->takeName(&parameter);
        parameter.replaceAllUsesWith(next++);
      }
    }
  }

  void rewriteCall(CallInst &call) {
    Function *callee = call.getCalledFunction();
    Function *replacement = replacements.lookup(callee);
    if (!replacement)
      return;
    SmallVector<Value *> arguments;
    for (const auto [argument, parameter] : zip_equal(call.args(), callee->args())) {
      if (websByNode.contains(&parameter))
        arguments.append(getComponents(argument, parameter, call));
      else
        arguments.push_back(argument);
    }
    CallInst *newCall = createReplacementCall(call, *replacement, arguments);
    deadInstructions.insert(&call);
    auto *entry = unboxedValues.find(&call);
    if (entry == unboxedValues.end()) {
      call.replaceAllUsesWith(newCall);
      return;
    }
    UnboxedValue &value = entry->second;
    value.packedResult = newCall;
    builder.SetInsertPoint(&call);
    value.definitions = {builder.CreateExtractValue(newCall, 1)};
    for (size_t index = 0; index < value.web->fields.size(); ++index)
      value.definitions.push_back(builder.CreateTrunc(
          builder.CreateLShr(builder.CreateExtractValue(newCall, 0), 32 * index),
          builder.getInt32Ty()));
  }

  /// `function` is the one that contained `original` before `replaceFunction`.
  void rewriteMergeOrReturn(Instruction &original, const Function &function) {
    if (isa<ReturnInst>(original) && websByNode.contains(&function)) {
      Value *result = packResult(original, function);
      builder.SetInsertPoint(&original);
      builder.CreateRet(result);
    } else if (!isa<PHINode, SelectInst>(original) || !websByNode.contains(&original)) {
      return;
    } else if (auto *phi = dyn_cast<PHINode>(&original)) {
      rewritePhi(*phi);
    } else {
      const Components left = getComponents(original.getOperand(1), original, original);
      const Components right = getComponents(original.getOperand(2), original, original);
      builder.SetInsertPoint(&original);
      for (const auto [leftValue, rightValue] : zip_equal(left, right))
        unboxedValues[&original].definitions.push_back(
            builder.CreateSelect(original.getOperand(0), leftValue, rightValue));
    }
    deadInstructions.insert(&original);
  }

  Value *packResult(Instruction &returnInst, const Function &function) {
    Value *pointer = returnInst.getOperand(0);
    // A tail call remains one.
    if (Value *packedResult = unboxedValues.lookup(pointer).packedResult)
      return packedResult;
    const Components components = getComponents(pointer, function, returnInst);
    builder.SetInsertPoint(&returnInst);
    Value *bits = builder.getInt64(0);
    for (const auto [index, field] : enumerate(drop_begin(components)))
      bits = builder.CreateOr(
          builder.CreateShl(builder.CreateZExt(field, builder.getInt64Ty()), 32 * index), bits);
    return builder.CreateInsertValue(
        builder.CreateInsertValue(PoisonValue::get(resultType), bits, 0), components.front(), 1);
  }

  void rewritePhi(PHINode &phi) {
    UnboxedValue &value = unboxedValues[&phi];
    for (const Value *placeholder : value.placeholders)
      value.definitions.push_back(
          PHINode::Create(placeholder->getType(), phi.getNumOperands(), "", phi.getIterator()));
    // A phi that lists a block twice must have the same value for it.
    SmallDenseMap<BasicBlock *, Components> inputs;
    for (const auto [input, block] : zip_equal(phi.incoming_values(), phi.blocks())) {
      Components &components = inputs[block];
      if (components.empty())
        components = getComponents(input, phi, *block->getTerminator());
      for (const auto [definition, component] : zip_equal(value.definitions, components))
        cast<PHINode>(definition)->addIncoming(component, block);
    }
  }

  /// Replaces `user` if it is a comparison with nil, or a part of the load of a field.
  void rewriteAccess(Instruction &user, const UnboxedValue &value) {
    if (!deadInstructions.insert(&user))
      return;
    if (auto *comparison = dyn_cast<ICmpInst>(&user)) {
      builder.SetInsertPoint(comparison);
      user.replaceAllUsesWith(builder.CreateICmp(comparison->getPredicate(),
                                                 value.placeholders.front(), builder.getFalse()));
    } else if (auto *load = dyn_cast<LoadInst>(&user)) {
      const auto &fields = value.web->fields;
      user.replaceAllUsesWith(
          value.placeholders[1 + (find(fields, getLoadedField(*load)) - fields.begin())]);
    } else {
      for (User *next : user.users())
        rewriteAccess(*cast<Instruction>(next), value);
    }
  }

  void eraseOriginals(FunctionAnalysisManager &analyses) {
    // A definition may have been folded to another placeholder.
    SmallVector<std::pair<Value *, WeakTrackingVH>> definitions;
    for (const auto &[pointer, value] : unboxedValues)
      for (const auto [placeholder, definition] : zip_equal(value.placeholders, value.definitions))
        definitions.emplace_back(placeholder, definition);
    for (const auto &[placeholder, definition] : definitions) {
      placeholder->replaceAllUsesWith(definition);
      placeholder->deleteValue();
    }
    for (Instruction *instruction : deadInstructions)
      instruction->dropAllReferences();
    for (Instruction *instruction : deadInstructions)
      instruction->eraseFromParent();
    for (const auto &[function, replacement] : replacements) {
      analyses.clear(*function, "");
      function->eraseFromParent();
    }
  }

  Module &module;
  IRBuilder<> builder;
  StructType *resultType;
  Constant *zeroVariable = nullptr;
  DenseMap<const Value *, const RecordWeb *> websByNode;
  MapVector<Value *, UnboxedValue> unboxedValues;
  MapVector<Function *, Function *> replacements;
  SetVector<Instruction *> deadInstructions;
};

} // namespace

PreservedAnalyses UnboxRecordsPass::run(Module &module, ModuleAnalysisManager &analyses) {
  const std::vector<RecordWeb> webs = findRecordWebs(module);
  removeSelectorLinks(module);
  if (webs.empty())
    return PreservedAnalyses::all();
  Unboxer(module, webs)
      .unboxWebs(analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager());
  // Removes the flags that are always true.
  return PropagateConstantsPass::run(module, analyses);
}

} // namespace dtiger
