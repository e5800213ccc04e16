// Decides how each node, and each instruction, is highlighted for the selected node.
import type { NonLocalUse, Origin } from "./document.ts";
import { getItem } from "./dom.ts";
import { getOriginNodes, type Model } from "./model.ts";

/**
 * In order of priority: the node itself, a part of it, and its declaration or, for a declaration,
 * one of its uses.
 */
export const highlights = ["selected", "within", "related"] as const;
export type Highlight = (typeof highlights)[number] | "";

export function setHighlight(element: Element, highlight: Highlight): void {
  if (!highlight) element.removeAttribute("data-highlight");
  else if (element.getAttribute("data-highlight") !== highlight)
    element.setAttribute("data-highlight", highlight);
}

/** Returns the index of the first of the strongest of `candidates`, or -1 if none is highlighted. */
export function findStrongestHighlight(candidates: Highlight[]): number {
  return highlights.map((kind) => candidates.indexOf(kind)).find((index) => index >= 0) ?? -1;
}

export class NodeSelection {
  /** -1 if nothing is selected. */
  readonly node: number;
  /** The declaration that `node` is or names, or -1. */
  readonly declaration: number;
  readonly relatedNodes = new Set<number>();
  /** How `node` reaches an outer frame, if it does. */
  readonly use: NonLocalUse | undefined;
  private readonly model: Model;

  constructor(model: Model, node: number, targetIndex: number) {
    this.model = model;
    this.node = node;
    const astNode = model.nodes[node];
    this.declaration = astNode?.category === "declaration" ? node : (astNode?.declaration ?? -1);
    if (this.declaration !== node) this.relatedNodes.add(this.declaration);
    else if (astNode)
      model.nodes.forEach(({ declaration }, user) => {
        if (declaration === node) this.relatedNodes.add(user);
      });
    const frame = model.targets[targetIndex]?.frames[model.nodeFunctions[node] ?? -1];
    this.use = frame?.uses.find((use) => use.node === node);
  }

  getNodeHighlight(node: number): Highlight {
    if (this.node < 0 || node < 0) return "";
    if (node === this.node) return "selected";
    if (this.relatedNodes.has(node)) return "related";
    // Highlighting a function's whole body would say nothing.
    const isFunction =
      this.model.functions[this.model.nodeFunctions[this.node] ?? -1]?.node === this.node;
    return !isFunction && node > this.node && node < this.model.getSubtreeEnd(this.node)
      ? "within"
      : "";
  }

  getOriginHighlight(origin: Origin): Highlight {
    if (this.node < 0) return "";
    // Most lines of a listing have no highlight, and this test allocates nothing.
    const canBeHighlighted = (node: number): boolean =>
      this.getNodeHighlight(node) !== "" || this.getNodeHighlight(node + 1) !== "";
    if (typeof origin === "number" ? !canBeHighlighted(origin) : !origin.some(canBeHighlighted))
      return "";
    const candidates = getOriginNodes(origin).flatMap((node, index): Highlight[] => {
      const highlight = this.getNodeHighlight(node);
      if (index > 0) return [highlight === "selected" ? "within" : highlight];
      // An assignment computes the address of its target, its first child.
      const isAssignment = getItem(this.model.nodes, node).label === ":=";
      return isAssignment ? [highlight, this.getNodeHighlight(node + 1)] : [highlight];
    });
    return candidates[findStrongestHighlight(candidates)] ?? "";
  }
}
