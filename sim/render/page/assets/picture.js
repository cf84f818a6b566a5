// Paints pictures on a canvas, and finds the bodies in them.

const CIRCLE = 0, POLYGON = 1, TEXT = 3;
const UPWARD = 3;
const GEOMETRY = 5; // where an item's coordinates start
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
  return new DOMMatrix([scale, 0, 0, scale, (canvas.width - scale * picture.width) / 2, (canvas.height - scale * picture.height) / 2]);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Picture} picture
 * @param {boolean} dark
 * @param {number} selected the body to ring, or 0
 */
export function paint(canvas, picture, dark, selected) {
  const context = prepare(canvas);
  const colors = picture.colors.map((pair) => pair[dark ? 1 : 0]);
  const transform = fit(canvas, picture);
  context.setTransform(transform);
  for (const { clip, items } of picture.groups) {
    context.save();
    context.beginPath();
    context.rect(clip[0], clip[1], clip[2] - clip[0], clip[3] - clip[1]);
    context.clip();
    let pen = 0, brush = 0;
    for (const item of items) {
      const [kind, , stroke, fill, width] = item;
      if (fill && fill !== brush) context.fillStyle = colors[(brush = fill)];
      if (kind === TEXT) {
        write(context, item);
        continue;
      }
      trace(context, item);
      if (fill) context.fill();
      if (stroke) {
        if (stroke !== pen) context.strokeStyle = colors[(pen = stroke)];
        // Round corners are slow to paint, and do not show on the thin lines of a crowd.
        const thin = width * transform.a < 1.5;
        context.lineJoin = thin ? "bevel" : "round";
        context.lineCap = thin ? "butt" : "round";
        context.lineWidth = width;
        context.stroke();
      }
    }
    context.restore();
  }
  const spot = selected ? bodies(picture).get(selected) : undefined;
  if (spot) {
    context.beginPath();
    context.arc(spot.x, spot.y, spot.radius + 10, 0, 2 * Math.PI);
    context.setLineDash([9, 6]);
    context.lineWidth = 3;
    context.strokeStyle = getComputedStyle(canvas).color;
    context.stroke();
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Item} item
 */
function trace(context, item) {
  context.beginPath();
  if (item[0] === CIRCLE) {
    context.arc(item[GEOMETRY], item[GEOMETRY + 1], item[GEOMETRY + 2], 0, 2 * Math.PI);
    return;
  }
  for (let i = GEOMETRY; i < item.length; i += 2) context.lineTo(item[i], item[i + 1]);
  if (item[0] === POLYGON) context.closePath();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Item} item
 */
function write(context, item) {
  const [, , , , width, x, y, size, align, text] = item;
  context.save();
  context.translate(x, y);
  if (align === UPWARD) context.rotate(-Math.PI / 2);
  context.font = `500 ${size}px Go, Helvetica, Arial, sans-serif`;
  context.textAlign = ALIGNS[align];
  context.fillText(String(text), 0, 0.36 * size, width);
  context.restore();
}

/**
 * @param {Picture} picture
 * @returns {Map<number, {x: number, y: number, radius: number}>} a circle around each body, by its number
 */
export function bodies(picture) {
  const spots = new Map();
  for (const { items } of picture.groups) {
    for (const item of items) {
      if (!item[1] || spots.has(item[1])) continue;
      if (item[0] === CIRCLE) {
        spots.set(item[1], { x: item[GEOMETRY], y: item[GEOMETRY + 1], radius: item[GEOMETRY + 2] });
        continue;
      }
      const count = (item.length - GEOMETRY) / 2;
      let x = 0, y = 0, radius = 0;
      for (let i = GEOMETRY; i < item.length; i += 2) {
        x += item[i] / count;
        y += item[i + 1] / count;
      }
      for (let i = GEOMETRY; i < item.length; i += 2) radius = Math.max(radius, Math.hypot(item[i] - x, item[i + 1] - y));
      spots.set(item[1], { x, y, radius });
    }
  }
  return spots;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Picture} picture
 * @param {MouseEvent} event
 * @returns {number} the body under the pointer or close to it, or 0
 */
export function bodyAt(canvas, picture, event) {
  const reach = 14;
  const point = fit(canvas, picture).inverse().transformPoint({ x: event.offsetX * devicePixelRatio, y: event.offsetY * devicePixelRatio });
  let nearest = 0, least = Infinity;
  for (const [body, { x, y, radius }] of bodies(picture)) {
    const distance = Math.hypot(point.x - x, point.y - y);
    if (distance < radius + reach && distance < least) [nearest, least] = [body, distance];
  }
  return nearest;
}
