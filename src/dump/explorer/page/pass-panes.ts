// The view "passes": the passes that changed the current function, and the change that one made.
import { type DiffLine, diffLines } from "./diff.ts";
import type { Origin, PassHistory } from "./document.ts";
import { createElement, createSpan, formatCount, getItem } from "./dom.ts";
import { ListPane, removedFunctionMessage } from "./listing-pane.ts";
import { type Controller, Pane } from "./pane.ts";
import { passDescriptions } from "./pass-descriptions.ts";
import { setHighlight } from "./selection.ts";
import type { ViewState } from "./state.ts";
import { Stepper } from "./stepper.ts";
import { colorizeCode } from "./syntax.ts";
import { TaskQueue } from "./task-queue.ts";
import { getTextWidth, VirtualList } from "./virtual-list.ts";

const optimizedLevelIndex = 1;
/** The number of unchanged lines that are shown on each side of a change. */
const contextLineCount = 3;

interface DiffRow {
  change: DiffLine["change"] | "folded";
  text: string;
  origin: Origin;
}

function findHistory({ model, state }: Controller): PassHistory | undefined {
  const target = model.targets.find(({ name }) => name === model.data.program?.initialTarget);
  return target?.levels.at(optimizedLevelIndex)?.passes?.[state.functionIndex];
}

/** Returns the indices into `history.lines` of the function's lines after `step`. */
function getStepLines(history: PassHistory, step: number): number[] {
  const { lineRuns } = getItem(history.steps, step);
  const indices: number[] = [];
  for (let run = 0; run < lineRuns.length; run += 2) {
    const [first, length] = [getItem(lineRuns, run), getItem(lineRuns, run + 1)];
    for (let index = first; index < first + length; index++) indices.push(index);
  }
  return indices;
}

/** Returns the lines of `step`, and those that it removed from the previous step. */
function diffStep(history: PassHistory, step: number): DiffRow[] {
  const newIndices = getStepLines(history, step);
  const oldIndices = getStepLines(history, Math.max(step - 1, 0));
  const getLines = (indices: number[]): string[] =>
    indices.map((index) => getItem(history.lines, index));
  return diffLines(getLines(oldIndices), getLines(newIndices)).map(({ change, index }) => {
    const line = getItem(change === "removed" ? oldIndices : newIndices, index);
    return { change, text: getItem(history.lines, line), origin: getItem(history.origins, line) };
  });
}

/** Replaces each long run of unchanged rows by one row that counts them. */
function foldUnchangedRows(rows: DiffRow[]): DiffRow[] {
  const isNearChange = rows.map((_, index) =>
    rows
      .slice(Math.max(index - contextLineCount, 0), index + contextLineCount + 1)
      .some(({ change }) => change !== "kept"),
  );
  const result: DiffRow[] = [];
  for (let index = 0; index < rows.length;) {
    const nextShown = isNearChange.indexOf(true, index);
    const count = (nextShown < 0 ? rows.length : nextShown) - index;
    const text = `⋯ ${formatCount(count, "unchanged line")}`;
    result.push(count > 1 ? { change: "folded", text, origin: -1 } : getItem(rows, index));
    index += Math.max(count, 1);
  }
  return result;
}

export class PassListPane extends Pane {
  readonly stepper: Stepper;
  private readonly list: VirtualList;
  private readonly countTasks = new TaskQueue();
  private history: PassHistory | undefined;

  constructor(controller: Controller) {
    super(controller, "pass-list", "Passes");
    const showStep = (passStep: number): void => {
      controller.updateState({ passStep });
    };
    this.stepper = new Stepper(showStep);
    this.list = new VirtualList("Passes that changed the function", { onActivate: showStep });
  }

  protected getContentKey(state: ViewState): unknown[] {
    return [state.functionIndex];
  }

  protected renderContent(): void {
    const level = this.requireLevel(optimizedLevelIndex);
    const history = (this.history = level && findHistory(this.controller));
    if (!level || !history) return;
    this.setCaption(`${level.name}, ${this.model.data.program?.initialTarget ?? ""}`);
    this.showContent(this.list.element);
    this.list.setRows({
      rowCount: history.steps.length,
      width: "100%",
      createRow: (step) => {
        const row = createElement("div", {}, [
          createSpan("pass-name", getItem(history.steps, step).pass),
        ]);
        // Comparing two steps for each row takes long in a large function.
        this.countTasks.addTask(() => {
          if (!row.isConnected) return;
          const counts = Object.groupBy(diffStep(history, step), ({ change }) => change);
          row.append(
            createSpan("added-count", counts.added ? `+${counts.added.length}` : ""),
            createSpan("removed-count", counts.removed ? `−${counts.removed.length}` : ""),
          );
        });
        return row;
      },
      decorateRow: (row, step) => {
        setHighlight(row, step === this.list.cursor ? "selected" : "");
      },
    });
  }

  protected renderSelection(): void {
    const steps = this.history?.steps ?? [];
    const index = Math.min(this.controller.state.passStep, steps.length - 1);
    const step = steps[index];
    const name = step?.loop ? `${step.pass}, on the loop at ${step.loop}` : step?.pass;
    const effects = step?.pass.split(", ").flatMap((pass) => passDescriptions[pass] ?? []) ?? [];
    const description = [name, effects.join("; ")].filter(Boolean).join(": ");
    this.stepper.showStep(Math.max(index, 0), steps.length, description);
    this.list.cursor = index;
    this.list.revealRows(index);
    this.list.refreshRows();
  }
}

export class PassDiffPane extends ListPane {
  private readonly showsAllLines = createElement("input", { type: "checkbox" });

  constructor(controller: Controller) {
    super(controller, "pass-diff", "Change");
    this.showsAllLines.addEventListener("change", () => {
      this.updatePane(true);
    });
    this.controls.append(createElement("label", {}, [this.showsAllLines, " all lines"]));
  }

  protected getContentKey(state: ViewState): unknown[] {
    return [state.functionIndex, state.passStep, this.showsAllLines.checked];
  }

  protected renderContent(): void {
    const { passStep } = this.controller.state;
    const history = this.requireLevel(optimizedLevelIndex) && findHistory(this.controller);
    if (history?.steps.length === 0) this.showMessage(removedFunctionMessage);
    if (!history?.steps.length) return;
    const step = Math.min(passStep, history.steps.length - 1);
    const { length } = getStepLines(history, step);
    this.setCaption(
      length > 0 ? `${formatCount(length, "line")} afterwards` : "the function is no longer needed",
    );
    const allRows = diffStep(history, step);
    const rows = this.showsAllLines.checked || step === 0 ? allRows : foldUnchangedRows(allRows);
    const markers = { added: "+", removed: "−", kept: " ", folded: " " };
    const origins = rows.map(({ origin }) => origin);
    this.showRows(
      origins,
      getTextWidth(
        rows.map(({ text }) => text),
        10,
      ),
      (index) => {
        const { change, text, origin } = getItem(rows, index);
        return createElement("div", { class: change }, [
          this.createGutter(origin),
          createSpan("marker", markers[change]),
          ...(change === "folded" ? [text] : colorizeCode(text)),
        ]);
      },
    );
    if (rows === allRows) this.list.revealRows(rows.findIndex(({ change }) => change !== "kept"));
  }
}
