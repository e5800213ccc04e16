#include "runtime/platform/FaultContext.h"

#include <ucontext.h>

namespace dtiger::runtime {

FaultContext getFaultContext([[maybe_unused]] const siginfo_t &info, const void *signalContext) {
  const mcontext_t &machine = static_cast<const ucontext_t *>(signalContext)->uc_mcontext;
#ifdef __x86_64__
  // `push` of a register is the opcode 0x50 + index, after the prefix 0x41 for r8 to r15.
  const auto *code = reinterpret_cast<const uint8_t *>(machine.gregs[REG_RIP]);
  return {static_cast<uintptr_t>(machine.gregs[REG_RIP]),
          static_cast<uintptr_t>(machine.gregs[REG_RSP]), 0,
          (code[code[0] == 0x41 ? 1 : 0] & 0xf8) == 0x50};
#elifdef __aarch64__
  return {machine.pc, machine.sp, machine.regs[30],
          reinterpret_cast<uintptr_t>(info.si_addr) < machine.sp};
#elifdef __riscv
  return {machine.__gregs[REG_PC], machine.__gregs[REG_SP], machine.__gregs[REG_RA], false};
#elifdef __mips__
  return {static_cast<uintptr_t>(machine.pc), static_cast<uintptr_t>(machine.gregs[29]),
          static_cast<uintptr_t>(machine.gregs[31]), false};
#else
#error "unsupported target"
#endif
}

} // namespace dtiger::runtime
