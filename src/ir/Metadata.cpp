#include "dtiger/ir/Metadata.h"

#include "dtiger/ir/SymbolNames.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace dtiger {
namespace {

constexpr StringLiteral mainFrameMetadata = "tiger.main_frame";
constexpr StringLiteral sccIndexMetadata = "tiger.scc";
constexpr StringLiteral linkCountMetadata = "tiger.links";
constexpr StringLiteral elementTagMetadata = "tiger.elements";
constexpr StringLiteral exportedTagsMetadata = "tiger.exported_elements";
constexpr StringLiteral staticLinkAttribute = "tiger-static-link";
constexpr StringLiteral outlinedAttribute = "tiger-outlined";
constexpr StringLiteral topLevelAttribute = "tiger-top-level";
// These TBAA type names have no discriminator, so they differ from those of `getAliasTag`.
constexpr StringLiteral arrayLengthTypeName = "length";
constexpr StringLiteral stringBytesTypeName = "string bytes";

MDNode *getTBAATag(LLVMContext &context, StringRef typeName) {
  MDBuilder builder(context);
  MDNode *type = builder.createTBAAScalarTypeNode(typeName, builder.createTBAARoot("Tiger"));
  return builder.createTBAAStructTagNode(type, type, 0);
}

MDNode *encodeNumber(LLVMContext &context, unsigned number) {
  return MDNode::get(context,
                     ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), number)));
}

std::optional<unsigned> decodeNumber(const MDNode *node) {
  if (!node)
    return std::nullopt;
  return static_cast<unsigned>(mdconst::extract<ConstantInt>(node->getOperand(0))->getZExtValue());
}

} // namespace

bool isEntryPoint(const Function &function) { return function.getName() == entryPointName; }

void markOutlined(Function &function) { function.addFnAttr(outlinedAttribute); }

bool isOutlined(const Function &function) { return function.hasFnAttribute(outlinedAttribute); }

void disableOptimization(Function &function) {
  function.addFnAttr(Attribute::OptimizeNone);
  function.addFnAttr(Attribute::NoInline);
}

void markMainFrame(AllocaInst &frame) {
  frame.setMetadata(mainFrameMetadata, MDNode::get(frame.getContext(), {}));
}

AllocaInst *findMainFrame(Module &module) {
  for (Instruction &instruction : module.getFunction(entryPointName)->getEntryBlock())
    if (auto *frame = dyn_cast<AllocaInst>(&instruction);
        frame && frame->hasMetadata(mainFrameMetadata))
      return frame;
  return nullptr;
}

void markTopLevel(Function &function) { function.addFnAttr(topLevelAttribute); }

bool isTopLevel(const Function &function) { return function.hasFnAttribute(topLevelAttribute); }

void removeTopLevelMark(Function &function) { function.removeFnAttr(topLevelAttribute); }

void markStaticLink(Argument &parameter) {
  parameter.addAttr(Attribute::get(parameter.getContext(), staticLinkAttribute));
}

bool isStaticLink(const Value &value) {
  if (const auto *parameter = dyn_cast<Argument>(&value))
    return parameter->hasAttribute(staticLinkAttribute);
  const auto *load = dyn_cast<LoadInst>(&value);
  return load && getAliasTagName(load->getMetadata(LLVMContext::MD_tbaa)) == linkAliasTagName;
}

void setLinkCount(AllocaInst &frame, unsigned count) {
  frame.setMetadata(linkCountMetadata, encodeNumber(frame.getContext(), count));
}

unsigned getLinkCount(const AllocaInst &alloca) {
  return decodeNumber(alloca.getMetadata(linkCountMetadata)).value_or(0);
}

MDNode *getAliasTag(LLVMContext &context, StringRef name, unsigned discriminator) {
  return getTBAATag(context, (name + "." + Twine(discriminator)).str());
}

StringRef getTBAATypeName(const MDNode *tag) {
  return tag ? cast<MDString>(cast<MDNode>(tag->getOperand(0))->getOperand(0))->getString() : "";
}

StringRef getAliasTagName(const MDNode *tag) { return getTBAATypeName(tag).rsplit('.').first; }

void setElementTag(CallInst &allocation, MDNode *tag) {
  allocation.setMetadata(elementTagMetadata, tag);
}

const MDNode *getElementTag(const CallInst &allocation) {
  return allocation.getMetadata(elementTagMetadata);
}

void exportElementTag(Module &module, MDNode &tag) {
  module.getOrInsertNamedMetadata(exportedTagsMetadata)->addOperand(&tag);
}

SmallVector<const MDNode *> getExportedElementTags(const Module &module) {
  const NamedMDNode *tags = module.getNamedMetadata(exportedTagsMetadata);
  return tags ? SmallVector<const MDNode *>(tags->operands()) : SmallVector<const MDNode *>();
}

void setLoadRange(LoadInst &load, const ConstantRange &range) {
  // `createRange` returns null for the full range.
  load.setMetadata(LLVMContext::MD_range,
                   MDBuilder(load.getContext()).createRange(range.getLower(), range.getUpper()));
}

void markStringBytesLoad(LoadInst &load) {
  load.setMetadata(LLVMContext::MD_tbaa, getTBAATag(load.getContext(), stringBytesTypeName));
}

bool isStringBytesLoad(const Instruction &instruction) {
  return getTBAATypeName(instruction.getMetadata(LLVMContext::MD_tbaa)) == stringBytesTypeName;
}

// The TBAA tag identifies the load, because LLVM drops custom metadata when it merges two loads.
void markArrayLengthLoad(LoadInst &load, bool isInvariant) {
  LLVMContext &context = load.getContext();
  load.setMetadata(LLVMContext::MD_tbaa, getTBAATag(context, arrayLengthTypeName));
  if (isInvariant)
    load.setMetadata(LLVMContext::MD_invariant_load, MDNode::get(context, {}));
  setLoadRange(load, {APInt::getZero(32), APInt::getSignMask(32)});
}

Value *getArrayOfLengthLoad(Value *value) {
  auto *load = dyn_cast<LoadInst>(value);
  if (!load || getTBAATypeName(load->getMetadata(LLVMContext::MD_tbaa)) != arrayLengthTypeName)
    return nullptr;
  return load->getPointerOperand();
}

void setSCCIndex(Function &function, unsigned index) {
  function.setMetadata(sccIndexMetadata, encodeNumber(function.getContext(), index));
}

std::optional<unsigned> getSCCIndex(const Function &function) {
  return decodeNumber(function.getMetadata(sccIndexMetadata));
}

void removeSCCIndex(Function &function) { function.setMetadata(sccIndexMetadata, nullptr); }

} // namespace dtiger
