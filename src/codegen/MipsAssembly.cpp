#include "MipsAssembly.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace dtiger {
namespace {

constexpr StringLiteral registerNames[] = {"zero", "at", "v0", "v1", "a0", "a1", "a2", "a3",
                                           "t0",   "t1", "t2", "t3", "t4", "t5", "t6", "t7",
                                           "s0",   "s1", "s2", "s3", "s4", "s5", "s6", "s7",
                                           "t8",   "t9", "k0", "k1", "gp", "sp", "fp", "ra"};

/// No symbol starts with `$` and a digit, so in an instruction those characters start a register.
void printInstruction(StringRef line, raw_ostream &out) {
  for (size_t position = 0;
       (position = line.find_first_of("$#")) != StringRef::npos && line[position] == '$';) {
    out << line.take_front(position + 1);
    line = line.drop_front(position + 1);
    if (unsigned number = 0; !line.consumeInteger(10, number))
      out << registerNames[number];
  }
  out << line;
}

} // namespace

CodeBuffer simplifyMipsAssembly(StringRef assembly) {
  CodeBuffer result;
  raw_svector_ostream out(result);
  for (const StringRef line : split(assembly.rtrim('\n'), '\n')) {
    if (line == "\t.fmask\t0x00000000,0" || line == "\t.set\tnomicromips" ||
        line == "\t.set\tnomips16")
      continue;
    if (line.size() > 1 && line[0] == '\t' && isAlpha(line[1]))
      printInstruction(line, out);
    else
      out << line;
    out << '\n';
  }
  return result;
}

} // namespace dtiger
