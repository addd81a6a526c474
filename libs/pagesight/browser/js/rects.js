// Rectangles as {left, top, right, bottom}, in CSS pixels from the viewport's top left.

export const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

export const rectOf = ({ left, top, right, bottom }) => ({ left, top, right, bottom });
export const rectAt = (left, top, width, height) => ({ left, top, right: left + width, bottom: top + height });
export const widthOf = (rect) => Math.max(0, rect.right - rect.left);
export const heightOf = (rect) => Math.max(0, rect.bottom - rect.top);
export const areaOf = (rect) => widthOf(rect) * heightOf(rect);

export const overlapOf = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

export const unionOf = (a, b) => ({
  left: Math.min(a.left, b.left),
  top: Math.min(a.top, b.top),
  right: Math.max(a.right, b.right),
  bottom: Math.max(a.bottom, b.bottom),
});

/** The share of `inner` that lies in `outer`. */
export const shareInside = (inner, outer) => areaOf(overlapOf(inner, outer)) / areaOf(inner);

export function iouOf(a, b) {
  const shared = areaOf(overlapOf(a, b));
  return shared / (areaOf(a) + areaOf(b) - shared);
}

/** A design's box. Edges are rounded, not sizes, so that neighbours which touch still touch. */
export function boxOf(rect, origin) {
  const x = Math.round(rect.left - origin.left);
  const y = Math.round(rect.top - origin.top);
  return { x, y, width: Math.round(rect.right - origin.left) - x, height: Math.round(rect.bottom - origin.top) - y };
}
