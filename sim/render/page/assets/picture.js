// Paints pictures on a canvas, and finds the bodies in them.

// The kinds of item, as sim/scene numbers them.
const CIRCLE = 0;
const POLYGON = 1;
const TEXT = 3;

const GEOMETRY = 5; // where an item's coordinates start
const UNIT = 10; // about a pixel, in a picture's lengths
const BASELINE = 0.36; // how far below the middle of a line its letters stand, in ems
const UPWARD = 3; // the alignment that reads from bottom to top
/** @type {CanvasTextAlign[]} */
const ALIGNS = ["center", "left", "right", "center"];

/**
 * Gives a canvas one pixel for each of the screen's.
 * @param {HTMLCanvasElement} canvas
 * @returns {CanvasRenderingContext2D} its context, blank
 */
export function prepare(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) {
    canvas.width = width;
    canvas.height = height;
  }
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.reset();
  return context;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Picture} picture
 * @returns {DOMMatrix} what centres the picture on the canvas
 */
function fit(canvas, picture) {
  const scale = Math.min(canvas.width / picture.width, canvas.height / picture.height);
  const left = (canvas.width - scale * picture.width) / 2;
  const top = (canvas.height - scale * picture.height) / 2;
  return new DOMMatrix().translate(left, top).scale(scale);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Picture} picture
 * @param {boolean} dark
 * @param {number} selected the body to ring, or 0
 */
export function paint(canvas, picture, dark, selected) {
  const context = prepare(canvas);
  const colors = picture.colors.map((color) => (dark ? color.dark : color.light));
  context.setTransform(fit(canvas, picture));
  for (const { clip, items } of picture.groups) {
    context.save();
    context.beginPath();
    context.rect(clip.x, clip.y, clip.width, clip.height);
    context.clip();
    paintItems(context, items, colors, picture.texts);
    context.restore();
  }
  const circle = selected ? bodyCircles(picture).get(selected) : undefined;
  if (circle) {
    context.beginPath();
    context.arc(circle.x, circle.y, circle.radius + 10 * UNIT, 0, 2 * Math.PI);
    context.setLineDash([9 * UNIT, 6 * UNIT]);
    context.lineWidth = 3 * UNIT;
    context.strokeStyle = getComputedStyle(canvas).color;
    context.stroke();
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Item[]} items
 * @param {string[]} colors
 * @param {string[]} texts
 */
function paintItems(context, items, colors, texts) {
  const scale = context.getTransform().a;
  // Setting a style is slow, so it is done only when the colour changes.
  let lastStroke = 0;
  let lastFill = 0;
  for (const item of items) {
    const [kind, , stroke, fill, width] = item;
    if (fill && fill !== lastFill) {
      context.fillStyle = colors[fill];
      lastFill = fill;
    }
    if (stroke && stroke !== lastStroke) {
      context.strokeStyle = colors[stroke];
      lastStroke = stroke;
    }
    if (kind === TEXT) {
      paintText(context, item, texts);
      continue;
    }
    outline(context, item);
    if (fill) context.fill();
    if (stroke) {
      // Round corners are slow to paint, and do not show on the thin lines of a crowd.
      const thin = width * scale < 1.5;
      context.lineJoin = thin ? "bevel" : "round";
      context.lineCap = thin ? "butt" : "round";
      context.lineWidth = width;
      context.stroke();
    }
  }
}

/**
 * Makes an item the context's path.
 * @param {CanvasRenderingContext2D} context
 * @param {Item} item
 */
function outline(context, item) {
  const [kind, , , , , x, y, radius] = item;
  context.beginPath();
  if (kind === CIRCLE) {
    context.arc(x, y, radius, 0, 2 * Math.PI);
    return;
  }
  for (let i = GEOMETRY; i < item.length; i += 2) context.lineTo(item[i], item[i + 1]);
  if (kind === POLYGON) context.closePath();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Item} item
 * @param {string[]} texts
 */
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

/**
 * @param {Item} item
 * @returns {Circle}
 */
function circleAround(item) {
  const [kind, , , , , ...geometry] = item;
  if (kind === CIRCLE) {
    const [x, y, radius] = geometry;
    return { x, y, radius };
  }
  const points = geometry.length / 2;
  const circle = { x: 0, y: 0, radius: 0 };
  for (let i = 0; i < geometry.length; i += 2) {
    circle.x += geometry[i] / points;
    circle.y += geometry[i + 1] / points;
  }
  for (let i = 0; i < geometry.length; i += 2) {
    circle.radius = Math.max(circle.radius, Math.hypot(geometry[i] - circle.x, geometry[i + 1] - circle.y));
  }
  return circle;
}

/**
 * @param {Picture} picture
 * @returns {Map<number, Circle>} a circle around each body, by its number
 */
export function bodyCircles(picture) {
  const circles = new Map();
  for (const { items } of picture.groups) {
    for (const item of items) {
      const [, body] = item;
      if (body && !circles.has(body)) circles.set(body, circleAround(item));
    }
  }
  return circles;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Picture} picture
 * @param {MouseEvent} event
 * @returns {number} the body under the pointer or close to it, or 0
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
