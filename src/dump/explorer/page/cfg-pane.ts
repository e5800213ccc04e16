// The control-flow graph. A block shows the expressions that it evaluates, and has its IR as a
// tooltip. The failure blocks of run-time checks are folded away.
//
// Only the blocks and edges near the viewport have elements, so the time to show a graph hardly
// depends on its size.
import type { Block, FunctionIR, Layout, Origin } from "./document.ts";
import { createSvgElement, formatCount, getItem, truncateText } from "./dom.ts";
import { type Bounds, getNodeBounds, GraphPane } from "./graph-pane.ts";
import { findCodeHost, removedFunctionMessage } from "./listing-pane.ts";
import { getOriginNodes } from "./model.ts";
import type { Controller } from "./pane.ts";
import { findStrongestHighlight, type Highlight, setHighlight } from "./selection.ts";
import type { ViewState } from "./state.ts";
import { TaskQueue } from "./task-queue.ts";

/** What fits into the size that CodeViews.cpp gives a block. */
const blockColumnCount = 26;
const blockSnippetCount = 2;
/** Below this scale text is illegible, and is not drawn. */
const minTextScale = 0.45;
/** In pixels of the layout. It covers the next rank, to which Tab can then move. */
const overscanDistance = 120;

/** A block or an edge. */
interface Shape {
  bounds: Bounds;
  createElement(hasText: boolean): SVGElement;
  element?: SVGElement | undefined;
}

interface BlockShape extends Shape {
  origins: Origin[];
  highlight: Highlight;
}

function getEdgeBounds([, , ...points]: Layout["edges"][number]): Bounds {
  const xs = points.filter((_, index) => index % 2 === 0);
  const ys = points.filter((_, index) => index % 2 === 1);
  const [left, right] = [Math.min(...xs), Math.max(...xs)];
  return { left, right, top: Math.min(...ys), bottom: Math.max(...ys) };
}

/** Returns the condition of the branch that ends the IR in `lines`, such as `%i slt %n`, if any. */
function formatCondition(lines: string[]): string | undefined {
  const condition = /^ +br i1 (\S+),/.exec(lines.at(-1) ?? "")?.[1];
  if (condition === undefined) return undefined;
  const definition = lines.find((line) => line.startsWith(`  ${condition} = icmp `)) ?? "";
  const [, predicate, left, right] = /(\w+) \w+ (\S+), (\S+)$/.exec(definition) ?? [];
  if (!predicate || !left || !right) return truncateText(condition, blockColumnCount);
  const operandLength = blockColumnCount - predicate.length - 2;
  const shortRight = truncateText(right, Math.max(operandLength - left.length, operandLength >> 1));
  return `${truncateText(left, operandLength - shortRight.length)} ${predicate} ${shortRight}`;
}

function isNear(first: Bounds, second: Bounds): boolean {
  const horizontalGap = Math.max(first.left - second.right, second.left - first.right);
  const verticalGap = Math.max(first.top - second.bottom, second.top - first.bottom);
  return Math.max(horizontalGap, verticalGap) < overscanDistance;
}

export class CfgPane extends GraphPane {
  private blocks: BlockShape[] = [];
  /** The edges and then the blocks, in the order of their elements. */
  private shapes: Shape[] = [];
  private hasText = true;
  private readonly drawingTasks = new TaskQueue();

  constructor(controller: Controller) {
    super(controller, "cfg", "Control flow");
    const draw = (): void => {
      this.drawVisibleShapes();
    };
    this.viewport.addEventListener("scroll", draw);
    new ResizeObserver(draw).observe(this.viewport);
  }

  protected getContentKey(state: ViewState): unknown[] {
    return [state.functionIndex, state.targetIndex, state.levelIndex];
  }

  protected renderContent(): void {
    const { functionIndex, levelIndex } = this.controller.state;
    this.blocks = [];
    this.shapes = [];
    this.drawingTasks.cancelTasks();
    const level = this.requireLevel(levelIndex);
    if (!level) return;
    const host = findCodeHost(this.model, level.ir, functionIndex);
    this.setCaption([level.name, host?.caption].filter(Boolean).join(", "));
    const ir = level.ir[host?.hostIndex ?? -1];
    const layout = level.layouts[ir?.layout ?? -1];
    if (!ir || !layout) {
      const count = formatCount(ir?.blocks.length ?? 0, "block");
      this.showMessage(ir ? `This graph has ${count}, too many to draw.` : removedFunctionMessage);
      return;
    }
    this.blocks = ir.blocks.map((block, index) => {
      const shape: BlockShape = {
        bounds: getNodeBounds(getItem(layout.nodes, index)),
        origins: block.lineRanges.flatMap(([begin, end]) => ir.origins.slice(begin, end)),
        highlight: "",
        createElement: (hasText) => this.createBlock(ir, block, shape, hasText),
      };
      return shape;
    });
    const edges = layout.edges.map((edge): Shape => ({
      bounds: getEdgeBounds(edge),
      createElement: (hasText) => this.createEdge(ir, edge, hasText),
    }));
    this.showGraph(layout, [], 1);
    this.shapes = [...edges, ...this.blocks];
    this.revealBounds(getItem(this.blocks, 0).bounds);
  }

  protected renderSelection(revealsSelection: boolean): void {
    const { selection } = this.controller;
    for (const block of this.blocks) {
      const candidates = block.origins.map((origin) => selection.getOriginHighlight(origin));
      block.highlight = candidates[findStrongestHighlight(candidates)] ?? "";
      if (block.element) setHighlight(block.element, block.highlight);
    }
    const strongest =
      this.blocks[findStrongestHighlight(this.blocks.map(({ highlight }) => highlight))];
    if (revealsSelection && strongest) this.revealBounds(strongest.bounds);
    this.drawVisibleShapes();
  }

  protected override setScale(scale: number): void {
    super.setScale(scale);
    this.drawVisibleShapes();
  }

  private drawVisibleShapes(): void {
    this.drawingTasks.cancelTasks();
    if (this.shapes.length === 0) return;
    const visibleBounds = this.getVisibleBounds();
    const hadText = this.hasText;
    this.hasText = this.scale >= minTextScale;
    this.shapes.forEach((shape, index) => {
      const isVisible = isNear(shape.bounds, visibleBounds);
      if (this.hasText !== hadText || (!isVisible && shape.element !== document.activeElement)) {
        shape.element?.remove();
        shape.element = undefined;
      }
      if (!isVisible || shape.element) return;
      this.drawingTasks.addTask(() => {
        shape.element = shape.createElement(this.hasText);
        const next = this.shapes.find(({ element }, other) => other > index && element);
        this.canvas.insertBefore(shape.element, next?.element ?? null);
      });
    });
  }

  /** Returns the outermost expressions among `origins`, without control flow if there are others. */
  private findExpressions(origins: Origin[]): number[] {
    const allNodes = [...new Set(origins.flatMap((origin) => getOriginNodes(origin).slice(0, 1)))];
    const isCompound = (node: number): boolean =>
      getItem(this.model.nodes, node).category === "control" ||
      this.model.functions[getItem(this.model.nodeFunctions, node)]?.node === node;
    const nodes = allNodes.filter((node) => !isCompound(node));
    if (nodes.length === 0) return allNodes.slice(0, 1);
    return nodes.filter(
      (node) => !nodes.some((other) => other < node && node < this.model.getSubtreeEnd(other)),
    );
  }

  /**
   * Returns whether the source text does not tell which edge is taken: the optimiser inverts
   * conditions, and that of a `for` loop is implicit.
   */
  private showsCondition(origins: Origin[]): boolean {
    const branchNode = this.model.nodes[getOriginNodes(origins.at(-1) ?? -1)[0] ?? -1];
    return this.controller.state.levelIndex > 0 || branchNode?.label === "for";
  }

  private createBlock(
    ir: FunctionIR,
    block: Block,
    { bounds: { left, top, right, bottom }, origins, highlight }: BlockShape,
    hasText: boolean,
  ): SVGElement {
    const [width, height] = [right - left, bottom - top];
    const lines = block.lineRanges.flatMap(([begin, end]) => ir.lines.slice(begin, end));
    const expressions = this.findExpressions(origins);
    const attributes = {
      class: "block",
      transform: `translate(${left} ${top})`,
      tabindex: 0,
      "data-node": expressions.at(-1) ?? -1,
    };
    const element = createSvgElement("g", attributes, [
      createSvgElement("title", {}, [lines.join("\n")]),
      createSvgElement("rect", { width, height, rx: 4 }),
    ]);
    setHighlight(element, highlight);
    if (!hasText) return element;
    const checkCount = block.lineRanges.length - 1;
    const checks = checkCount > 0 ? formatCount(checkCount, "check") : "";
    // The last expression decides the branch, so it is always shown.
    const condition = this.showsCondition(origins) ? formatCondition(lines) : undefined;
    const snippetCount = blockSnippetCount - (condition ? 1 : 0);
    const snippets = expressions.slice(-snippetCount).map((node, index) => {
      const prefix = index === 0 && expressions.length > snippetCount ? "…; " : "";
      const text = prefix + this.model.getSnippet(node, blockColumnCount - prefix.length);
      return createSvgElement("text", { x: 6, y: 29 + 14 * index, "data-node": node }, [text]);
    });
    if (condition) {
      const position = { x: 6, y: 29 + 14 * snippets.length };
      snippets.push(createSvgElement("text", { class: "condition", ...position }, [condition]));
    }
    element.append(
      createSvgElement("text", { class: "label", x: 6, y: 14 }, [
        block.name.slice(0, blockColumnCount - checks.length - 1),
      ]),
      createSvgElement("text", { class: "checks", x: width - 6, y: 14 }, [checks]),
      ...snippets,
    );
    return element;
  }

  private createEdge(
    ir: FunctionIR,
    [from, to, ...points]: Layout["edges"][number],
    hasText: boolean,
  ): SVGElement {
    const label = getItem(ir.blocks, from).edges.find(([target]) => target === to)?.[1] ?? "";
    const [startX = 0, startY = 0] = points;
    const isCondition = label === "true" || label === "false";
    const path = createSvgElement("path", {
      d: `M${startX} ${startY}C${points.slice(2).join(" ")}`,
    });
    const text = createSvgElement("text", { x: startX + 4, y: startY + (to > from ? 11 : -3) }, [
      isCondition ? label.charAt(0).toUpperCase() : label.slice(0, 12),
    ]);
    return createSvgElement(
      "g",
      { class: `flow ${isCondition ? label : ""}` },
      hasText ? [path, text] : [path],
    );
  }
}
