// LLVM's printer calls an annotation writer before and after each instruction.
#include "InstructionListing.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/FormattedStream.h"

using namespace llvm;

namespace dtiger {

InstructionListing::InstructionListing(const Module &module) {
  raw_string_ostream stream(text);
  module.print(stream, this);
}

InstructionListing::InstructionListing(const Function &function) {
  raw_string_ostream stream(text);
  function.print(stream, this);
}

StringRef InstructionListing::getText(const Instruction &instruction) const {
  const auto [begin, end] = byteRanges.at(&instruction);
  StringRef line = StringRef(text).slice(begin, end);
  for (const StringRef suffixStart : {", !", ", align", " #"})
    line = line.split(suffixStart).first;
  return line.trim();
}

StringRef InstructionListing::getSignature() const {
  const StringRef line = StringRef(text).substr(text.find("define ")).split('\n').first;
  return line.take_front(line.rfind(')') + 1);
}

void InstructionListing::emitInstructionAnnot(const Instruction *instruction,
                                              formatted_raw_ostream &out) {
  byteRanges[instruction].first = out.tell();
}

void InstructionListing::printInfoComment(const Value &value, formatted_raw_ostream &out) {
  byteRanges[&value].second = out.tell();
}

} // namespace dtiger
