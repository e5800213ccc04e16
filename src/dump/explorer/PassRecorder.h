// Records the IR of each function after every optimisation pass that changes it.
#pragma once

#include "Listing.h"

#include "llvm/ADT/Any.h"

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace dtiger::explorer {

class PassRecorder {
public:
  /// Records the initial IR of `module`.
  PassRecorder(llvm::Module &module, const ProgramIndex &index);

  void addCallbacks(llvm::PassInstrumentationCallbacks &callbacks);
  /// Writes the attribute "passes".
  void writeHistories(llvm::json::OStream &json);

private:
  struct Step {
    std::string passName;
    std::string loopName;
    std::vector<unsigned> lineIndices; ///< Into `History::distinctLines`.
  };
  struct History {
    Listing distinctLines;
    llvm::StringMap<llvm::SmallDenseMap<const llvm::DILocation *, unsigned, 2>> lineIndices;
    std::vector<Step> steps;
  };
  /// The pass that is running, and the indices of the functions that it can change.
  struct ActivePass {
    std::string name;
    std::string loopName;
    std::optional<llvm::SmallVector<unsigned, 1>> functionIndices; ///< Absent for all functions.
    bool isDeferred = false;
  };

  ActivePass describePass(llvm::StringRef name, const llvm::Any &irUnit) const;
  void recordDeferredPasses();
  void recordPass(const ActivePass &pass);
  static void recordStep(const ActivePass &pass, llvm::ArrayRef<llvm::Function *> definitions,
                         History &history);

  llvm::Module &module;
  const ProgramIndex &index;
  std::vector<History> histories; ///< By function index.
  std::vector<ActivePass> activePasses;
  /// The loop passes that have changed a large function since it was last recorded.
  std::vector<std::string> deferredPassNames;
  ActivePass lastDeferredPass;
};

} // namespace dtiger::explorer
