// The base class of the panes that draw a graph in SVG, at coordinates from Graphviz.
import type { Layout } from "./document.ts";
import {
  clampNumber,
  createButton,
  createElement,
  createSvgElement,
  findEventData,
} from "./dom.ts";
import { type Controller, Pane } from "./pane.ts";

const graphMargin = 10;
/** A graph does not start smaller than this, because its text would be illegible. */
const minInitialScale = 0.9;

/** A rectangle in the coordinates of a layout. */
export interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function getNodeBounds([x, y, width, height]: Layout["nodes"][number]): Bounds {
  return { left: x - width / 2, top: y - height / 2, right: x + width / 2, bottom: y + height / 2 };
}

export abstract class GraphPane extends Pane {
  protected readonly canvas = createSvgElement("svg");
  protected readonly viewport = createElement("div", { class: "viewport", tabindex: 0 }, [
    this.canvas,
  ]);
  private size = { width: 1, height: 1 };
  protected scale = 1;

  constructor(controller: Controller, name: string, title: string) {
    super(controller, name, title);
    this.controls.append(
      createButton("−", "Zoom out", () => {
        this.setScale(this.scale / 1.25);
      }),
      createButton("+", "Zoom in", () => {
        this.setScale(this.scale * 1.25);
      }),
      createButton("Fit", "Show the whole graph", () => {
        this.setScale(Math.min(...this.getFittingScales()));
      }),
    );
    const pinEventNode = (event: Event): void => {
      const node = findEventData(event, "node");
      if (node !== undefined) controller.pinNode(node, this);
    };
    this.canvas.addEventListener("click", pinEventNode);
    this.canvas.addEventListener("keydown", (event) => {
      if (event.key === "Enter") pinEventNode(event);
    });
    this.viewport.addEventListener("pointermove", (event) => {
      if (event.buttons === 1) this.viewport.scrollBy(-event.movementX, -event.movementY);
      else controller.hoverNode(findEventData(event, "node") ?? -1, this);
    });
  }

  protected showGraph(layout: Layout, elements: SVGElement[], maxInitialScale: number): void {
    this.size = { width: layout.width + 2 * graphMargin, height: layout.height + 2 * graphMargin };
    const { width, height } = this.size;
    this.canvas.setAttribute("viewBox", `${-graphMargin} ${-graphMargin} ${width} ${height}`);
    this.canvas.replaceChildren(...elements);
    this.showContent(this.viewport);
    const [widthScale, heightScale] = this.getFittingScales();
    const scale = Math.min(widthScale, Math.max(heightScale, 1));
    this.setScale(clampNumber(scale, minInitialScale, maxInitialScale));
    this.viewport.scrollTo(0, 0);
  }

  /** Returns the part of the layout that is in the viewport. */
  protected getVisibleBounds(): Bounds {
    const { x, y } = this.canvas.getBoundingClientRect();
    const { left, top, right, bottom } = this.viewport.getBoundingClientRect();
    const convertDistance = (pixels: number): number => pixels / this.scale - graphMargin;
    return {
      left: convertDistance(left - x),
      top: convertDistance(top - y),
      right: convertDistance(right - x),
      bottom: convertDistance(bottom - y),
    };
  }

  /** Scrolls the viewport to center `inner`, unless all of it is visible. */
  protected revealBounds(inner: Bounds): void {
    const outer = this.getVisibleBounds();
    const getDistance = (start: "left" | "top", end: "right" | "bottom"): number =>
      inner[start] >= outer[start] && inner[end] <= outer[end]
        ? 0
        : ((inner[start] + inner[end] - outer[start] - outer[end]) / 2) * this.scale;
    this.viewport.scrollBy(getDistance("left", "right"), getDistance("top", "bottom"));
  }

  private getFittingScales(): [width: number, height: number] {
    const scrollbarWidth = 16;
    const { clientWidth, clientHeight } = this.body;
    return [
      (clientWidth - scrollbarWidth) / this.size.width,
      (clientHeight - scrollbarWidth) / this.size.height,
    ];
  }

  protected setScale(scale: number): void {
    this.scale = clampNumber(scale, 0.02, 4);
    this.canvas.setAttribute("width", String(this.size.width * this.scale));
    this.canvas.setAttribute("height", String(this.size.height * this.scale));
  }
}
