// The AST of the current function, as an indented tree. A nested function is a single row.
import type { Origin } from "./document.ts";
import { createElement, createSpan, getItem } from "./dom.ts";
import { ListPane } from "./listing-pane.ts";
import { getOriginNodes } from "./model.ts";
import type { Controller } from "./pane.ts";
import type { Highlight } from "./selection.ts";
import type { ViewState } from "./state.ts";

export class AstPane extends ListPane {
  constructor(controller: Controller) {
    super(controller, "ast", "AST", true);
  }

  protected getContentKey(state: ViewState): unknown[] {
    return [state.functionIndex];
  }

  protected renderContent(): void {
    const { functionIndex } = this.controller.state;
    const nodes = this.model.getFunctionNodes(functionIndex);
    if (nodes.length === 0) {
      this.showMessage("The compiler generates this function; it has no source.");
      return;
    }
    const depths = new Map<number, number>();
    let width = 0;
    for (const node of nodes) {
      const { parent, label } = getItem(this.model.nodes, node);
      const depth = (depths.get(parent) ?? -1) + 1;
      depths.set(node, depth);
      width = Math.max(width, 2 * depth + label.length);
    }
    this.showRows(nodes, `${width + 12}ch`, (index) => {
      const node = getItem(nodes, index);
      const { label, category, role, type, escapes } = getItem(this.model.nodes, node);
      const indentation = createSpan("tree-lines", "");
      indentation.style.width = `${2 * (depths.get(node) ?? 0)}ch`;
      return createElement("div", {}, [
        this.createGutter(node),
        indentation,
        createSpan("comment", role ? `${role} ` : ""),
        createSpan(`ast-${category}`, label.replaceAll("\n", " ")),
        createSpan("type", type ? ` : ${type}` : ""),
        createSpan("escapes", escapes ? " escapes" : ""),
        this.model.nodeFunctions[node] === functionIndex ? "" : " …",
      ]);
    });
  }

  protected override getHighlight(origin: Origin): Highlight {
    return this.controller.selection.getNodeHighlight(getOriginNodes(origin)[0] ?? -1);
  }
}
