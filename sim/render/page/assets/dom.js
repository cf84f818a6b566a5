// Small steps on the document. Text only ever goes in as text.

/** @type {<T extends Element>(selector: string, type: new () => T, root?: ParentNode) => T} */
export function find(selector, type, root = document) {
  const found = root.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** @type {<T extends keyof Tags>(tag: T, ...children: (Node | string)[]) => Tags[T]} */
export function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/**
 * Sets an element's text only if it differs, which keeps a selection in it.
 * @type {(element: Element, text: string) => void}
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Gives an element a child for each item, and says whether that changed it. A child whose key
 * stays is left in place, which is quick, and keeps the focus and any selection in it.
 * @type {<T>(parent: Element, items: T[], keyOf: (item: T) => string, create: (item: T) => Element) => boolean}
 */
export function setChildren(parent, items, keyOf, create) {
  const keys = new Set(items.map(keyOf));
  const stale = [...parent.children].filter((child) => !keys.has(child.getAttribute("data-key") ?? ""));
  for (const child of stale) child.remove();
  const kept = parent.children.length;
  items.forEach((item, i) => {
    const next = parent.children.item(i);
    if (next?.getAttribute("data-key") === keyOf(item)) return;
    parent.insertBefore(create(item), next).setAttribute("data-key", keyOf(item));
  });
  while (parent.children.length > items.length) parent.lastElementChild?.remove();
  return stale.length > 0 || kept !== items.length;
}

/**
 * Gives a canvas one pixel for each of the screen's, and returns its context, blank.
 * @param {HTMLCanvasElement} canvas
 */
export function blankContext(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.reset();
  return context;
}
