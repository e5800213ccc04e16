// Interprocedural mod/ref analysis. A call cannot modify a frame slot, field or array type that no
// transitive callee stores to, and likewise for loads. Each SCC of the call graph has a set of read
// alias tags and a set of written ones, computed once, bottom-up. Optimisation only removes
// accesses, so the sets remain conservative.
//
// A store that initialises a new record is ignored: the caller had no pointer to that record.
#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"

#include <bitset>

namespace dtiger {

class FieldEffects {
public:
  void summarizeModule(llvm::Module &module);
  llvm::ModRefInfo getModRefInfo(const llvm::Function &callee, const llvm::MDNode *tag) const;

private:
  /// Tag indices wrap around, which keeps the cost linear and the results conservative.
  using TagSet = std::bitset<512>;
  struct Summary {
    TagSet read;
    TagSet written;
  };

  void addEffects(const llvm::Instruction &instruction, Summary &summary);
  const Summary *getSummary(const llvm::Function &function) const;

  llvm::StringMap<unsigned> tagIndices; ///< By name, which is the same in every partition.
  std::vector<Summary> summaries;       ///< Indexed by `getSCCIndex`.
};

struct SummarizeEffectsPass : llvm::PassInfoMixin<SummarizeEffectsPass> {
  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager & /*analyses*/) {
    effects.summarizeModule(module);
    return llvm::PreservedAnalyses::all();
  }

  FieldEffects &effects;
};

/// Exposes `FieldEffects` to LLVM's passes as an alias analysis.
struct FieldEffectsAA : llvm::AnalysisInfoMixin<FieldEffectsAA> {
  struct Result : llvm::AAResultBase {
    explicit Result(const FieldEffects &fieldEffects) : effects(fieldEffects) {}

    using AAResultBase::getModRefInfo;
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): AAResultBase requires it.
    llvm::ModRefInfo getModRefInfo(const llvm::CallBase *call, const llvm::MemoryLocation &location,
                                   llvm::AAQueryInfo & /*query*/) {
      const llvm::Function *callee = call->getCalledFunction();
      return callee ? effects.getModRefInfo(*callee, location.AATags.TBAA)
                    : llvm::ModRefInfo::ModRef;
    }
    static bool invalidate(llvm::Function & /*function*/,
                           const llvm::PreservedAnalyses & /*preserved*/,
                           llvm::FunctionAnalysisManager::Invalidator & /*invalidator*/) {
      return false;
    }

    const FieldEffects &effects;
  };

  Result run(llvm::Function & /*function*/, llvm::FunctionAnalysisManager & /*analyses*/) {
    return Result(effects);
  }

  const FieldEffects &effects;
  static inline llvm::AnalysisKey Key;
};

} // namespace dtiger
