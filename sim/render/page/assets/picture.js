// Paints pictures on a canvas, and finds the bodies in them.

// The kinds of item, as sim/scene numbers them.
const CIRCLE = 0;
const POLYGON = 1;
const TEXT = 3;

const GEOMETRY = 5; // where an item's coordinates start
const UNIT = 10; // about a pixel, in a picture's lengths
const BASELINE = 0.36; // how far below the middle of a line its letters stand, in ems
const UPWARD = 3; // the alignment that reads from bottom to top
const ALIGNS = /** @type {const} */ (["center", "left", "right", "center"]);

/**
 * Returns what centres a picture on a canvas.
 * @type {(canvas: HTMLCanvasElement, picture: Picture) => DOMMatrix}
 */
function fit(canvas, { width, height }) {
  const scale = Math.min(canvas.width / width, canvas.height / height);
  return new DOMMatrix().translate(canvas.width / 2, canvas.height / 2).scale(scale).translate(-width / 2, -height / 2);
}

/**
 * Paints a picture, with a ring around the selected body unless that is 0.
 * @type {(context: CanvasRenderingContext2D, picture: Picture, theme: Theme, selected: number) => void}
 */
export function paint(context, picture, theme, selected) {
  context.setTransform(fit(context.canvas, picture));
  for (const [[left, top, right, bottom], ...items] of picture.groups) {
    context.save();
    context.beginPath();
    context.rect(left, top, right - left, bottom - top);
    context.clip();
    paintItems(context, items, picture[theme], picture.texts);
    context.restore();
  }
  const circle = selected && bodyCircles(picture).get(selected);
  if (!circle) return;
  context.beginPath();
  context.arc(circle.x, circle.y, circle.radius + 10 * UNIT, 0, 2 * Math.PI);
  context.setLineDash([9 * UNIT, 6 * UNIT]);
  context.lineWidth = 3 * UNIT;
  context.strokeStyle = getComputedStyle(context.canvas).color;
  context.stroke();
}

/** @type {(context: CanvasRenderingContext2D, items: Item[], colors: Colors, texts: string[]) => void} */
function paintItems(context, items, colors, texts) {
  const scale = context.getTransform().a;
  let [lastStroke, lastFill] = [0, 0]; // setting a colour is slow, so it is done only when that changes
  for (const item of items) {
    const [kind, , stroke, fill, width, x, y, radius] = item;
    if (fill && fill !== lastFill) context.fillStyle = colors[fill];
    if (stroke && stroke !== lastStroke) context.strokeStyle = colors[stroke];
    [lastStroke, lastFill] = [stroke, fill];
    if (kind === TEXT) {
      paintText(context, item, texts);
      continue;
    }
    context.beginPath();
    if (kind === CIRCLE) context.arc(x, y, radius, 0, 2 * Math.PI);
    else for (let i = GEOMETRY; i < item.length; i += 2) context.lineTo(item[i], item[i + 1]);
    if (kind === POLYGON) context.closePath();
    if (fill) context.fill();
    if (!stroke) continue;
    // Round corners are slow to paint, and do not show on the thin lines of a crowd.
    const thin = width * scale < 1.5;
    context.lineJoin = thin ? "bevel" : "round";
    context.lineCap = thin ? "butt" : "round";
    context.lineWidth = width;
    context.stroke();
  }
}

/** @type {(context: CanvasRenderingContext2D, item: Item, texts: string[]) => void} */
function paintText(context, item, texts) {
  const [, , , , width, x, y, size, align, text] = item;
  context.save();
  context.translate(x, y);
  context.scale(UNIT, UNIT); // so that the font has its true size
  if (align === UPWARD) context.rotate(-Math.PI / 2);
  context.font = `500 ${size / UNIT}px Go, Helvetica, Arial, sans-serif`;
  context.textAlign = ALIGNS[align];
  context.fillText(texts[text], 0, (BASELINE * size) / UNIT, width / UNIT);
  context.restore();
}

/** @param {Item} item */
function circleAround([kind, , , , , ...geometry]) {
  if (kind === CIRCLE) return { x: geometry[0], y: geometry[1], radius: geometry[2] };
  const [xs, ys] = [0, 1].map((axis) => geometry.filter((_, i) => i % 2 === axis));
  const [x, y] = [xs, ys].map((values) => values.reduce((sum, value) => sum + value) / values.length);
  return { x, y, radius: xs.reduce((most, _, i) => Math.max(most, Math.hypot(xs[i] - x, ys[i] - y)), 0) };
}

/**
 * Returns a circle around the first item of each body, by the body's number.
 * @param {Picture} picture
 */
export function bodyCircles(picture) {
  const items = picture.groups.flatMap((group) => group.slice(1)).filter(([, body]) => body);
  return new Map(items.reverse().map((item) => [item[1], circleAround(item)]));
}

/**
 * Returns the body under the pointer or close to it, or 0.
 * @type {(canvas: HTMLCanvasElement, picture: Picture, event: MouseEvent) => number}
 */
export function bodyAt(canvas, picture, event) {
  const reach = 14 * UNIT;
  const pixel = { x: event.offsetX * devicePixelRatio, y: event.offsetY * devicePixelRatio };
  const point = fit(canvas, picture).inverse().transformPoint(pixel);
  let nearest = { body: 0, distance: Infinity };
  for (const [body, { x, y, radius }] of bodyCircles(picture)) {
    const distance = Math.hypot(point.x - x, point.y - y);
    if (distance < radius + reach && distance < nearest.distance) nearest = { body, distance };
  }
  return nearest.body;
}
