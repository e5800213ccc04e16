// The view "registers": the interference graph, and the instructions beside the live ranges.
import { type ColoringSnapshot, replayColoring, showValueStatus } from "./coloring-replay.ts";
import type { ColoringIteration, Layout, Origin } from "./document.ts";
import {
  createElement,
  createSelect,
  createSpan,
  createSvgElement,
  formatCount,
  getItem,
} from "./dom.ts";
import { getNodeBounds, GraphPane } from "./graph-pane.ts";
import { ListPane, removedFunctionMessage } from "./listing-pane.ts";
import { getOriginNodes } from "./model.ts";
import type { Controller } from "./pane.ts";
import { setHighlight } from "./selection.ts";
import { Stepper } from "./stepper.ts";
import { getTextWidth, rowHeight } from "./virtual-list.ts";

/** In pixels: the distance between two live ranges. */
const laneWidth = 12;

function getColoringKey(controller: Controller): unknown[] {
  const { functionIndex, targetIndex, coloringIndex } = controller.state;
  return [functionIndex, targetIndex, coloringIndex, replayColoring(controller)?.iterationIndex];
}

export class InterferencePane extends GraphPane {
  readonly stepper: Stepper;
  private readonly limitSelect: HTMLSelectElement;
  private readonly stack = createElement("footer", { class: "stack" });
  private values: { element: SVGElement; statusText: SVGElement }[] = [];
  private edges: { element: SVGElement; ends: number[] }[] = [];

  constructor(controller: Controller) {
    super(controller, "interference", "Interference graph");
    this.stepper = new Stepper((coloringStep) => {
      controller.updateState({ coloringStep });
    });
    const labels = (this.model.targets[0]?.colorings ?? []).map(({ registerLimit }) =>
      registerLimit === null ? "all registers" : formatCount(registerLimit, "register"),
    );
    this.limitSelect = createSelect("Number of registers", labels, (coloringIndex) => {
      controller.updateState({ coloringIndex, coloringStep: 0 });
    });
    if (labels.length > 0) this.stepper.element.prepend(this.limitSelect);
    this.element.append(this.stack);
  }

  protected getContentKey(): unknown[] {
    return getColoringKey(this.controller);
  }

  protected renderContent(): void {
    this.values = [];
    this.edges = [];
    this.limitSelect.selectedIndex = this.controller.state.coloringIndex;
    if (!this.requireLevel(0)) return;
    const snapshot = replayColoring(this.controller);
    if (!snapshot) {
      this.showMessage(removedFunctionMessage);
      return;
    }
    const { iteration, layout } = snapshot;
    this.setCaption(`iteration ${snapshot.iterationIndex + 1} of ${snapshot.iterationCount}`);
    if (!layout) {
      this.showMessage(
        iteration.values.length === 0
          ? "Every value of this function is a trivial temporary."
          : `This graph has ${formatCount(iteration.values.length, "value")}, too many to draw.`,
      );
      return;
    }
    iteration.values.forEach(({ name, origin, neighbors, moves }, value) => {
      this.addValue(name, origin, getItem(layout.nodes, value));
      for (const other of neighbors)
        if (other < value) this.addEdge(layout, value, other, "interference");
      for (const other of moves) if (other < value) this.addEdge(layout, value, other, "move");
    });
    this.showGraph(
      layout,
      [...this.edges, ...this.values].map(({ element }) => element),
      1.7,
    );
  }

  protected renderSelection(revealsSelection: boolean): void {
    const snapshot = replayColoring(this.controller);
    this.stepper.showStep(
      snapshot?.step ?? 0,
      snapshot?.stepCount ?? 0,
      snapshot?.description ?? "",
    );
    this.stack.hidden = !snapshot;
    if (!snapshot) return;
    const { iteration, statuses, activeValue, stack } = snapshot;
    this.values.forEach(({ element, statusText }, value) => {
      showValueStatus(element, snapshot, value);
      statusText.textContent = getItem(statuses, value).text;
      const { origin } = getItem(iteration.values, value);
      setHighlight(element, this.controller.selection.getOriginHighlight(origin));
    });
    for (const { element, ends } of this.edges) {
      const isPresent = (value: number): boolean =>
        value === activeValue || statuses[value]?.kind !== "removed";
      element.classList.toggle("removed", !ends.every(isPresent));
      element.classList.toggle("active", ends.includes(activeValue));
    }
    const names = stack
      .toReversed()
      .map((value) => createSpan("value", getItem(iteration.values, value).name));
    this.stack.replaceChildren(
      names.length > 0 ? "Stack, top first: " : "The stack is empty.",
      ...names,
    );
    const activeNode = snapshot.layout?.nodes[activeValue];
    if (revealsSelection && activeNode) this.revealBounds(getNodeBounds(activeNode));
  }

  private addValue(
    name: string,
    origin: Origin,
    [x, y, width, height]: Layout["nodes"][number],
  ): void {
    const statusText = createSvgElement("text", { y: 12, class: "status" });
    const attributes = {
      class: "value",
      transform: `translate(${x} ${y})`,
      tabindex: 0,
      "data-node": getOriginNodes(origin)[0] ?? -1,
    };
    const element = createSvgElement("g", attributes, [
      createSvgElement("rect", { x: -width / 2, y: -height / 2, width, height, rx: 12 }),
      createSvgElement("text", { y: -2 }, [name]),
      statusText,
    ]);
    this.values.push({ element, statusText });
  }

  private addEdge(layout: Layout, from: number, to: number, className: string): void {
    const [[x1, y1], [x2, y2]] = [getItem(layout.nodes, from), getItem(layout.nodes, to)];
    const element = createSvgElement("line", { class: className, x1, y1, x2, y2 });
    this.edges.push({ element, ends: [from, to] });
  }
}

/** Returns a lane for each value, such that two values in one lane are never near each other. */
function assignLanes({ values }: ColoringIteration): number[] {
  const lanes: number[] = [];
  const laneEnds: number[] = [];
  const extents = values.map(({ liveRange }, value) => ({
    value,
    begin: liveRange[0]?.[0] ?? 0,
    end: liveRange.at(-1)?.[1] ?? 0,
  }));
  for (const { value, begin, end } of extents.sort((first, second) => first.begin - second.begin)) {
    const freeLane = laneEnds.findIndex((laneEnd) => laneEnd < begin);
    const lane = (lanes[value] = freeLane < 0 ? laneEnds.length : freeLane);
    laneEnds[lane] = end;
  }
  return lanes;
}

export class LiveRangePane extends ListPane {
  private readonly bars = createElement("div", { class: "live-ranges" });
  private snapshot: ColoringSnapshot | undefined;
  private revealedStep = -1;

  constructor(controller: Controller) {
    super(controller, "live-ranges", "Live ranges and instructions");
    this.list.content.append(this.bars);
  }

  protected getContentKey(): unknown[] {
    return getColoringKey(this.controller);
  }

  protected renderContent(): void {
    if (!this.requireLevel(0)) return;
    const iteration = replayColoring(this.controller)?.iteration;
    if (!iteration) {
      this.showMessage(removedFunctionMessage);
      return;
    }
    const lanes = assignLanes(iteration);
    this.bars.replaceChildren();
    iteration.values.forEach(({ name, liveRange }, value) => {
      for (const [begin, end] of liveRange) {
        const bar = createElement("div", { title: name, "data-value": value });
        bar.style.left = `${getItem(lanes, value) * laneWidth}px`;
        bar.style.top = `${(begin * rowHeight) / 2}px`;
        bar.style.height = `${((end - begin) * rowHeight) / 2}px`;
        this.bars.append(bar);
      }
    });
    const lanesWidth = `${(lanes.reduce((max, lane) => Math.max(max, lane), 0) + 1) * laneWidth}px`;
    this.list.element.style.setProperty("--lanes", lanesWidth);
    const valueIndices = new Map(iteration.values.map(({ name }, value) => [name, value]));
    const { lines, origins } = iteration;
    this.revealedStep = -1;
    this.showRows(origins, `calc(${getTextWidth(lines, 12)} + ${lanesWidth})`, (index) => {
      const line = getItem(lines, index);
      // An operand is an expression in braces or a word, with the suffixes of ValueNames.cpp.
      const parts = line.split(/((?:\{.*?\}(?=$|[ ,\]*#'])|[\w./&]+)(?:#\d+|')*)/).map((part) => {
        const value = valueIndices.get(part);
        return value === undefined ? part : createElement("span", { "data-value": value }, [part]);
      });
      return createElement("div", {}, [
        this.createGutter(getItem(origins, index)),
        ...(line.startsWith(" ") ? parts : [createSpan("label", line)]),
      ]);
    });
  }

  protected override decorateRow(row: HTMLElement, origin: Origin): void {
    super.decorateRow(row, origin);
    this.showStatuses(row);
  }

  protected override renderSelection(revealsSelection: boolean): void {
    const snapshot = (this.snapshot = replayColoring(this.controller));
    if (!snapshot) return;
    this.showStatuses(this.bars);
    const liveRange = snapshot.iteration.values[snapshot.activeValue]?.liveRange;
    const isNewStep = liveRange !== undefined && snapshot.step !== this.revealedStep;
    this.revealedStep = snapshot.step;
    if (isNewStep)
      this.list.revealRows((liveRange[0]?.[0] ?? 0) >> 1, (liveRange.at(-1)?.[1] ?? 0) >> 1);
    super.renderSelection(revealsSelection && !isNewStep);
  }

  private showStatuses(container: HTMLElement): void {
    for (const element of container.querySelectorAll<HTMLElement>("[data-value]"))
      if (this.snapshot) showValueStatus(element, this.snapshot, Number(element.dataset.value));
  }
}
