// Creates elements. Strings become text nodes, so no text of the program is ever parsed as HTML.

type Attributes = Record<string, string | number>;
type Child = Node | string;

function fillElement<T extends Element>(element: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) element.append(child);
  return element;
}

export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  children: Child[] = [],
): HTMLElementTagNameMap[Tag] {
  return fillElement(document.createElement(tag), attributes, children);
}

export function createSvgElement<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  children: Child[] = [],
): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fillElement(element, attributes, children);
}

export function createSpan(className: string, text: string): HTMLSpanElement {
  return createElement("span", { class: className }, [text]);
}

export function createButton(text: string, title: string, onClick: () => void): HTMLButtonElement {
  const button = createElement("button", { type: "button", title }, [text]);
  // A symbol such as "+" is no name for a screen reader.
  if (!/\w/.test(text)) button.ariaLabel = title;
  button.addEventListener("click", onClick);
  return button;
}

export function createSelect(
  label: string,
  optionLabels: string[],
  onChange: (index: number) => void,
): HTMLSelectElement {
  const options = optionLabels.map((text) => createElement("option", {}, [text]));
  const select = createElement("select", { "aria-label": label, title: label }, options);
  select.addEventListener("change", () => {
    onChange(select.selectedIndex);
  });
  return select;
}

/** Returns the number in the attribute `data-NAME` of the event's target or of an ancestor. */
export function findEventData(event: Event, name: string): number | undefined {
  const element = event.target instanceof Element ? event.target.closest(`[data-${name}]`) : null;
  return element ? Number(element.getAttribute(`data-${name}`)) : undefined;
}

/** Returns `items[index]`, which must exist. */
export function getItem<T>(items: ArrayLike<T>, index: number): T {
  const item = items[index];
  if (item === undefined) throw new RangeError(`index ${index} is not below ${items.length}`);
  return item;
}

export function clampNumber(value: number, min: number, max: number): number {
  return Math.max(min, Math.min(value, max));
}

export function truncateText(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
}

export function formatCount(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Returns the number of leading `items` that satisfy `predicate`, by binary search. */
export function findPartitionPoint<T>(items: T[], predicate: (item: T) => boolean): number {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (predicate(getItem(items, middle))) low = middle + 1;
    else high = middle;
  }
  return low;
}
