// The controls that move through a sequence of steps, and the description of the current step.
import { createButton, createElement } from "./dom.ts";

export class Stepper {
  readonly element: HTMLElement;
  private readonly slider = createElement("input", { type: "range", min: 0, "aria-label": "Step" });
  private readonly counter = createElement("span", { class: "counter" });
  private readonly description = createElement("p", {
    class: "description",
    "aria-live": "polite",
  });
  private readonly onChange: (step: number) => void;

  constructor(onChange: (step: number) => void) {
    this.onChange = onChange;
    this.slider.addEventListener("input", () => {
      onChange(this.slider.valueAsNumber);
    });
    const createMoveButton = (text: string, title: string, distance: number): HTMLElement =>
      createButton(text, title, () => {
        this.moveStep(distance);
      });
    this.element = createElement("div", { class: "stepper" }, [
      createMoveButton("«", "First step", -Infinity),
      createMoveButton("‹", "Previous step", -1),
      createMoveButton("›", "Next step", 1),
      createMoveButton("»", "Last step", Infinity),
      this.slider,
      this.counter,
      this.description,
    ]);
  }

  moveStep(distance: number): void {
    this.onChange(
      Math.max(Math.min(this.slider.valueAsNumber + distance, Number(this.slider.max)), 0),
    );
  }

  showStep(step: number, stepCount: number, description: string): void {
    this.slider.max = String(Math.max(stepCount - 1, 0));
    this.slider.value = String(step);
    this.counter.textContent = `${step} / ${this.slider.max}`;
    this.description.textContent = description;
  }
}
