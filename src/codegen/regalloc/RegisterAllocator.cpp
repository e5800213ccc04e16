// The machine function pass. It builds the interference graph from LLVM's live intervals, colours
// it, spills the uncoloured registers with LLVM's inline spiller, and repeats. Spilling leaves only
// short, unspillable intervals around each use, so the loop terminates.
#include "dtiger/codegen/RegisterAllocator.h"

#include "dtiger/codegen/Target.h"

#include "llvm/CodeGen/CalcSpillWeights.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveRangeEdit.h"
#include "llvm/CodeGen/LiveRegMatrix.h"
#include "llvm/CodeGen/LiveStacks.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/RegAllocRegistry.h"
#include "llvm/CodeGen/RegisterClassInfo.h"
#include "llvm/CodeGen/Spiller.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/VirtRegMap.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace dtiger::regalloc {
namespace {

/// Exceeds the total number of registers in all classes.
constexpr size_t maxRegisterPressure = 80;

constexpr StringLiteral registerLimitFlag = "tiger-register-limit";

/// Global, because LLVM creates the pass through a factory function without parameters.
thread_local AllocationObserver *currentObserver = nullptr;

/// A spill weight is the execution frequency of the spill's loads and stores. LLVM's default
/// divides it by the interval's length, whereas `colorGraph` divides it by the node's degree.
class SpillWeightCalculator final : public VirtRegAuxInfo {
public:
  using VirtRegAuxInfo::VirtRegAuxInfo;

protected:
  float normalize(float frequency, unsigned /*size*/, unsigned /*instructionCount*/) override {
    return frequency;
  }
};

class FunctionAllocator {
public:
  FunctionAllocator(MachineFunction &function, const Pass &pass)
      : function(function), registerInfo(function.getRegInfo()),
        intervals(pass.getAnalysis<LiveIntervalsWrapperPass>().getLIS()),
        matrix(pass.getAnalysis<LiveRegMatrixWrapperLegacy>().getLRM()),
        virtRegMap(pass.getAnalysis<VirtRegMapWrapperLegacy>().getVRM()),
        blockFrequencies(pass.getAnalysis<MachineBlockFrequencyInfoWrapperPass>().getMBFI()),
        weightCalculator(function, intervals, virtRegMap,
                         pass.getAnalysis<MachineLoopInfoWrapperPass>().getLI(), blockFrequencies),
        spiller(createInlineSpiller(
            {intervals, pass.getAnalysis<LiveStacksWrapperLegacy>().getLS(),
             pass.getAnalysis<MachineDominatorTreeWrapperPass>().getDomTree(), blockFrequencies},
            function, virtRegMap, weightCalculator)) {}

  void allocateRegisters() {
    registerInfo.freezeReservedRegs();
    registerClassInfo.runOnMachineFunction(function);
    weightCalculator.calculateSpillWeightsAndHints();
    computeRegisterUnits();
    computeExcludedUnits();
    for (unsigned index = 0; index < registerInfo.getNumVirtRegs(); ++index)
      virtualRegisters.push_back(Register::index2VirtReg(index));

    Coloring colors;
    do {
      std::vector<ColoringStep> steps;
      do {
        buildGraph();
        steps.clear();
        colors = colorGraph(graph, currentObserver ? &steps : nullptr);
      } while (exemptUnspillableRegisters(colors));
      if (currentObserver)
        currentObserver->observeIteration(
            {function, intervals, virtRegMap, virtualRegisters, graph, colors, steps});
    } while (spillUncoloredRegisters(colors));
    assignRegisters(colors);

    for (MachineInstr *definition : deadDefinitions) {
      intervals.RemoveMachineInstrFromMaps(*definition);
      definition->eraseFromParent();
    }
    // An observer disables LiveDebugVariables, which would update the debug values.
    if (currentObserver)
      for (MachineBasicBlock &block : function)
        for (MachineInstr &instruction : make_early_inc_range(block))
          if (instruction.isDebugValue())
            instruction.eraseFromParent();
  }

private:
  void computeRegisterUnits() {
    const TargetRegisterInfo &targetRegisterInfo = *registerInfo.getTargetRegisterInfo();
    graph.registerUnits.resize(targetRegisterInfo.getNumRegs());
    for (unsigned color = 1; color < targetRegisterInfo.getNumRegs(); ++color)
      for (const MCRegUnit unit : targetRegisterInfo.regunits(color))
        graph.registerUnits[color].set(static_cast<size_t>(unit));
  }

  /// Callee-saved registers are kept first. Every value can use them, as in a textbook's graph.
  void computeExcludedUnits() {
    const auto *limit = mdconst::extract_or_null<ConstantInt>(
        function.getFunction().getParent()->getModuleFlag(registerLimitFlag));
    if (!limit)
      return;
    const TargetLowering &lowering = *function.getSubtarget().getTargetLowering();
    auto order = to_vector(registerClassInfo.getOrder(
        lowering.getRegClassFor(lowering.getPointerTy(function.getDataLayout()))));
    std::ranges::stable_partition(order, [&](MCPhysReg color) {
      return registerClassInfo.getLastCalleeSavedAlias(color).isValid();
    });
    for (const MCPhysReg color : drop_begin(order, std::min(limit->getZExtValue(), order.size())))
      excludedUnits |= graph.registerUnits[color];
  }

  /// Lifts the register limit from the uncoloured nodes that cannot be spilled. Returns whether
  /// there was one.
  bool exemptUnspillableRegisters(const Coloring &colors) {
    const size_t previousCount = exemptRegisters.size();
    for (const auto [virtualRegister, node, color] :
         zip_equal(virtualRegisters, graph.nodes, colors))
      if (!color && node.spillWeight == unspillableWeight)
        exemptRegisters.insert(virtualRegister);
    return exemptRegisters.size() > previousCount;
  }

  void buildGraph() {
    erase_if(virtualRegisters, [&](Register virtualRegister) {
      return registerInfo.reg_nodbg_empty(virtualRegister);
    });
    matrix.invalidateVirtRegs();
    graph.nodes.clear();
    for (const Register virtualRegister : virtualRegisters)
      graph.nodes.push_back(createNode(intervals.getInterval(virtualRegister)));
    collectMoves();
    graph.findInterferences(maxRegisterPressure);
  }

  Node createNode(const LiveInterval &interval) {
    Node node;
    node.spillWeight = interval.isSpillable() ? interval.weight() : unspillableWeight;
    // Nothing is assigned yet, so `matrix` reports only call clobbers and physical registers.
    for (const MCPhysReg color :
         registerClassInfo.getOrder(registerInfo.getRegClass(interval.reg())))
      if (matrix.checkInterference(interval, color) == LiveRegMatrix::IK_Free)
        node.allowedColors.push_back(color);
    if (excludedUnits.any() && !exemptRegisters.contains(interval.reg()))
      std::erase_if(node.allowedColors, [&](Color color) {
        return (graph.registerUnits[color] & excludedUnits).any();
      });
    const SlotIndex zeroIndex = intervals.getSlotIndexes()->getZeroIndex();
    for (const LiveRange::Segment &segment : interval)
      node.liveRange.push_back({static_cast<uint32_t>(zeroIndex.distance(segment.start)),
                                static_cast<uint32_t>(zeroIndex.distance(segment.end))});
    return node;
  }

  void collectMoves() {
    DenseMap<Register, NodeId> nodeIds;
    for (const auto [id, virtualRegister] : enumerate(virtualRegisters))
      nodeIds[virtualRegister] = id;
    for (const auto [virtualRegister, node] : zip_equal(virtualRegisters, graph.nodes)) {
      for (const MachineInstr &copy : registerInfo.reg_nodbg_instructions(virtualRegister)) {
        if (!copy.isCopy())
          continue;
        const Register otherRegister =
            copy.getOperand(copy.getOperand(0).getReg() == virtualRegister).getReg();
        const float frequency = blockFrequencies.getBlockFreqRelativeToEntryBlock(copy.getParent());
        if (otherRegister.isPhysical())
          node.precoloredMoves.push_back({static_cast<Color>(otherRegister.id()), frequency});
        else if (otherRegister != virtualRegister && nodeIds.contains(otherRegister))
          node.moves.push_back({nodeIds[otherRegister], frequency});
      }
      std::ranges::sort(node.precoloredMoves, std::greater(), &Move<Color>::frequency);
    }
  }

  /// Returns whether `colors` has an uncoloured node.
  bool spillUncoloredRegisters(const Coloring &colors) {
    SmallVector<Register> newRegisters;
    for (const auto [virtualRegister, color] : zip_equal(virtualRegisters, colors)) {
      // An earlier spill may have deleted the last use of `virtualRegister`.
      if (color || registerInfo.reg_nodbg_empty(virtualRegister))
        continue;
      LiveInterval &interval = intervals.getInterval(virtualRegister);
      if (!interval.isSpillable())
        reportFatalInternalError("an instruction requires more registers than are available");
      LiveRangeEdit edit(&interval, newRegisters, function, intervals, &virtRegMap, nullptr,
                         &deadDefinitions);
      spiller->spill(edit);
    }
    append_range(virtualRegisters, newRegisters);
    return is_contained(colors, std::nullopt);
  }

  void assignRegisters(const Coloring &colors) {
    for (const auto [virtualRegister, color] : zip_equal(virtualRegisters, colors)) {
      const LiveInterval &interval = intervals.getInterval(virtualRegister);
      // `matrix` computes interference independently, so it detects a missing edge in `graph`.
      if (!color || matrix.checkInterference(interval, *color) != LiveRegMatrix::IK_Free)
        reportFatalInternalError("two interfering live intervals were assigned the same register");
      matrix.assign(interval, *color);
    }
  }

  MachineFunction &function;
  MachineRegisterInfo &registerInfo;
  LiveIntervals &intervals;
  LiveRegMatrix &matrix;
  VirtRegMap &virtRegMap;
  const MachineBlockFrequencyInfo &blockFrequencies;
  SpillWeightCalculator weightCalculator;
  const std::unique_ptr<Spiller> spiller;
  RegisterClassInfo registerClassInfo;

  std::vector<Register> virtualRegisters; ///< Indexed by `NodeId`.
  InterferenceGraph graph;
  RegisterUnitSet excludedUnits; ///< Those of the registers beyond the module's register limit.
  DenseSet<Register> exemptRegisters; ///< The virtual registers that may use `excludedUnits`.
  /// Definitions that are dead after rematerialisation. They are erased last, because `spiller`
  /// may rematerialise them again.
  SmallPtrSet<MachineInstr *, 32> deadDefinitions;
};

class ColoringPass final : public MachineFunctionPass {
public:
  ColoringPass() : MachineFunctionPass(ID) {}

  static inline char ID = 0;

protected:
  bool runOnMachineFunction(MachineFunction &function) override {
    FunctionAllocator(function, *this).allocateRegisters();
    return true;
  }

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesCFG();
    requireAndPreserveAnalyses<SlotIndexesWrapperPass, LiveIntervalsWrapperPass,
                               LiveStacksWrapperLegacy, MachineBlockFrequencyInfoWrapperPass,
                               MachineDominatorTreeWrapperPass, MachineLoopInfoWrapperPass,
                               VirtRegMapWrapperLegacy, LiveRegMatrixWrapperLegacy>(usage);
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  MachineFunctionProperties getRequiredProperties() const override {
    return MachineFunctionProperties().setNoPHIs();
  }

  MachineFunctionProperties getClearedProperties() const override {
    return MachineFunctionProperties().setIsSSA();
  }

private:
  template <typename... Analyses> static void requireAndPreserveAnalyses(AnalysisUsage &usage) {
    (usage.addRequired<Analyses>().template addPreserved<Analyses>(), ...);
  }
};

} // namespace

void installAllocator() {
  constexpr const char *description = "Graph-colouring register allocator";
  static const RegisterPass<ColoringPass> pass("tiger-coloring", description);
  static const RegisterRegAlloc allocator("coloring", description,
                                          []() -> FunctionPass * { return new ColoringPass; });
  RegisterRegAlloc::setDefault(allocator.getCtor());
  // Without the second option, LLVM computes no live intervals at -O0.
  cantFail(parseLLVMOptions({"-regalloc=coloring", "-optimize-regalloc"}));
}

void setRegisterLimit(Module &module, unsigned count) {
  module.setModuleFlag(Module::Error, registerLimitFlag, count);
}

void setObserver(AllocationObserver *observer) { currentObserver = observer; }

} // namespace dtiger::regalloc
