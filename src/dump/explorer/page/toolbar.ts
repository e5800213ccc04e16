// The controls at the top of the page, and the description of the selection at its bottom.
import { createButton, createElement, createSelect, createSpan, getItem } from "./dom.ts";
import type { Controller, Pane } from "./pane.ts";
import { themeNames, viewNames } from "./state.ts";

function capitalizeWord(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

export function togglePane(controller: Controller, { name }: Pane): void {
  const { panes } = controller.state;
  controller.updateState({
    view: "stages",
    panes: panes.includes(name) ? panes.filter((other) => other !== name) : [...panes, name],
  });
}

export class Toolbar {
  readonly element = createElement("nav", { "aria-label": "Controls" });
  private readonly controller: Controller;
  /** Each brings one control up to date with the state. */
  private readonly updaters: (() => void)[] = [];

  constructor(controller: Controller, optionalPanes: Pane[], showHelp: () => void) {
    this.controller = controller;
    if (controller.model.data.program) this.addProgramControls(optionalPanes);
    const themeSelect = this.createStateSelect(
      "Theme",
      themeNames.map(capitalizeWord),
      () => themeNames.indexOf(controller.state.theme),
      (index) => ({ theme: getItem(themeNames, index) }),
    );
    this.element.append(createSpan("spacer", ""), themeSelect, createButton("?", "Help", showHelp));
  }

  updateControls(): void {
    for (const update of this.updaters) update();
  }

  private addProgramControls(optionalPanes: Pane[]): void {
    const { controller } = this;
    const { functions, targets } = controller.model;
    const viewButtons = viewNames.map((view) =>
      this.createToggle(
        capitalizeWord(view),
        () => controller.state.view === view,
        () => {
          controller.updateState({ view });
        },
      ),
    );
    const levelButtons = getItem(targets, 0).levels.map(({ name }, levelIndex) =>
      this.createToggle(
        name,
        () => controller.state.levelIndex === levelIndex,
        () => {
          controller.updateState({ levelIndex });
        },
      ),
    );
    const paneButtons = optionalPanes.map((pane) =>
      this.createToggle(
        pane.title,
        () => controller.state.panes.includes(pane.name),
        () => {
          togglePane(controller, pane);
        },
      ),
    );
    const createGroup = (label: string, buttons: HTMLElement[]): HTMLElement =>
      createElement("span", { class: "group", role: "group", "aria-label": label }, buttons);
    const stageGroups = [
      createGroup("Optimisation level", levelButtons),
      createGroup("Panes", paneButtons),
    ];
    const targetSelect = this.createStateSelect(
      "Target",
      targets.map(({ name }) => name),
      () => controller.state.targetIndex,
      (targetIndex) => ({ targetIndex }),
    );
    this.updaters.push(() => {
      targetSelect.hidden = controller.state.view === "passes";
      for (const group of stageGroups) group.hidden = controller.state.view !== "stages";
    });
    this.element.append(
      createGroup("View", viewButtons),
      this.createStateSelect(
        "Function",
        functions.map(({ name }) => name),
        () => controller.state.functionIndex,
        (functionIndex) => ({ functionIndex, node: -1, isPinned: false }),
      ),
      targetSelect,
      ...stageGroups,
    );
  }

  private createToggle(text: string, isPressed: () => boolean, onClick: () => void): HTMLElement {
    const button = createButton(text, "", onClick);
    this.updaters.push(() => (button.ariaPressed = String(isPressed())));
    return button;
  }

  private createStateSelect(
    label: string,
    optionLabels: string[],
    getIndex: () => number,
    getChanges: (index: number) => Partial<Controller["state"]>,
  ): HTMLElement {
    const select = createSelect(label, optionLabels, (index) => {
      this.controller.updateState(getChanges(index));
    });
    this.updaters.push(() => (select.selectedIndex = getIndex()));
    return select;
  }
}

/** Returns the contents of the status bar. */
export function describeSelection({ model, selection, state }: Controller): (Node | string)[] {
  const node = model.nodes[selection.node];
  if (!model.data.program) return ["The program has errors."];
  if (!node) return ["Point at an expression or an instruction to follow it. Click to pin it."];
  const facts: string[] = [];
  if (node.type) facts.push(`type ${node.type}`);
  if (node.escapes !== undefined) facts.push(node.escapes ? "escapes" : "does not escape");
  const declarationRange = model.nodes[node.declaration ?? -1]?.nameRange;
  if (declarationRange) facts.push(`declared at ${model.formatLocation(declarationRange)}`);
  if (selection.use) {
    const [, distance = "", ...words] = selection.use.cells;
    facts.push(`${words.join(" ")} (${distance})`);
  }
  return [
    createElement("code", {}, [model.getSnippet(selection.node, 40)]),
    createSpan("facts", facts.join(" · ")),
    createSpan("comment", state.isPinned ? "pinned; Esc releases" : ""),
  ];
}
