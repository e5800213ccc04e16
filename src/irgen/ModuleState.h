// The state that the IRGenerators of one LLVM module share: type and frame layouts, the outlining
// plan, function declarations, and the globals and alias tags that are created on first use.
#pragma once

#include "DebugInfo.h"
#include "DispatchTable.h"
#include "OutliningPlan.h"

#include "dtiger/ir/Metadata.h"
#include "dtiger/irgen/ClassLayout.h"
#include "dtiger/irgen/FrameLayout.h"
#include "dtiger/irgen/IRGen.h"

#include "llvm/ADT/StringMap.h"

#include <memory>

namespace dtiger {

/// The analyses that do not depend on an LLVM context, and that all partitions share.
struct IRPlan {
  const Program &program;
  const SourceManager &sources;
  const IROptions options;
  const ClosureConversion closures{program};
  const OutliningPlan outliningPlan = computeOutliningPlan(closures, options);
};

class ModuleState {
public:
  /// Declares the units of `partition` in `module`, as materializable: without a body yet.
  ModuleState(const IRPlan &plan, const Partition &partition, llvm::Module &module);

  /// Declares a function of another partition on its first use.
  llvm::Function *getFunction(const CodeUnit &unit);
  llvm::Function *getFunction(const FunctionDecl &decl) {
    return getFunction(outliningPlan.getUnit(decl));
  }
  const CodeUnit &getUnit(const llvm::Function &function) const { return *units.at(&function); }
  llvm::Function *createFunction(const llvm::Twine &name, llvm::ArrayRef<llvm::Type *> params,
                                 const Type &resultType);

  /// The TBAA tag of every access to `key`: a frame slot, a record field or the elements of an
  /// array type. Null unless `options.forOptimizer`.
  llvm::MDNode *getAliasTag(const void *key, llvm::StringRef name);
  /// A constant that contains `text` followed by runtime::stringPadding zero bytes.
  llvm::Constant *getOrCreateStringBytes(llvm::StringRef text);
  llvm::Constant *getOrCreateCString(llvm::StringRef text);
  /// The runtime::SizeClassAllocator for records of `layout`.
  llvm::Constant *getOrCreateAllocator(runtime::ObjectLayout layout);
  llvm::Constant *getOrCreateAllocator(const ClassType &type);
  /// The vtable or the class ID of `type`, for its constructor.
  llvm::Constant *createObjectHeader(const ClassType &type);
  llvm::MDNode *getHeaderAliasTag() { return getAliasTag(&classLayout, "object header"); }
  /// The variable that points to the main frame, to which an escaping function has no static link.
  llvm::Constant *getMainFramePointer();
  /// `call` must call a method or a function value. The result is valid until the next call.
  DispatchTable &getDispatchTable(const CallExpr &call);

  const Program &program;
  const SourceManager &sources;
  const IROptions &options;
  llvm::Module &module;
  llvm::LLVMContext &context;
  TypeLowering typeLowering;
  const ClosureConversion &closures;
  const OutliningPlan &outliningPlan;
  const FrameLayout frames;
  const ClassLayout classLayout;
  std::unique_ptr<ModuleDebugInfo> debugInfo; ///< Null for DebugLevel::None.

private:
  void defineSourceName();
  llvm::Function *declareFunction(const CodeUnit &unit);
  llvm::Function *declareRegion(const CodeUnit &unit);
  /// Records that the first parameter of `function` points to the frame of `frameOwner`.
  void describeStaticLink(llvm::Function &function, const FunctionDecl &frameOwner) const;
  llvm::Constant *getOrCreateAllocator(llvm::StringRef name, runtime::ObjectLayout layout,
                                       llvm::ArrayRef<llvm::Constant *> remainingFields);

  const bool isPartitioned = getPartitionID(module).count > 1;
  llvm::DenseMap<const CodeUnit *, llvm::Function *> functions;
  llvm::DenseMap<const llvm::Function *, const CodeUnit *> units;
  llvm::DenseMap<const void *, llvm::MDNode *> aliasTags;
  llvm::StringMap<llvm::Constant *> stringBytes;
  llvm::StringMap<llvm::Constant *> cStrings;
  /// Keyed by a target set and 0, or by a static class and a vtable slot.
  llvm::DenseMap<std::pair<const void *, unsigned>, DispatchTable> dispatchTables;
};

} // namespace dtiger
