// Queries about the document: which node is where, and which function it belongs to.
import type { AstNode, ExplorerDocument, Origin, Program, SourceRange } from "./document.ts";
import { findPartitionPoint, getItem, truncateText } from "./dom.ts";

export function getOriginNodes(origin: Origin): number[] {
  return typeof origin !== "number" ? origin : origin < 0 ? [] : [origin];
}

export class Model {
  readonly data: ExplorerDocument;
  readonly nodes: AstNode[];
  readonly functions: Program["functions"];
  readonly targets: Program["targets"];
  /** By node: the index after its last descendant. */
  readonly subtreeEnds: Int32Array;
  /** By node: the innermost function that is or contains it. */
  readonly nodeFunctions: Int32Array;
  /** By file: the offset of each line. */
  readonly lineStarts: number[][];

  constructor(data: ExplorerDocument) {
    this.data = data;
    this.nodes = data.program?.nodes ?? [];
    this.functions = data.program?.functions ?? [];
    this.targets = data.program?.targets ?? [];
    this.lineStarts = data.files.map(({ text }) => [
      0,
      ...text.matchAll(/\n/g).map((match) => match.index + 1),
    ]);

    const functionsByNode = new Map(this.functions.map(({ node }, index) => [node, index]));
    this.nodeFunctions = new Int32Array(this.nodes.length);
    this.nodes.forEach(({ parent }, node) => {
      this.nodeFunctions[node] = functionsByNode.get(node) ?? this.nodeFunctions[parent] ?? 0;
    });
    this.subtreeEnds = Int32Array.from(this.nodes, (_, node) => node + 1);
    for (let node = this.nodes.length - 1; node > 0; node--) {
      const { parent } = getItem(this.nodes, node);
      this.subtreeEnds[parent] = Math.max(this.getSubtreeEnd(parent), this.getSubtreeEnd(node));
    }
  }

  getSubtreeEnd(node: number): number {
    return getItem(this.subtreeEnds, node);
  }

  /** Returns the nodes of a function in pre-order. A nested function contributes only its root. */
  getFunctionNodes(functionIndex: number): number[] {
    const root = getItem(this.functions, functionIndex).node;
    const nodes: number[] = [];
    for (let node = root; root >= 0 && node < this.getSubtreeEnd(root);) {
      nodes.push(node);
      node = this.nodeFunctions[node] === functionIndex ? node + 1 : this.getSubtreeEnd(node);
    }
    return nodes;
  }

  /**
   * Returns the innermost node that contains `range`, or -1. A file that is imported twice has two
   * nodes for each range; the one in `preferredFunction` wins.
   */
  findNode([file, begin, end]: SourceRange, preferredFunction: number): number {
    let bestNode = -1;
    let bestScore = Infinity;
    this.nodes.forEach(({ range }, node) => {
      if (range?.[0] !== file || range[1] > begin || range[2] < end) return;
      const score =
        range[2] - range[1] + (this.nodeFunctions[node] === preferredFunction ? 0 : 0.5);
      if (score <= bestScore) [bestNode, bestScore] = [node, score];
    });
    return bestNode;
  }

  /** Returns the zero-based line of `offset`. */
  getLine(file: number, offset: number): number {
    return findPartitionPoint(getItem(this.lineStarts, file), (start) => start <= offset) - 1;
  }

  /** Returns `LINE:COLUMN`, counted from 1. */
  formatPosition(file: number, offset: number): string {
    const line = this.getLine(file, offset);
    return `${line + 1}:${offset - getItem(getItem(this.lineStarts, file), line) + 1}`;
  }

  /** Returns the start of `range` as `LINE:COLUMN`, after the path if the file is an import. */
  formatLocation([file, begin]: SourceRange): string {
    const path = file === 0 ? "" : `${getItem(this.data.files, file).path}:`;
    return path + this.formatPosition(file, begin);
  }

  /** Returns the source text of `node` on one line of at most `maxLength` characters. */
  getSnippet(node: number, maxLength: number): string {
    const { range, label } = getItem(this.nodes, node);
    if (!range) return label;
    const [file, begin, end] = range;
    const { text } = getItem(this.data.files, file);
    const snippet = text.slice(begin, Math.min(end, begin + 8 * maxLength)).replace(/\s+/g, " ");
    return truncateText(snippet, maxLength);
  }
}
