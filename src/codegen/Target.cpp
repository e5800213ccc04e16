// Initialises only the LLVM target in use, and runs its code generator without the disabled passes.
#include "dtiger/codegen/Target.h"

#include "BacktraceTableEmitter.h"
#include "DisabledCodeGenPasses.h"
#include "FailurePositions.h"
#include "MipsAssembly.h"
#include "SourceLineAnnotator.h"
#include "Subtarget.h"

#include "dtiger/codegen/RegisterAllocator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Pass.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

namespace dtiger {
namespace {

constexpr llvm::StringLiteral riscvABIName = "lp64d";

/// Registers the LLVM target of `abi`, and no other.
void initializeTarget(const TargetABI &abi) {
#define INITIALIZE_TARGET(name)                                                                    \
  LLVMInitialize##name##TargetInfo();                                                              \
  LLVMInitialize##name##Target();                                                                  \
  LLVMInitialize##name##TargetMC();                                                                \
  LLVMInitialize##name##AsmPrinter()
  switch (abi.architecture) {
  case Architecture::X86_64: INITIALIZE_TARGET(X86); break;
  case Architecture::AArch64: INITIALIZE_TARGET(AArch64); break;
  case Architecture::RISCV64: INITIALIZE_TARGET(RISCV); break;
  case Architecture::Mipsel:
    INITIALIZE_TARGET(Mips);
    // Tail calls are off by default, and a Tiger program has checked its divisor already.
    llvm::cantFail(parseLLVMOptions({"-mips-tail-calls", "-mno-check-zero-division"}));
    break;
  }
#undef INITIALIZE_TARGET
}

/// `addPassesToEmitFile` creates the passes and exposes them only through `add`, so they are
/// filtered there.
class CodeGenPassManager final : public llvm::legacy::PassManager {
public:
  explicit CodeGenPassManager(const llvm::Module &module) : module(module) {}

  void add(llvm::Pass *pass) override {
    if (auto *asmPrinter = dynamic_cast<llvm::AsmPrinter *>(pass))
      printer = asmPrinter;
    if (firstFunctionPass && pass->getPassKind() == llvm::PT_Function)
      PassManager::add(std::exchange(firstFunctionPass, nullptr));
    if (isDisabledCodeGenPass(*pass, module))
      delete pass;
    else
      PassManager::add(pass);
  }

  /// Added before all other function passes, which run consecutively on one function at a time.
  llvm::FunctionPass *firstFunctionPass = nullptr;
  llvm::AsmPrinter *printer = nullptr;
  const llvm::Module &module;
};

/// Calls `callback` on each function, at this pass's position in the code generation pipeline.
class CallbackPass final : public llvm::FunctionPass {
public:
  explicit CallbackPass(llvm::function_ref<void(llvm::Function &)> callback)
      : FunctionPass(passID), callback(callback) {}

  llvm::StringRef getPassName() const override { return "Prepare or delete a function body"; }
  bool runOnFunction(llvm::Function &function) override {
    callback(function);
    return true;
  }

private:
  static inline char passID;
  llvm::function_ref<void(llvm::Function &)> callback;
};

void deleteFunctionBody(llvm::Function &function) {
  function.dropAllReferences();
  function.setIsMaterializable(true); // Keeps `isDeclaration` false.
}

/// Intel's processors from Skylake to Cascade Lake do not cache the decoded form of a branch that
/// crosses a 32-byte boundary. Each run-time check is a branch.
bool alignsBranches(const TargetOptions &options) {
  return options.abi.architecture == Architecture::X86_64 && options.optLevel >= 2;
}

/// The assembler lays out the whole section again for each padding that depends on an earlier one.
/// Aligning `function` ends such a chain.
void alignBranchesIfOptimized(llvm::Function &function, llvm::MCStreamer &streamer) {
  streamer.setAllowAutoPadding(!function.hasOptNone());
  if (!function.hasOptNone())
    function.setAlignment(llvm::Align(32));
}

std::unique_ptr<llvm::TargetMachine> createMachine(const TargetOptions &options,
                                                   llvm::StringRef cpu, llvm::StringRef features) {
  const TargetABI &abi = options.abi;
  llvm::TargetOptions machineOptions;
  machineOptions.MCOptions.AsmVerbose = options.commentSources != nullptr;
  // A short loop that crosses a 32-byte instruction fetch boundary can be 20% slower.
  if (abi.architecture == Architecture::X86_64)
    machineOptions.LoopAlignment = 32;
  if (abi.architecture == Architecture::RISCV64)
    machineOptions.MCOptions.ABIName = riscvABIName;
  const llvm::Triple triple(abi.llvmTriple);
  std::string lookupError;
  std::unique_ptr<llvm::TargetMachine> machine(
      llvm::TargetRegistry::lookupTarget(triple, lookupError)
          ->createTargetMachine(triple, cpu, features, machineOptions,
                                abi.isPositionIndependent ? llvm::Reloc::PIC_ : llvm::Reloc::Static,
                                llvm::CodeModel::Small,
                                static_cast<llvm::CodeGenOptLevel>(options.optLevel)));
  // AArch64 defaults to GlobalISel at -O0, which is slower than FastISel.
  machine->setGlobalISel(false);
  return machine;
}

} // namespace

llvm::Error parseLLVMOptions(llvm::ArrayRef<std::string> arguments) {
  std::vector<const char *> argv{"dtiger"};
  for (const std::string &argument : arguments)
    argv.push_back(argument.c_str());
  std::string errorOutput;
  llvm::raw_string_ostream stream(errorOutput);
  if (llvm::cl::ParseCommandLineOptions(argv.size(), argv.data(), "", &stream))
    return llvm::Error::success();
  return llvm::createStringError("LLVM does not accept " + llvm::join(arguments, " "));
}

std::unique_ptr<Target> Target::create(const TargetOptions &options) {
  const TargetABI &abi = options.abi;
  const std::optional<Subtarget> subtarget = findSubtarget(abi, options.cpu);
  if (!subtarget)
    return nullptr;
  initializeTarget(abi);

  // Only this option also makes LLVM emit the `.intel_syntax` directive.
  if (options.intelSyntax)
    llvm::cantFail(parseLLVMOptions({"-x86-asm-syntax=intel"}));
  if (options.coloringAllocator)
    regalloc::installAllocator();

  if (alignsBranches(options))
    llvm::cantFail(parseLLVMOptions({"-x86-branches-within-32B-boundaries"}));
  return std::make_unique<Target>(options,
                                  createMachine(options, subtarget->cpu, subtarget->features));
}

std::unique_ptr<Target> Target::clone() const {
  return std::make_unique<Target>(
      options, createMachine(options, machine->getTargetCPU(), machine->getTargetFeatureString()));
}

Target::Target(TargetOptions options, std::unique_ptr<llvm::TargetMachine> machine)
    : options(std::move(options)), machine(std::move(machine)) {}

Target::~Target() = default;

void Target::configureModule(llvm::Module &module) const {
  module.setTargetTriple(machine->getTargetTriple());
  module.setDataLayout(machine->createDataLayout());
  if (options.abi.isPositionIndependent) {
    module.setPICLevel(llvm::PICLevel::BigPIC);
    module.setPIELevel(llvm::PIELevel::Large);
  }
  if (options.abi.architecture == Architecture::RISCV64)
    module.addModuleFlag(llvm::Module::Error, "target-abi",
                         llvm::MDString::get(module.getContext(), riscvABIName));
}

void Target::addFunctionAttributes(llvm::Function &function) const {
  llvm::AttrBuilder attributes(function.getContext());
  // The CPU "x86-64" without "tune-cpu" would tune for the earliest x86-64 processors.
  if (machine->getTargetCPU() == "x86-64")
    attributes.addAttribute("tune-cpu", "generic");
  else
    attributes.addAttribute("target-cpu", machine->getTargetCPU());
  if (!machine->getTargetFeatureString().empty())
    attributes.addAttribute("target-features", machine->getTargetFeatureString());
  if (options.optLevel == 0 || options.keepsFramePointer)
    attributes.addAttribute("frame-pointer", "all");
  if (options.disablesInlining)
    attributes.addAttribute(llvm::Attribute::NoInline);
  function.addFnAttrs(attributes);
}

CodeBuffer Target::emitCode(llvm::Module &module, CodeFormat format,
                            llvm::function_ref<void(llvm::Function &)> materializeFunction) const {
  CodeBuffer code;
  llvm::raw_svector_ostream stream(code);
  CodeGenPassManager passManager(module);
  const auto prepareFunction = [&](llvm::Function &function) {
    if (materializeFunction)
      materializeFunction(function);
    if (alignsBranches(options) && passManager.printer)
      alignBranchesIfOptimized(function, *passManager.printer->OutStreamer);
    // LLVM's MIPS target ignores `nomerge`, so only the positions keep the calls apart. A debugger
    // would show an additional frame.
    if (options.emitsBacktraceTable && options.abi.architecture != Architecture::Mipsel &&
        module.debug_compile_units().empty())
      removeFailurePositions(function);
  };
  passManager.firstFunctionPass = new CallbackPass(prepareFunction);
  machine->addPassesToEmitFile(passManager, stream, nullptr,
                               format == CodeFormat::Object ? llvm::CodeGenFileType::ObjectFile
                                                            : llvm::CodeGenFileType::AssemblyFile);
  // AArch64's FastISel ignores that a `tailcc` callee pops its arguments. Only optimised programs
  // have such functions, but a caller may be `optnone`.
  if (options.abi.architecture == Architecture::AArch64 && options.optLevel > 0) {
    machine->setFastISel(false);
    machine->setO0WantsFastISel(false);
  }
  if (materializeFunction)
    passManager.add(new CallbackPass(deleteFunctionBody));
  if (options.commentSources && passManager.printer)
    addSourceLineAnnotator(*passManager.printer, *options.commentSources);
  if (onCreatePrinter && passManager.printer)
    onCreatePrinter(*passManager.printer);
  if (options.emitsBacktraceTable && passManager.printer)
    addBacktraceTableEmitter(*passManager.printer);
  if (options.emitsBacktraceTable && options.optLevel > 0)
    llvm::for_each(module.getFunctionDefs(), prepareForBacktraces);
  passManager.run(module);
  if (format == CodeFormat::Assembly && options.abi.architecture == Architecture::Mipsel)
    return simplifyMipsAssembly({code.data(), code.size()});
  return code;
}

} // namespace dtiger
