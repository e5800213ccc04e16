// The entry point. `Explorer` owns the view state; after each change it arranges the panes of the
// current view, updates them, and saves the state in the URL.
import { AstPane } from "./ast-pane.ts";
import { CfgPane } from "./cfg-pane.ts";
import { InterferencePane, LiveRangePane } from "./coloring-panes.ts";
import { DiagnosticPane } from "./diagnostic-pane.ts";
import { clampNumber, createElement, getItem } from "./dom.ts";
import { FramePane } from "./frame-pane.ts";
import { CodePane } from "./listing-pane.ts";
import { Model } from "./model.ts";
import type { Controller, Pane } from "./pane.ts";
import { PassDiffPane, PassListPane } from "./pass-panes.ts";
import { findRequiredSections, SectionLoader } from "./sections.ts";
import { NodeSelection } from "./selection.ts";
import { SourcePane } from "./source-pane.ts";
import { formatFragment, parseFragment, saveFragment, type ViewState } from "./state.ts";
import type { Stepper } from "./stepper.ts";
import { describeSelection, togglePane, Toolbar } from "./toolbar.ts";

/** In milliseconds. A pointer that only crosses the source does not change the selection. */
const hoverDelay = 70;
/** In milliseconds. Updating the URL is slow, and browsers limit its rate. */
const saveDelay = 200;

class Explorer implements Controller {
  readonly model: Model;
  state: ViewState;
  selection: NodeSelection;
  private readonly loader: SectionLoader;
  private readonly sourcePane: SourcePane;
  private readonly optionalPanes: Pane[];
  private readonly steppedViews: Record<
    "passes" | "registers",
    { panes: Pane[]; stepper: Stepper }
  >;
  private readonly toolbar: Toolbar;
  private readonly grid = createElement("main");
  private readonly statusBar = createElement("footer", { id: "status", role: "status" });
  private hoveredNode = -1;
  private hoverTimer = 0;
  private saveTimer = 0;

  constructor(model: Model, loader: SectionLoader) {
    this.model = model;
    this.loader = loader;
    this.state = parseFragment(model, location.hash.slice(1));
    this.selection = new NodeSelection(model, -1, 0);
    this.sourcePane = new SourcePane(this);
    const diagnosticPane = new DiagnosticPane(this, (range) => {
      this.sourcePane.revealRange(range);
    });
    this.optionalPanes = model.data.program ? this.createStagePanes() : [];
    if (model.data.diagnostics.length > 0) this.optionalPanes.push(diagnosticPane);
    const passList = new PassListPane(this);
    const interference = new InterferencePane(this);
    this.steppedViews = {
      passes: { panes: [passList, new PassDiffPane(this)], stepper: passList.stepper },
      registers: { panes: [new LiveRangePane(this), interference], stepper: interference.stepper },
    };
    this.toolbar = new Toolbar(this, this.optionalPanes, () => {
      document.querySelector("dialog")?.showModal();
    });

    const steppers = Object.values(this.steppedViews).map(({ stepper }) => stepper.element);
    this.grid.append(...this.getAllPanes().map(({ element }) => element));
    document.title = `${getItem(model.data.files, 0).path} – dtiger explorer`;
    document.body.prepend(this.toolbar.element, ...steppers, this.grid, this.statusBar);
    addEventListener("keydown", (event) => {
      this.handleShortcut(event);
    });
    addEventListener("hashchange", () => {
      this.updateState(parseFragment(model, location.hash.slice(1)));
    });
    this.updateState({});
    void this.loadRemainingSections();
  }

  updateState(changes: Partial<ViewState>, initiator?: Pane): void {
    const { functionIndex = this.state.functionIndex, node = -1 } = changes;
    const isNewFunction = functionIndex !== this.state.functionIndex;
    const shownNode =
      node < 0 && isNewFunction ? getItem(this.model.functions, functionIndex).node : node;
    this.state = {
      ...this.state,
      ...(isNewFunction && { passStep: 0, coloringStep: 0 }),
      fileIndex: this.model.nodes[shownNode]?.range?.[0] ?? this.state.fileIndex,
      ...changes,
    };
    if (!this.model.data.program)
      this.state = { ...this.state, view: "stages", panes: ["diagnostics"] };
    this.selection = new NodeSelection(this.model, this.state.node, this.state.targetIndex);

    document.documentElement.dataset.theme = this.state.theme;
    this.toolbar.updateControls();
    this.statusBar.replaceChildren(...describeSelection(this));
    // Releasing a selection must not scroll anything.
    this.updatePanes(changes.node !== -1 || isNewFunction, initiator);
    clearTimeout(this.saveTimer);
    this.saveTimer = setTimeout(() => {
      saveFragment(formatFragment(this.model, this.state));
    }, saveDelay);
  }

  pinNode(node: number, initiator: Pane, entersFunction = false): void {
    this.selectNode(node, node >= 0, initiator, entersFunction);
  }

  hoverNode(node: number, initiator: Pane, entersFunction = false): void {
    if (node === this.hoveredNode) return;
    this.hoveredNode = node;
    clearTimeout(this.hoverTimer);
    if (node < 0) return;
    this.hoverTimer = setTimeout(() => {
      if (!this.state.isPinned && initiator.element.matches(":hover"))
        this.selectNode(node, false, initiator, entersFunction);
    }, hoverDelay);
  }

  private selectNode(
    node: number,
    isPinned: boolean,
    initiator: Pane,
    entersFunction: boolean,
  ): void {
    const functionIndex = entersFunction ? this.model.nodeFunctions[node] : undefined;
    this.updateState(
      { node, isPinned, functionIndex: functionIndex ?? this.state.functionIndex },
      initiator,
    );
  }

  private updatePanes(revealsSelection: boolean, initiator?: Pane): void {
    const missingSection = findRequiredSections(this.model, this.state).find(
      (section) => !this.loader.isLoaded(section),
    );
    if (missingSection) {
      void this.loader.loadSection(missingSection).then(() => {
        this.updatePanes(revealsSelection, initiator);
      });
      return;
    }
    for (const pane of this.arrangePanes()) pane.updatePane(revealsSelection && pane !== initiator);
  }

  /** Loads one section after each paint, those of the current target first. */
  private async loadRemainingSections(): Promise<void> {
    const { targets } = this.model;
    this.grid.dataset.loading = "";
    for (const target of [targets[this.state.targetIndex] ?? [], targets].flat())
      for (const section of [...target.levels, ...target.colorings]) {
        if (this.loader.isLoaded(section)) continue;
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        await this.loader.loadSection(section);
      }
    delete this.grid.dataset.loading;
  }

  private createStagePanes(): Pane[] {
    return [
      new AstPane(this),
      new FramePane(this),
      new CodePane(this, "ir", "IR", (level) => level.ir, 0),
      new CodePane(this, "optimized-ir", "Optimised IR", (level) => level.ir, 1),
      new CfgPane(this),
      new CodePane(this, "assembly", "Assembly", (level) => level.assembly),
    ];
  }

  private getAllPanes(): Pane[] {
    const steppedPanes = Object.values(this.steppedViews).flatMap(({ panes }) => panes);
    return [this.sourcePane, ...this.optionalPanes, ...steppedPanes];
  }

  /** Shows the panes of the current view and returns them. */
  private arrangePanes(): Pane[] {
    const { view, panes: paneNames } = this.state;
    const panes = [
      this.sourcePane,
      ...(view === "stages"
        ? this.optionalPanes.filter(({ name }) => paneNames.includes(name))
        : this.steppedViews[view].panes),
    ];
    for (const pane of this.getAllPanes()) pane.element.hidden = !panes.includes(pane);
    for (const [name, { stepper }] of Object.entries(this.steppedViews))
      stepper.element.hidden = name !== view;
    this.grid.dataset.view = view;
    this.grid.dataset.count = String(panes.length);
    return panes;
  }

  private handleShortcut(event: KeyboardEvent): void {
    const isInControl = event.target instanceof Element && event.target.matches("select, dialog *");
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || isInControl)
      return;
    const { view, functionIndex } = this.state;
    const pane = this.optionalPanes[Number(event.key) - 1];
    const functionDistance = { "[": -1, "]": 1 }[event.key];
    const stepDistance = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.key === "Escape") {
      this.updateState({ node: -1, isPinned: false });
    } else if (event.key === "?") {
      document.querySelector("dialog")?.showModal();
    } else if (pane) {
      togglePane(this, pane);
    } else if (functionDistance !== undefined && this.model.data.program) {
      const index = clampNumber(
        functionIndex + functionDistance,
        0,
        this.model.functions.length - 1,
      );
      this.updateState({ functionIndex: index, node: -1, isPinned: false });
    } else if (stepDistance !== undefined && view !== "stages") {
      this.steppedViews[view].stepper.moveStep(stepDistance);
    } else {
      return;
    }
    event.preventDefault();
  }
}

async function openExplorer(): Promise<Explorer> {
  const loader = new SectionLoader(document.getElementById("document")?.textContent ?? "");
  const model = new Model(await loader.loadDocument());
  const sections = findRequiredSections(model, parseFragment(model, location.hash.slice(1)));
  await Promise.all(sections.map((section) => loader.loadSection(section)));
  return new Explorer(model, loader);
}

void openExplorer();
