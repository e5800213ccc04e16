// One AST traversal collects each function's variables and non-local uses. The fields come from
// FrameLayout, as in the IR.
#include "FrameTables.h"

#include "ClosureTables.h"

#include "dtiger/ast/FunctionWalk.h"
#include "dtiger/irgen/FrameLayout.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

namespace dtiger {
namespace {

using llvm::dyn_cast;
using llvm::formatv;

std::string formatStaticLinkCount(unsigned count) {
  return formatv("{0} link{1}", count, count == 1 ? "" : "s");
}

class FrameTableBuilder {
public:
  FrameTableBuilder(const Program &program, const llvm::DataLayout &dataLayout,
                    const SourceManager &sources)
      : module("frames", context), closures(program), sources(sources) {
    module.setDataLayout(dataLayout);
    closureTables = std::make_unique<ClosureTables>(program, closures, typeLowering, sources);
  }

  FrameTableMap buildTables() {
    FrameTableMap result;
    for (const FunctionDecl *function : closures.getFunctions())
      visitFunction(*function, result[function]);
    // A field's row names the nested function that uses it, so all must have been visited.
    for (auto &[function, tables] : result)
      tables.frame = {formatTitle(*function), getFieldRows(*function)};
    return result;
  }

private:
  void visitFunction(const FunctionDecl &function, FrameTables &tables) {
    std::vector<const VarDecl *> variables;
    if (function.self)
      variables.push_back(function.self);
    llvm::append_range(variables, function.params);
    forEachNodeInFunction(
        *function.body, [&](const Expr &expr) { collectUse(expr, function, tables.uses); },
        [&](const Decl &decl) {
          if (const auto *variable = dyn_cast<VarDecl>(&decl))
            variables.push_back(variable);
        });
    tables.hasStaticLink = function.parent && !closures.isEscaping(function);
    tables.heapTables = closureTables->getTables(function, variables);
    for (const VarDecl *variable : variables)
      if (!frameLayout.isInFrame(*variable))
        tables.localVariables.push_back(variable);
  }

  void collectUse(const Expr &expr, const FunctionDecl &function, std::vector<NonLocalUse> &uses) {
    if (const auto *use = dyn_cast<VarExpr>(&expr); use && use->decl) {
      const VarDecl &variable = use->self ? *use->self : *use->decl;
      if (variable.escapingUse == use)
        capturingFunctions[&variable] = &function;
      if (const auto path = closures.findPath(function, variable);
          path && variable.owner != &function && !variable.type->isVoid())
        uses.push_back(describeUse(function, expr, variable, *path));
    } else if (const auto *call = dyn_cast<CallExpr>(&expr); call && !call->target &&
                                                             !call->callee->isPrimitive() &&
                                                             !closures.isEscaping(*call->callee)) {
      uses.push_back(describeUse(function, expr, *call->callee, {call->callee->parent}));
    }
  }

  NonLocalUse describeUse(const FunctionDecl &function, const Expr &expr, const Decl &target,
                          const VariablePath &path) const {
    const bool isCall = llvm::isa<CallExpr>(expr);
    const FunctionDecl &frameOwner = *path.frameOwner;
    const bool isInEnvironment = !isCall && llvm::cast<VarDecl>(target).owner != &frameOwner;
    const Row row{
        {formatLocation(sources, expr.range.begin),
         path.isGlobal ? "global" : formatStaticLinkCount(function.depth - frameOwner.depth),
         (target.id.getText() + (isCall ? "()" : "")).str(),
         (isCall            ? "is passed the frame of "
          : isInEnvironment ? "is in the environment of "
                            : "is in the frame of ") +
             frameOwner.getMangledName()},
        &target};
    NonLocalUse use{&expr, row, &frameOwner, {}};
    for (const FunctionDecl *inner = &function;
         !path.isGlobal && inner->depth > frameOwner.depth;) {
      const auto [slot, outer] = frameLayout.getLinkTowards(*inner, frameOwner.depth);
      use.links.emplace_back(std::exchange(inner, outer), slot);
    }
    if (isInEnvironment)
      use.links.emplace_back(&frameOwner, FrameLayout::getStaticLinkSlot());
    return use;
  }

  std::string formatTitle(const FunctionDecl &function) const {
    llvm::StructType *type = frameLayout.getFrameType(function);
    return formatv("%{0}, {1} bytes", type->getName(),
                   module.getDataLayout().getTypeAllocSize(type).getFixedValue());
  }

  std::vector<Row> getFieldRows(const FunctionDecl &function) const {
    llvm::StructType *type = frameLayout.getFrameType(function);
    std::vector<Row> rows;
    const auto addRow = [&](unsigned slot, const std::string &name, const std::string &reason,
                            const VarDecl *variable = nullptr) {
      const uint64_t offset = module.getDataLayout().getStructLayout(type)->getElementOffset(slot);
      rows.push_back(
          {{formatv("+{0}", offset), formatv("{0}", *type->getElementType(slot)), name, reason},
           variable});
    };
    if (closures.isEscaping(function))
      addRow(FrameLayout::getStaticLinkSlot(),
             closures.getEnvironment(function) ? "environment" : "no environment",
             "instead of a static link: the function " +
                 closureTables->formatEscapeReason(function));
    else if (function.parent)
      addRow(FrameLayout::getStaticLinkSlot(), "static link",
             "to the frame of " + function.parent->getMangledName());
    if (const FunctionDecl *target = frameLayout.getSkipTarget(function))
      addRow(FrameLayout::getSkipLinkSlot(), "skip link",
             "to the frame of " + target->getMangledName());
    for (const VarDecl *variable : closures.getFrameVariables(function)) {
      if (!variable->escapingUse)
        addRow(frameLayout.getSlot(*variable), variable->id.getText().str(),
               "is used by a nested function", variable);
      else if (frameLayout.isInFrame(*variable))
        addRow(frameLayout.getSlot(*variable),
               formatv("{0}{1}: {2}", closures.getCapture(*variable).boxType ? "box of " : "",
                       variable->id.getText(), variable->type->getSpelling()),
               formatv("escapes at {0}, in {1}",
                       formatLocation(sources, variable->escapingUse->range.begin),
                       capturingFunctions.at(variable)->getMangledName()),
               variable);
    }
    return rows;
  }

  // A separate context, so that LLVM does not rename the frame types to avoid name collisions.
  llvm::LLVMContext context;
  llvm::Module module;
  TypeLowering typeLowering{module};
  const ClosureConversion closures;
  const FrameLayout frameLayout{closures, typeLowering};
  std::unique_ptr<ClosureTables> closureTables;
  const SourceManager &sources;
  llvm::DenseMap<const VarDecl *, const FunctionDecl *> capturingFunctions;
};

} // namespace

FrameTableMap describeFrames(const Program &program, const llvm::DataLayout &dataLayout,
                             const SourceManager &sources) {
  return FrameTableBuilder(program, dataLayout, sources).buildTables();
}

} // namespace dtiger
