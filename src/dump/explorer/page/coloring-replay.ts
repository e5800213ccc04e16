// Computes the state of graph colouring at a step, by replaying the steps of its iteration. Each
// iteration starts with a step of its own, in which the graph has just been built.
import type { ColoringIteration, Layout } from "./document.ts";
import { formatCount, getItem } from "./dom.ts";
import type { Controller } from "./pane.ts";

export interface ValueStatus {
  kind: "uncolored" | "removed" | "colored" | "spilled";
  /** The register's name, or what else has become of the value. */
  text: string;
  /** An index into the palette of page.css; -1 unless the value has a register. */
  colorIndex: number;
}

export interface ColoringSnapshot {
  iteration: ColoringIteration;
  iterationIndex: number;
  iterationCount: number;
  layout: Layout | undefined;
  step: number;
  stepCount: number;
  description: string;
  /** The value that the step concerns, or -1. */
  activeValue: number;
  /** By value. */
  statuses: ValueStatus[];
  /** The removed values, with the most recent one last. */
  stack: number[];
}

const paletteSize = 12;

function describeBuild({ values, foldedCount }: ColoringIteration, iterationIndex: number): string {
  const edgeCount = values.reduce((count, { neighbors }) => count + neighbors.length, 0) / 2;
  return (
    `${iterationIndex > 0 ? "rebuild, with loads and stores for the spills" : "build"}: ` +
    `${formatCount(values.length, "value")} and ${formatCount(edgeCount, "edge")}; ` +
    `trivial temporaries folded: ${foldedCount}`
  );
}

/** Returns undefined if the page has no colouring of the current function. */
export function replayColoring({ model, state }: Controller): ColoringSnapshot | undefined {
  const coloring = model.targets[state.targetIndex]?.colorings[state.coloringIndex];
  const iterations = coloring?.functions[state.functionIndex] ?? [];
  if (iterations.length === 0) return undefined;
  const stepCount = iterations.reduce((count, { steps }) => count + steps.length + 1, 0);
  const step = Math.min(state.coloringStep, stepCount - 1);
  let [iterationIndex, replayedCount] = [0, step];
  while (replayedCount > getItem(iterations, iterationIndex).steps.length)
    replayedCount -= getItem(iterations, iterationIndex++).steps.length + 1;
  const iteration = getItem(iterations, iterationIndex);

  const encodings = [
    ...new Set(
      iterations.flatMap(({ steps }) => steps.flatMap(({ register }) => register?.[1] ?? [])),
    ),
  ];
  const statuses = iteration.values.map((): ValueStatus => ({
    kind: "uncolored",
    text: "",
    colorIndex: -1,
  }));
  const stack = new Set<number>();
  for (const { kind, value, register } of iteration.steps.slice(0, replayedCount)) {
    stack.delete(value);
    if (register) {
      const colorIndex = encodings.indexOf(register[1]) % paletteSize;
      statuses[value] = { kind: "colored", text: register[0], colorIndex };
    } else if (kind === "spill") {
      statuses[value] = { kind: "spilled", text: "spilled", colorIndex: -1 };
    } else {
      statuses[value] = {
        kind: "removed",
        text: kind === "simplify" ? "" : "spill?",
        colorIndex: -1,
      };
      stack.add(value);
    }
  }
  const lastStep = iteration.steps[replayedCount - 1];
  return {
    iteration,
    iterationIndex,
    iterationCount: iterations.length,
    layout: coloring?.layouts[iteration.layout],
    step,
    stepCount,
    description: lastStep?.description ?? describeBuild(iteration, iterationIndex),
    activeValue: lastStep?.value ?? -1,
    statuses,
    stack: [...stack],
  };
}

/** Sets the attributes from which page.css styles an element that represents `value`. */
export function showValueStatus(element: Element, snapshot: ColoringSnapshot, value: number): void {
  const { kind, colorIndex } = getItem(snapshot.statuses, value);
  element.setAttribute("data-status", kind);
  element.setAttribute("data-color", String(colorIndex));
  element.classList.toggle("active", value === snapshot.activeValue);
}
