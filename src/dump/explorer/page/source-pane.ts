// The source files, with each diagnostic below its line. Every token is an element, and a node is
// highlighted by marking the tokens in its range.
import type { Diagnostic, SourceRange } from "./document.ts";
import {
  createElement,
  createSelect,
  createSpan,
  findEventData,
  findPartitionPoint,
  getItem,
} from "./dom.ts";
import { type Controller, Pane } from "./pane.ts";
import { type Highlight, setHighlight } from "./selection.ts";
import type { ViewState } from "./state.ts";
import { type Token, tokenizeTiger } from "./syntax.ts";
import { getTextWidth, VirtualList } from "./virtual-list.ts";

/** The rest of a longer line is one element, which is not linked. */
const maxTokensPerLine = 2000;

interface SourceRow {
  line: number;
  diagnostic?: Diagnostic;
}

export class SourcePane extends Pane {
  private readonly list: VirtualList;
  private readonly fileSelect: HTMLSelectElement;
  private rows: SourceRow[] = [];
  private tokens: Token[] = [];
  private highlightedRanges: [SourceRange, Highlight][] = [];

  constructor(controller: Controller) {
    super(controller, "source", "Source");
    const paths = this.model.data.files.map(({ path }) => path);
    this.fileSelect = createSelect("File", paths, (fileIndex) => {
      controller.updateState({ fileIndex });
    });
    if (paths.length > 1) this.controls.append(this.fileSelect);
    this.list = new VirtualList("Source lines", {
      onActivate: (index, event) => {
        const node =
          event instanceof KeyboardEvent ? this.findLineNode(index) : this.findNode(event);
        if (node >= 0 || event instanceof MouseEvent) controller.pinNode(node, this, true);
      },
      onHover: (_, event) => {
        if (!controller.state.isPinned) controller.hoverNode(this.findNode(event), this, true);
      },
    });
    this.list.element.addEventListener("keydown", (event) => {
      const distance = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const { node, functionIndex } = controller.state;
      if (distance === undefined || this.model.nodes.length === 0) return;
      event.preventDefault();
      const nextNode =
        node < 0 ? getItem(this.model.functions, functionIndex).node : node + distance;
      if (!this.model.nodes[nextNode]) return;
      controller.pinNode(nextNode, this, true);
      this.renderSelection(true);
    });
  }

  /** Shows the file of `range`, and scrolls to its first line. */
  revealRange([fileIndex, begin]: SourceRange): void {
    this.controller.updateState({ fileIndex });
    this.revealOffsets(begin, begin);
    this.list.refreshRows();
  }

  protected getContentKey(state: ViewState): unknown[] {
    return [state.fileIndex];
  }

  protected renderContent(): void {
    const { fileIndex } = this.controller.state;
    const { path, text } = getItem(this.model.data.files, fileIndex);
    this.fileSelect.selectedIndex = fileIndex;
    if (!this.fileSelect.parentNode) this.setCaption(path);
    this.tokens = tokenizeTiger(text);
    const diagnostics = Map.groupBy(this.model.data.diagnostics, ({ range }) =>
      range?.[0] === fileIndex ? this.model.getLine(fileIndex, range[1]) : -1,
    );
    const lines = text.split("\n");
    this.rows = lines.flatMap((_, line) => [
      { line },
      ...(diagnostics.get(line) ?? []).map((diagnostic) => ({ line, diagnostic })),
    ]);
    const gutterWidth = String(lines.length).length;
    this.list.element.style.setProperty("--gutter", `${gutterWidth + 1}ch`);
    this.showContent(this.list.element);
    this.list.setRows({
      rowCount: this.rows.length,
      width: getTextWidth(lines, gutterWidth + 4),
      createRow: (index) => this.createRow(getItem(this.rows, index)),
      decorateRow: (row, index) => {
        this.decorateRow(row, getItem(this.rows, index).line);
      },
    });
    const firstDiagnosticRow = this.rows.findIndex(({ diagnostic }) => diagnostic);
    if (!this.model.data.program) this.list.revealRows(firstDiagnosticRow - 1, firstDiagnosticRow);
  }

  protected renderSelection(revealsSelection: boolean): void {
    const { selection, state } = this.controller;
    const nodes = [...selection.relatedNodes, selection.node];
    this.highlightedRanges = nodes.flatMap((node): [SourceRange, Highlight][] => {
      const { range, nameRange } = this.model.nodes[node] ?? {};
      const shownRange = nameRange && nameRange[1] < nameRange[2] ? nameRange : range;
      if (shownRange?.[0] !== state.fileIndex) return [];
      if (node !== selection.node) return [[shownRange, "related"]];
      const [file, begin, end] = shownRange;
      const isOnOneLine = this.model.getLine(file, begin) === this.model.getLine(file, end);
      return [[shownRange, isOnOneLine ? "selected" : "within"]];
    });
    const range = this.model.nodes[selection.node]?.range ?? this.getFunctionRange();
    if (revealsSelection && range?.[0] === state.fileIndex) this.revealOffsets(range[1], range[2]);
    this.list.refreshRows();
    if (revealsSelection)
      this.list.revealColumn(this.body.querySelector("[data-highlight=selected]"));
  }

  private getFunctionRange(): SourceRange | null | undefined {
    const node = this.model.functions[this.controller.state.functionIndex]?.node;
    return this.model.nodes[node ?? -1]?.range;
  }

  private revealOffsets(begin: number, end: number): void {
    const findRow = (offset: number): number => {
      const line = this.model.getLine(this.controller.state.fileIndex, offset);
      return findPartitionPoint(this.rows, (row) => row.line < line);
    };
    this.list.cursor = findRow(begin);
    this.list.revealRows(this.list.cursor, findRow(end));
  }

  private getLineRange(line: number): [begin: number, end: number] {
    const { fileIndex } = this.controller.state;
    const starts = getItem(this.model.lineStarts, fileIndex);
    const { length } = getItem(this.model.data.files, fileIndex).text;
    return [getItem(starts, line), (starts[line + 1] ?? length + 1) - 1];
  }

  /** Returns the tokens of `line`, clipped to it. */
  private getLineTokens(line: number): Token[] {
    const [begin, end] = this.getLineRange(line);
    const first = findPartitionPoint(this.tokens, (token) => token.end <= begin);
    const last = findPartitionPoint(this.tokens, (token) => token.begin < end);
    const tokens = this.tokens
      .slice(first, Math.min(last, first + maxTokensPerLine))
      .map(({ kind, ...token }) => ({
        kind,
        begin: Math.max(token.begin, begin),
        end: Math.min(token.end, end),
      }));
    const shownEnd = tokens.at(-1)?.end ?? end;
    return shownEnd < end ? [...tokens, { kind: "space", begin: shownEnd, end }] : tokens;
  }

  private createRow({ line, diagnostic }: SourceRow): HTMLElement {
    const { fileIndex } = this.controller.state;
    const { text } = getItem(this.model.data.files, fileIndex);
    if (diagnostic) {
      const prefix = text.slice(this.getLineRange(line)[0], diagnostic.range?.[1]);
      const message = `${diagnostic.severity}: ${diagnostic.message}`;
      return createElement("div", { class: `diagnostic ${diagnostic.severity}`, title: message }, [
        createSpan("gutter", ""),
        // A long message is more useful in view than aligned.
        createSpan("indent", prefix.length + message.length < 80 ? prefix : ""),
        `↑ ${message}`,
      ]);
    }
    const spans = this.getLineTokens(line).map(({ kind, begin, end }) => {
      const attributes = { class: kind, "data-begin": begin, "data-end": end };
      const span = createElement("span", attributes, [text.slice(begin, end)]);
      for (const { range, severity } of this.model.data.diagnostics)
        if (range?.[0] === fileIndex && range[1] < end && Math.max(range[2], range[1] + 1) > begin)
          span.classList.add(`marked-${severity}`);
      return span;
    });
    return createElement("div", {}, [
      createSpan("gutter", String(line + 1)),
      createElement("span", { class: "source-line" }, spans),
    ]);
  }

  private decorateRow(row: HTMLElement, line: number): void {
    const [lineBegin, lineEnd] = this.getLineRange(line);
    const overlapsLine = (range: SourceRange): boolean =>
      range[1] <= lineEnd && range[2] >= lineBegin;
    const { fileIndex, functionIndex } = this.controller.state;
    const range = functionIndex > 0 ? this.getFunctionRange() : undefined;
    row.classList.toggle("in-function", range?.[0] === fileIndex && overlapsLine(range));
    const ranges = this.highlightedRanges.filter(([highlighted]) => overlapsLine(highlighted));
    const affectedSpans = ranges.length > 0 ? "[data-begin]" : "[data-highlight]";
    for (const span of row.querySelectorAll<HTMLElement>(affectedSpans)) {
      const offset = Number(span.dataset.begin);
      const match = ranges.findLast(([[, begin, end]]) => begin <= offset && offset < end);
      setHighlight(span, match?.[1] ?? "");
    }
  }

  private findNode(event: Event): number {
    const [begin, end] = [findEventData(event, "begin"), findEventData(event, "end")];
    const isBlank = event.target instanceof Element && event.target.matches(".space, .comment");
    if (begin === undefined || end === undefined || isBlank) return -1;
    const { fileIndex, functionIndex } = this.controller.state;
    return this.model.findNode([fileIndex, begin, end], functionIndex);
  }

  /** Returns the node of the first token in the row `index`, or -1. */
  private findLineNode(index: number): number {
    const tokens = this.getLineTokens(getItem(this.rows, index).line);
    const token = tokens.find(({ kind }) => kind !== "space" && kind !== "comment");
    const { fileIndex, functionIndex } = this.controller.state;
    return token ? this.model.findNode([fileIndex, token.begin, token.end], functionIndex) : -1;
  }
}
