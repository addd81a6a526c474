// Geometry of `{x, y, width, height}` boxes, in CSS pixels from the canvas's top left.

export const right = (box) => box.x + box.width;
export const bottom = (box) => box.y + box.height;
export const area = (box) => box.width * box.height;
export const centre = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
export const shifted = (box, dx, dy) => ({ ...box, x: box.x + dx, y: box.y + dy });
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
export const holds = (box, { x, y }) => x >= box.x && x <= right(box) && y >= box.y && y <= bottom(box);
export const encloses = (outer, inner) => holds(outer, inner) && holds(outer, { x: right(inner), y: bottom(inner) });
export const sameBox = (a, b) => a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;

export function bounds(boxes) {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  return { x, y, width: Math.max(...boxes.map(right)) - x, height: Math.max(...boxes.map(bottom)) - y };
}

export const spanning = (...points) => bounds(points.map((point) => ({ ...point, width: 0, height: 0 })));

/** Negative if `a` is read before `b`, positive if after, and small if they share no row or column. */
export function readingSense(a, b) {
  const [from, to] = [centre(a), centre(b)];
  if (a.x < right(b) && b.x < right(a)) return Math.sign(from.y - to.y);
  if (a.y < bottom(b) && b.y < bottom(a)) return Math.sign(from.x - to.x);
  return Math.sign(from.y - to.y) / 8;
}
