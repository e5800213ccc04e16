// The base class of every pane that lists linked lines, and the panes of IR and assembly.
import type { Level, Listing, Origin } from "./document.ts";
import { createElement, createSpan, getItem } from "./dom.ts";
import { getOriginNodes, type Model } from "./model.ts";
import { type Controller, Pane } from "./pane.ts";
import { findStrongestHighlight, type Highlight, setHighlight } from "./selection.ts";
import type { ViewState } from "./state.ts";
import { colorizeCode } from "./syntax.ts";
import { getTextWidth, VirtualList } from "./virtual-list.ts";

export abstract class ListPane extends Pane {
  protected readonly list: VirtualList;
  private origins: Origin[] = [];

  /** With `entersFunction`, a click on a node of another function shows that function. */
  constructor(controller: Controller, name: string, title: string, entersFunction = false) {
    super(controller, name, title);
    const getNode = (index = -1): number => getOriginNodes(this.origins[index] ?? -1)[0] ?? -1;
    this.list = new VirtualList(`${title} lines`, {
      onActivate: (index) => {
        controller.pinNode(getNode(index), this, entersFunction);
      },
      onHover: (index) => {
        controller.hoverNode(getNode(index), this);
      },
    });
  }

  protected showRows(
    origins: Origin[],
    width: string,
    createRow: (index: number) => HTMLElement,
  ): void {
    this.origins = origins;
    this.showContent(this.list.element);
    this.list.setRows({
      rowCount: origins.length,
      width,
      createRow,
      decorateRow: (row, index) => {
        this.decorateRow(row, getItem(origins, index));
      },
    });
  }

  protected decorateRow(row: HTMLElement, origin: Origin): void {
    setHighlight(row, this.getHighlight(origin));
  }

  protected getHighlight(origin: Origin): Highlight {
    return this.controller.selection.getOriginHighlight(origin);
  }

  protected renderSelection(revealsSelection: boolean): void {
    if (revealsSelection && this.controller.selection.node >= 0) {
      const rowHighlights = this.origins.map((origin) => this.getHighlight(origin));
      const first = findStrongestHighlight(rowHighlights);
      let last = first;
      while (first >= 0 && rowHighlights[last + 1]) last++;
      this.list.revealRows(first, last);
      if (first >= 0) this.list.cursor = first;
    }
    this.list.refreshRows();
  }

  /** Returns the source line of an instruction, for the margin. */
  protected createGutter(origin: Origin): HTMLElement {
    const range = this.model.nodes[getOriginNodes(origin)[0] ?? -1]?.range;
    return createSpan("gutter", range ? String(this.model.getLine(range[0], range[1]) + 1) : "");
  }
}

function isCodeOf(model: Model, origin: Origin, functionIndex: number): boolean {
  return getOriginNodes(origin).some((node) => model.nodeFunctions[node] === functionIndex);
}

/**
 * Returns the function whose code to show for `functionIndex`: itself, or one that it was inlined
 * into. The caption explains the latter. Returns undefined if no code is left.
 */
export function findCodeHost(
  model: Model,
  listings: Listing[],
  functionIndex: number,
): { hostIndex: number; caption: string } | undefined {
  if (getItem(listings, functionIndex).lines.length > 0)
    return { hostIndex: functionIndex, caption: "" };
  const hostIndex = listings.findIndex(({ origins }) =>
    origins.some((origin) => isCodeOf(model, origin, functionIndex)),
  );
  const host = model.functions[hostIndex];
  return host && { hostIndex, caption: `inlined into ${host.name}` };
}

export const removedFunctionMessage =
  "This function has no code of its own here: it is never called, or it was inlined or optimised away.";

export class CodePane extends ListPane {
  private readonly getListings: (level: Level) => Listing[];
  private readonly fixedLevelIndex: number | undefined;
  private readonly remark = createSpan("remark", "");
  private listing: Listing | undefined;

  /** Without `fixedLevelIndex`, the pane shows the level that the user has selected. */
  constructor(
    controller: Controller,
    name: string,
    title: string,
    getListings: (level: Level) => Listing[],
    fixedLevelIndex?: number,
  ) {
    super(controller, name, title);
    this.getListings = getListings;
    this.fixedLevelIndex = fixedLevelIndex;
    this.controls.append(this.remark);
  }

  protected getContentKey(state: ViewState): unknown[] {
    return [state.functionIndex, state.targetIndex, this.fixedLevelIndex ?? state.levelIndex];
  }

  protected renderContent(): void {
    const { functionIndex, levelIndex } = this.controller.state;
    this.listing = undefined;
    const level = this.requireLevel(this.fixedLevelIndex ?? levelIndex);
    if (!level) return;
    const listings = this.getListings(level);
    const host = findCodeHost(this.model, listings, functionIndex);
    this.setCaption([level.name, host?.caption].filter(Boolean).join(", "));
    if (!host) {
      this.showMessage(removedFunctionMessage);
      return;
    }
    const { lines, origins } = (this.listing = getItem(listings, host.hostIndex));
    this.showRows(origins, getTextWidth(lines, 8), (index) =>
      createElement("div", {}, [
        this.createGutter(getItem(origins, index)),
        ...colorizeCode(getItem(lines, index)),
      ]),
    );
    if (host.hostIndex !== functionIndex)
      this.list.revealRows(
        origins.findIndex((origin) => isCodeOf(this.model, origin, functionIndex)),
      );
  }

  protected override renderSelection(revealsSelection: boolean): void {
    super.renderSelection(revealsSelection);
    const isAbsent =
      this.controller.selection.node >= 0 &&
      this.listing?.origins.every((origin) => !this.getHighlight(origin));
    this.remark.textContent = isAbsent ? "no line is linked to the selection" : "";
  }
}
