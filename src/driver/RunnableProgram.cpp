// An executable replaces the compiler by `fexecve`, so its process ID, standard streams, signals
// and exit status are the command's own, with nothing to forward and no parent to clean up. It is
// held in a memfd, which needs no name and works where TMPDIR is mounted `noexec`. For another
// architecture QEMU replaces the compiler, and reads the executable through /proc/self/fd.
//
// gdb 13 can read symbols only from a named file. So under a debugger the executable keeps a name,
// which a detached process removes when the program exits. perf reads the file after that, so
// under perf it is not removed.
#include "RunnableProgram.h"

#include "runtime/abi/Abi.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace dtiger {
namespace {

bool isTraced() {
  const auto status = llvm::MemoryBuffer::getFileAsStream("/proc/self/status");
  return status && !(*status)->getBuffer().contains("\nTracerPid:\t0\n");
}

std::error_code removeFileAfterExit(const std::string &path) {
  const int pidDescriptor = static_cast<int>(syscall(SYS_pidfd_open, getpid(), 0));
  const pid_t childPid = pidDescriptor < 0 ? -1 : fork();
  if (childPid < 0)
    return llvm::errnoAsErrorCode();
  if (childPid == 0) {
    // A grandchild in its own session is not reported by the program's `wait`, and has no
    // controlling terminal.
    if (fork() == 0) {
      setsid();
      dup2(pidDescriptor, 0);
      closefrom(1);
      pollfd exitEvent{.fd = 0, .events = POLLIN, .revents = 0};
      poll(&exitEvent, 1, /*timeout=*/-1);
      unlink(path.c_str());
    }
    _exit(0);
  }
  close(pidDescriptor);
  waitpid(childPid, nullptr, 0);
  return {};
}

llvm::ErrorOr<int> openNamedExecutable(llvm::StringRef path, bool keepsFile) {
  const std::string newPath = (path + ".out").str();
  if (const std::error_code error = keepsFile ? std::error_code() : removeFileAfterExit(newPath))
    return error;
  if (const std::error_code error = llvm::sys::fs::rename(path, newPath))
    return error;
  const int descriptor = open(newPath.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return llvm::errnoAsErrorCode();
  return descriptor;
}

llvm::ErrorOr<int> copyFileToMemory(llvm::StringRef path) {
  const int descriptor = memfd_create("dtiger", MFD_CLOEXEC);
  if (descriptor < 0)
    return llvm::errnoAsErrorCode();
  if (const std::error_code error = llvm::sys::fs::copy_file(path, descriptor))
    return error;
  return descriptor;
}

/// `arguments` are those of the program, from its name to the terminating null pointer.
void executeProgramInEmulator(const Emulator &emulator, int descriptor,
                              llvm::ArrayRef<char *> arguments) {
  // The duplicate stays open across exec, and does not replace a closed standard stream.
  const int inheritedDescriptor = fcntl(descriptor, F_DUPFD, STDERR_FILENO + 1);
  if (inheritedDescriptor < 0)
    return;
  std::array<std::string, 6> prefix{
      emulator.path,        "-L",
      emulator.libraryRoot, "-0",
      arguments.front(),    "/proc/self/fd/" + std::to_string(inheritedDescriptor)};
  std::vector<char *> command;
  command.reserve(std::size(prefix) + arguments.size());
  for (std::string &argument : prefix)
    command.push_back(argument.data());
  command.append_range(arguments.drop_front());
  execv(command.front(), command.data());
}

} // namespace

llvm::ErrorOr<RunnableProgram> RunnableProgram::loadExecutable(llvm::StringRef path,
                                                               bool hasDebugInfo, bool isProfiled,
                                                               std::optional<Emulator> emulator) {
  const llvm::ErrorOr<int> descriptor = isProfiled || (hasDebugInfo && isTraced())
                                            ? openNamedExecutable(path, isProfiled)
                                            : copyFileToMemory(path);
  if (!descriptor)
    return descriptor.getError();
  return RunnableProgram(*descriptor, std::move(emulator));
}

std::error_code RunnableProgram::executeProgram(std::string sourceName,
                                                std::vector<std::string> arguments) const {
  std::vector<char *> argv{sourceName.data()};
  for (std::string &argument : arguments)
    argv.push_back(argument.data());
  argv.push_back(nullptr);
  if (const EntryPoint *entryPoint = std::get_if<EntryPoint>(&code)) {
    errno = 0; // As at the start of a process; a primitive such as `perror` reads it.
    runtime::setProgramArguments(static_cast<int>(argv.size()) - 1, argv.data());
    runtime::runProgram(*entryPoint, sourceName.c_str());
  }
  if (emulator)
    executeProgramInEmulator(*emulator, std::get<int>(code), argv);
  else
    fexecve(std::get<int>(code), argv.data(), environ);
  return llvm::errnoAsErrorCode();
}

} // namespace dtiger
