// The frame of the current function, above those of its enclosing functions. For a use of an outer
// variable, highlights each link that is followed and the slot at the end of the chain.
import type { Frame, FrameTable, TableRow } from "./document.ts";
import {
  createButton,
  createElement,
  createSpan,
  findEventData,
  formatCount,
  getItem,
} from "./dom.ts";
import { type Controller, Pane } from "./pane.ts";
import { setHighlight } from "./selection.ts";
import type { ViewState } from "./state.ts";

/** An enclosing function's table with more rows shows only those that the current function uses. */
const maxUnfoldedRowCount = 4;

export class FramePane extends Pane {
  private readonly diagram = createElement("div", { class: "frame-diagram" });
  /** The declarations that the current function refers to. */
  private usedDeclarations = new Set<number>();

  constructor(controller: Controller) {
    super(controller, "frames", "Frames");
    const pinEventNode = (event: Event): void => {
      const node = findEventData(event, "node");
      if (node !== undefined) controller.pinNode(node, this);
    };
    this.diagram.addEventListener("click", pinEventNode);
    this.diagram.addEventListener("keydown", (event) => {
      if (event.key === "Enter") pinEventNode(event);
    });
    this.diagram.addEventListener("pointermove", (event) => {
      controller.hoverNode(findEventData(event, "node") ?? -1, this);
    });
  }

  protected getContentKey(state: ViewState): unknown[] {
    return [state.functionIndex, state.targetIndex];
  }

  protected renderContent(): void {
    const { functionIndex } = this.controller.state;
    const { frames } = this.getTarget();
    this.usedDeclarations = new Set([
      getItem(this.model.functions, functionIndex).node,
      ...this.model
        .getFunctionNodes(functionIndex)
        .map((node) => this.model.nodes[node]?.declaration ?? -1),
      ...getItem(frames, functionIndex).uses.map(({ declaration }) => declaration),
    ]);
    this.usedDeclarations.delete(-1);
    this.diagram.replaceChildren();
    for (let index = functionIndex, frame; (frame = frames[index]); index = frame.parent) {
      this.diagram.append(this.createCard(index, frame));
      if (frame.parent < 0) continue;
      const attributes = {
        class: frame.hasStaticLink ? "link" : "link absent",
        "data-link": index,
      };
      const text = frame.hasStaticLink ? "static link" : "declared in (no static link)";
      this.diagram.append(createElement("div", attributes, [text]));
    }
    this.showContent(this.diagram);
    this.diagram.scrollTo(0, 0);
  }

  protected renderSelection(revealsSelection: boolean): void {
    const { use, declaration } = this.controller.selection;
    const linkSlots = new Set(use?.links.map((link) => link.join()));
    const linkOwners = new Set(use?.links.map(([functionIndex]) => String(functionIndex)));
    for (const element of this.diagram.querySelectorAll<HTMLElement>("tr, .local, .link, .card")) {
      const { node, slot, link, owner } = element.dataset;
      const isTarget = [declaration, use?.declaration].includes(Number(node));
      const isOnPath =
        linkSlots.has(slot ?? "") || (linkOwners.has(link ?? "") && !element.matches(".absent"));
      const isOwner = use !== undefined && Number(owner) === use.owner;
      setHighlight(element, isTarget || isOwner ? "related" : isOnPath ? "selected" : "");
    }
    if (!revealsSelection) return;
    // The end of the chain has priority if the whole chain does not fit.
    const targets = this.diagram.querySelectorAll(`:is(tr, .local)[data-highlight="related"]`);
    this.diagram
      .querySelector(`tr[data-highlight="selected"]`)
      ?.scrollIntoView({ block: "nearest" });
    (targets[0] ?? this.diagram.querySelector(".card[data-highlight] h3"))?.scrollIntoView({
      block: "nearest",
    });
  }

  private createCard(functionIndex: number, frame: Frame): HTMLElement {
    const isCurrent = functionIndex === this.controller.state.functionIndex;
    const { name } = getItem(this.model.functions, functionIndex);
    const [frameTable, ...heapTables] = frame.tables;
    const nameButton = createButton(name, "Show this function", () => {
      this.controller.updateState({ functionIndex });
    });
    const card = createElement("div", { class: "card", "data-owner": functionIndex }, [
      createElement("h3", {}, [
        nameButton,
        createSpan("comment", frameTable?.title ?? "no frame: never called"),
      ]),
    ]);
    if (frameTable) card.append(this.createTable(frameTable, isCurrent, functionIndex));
    if (isCurrent && frame.locals.length > 0) {
      const locals = frame.locals.map(([localName, node]) =>
        createElement("span", { class: "local", ...this.getNodeAttributes(node) }, [localName]),
      );
      card.append(createElement("p", {}, [createSpan("comment", "not in the frame:"), ...locals]));
    }
    for (const table of heapTables)
      if (isCurrent || table.rows.some(({ declaration }) => this.usedDeclarations.has(declaration)))
        card.append(createElement("h4", {}, [table.title]), this.createTable(table, isCurrent));
    return card;
  }

  /** `frameOwner` is the function whose frame `table` is; it is absent for a table of the heap. */
  private createTable(table: FrameTable, isCurrent: boolean, frameOwner?: number): HTMLElement {
    const isFolded = ({ declaration }: TableRow): boolean =>
      !isCurrent &&
      table.rows.length > maxUnfoldedRowCount &&
      declaration >= 0 &&
      !this.usedDeclarations.has(declaration);
    const rows = table.rows.map((row, index) => {
      const attributes = {
        "data-slot": `${frameOwner ?? ""},${index}`,
        ...this.getNodeAttributes(row.declaration),
      };
      const element = createElement(
        "tr",
        attributes,
        row.cells.map((cell) => createElement("td", {}, [cell])),
      );
      element.hidden = isFolded(row);
      return element;
    });
    const element = createElement("table", {}, rows);
    const foldedCount = rows.filter((row) => row.hidden).length;
    if (foldedCount > 0) {
      const button = createButton(
        `${formatCount(foldedCount, "other row")}…`,
        "Show all rows",
        () => {
          for (const row of rows) row.hidden = false;
          buttonRow.remove();
        },
      );
      const buttonRow = createElement("tr", {}, [createElement("td", { colspan: 4 }, [button])]);
      element.append(buttonRow);
    }
    return element;
  }

  private getNodeAttributes(node: number): Record<string, number> {
    return node < 0 ? {} : { "data-node": node, tabindex: 0 };
  }
}
