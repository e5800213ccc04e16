// Links a program into this process. JITLink writes the code while its pages are writable and only
// then makes them executable, so no page is ever writable and executable.
#include "PerfMap.h"

#include "dtiger/ir/SymbolNames.h"
#include "dtiger/link/Link.h"
#include "runtime/abi/Abi.h"
#include "runtime/abi/BacktraceTable.h"
#include "runtime/abi/FailureHandlers.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/Debugging/ELFDebugObjectPlugin.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/MapperJITLinkMemoryManager.h"
#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"
#include "llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h"

#include <gnu/lib-names.h>

using namespace llvm;
using namespace llvm::orc;

namespace dtiger {
namespace {

class JITLinker {
public:
  /// The objects refer to each other with 32-bit offsets, so they share one mapping of `slabSize`.
  explicit JITLinker(size_t slabSize)
      : linkingLayer(session,
                     cantFail(MapperJITLinkMemoryManager::CreateWithMapper<InProcessMemoryMapper>(
                         slabSize))) {
    SymbolMap symbols;
#define DEFINE(name, ...)                                                                          \
  symbols[session.intern("tiger_" #name)] = {ExecutorAddr::fromPtr(&runtime::tiger_##name),        \
                                             JITSymbolFlags::Exported};
    TIGER_FUNCTIONS(DEFINE)
    TIGER_VARIABLES(DEFINE)
#define DEFINE_HANDLER(name) DEFINE(name##_at_caller)
    TIGER_POSITIONLESS_HANDLERS(DEFINE_HANDLER)
#undef DEFINE_HANDLER
#undef DEFINE
    cantFail(programLibrary.define(absoluteSymbols(std::move(symbols))));
    session.setErrorReporter([this](Error error) { recordError(std::move(error)); });
  }

  LinkResult linkObjects(ArrayRef<StringRef> objects, bool registerWithDebugger,
                         bool writesPerfMap) {
    // Only libc is searched, because an executable cannot use the compiler's libraries either.
    if (auto libc = DynamicLibrarySearchGenerator::Load(LIBC_SO, '\0'))
      programLibrary.addGenerator(std::move(*libc));
    else
      recordError(libc.takeError());
    if (registerWithDebugger)
      addDebugPlugin();
    if (writesPerfMap)
      addPerfMapPlugin(linkingLayer);
    for (const StringRef object : objects)
      recordError(linkingLayer.add(programLibrary, MemoryBuffer::getMemBufferCopy(object)));
    result.entryPoint = findSymbol(entryPointName).toPtr<EntryPoint>();
    if (result.entryPoint)
      runtime::setBacktraceTable(
          findSymbol(backtraceTableSymbol).toPtr<const runtime::BacktraceTable *>());
    return result;
  }

private:
  /// Links the objects if necessary. Returns null after an error.
  ExecutorAddr findSymbol(StringRef name) {
    Expected<ExecutorSymbolDef> symbol = session.lookup({&programLibrary}, name);
    if (symbol)
      return symbol->getAddress();
    recordError(symbol.takeError());
    return {};
  }

  void recordError(Error error) {
    handleAllErrors(
        std::move(error),
        [&](const SymbolsNotFound &notFoundError) {
          for (const SymbolStringPtr &name : notFoundError.getSymbols())
            result.undefinedSymbols.push_back((*name).str());
          result.linkerOutput += notFoundError.message() + "\n";
        },
        [&](const ErrorInfoBase &otherError) {
          result.status = LinkResult::Status::Failed;
          result.linkerOutput += otherError.message() + "\n";
        });
  }

  void addDebugPlugin() {
    Error error = Error::success();
    linkingLayer.addPlugin(
        std::make_shared<ELFDebugObjectPlugin>(session, /*RequireDebugSections=*/true,
                                               /*AutoRegisterCode=*/true, error));
    recordError(std::move(error));
  }

  ExecutionSession session{cantFail(
      SelfExecutorProcessControl::Create(nullptr, std::make_unique<InPlaceTaskDispatcher>()))};
  ObjectLinkingLayer linkingLayer;
  JITDylib &programLibrary = session.createBareJITDylib("program");
  LinkResult result;
};

} // namespace

LinkResult linkObjectsInMemory(ArrayRef<StringRef> objects, bool registerWithDebugger,
                               bool writesPerfMap) {
  constexpr size_t paddingPerObject = 256 << 10;
  size_t slabSize = 0;
  for (const StringRef object : objects)
    slabSize += alignTo(object.size() + paddingPerObject, paddingPerObject);
  static JITLinker &jit = *new JITLinker(slabSize);
  return jit.linkObjects(objects, registerWithDebugger, writesPerfMap);
}

} // namespace dtiger
