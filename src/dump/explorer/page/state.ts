// What the page shows, and its form as a URL fragment. The fragment has names and source positions
// instead of indices, so that it stays meaningful when the page is generated again after an edit.
import { getItem } from "./dom.ts";
import type { Model } from "./model.ts";

export const viewNames = ["stages", "passes", "registers"] as const;
export const themeNames = ["auto", "light", "dark"] as const;

export interface ViewState {
  view: (typeof viewNames)[number];
  /** The panes beside the source in the view "stages". */
  panes: string[];
  functionIndex: number;
  targetIndex: number;
  levelIndex: number;
  fileIndex: number;
  /** The selected node, or -1. */
  node: number;
  /** Whether the selection was made by a click or a key; otherwise it follows the pointer. */
  isPinned: boolean;
  passStep: number;
  coloringIndex: number;
  coloringStep: number;
  theme: (typeof themeNames)[number];
}

export function formatFragment(model: Model, state: ViewState): string {
  const range = state.isPinned ? model.nodes[state.node]?.range : undefined;
  const target = model.targets[state.targetIndex];
  const parameters = {
    view: state.view,
    function: model.functions[state.functionIndex]?.name,
    target: target?.name,
    level: target?.levels[state.levelIndex]?.name.slice(1),
    panes: state.panes.join(","),
    file: state.fileIndex > 0 && getItem(model.data.files, state.fileIndex).path,
    at:
      range?.[0] === state.fileIndex &&
      `${model.formatPosition(range[0], range[1])}-${model.formatPosition(range[0], range[2])}`,
    pass: state.passStep > 0 && state.passStep,
    coloring: state.coloringIndex > 0 && state.coloringIndex,
    step: state.coloringStep > 0 && state.coloringStep,
    theme: state.theme !== "auto" && state.theme,
  };
  return Object.entries(parameters)
    .filter(([, value]) => value !== false && value !== undefined)
    .map(
      ([key, value]) =>
        `${key}=${encodeURIComponent(String(value)).replace(/%2C|%3A/g, decodeURIComponent)}`,
    )
    .join("&");
}

function findPositionedNode(model: Model, at: string, file: number, functionIndex: number): number {
  const [begin, end = begin] = at.split("-").map((position) => {
    const [line = NaN, column = NaN] = position.split(":").map(Number);
    return (getItem(model.lineStarts, file)[line - 1] ?? NaN) + column - 1;
  });
  if (begin === undefined || end === undefined || Number.isNaN(begin + end)) return -1;
  return model.findNode([file, begin, end], functionIndex);
}

/** A parameter that is absent or invalid gets its default. */
export function parseFragment(model: Model, fragment: string): ViewState {
  const parameters = new URLSearchParams(fragment);
  const findIndex = <T>(items: T[], predicate: (item: T) => boolean, fallback = 0): number => {
    const index = items.findIndex(predicate);
    return index >= 0 ? index : Math.max(fallback, 0);
  };
  const getCount = (key: string): number => Math.max(parseInt(parameters.get(key) ?? "") || 0, 0);

  const functionIndex = findIndex(
    model.functions,
    ({ name }) => name === parameters.get("function"),
    model.functions.findIndex(({ isSelected }) => isSelected),
  );
  const targetIndex = findIndex(
    model.targets,
    ({ name }) => name === parameters.get("target"),
    model.targets.findIndex(({ name }) => name === model.data.program?.initialTarget),
  );
  const fileIndex = findIndex(model.data.files, ({ path }) => path === parameters.get("file"));
  const node = findPositionedNode(model, parameters.get("at") ?? "", fileIndex, functionIndex);
  return {
    view: viewNames.find((name) => name === parameters.get("view")) ?? "stages",
    panes: (parameters.get("panes") ?? "frames,ir,assembly").split(",").filter(Boolean),
    functionIndex,
    targetIndex,
    levelIndex: findIndex(
      model.targets[targetIndex]?.levels ?? [],
      ({ name }) => name.slice(1) === parameters.get("level"),
    ),
    fileIndex,
    node,
    isPinned: node >= 0,
    passStep: getCount("pass"),
    coloringIndex: Math.min(getCount("coloring"), 1),
    coloringStep: getCount("step"),
    theme: themeNames.find((name) => name === parameters.get("theme")) ?? "auto",
  };
}

export function saveFragment(fragment: string): void {
  try {
    history.replaceState(null, "", `#${fragment}`);
  } catch {
    // A sandboxed frame may not change its history.
  }
}
