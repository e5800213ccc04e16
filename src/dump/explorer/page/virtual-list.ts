// A scrolling list of rows of equal height. Only the rows near the viewport have elements, so the
// time to show or highlight a list does not depend on its length.
import { clampNumber, createElement, findEventData } from "./dom.ts";

/** In pixels, as in page.css. */
export const rowHeight = 18;
const overscanRowCount = 6;

export interface RowSource {
  rowCount: number;
  /** A CSS length that no row exceeds. */
  width: string;
  createRow(index: number): HTMLElement;
  /** Updates the highlighting of `row`. */
  decorateRow(row: HTMLElement, index: number): void;
}

export interface RowListener {
  /** Called for a click on a row, and when a key moves the cursor to it. */
  onActivate(index: number, event: Event): void;
  /** `index` is undefined if the pointer is over no row. */
  onHover?(index: number | undefined, event: Event): void;
}

/** Gives `row` its text as a tooltip if that extends beyond `viewport`. */
function showClippedText(row: HTMLElement, viewport: HTMLElement): void {
  const range = document.createRange();
  range.selectNodeContents(row);
  const isClipped = range.getBoundingClientRect().right > viewport.getBoundingClientRect().right;
  const parts = [...row.childNodes].filter((part) => part !== row.querySelector(".gutter"));
  row.title = isClipped
    ? parts
        .map((part) => part.textContent)
        .join("")
        .trim()
    : "";
}

export class VirtualList {
  readonly element: HTMLElement;
  /** Has the size of all the rows. */
  readonly content = createElement("div", { class: "list-content", role: "presentation" });
  /** The row from which the arrow keys move. */
  cursor = -1;
  private readonly window = createElement("div", { class: "list-window", role: "presentation" });
  private readonly idPrefix: string;
  private source: RowSource | undefined;
  private rows = new Map<number, HTMLElement>();

  constructor(label: string, listener: RowListener) {
    this.idPrefix = label.replace(/\W+/g, "-");
    this.content.append(this.window);
    const attributes = { class: "list", tabindex: 0, role: "listbox", "aria-label": label };
    this.element = createElement("div", attributes, [this.content]);
    const render = (): void => {
      this.renderRows();
    };
    this.element.addEventListener("scroll", render);
    new ResizeObserver(render).observe(this.element);
    this.element.addEventListener("click", (event) => {
      const index = findEventData(event, "row");
      if (index === undefined) return;
      this.cursor = index;
      listener.onActivate(index, event);
    });
    this.element.addEventListener("pointermove", (event) => {
      const index = findEventData(event, "row");
      const row = this.rows.get(index ?? -1);
      if (row && this.element.scrollWidth > this.element.clientWidth)
        showClippedText(row, this.element);
      listener.onHover?.(index, event);
    });
    this.element.addEventListener("keydown", (event) => {
      if (!this.moveCursor(event.key)) return;
      event.preventDefault();
      listener.onActivate(this.cursor, event);
    });
  }

  setRows(source: RowSource): void {
    this.source = source;
    this.cursor = -1;
    this.rows.clear();
    this.window.replaceChildren();
    this.content.style.height = `${source.rowCount * rowHeight}px`;
    this.content.style.width = source.width;
    this.element.scrollTo(0, 0);
  }

  /** Creates the rows that have become visible, and updates the highlighting of all. */
  refreshRows(): void {
    for (const [index, row] of this.rows) this.decorateRow(row, index);
    this.renderRows();
  }

  /** Scrolls the rows `first` to `last`, or as many as fit, into view. */
  revealRows(first: number, last = first): void {
    if (first < 0) return;
    const { scrollTop, clientHeight } = this.element;
    const top = first * rowHeight;
    const height = Math.min((last + 1 - first) * rowHeight, clientHeight - 2 * rowHeight);
    if (top < scrollTop || top + height > scrollTop + clientHeight)
      this.element.scrollTop =
        top - Math.round((clientHeight - height) / 2 / rowHeight) * rowHeight;
  }

  /** Scrolls horizontally as little as possible to show the start of `element`, or of the rows. */
  revealColumn(element: Element | null): void {
    const margin = 100;
    const offset =
      (element?.getBoundingClientRect().left ?? -Infinity) -
      this.content.getBoundingClientRect().left;
    this.element.scrollLeft = Math.max(offset + margin - this.element.clientWidth, 0);
  }

  private moveCursor(key: string): boolean {
    const rowCount = this.source?.rowCount ?? 0;
    const pageSize = Math.floor(this.element.clientHeight / rowHeight);
    const distances: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: pageSize,
      PageUp: -pageSize,
      End: rowCount,
      Home: -rowCount,
    };
    const distance = distances[key];
    if (distance === undefined || rowCount === 0) return false;
    this.cursor = clampNumber(this.cursor + distance, 0, rowCount - 1);
    this.revealRows(this.cursor);
    this.refreshRows();
    this.element.setAttribute("aria-activedescendant", `${this.idPrefix}-${this.cursor}`);
    return true;
  }

  private decorateRow(row: HTMLElement, index: number): void {
    row.ariaSelected = index === this.cursor ? "true" : null;
    this.source?.decorateRow(row, index);
  }

  private renderRows(): void {
    if (!this.source) return;
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(Math.floor(scrollTop / rowHeight) - overscanRowCount, 0);
    const end = Math.min(
      Math.ceil((scrollTop + clientHeight) / rowHeight) + overscanRowCount,
      this.source.rowCount,
    );
    if (this.rows.has(first) && this.rows.has(end - 1)) return;
    const rows = new Map<number, HTMLElement>();
    for (let index = first; index < end; index++) {
      let row = this.rows.get(index);
      if (!row) {
        row = this.source.createRow(index);
        row.classList.add("row");
        row.id = `${this.idPrefix}-${index}`;
        row.role = "option";
        row.dataset.row = String(index);
        this.decorateRow(row, index);
      }
      rows.set(index, row);
    }
    // A row that stays in the document keeps its layout.
    for (const [index, row] of this.rows) if (!rows.has(index)) row.remove();
    let nextKeptRow = this.window.firstChild;
    for (const row of rows.values()) {
      if (row === nextKeptRow) nextKeptRow = row.nextSibling;
      else this.window.insertBefore(row, nextKeptRow);
    }
    this.rows = rows;
    this.window.style.top = `${first * rowHeight}px`;
  }
}

/** Returns the width of the longest of `lines`, plus `extraColumns` characters. */
export function getTextWidth(lines: string[], extraColumns: number): string {
  return `${lines.reduce((width, line) => Math.max(width, line.length), 0) + extraColumns}ch`;
}
