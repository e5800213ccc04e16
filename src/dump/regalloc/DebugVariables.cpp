// The module is compiled only for its trace, so a replaced variable needs a name and a size, but no
// meaningful type.
#include "DebugVariables.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace dtiger {
namespace {

/// The size of a string or a function value, with the padding of a 32-bit target.
constexpr uint64_t twoWordBits = 128;

bool isStringVariable(const DILocalVariable &variable) {
  return variable.getType() &&
         is_contained({"string", "string_slice"}, variable.getType()->getName());
}

/// Returns a variable like `variable`, with another `name`, and a new type of `sizeInBits`. It is
/// not a parameter, because the DWARF writer allows only one variable for each.
DILocalVariable *cloneVariable(const DILocalVariable &variable, StringRef name, StringRef typeName,
                               uint64_t sizeInBits) {
  LLVMContext &context = variable.getContext();
  DIType *type = DIBasicType::get(context, dwarf::DW_TAG_base_type, typeName, sizeInBits,
                                  /*AlignInBits=*/0, dwarf::DW_ATE_unsigned, DINode::FlagZero);
  return DILocalVariable::get(context, variable.getScope(), name, variable.getFile(),
                              variable.getLine(), type, /*Arg=*/0, variable.getFlags(),
                              /*AlignInBits=*/0, /*Annotations=*/nullptr);
}

/// If `declaration` is of a parameter, gives each of its IR arguments a debug value.
void describeArguments(const DbgVariableRecord &declaration, Function &function) {
  const DILocalVariable &variable = *declaration.getVariable();
  for (Argument &argument : function.args()) {
    StringRef name = argument.getName();
    if (!variable.isParameter() || name.split('.').first != variable.getName())
      continue;
    for (const StringRef suffix : {".bytes", "_and_capacity"})
      name.consume_back(suffix);
    const uint64_t sizeInBits = function.getDataLayout().getTypeSizeInBits(argument.getType());
    DbgVariableRecord *record = DbgVariableRecord::createDbgVariableRecord(
        &argument, cloneVariable(variable, name, "word", sizeInBits),
        DIExpression::get(function.getContext(), {}), declaration.getDebugLoc());
    function.getEntryBlock().insertDbgRecordBefore(record, function.getEntryBlock().begin());
  }
}

} // namespace

void adaptDebugVariables(Function &function) {
  for (Instruction &instruction : function.getEntryBlock()) {
    for (DbgVariableRecord *declaration : findDVRDeclares(&instruction)) {
      const DILocalVariable &variable = *declaration->getVariable();
      if (instruction.getName() == "frame" || declaration->getExpression()->getNumElements() > 0) {
        // An escaping variable is declared relative to a pointer, which would get its name.
        describeArguments(*declaration, function);
        declaration->eraseFromParent();
      } else if (isStringVariable(variable)) {
        // The debug type of a string in memory has no size, so SROA would drop its fragments.
        declaration->setVariable(
            cloneVariable(variable, variable.getName(), "string", twoWordBits));
      }
    }
  }
}

std::string getWordName(const DILocalVariable &variable, const DIExpression &expression) {
  const auto fragment = expression.getFragmentInfo();
  if (!fragment || fragment->OffsetInBits == 0 || variable.getSizeInBits() != twoWordBits)
    return variable.getName().str();
  return variable.getName().str() + (isStringVariable(variable) ? ".size" : ".code");
}

} // namespace dtiger
