// The base class of the panes, and the interface through which they read and change the view.
import type { Level, Target } from "./document.ts";
import { createElement, formatCount, getItem } from "./dom.ts";
import type { Model } from "./model.ts";
import type { NodeSelection } from "./selection.ts";
import type { ViewState } from "./state.ts";

export interface Controller {
  readonly model: Model;
  readonly state: ViewState;
  readonly selection: NodeSelection;
  /** `initiator` is the pane that the user is working in, which does not scroll. */
  updateState(changes: Partial<ViewState>, initiator?: Pane): void;
  /** Selects `node` and pins it. With `entersFunction`, also shows its function. */
  pinNode(node: number, initiator: Pane, entersFunction?: boolean): void;
  /** Like `pinNode` for the pointer: has no effect while a node is pinned. -1 is no node. */
  hoverNode(node: number, initiator: Pane, entersFunction?: boolean): void;
}

export abstract class Pane {
  readonly element: HTMLElement;
  readonly name: string;
  readonly title: string;
  protected readonly controller: Controller;
  protected readonly model: Model;
  /** Beside the title: a remark on the content, and the pane's own controls. */
  protected readonly caption = createElement("span", { class: "caption" });
  protected readonly controls = createElement("span", { class: "controls" });
  protected readonly body = createElement("div", { class: "pane-body" });
  private contentKey: string | undefined;

  constructor(controller: Controller, name: string, title: string) {
    this.controller = controller;
    this.model = controller.model;
    this.name = name;
    this.title = title;
    const heading = createElement("h2", {}, [title]);
    this.element = createElement("section", { id: name, class: "pane", "aria-label": title }, [
      createElement("header", {}, [heading, this.caption, this.controls]),
      this.body,
    ]);
  }

  /** With `revealsSelection`, scrolls to what is highlighted. */
  updatePane(revealsSelection: boolean): void {
    const key = this.getContentKey(this.controller.state).join();
    const isNewContent = key !== this.contentKey;
    this.contentKey = key;
    if (isNewContent) {
      this.setCaption("");
      this.renderContent();
    }
    this.renderSelection(revealsSelection || isNewContent);
  }

  /** Returns the parts of `state` that `renderContent` depends on. */
  protected abstract getContentKey(state: ViewState): unknown[];
  protected abstract renderContent(): void;
  protected abstract renderSelection(revealsSelection: boolean): void;

  protected setCaption(text: string): void {
    this.caption.textContent = this.caption.title = text;
  }

  /** Replaces the pane's body, unless `content` is the body already and may have the focus. */
  protected showContent(content: HTMLElement): void {
    if (content.parentNode !== this.body) this.body.replaceChildren(content);
  }

  protected showMessage(text: string): void {
    this.showContent(createElement("p", { class: "message" }, [text]));
  }

  protected getTarget(): Target {
    return getItem(this.model.targets, this.controller.state.targetIndex);
  }

  /** Returns the level `levelIndex` if it has the function's code. Otherwise shows why it has not. */
  protected requireLevel(levelIndex: number): Level | undefined {
    const level = this.getTarget().levels[levelIndex];
    const { name, isSelected } = getItem(this.model.functions, this.controller.state.functionIndex);
    if (level && isSelected) return level;
    const limit = (this.model.data.program?.maxNodeCount ?? 0).toLocaleString("en");
    const reason = level
      ? "--function selected another function"
      : `the program has ${formatCount(this.model.nodes.length, "AST node")}, more than ${limit}`;
    this.showMessage(`This view is omitted, because ${reason}. Add --function ${name} to see it.`);
    return undefined;
  }
}
