// The list of the diagnostics of all files. Choosing one shows its line in the source.
import type { SourceRange } from "./document.ts";
import { createElement, createSpan, getItem } from "./dom.ts";
import { type Controller, Pane } from "./pane.ts";

export class DiagnosticPane extends Pane {
  private readonly revealRange: (range: SourceRange) => void;

  constructor(controller: Controller, revealRange: (range: SourceRange) => void) {
    super(controller, "diagnostics", "Diagnostics");
    this.revealRange = revealRange;
  }

  protected getContentKey(): unknown[] {
    return [];
  }

  protected renderContent(): void {
    if (!this.model.data.program) this.setCaption("the other views need a program without errors");
    const items = this.model.data.diagnostics.map(({ severity, message, range }) => {
      const location = range
        ? `${getItem(this.model.data.files, range[0]).path}:${this.model.formatPosition(range[0], range[1])}: `
        : "";
      const button = createElement("button", { type: "button" }, [
        location,
        createSpan(severity, `${severity}: `),
        message,
      ]);
      button.addEventListener("click", () => {
        if (range) this.revealRange(range);
      });
      return button;
    });
    this.showContent(createElement("div", { class: "diagnostic-list" }, items));
  }

  protected renderSelection(): void {
    // Diagnostics are linked to ranges, not to nodes.
  }
}
