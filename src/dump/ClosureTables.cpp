#include "ClosureTables.h"

#include "dtiger/support/Printable.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

namespace dtiger {

using llvm::formatv;

std::string formatLocation(const SourceManager &sources, SourceLoc loc) {
  const auto [file, line, column] = sources.getPosition(loc);
  return formatv("{0}{1}:{2}",
                 file == &sources.getFiles().front() ? ""
                                                     : escapeUnprintable(file->getPath()) + ":",
                 line, column);
}

namespace {

std::string formatVariable(const VarDecl &variable) {
  if (variable.id.getText().contains('.')) // The implicit variable of an environment.
    return variable.id.getText().str();
  return formatv("{0}: {1}", variable.id.getText(), variable.type->getSpelling());
}

} // namespace

ClosureTables::ClosureTables(const Program &program, const ClosureConversion &closures,
                             TypeLowering &typeLowering, const SourceManager &sources)
    : closures(closures), typeLowering(typeLowering),
      classLayout(program, closures, typeLowering, ObjectHeader::VTablePointer), sources(sources) {
  for (const ClassType *type : program.classes)
    if (type->superclass)
      classesByFunction[type->constructor->parent].push_back(type);
}

std::string ClosureTables::formatEscapeReason(const FunctionDecl &function) const {
  const auto [kind, loc] = closures.getEscapeReason(function);
  switch (kind) {
  case EscapeReason::Method: return "is a method";
  case EscapeReason::Returned: return "is returned at " + formatLocation(sources, loc);
  case EscapeReason::Stored: return "is stored at " + formatLocation(sources, loc);
  case EscapeReason::TailCall:
    return "is passed in the tail call at " + formatLocation(sources, loc);
  case EscapeReason::UsedByEscapingFunction:
    return "is used by an escaping function at " + formatLocation(sources, loc);
  }
  std::unreachable();
}

std::vector<Table> ClosureTables::getTables(const FunctionDecl &function,
                                            llvm::ArrayRef<const VarDecl *> variables) const {
  std::vector<Table> tables;
  if (const Environment *environment = closures.getEnvironment(function))
    tables.push_back(getEnvironmentTable(*environment));
  tables.push_back(getCapturedVariableTable(variables));
  for (const ClassType *type : classesByFunction.lookup(&function)) {
    tables.push_back(getLayoutTable(*type));
    if (closures.classes.isInstantiated(*type))
      tables.push_back(getVTable(*type));
  }
  std::erase_if(tables, [](const Table &table) { return table.rows.empty(); });
  return tables;
}

Table ClosureTables::getEnvironmentTable(const Environment &environment) const {
  const auto formatCapture = [&](const VarDecl &variable, std::string offset) -> Row {
    const CaptureKind kind = closures.getCapture(variable).kind;
    return {{std::move(offset),
             formatv("{0}", *typeLowering.lowerType(closures.getStorageType(variable))),
             formatVariable(variable),
             (kind == CaptureKind::Boxed   ? "points to the box of the variable of "
              : kind == CaptureKind::Moved ? "is the variable of "
                                           : "is a copy of the variable of ") +
                 variable.owner->getMangledName()},
            &variable};
  };
  if (!environment.type)
    return {"environment, which is this one pointer",
            {formatCapture(*environment.captures.front(), "=")}};
  const RecordLayout &layout = typeLowering.getRecordLayout(*environment.type);
  const llvm::StructLayout *offsets =
      typeLowering.module.getDataLayout().getStructLayout(layout.type);
  std::vector<Row> rows(layout.type->getNumElements());
  for (const auto [variable, index] : llvm::zip_equal(environment.captures, layout.fieldIndices))
    rows[index] =
        formatCapture(*variable, formatv("+{0}", offsets->getElementOffset(index).getFixedValue()));
  std::erase_if(rows, [](const Row &row) { return !row.decl; }); // Padding.
  return {formatv("environment %{0}, {1} bytes", layout.type->getName(), layout.objectLayout.size),
          rows};
}

Table ClosureTables::getCapturedVariableTable(llvm::ArrayRef<const VarDecl *> variables) const {
  Table table{"captured on the heap", {}};
  for (const VarDecl *variable : variables) {
    const Capture capture = closures.getCapture(*variable);
    if (capture.kind == CaptureKind::None || capture.kind == CaptureKind::Global)
      continue;
    table.rows.push_back(
        {{formatLocation(sources, variable->id.range.begin),
          capture.kind == CaptureKind::Boxed   ? "boxed"
          : capture.kind == CaptureKind::Moved ? "moved"
                                               : "copied",
          formatVariable(*variable),
          formatv("is {0}assigned, and used by {1}, which {2}",
                  variable->isAssigned ? "" : "never ", capture.function->getMangledName(),
                  formatEscapeReason(*capture.function))},
         variable});
  }
  return table;
}

Table ClosureTables::getLayoutTable(const ClassType &type) const {
  Table table{formatv("class {0} extends {1}, {2} bytes", type.id.getText(),
                      type.superclass->id.getText(), classLayout.getCellSize(type)),
              {Row{{"+0", "ptr", "vtable", "identifies the dynamic class"}}}};
  for (const ClassType *ancestor : getInheritanceChain(type))
    for (const VarDecl *member : classLayout.getMembers(*ancestor))
      table.rows.push_back(
          {{formatv("+{0}", classLayout.getMemberOffset(*ancestor, *member)),
            formatv("{0}", *typeLowering.lowerType(*member->type)), formatVariable(*member),
            ((member->declaringClass ? "declared in " : "for the methods of ") +
             ancestor->id.getText())
                .str()},
           member});
  return table;
}

Table ClosureTables::getVTable(const ClassType &type) const {
  Table table{("vtable of " + type.id.getText()).str(), {}};
  for (const auto [slot, method] : llvm::enumerate(closures.classes.getVTable(type)))
    table.rows.push_back(
        {{formatv("[{0}]", slot), method->id.getText().str(), method->getMangledName(),
          method->declaringClass != &type ? "inherited"
          : method->overriddenMethod ? "overrides " + method->overriddenMethod->getMangledName()
                                     : "new"},
         method});
  return table;
}

} // namespace dtiger
