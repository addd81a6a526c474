// From paints to a tree of visual containment (Kikuchi et al. 2021, section 3.2).
import { blend, faded, hexOf } from "./colours.js";
import { areaOf, heightOf, iouOf, overlapOf, shareInside, unionOf, widthOf } from "./rects.js";

const SMALLEST_PX = 6; // thinner things are rules and specks
const LEAST_SHOWN = 0.8; // of a text or control that an edge cuts; less cannot be read or used
const COVERED = 0.95;
const SAME_PLACE_IOU = 0.9;
const OPAQUE_ALPHA = 0.97;
const JPEG = /\.jpe?g\b|^data:image\/jpeg/i;
const INSIDE_SLACK_PX = 2; // a line's box may stick out of its parent by rounding and leading

const isSurface = (paint) => paint.label === "container" || paint.label === "image";
const canHold = (paint) => isSurface(paint) || (paint.label === "graphic" && paint.part !== "words");
export const fillOf = (paint) => faded(paint.fill, paint.opacity);

function isSizeable(paint) {
  if (Math.min(widthOf(paint.rect), heightOf(paint.rect)) < SMALLEST_PX) return false;
  return isSurface(paint) || areaOf(paint.rect) >= LEAST_SHOWN * areaOf(paint.whole);
}

/** Without reading pixels, a picture is known to have no holes only if it is a JPEG that covers its box. */
function isOpaque(paint) {
  if (paint.part === "words" || paint.opacity < OPAQUE_ALPHA) return false;
  if (paint.fill[3] >= OPAQUE_ALPHA) return true;
  if (paint.picture) return paint.node.naturalWidth > 0 && JPEG.test(paint.node.currentSrc);
  return paint.covers && JPEG.test(paint.url);
}

function belongTogether(under, top) {
  if (under.label === "text" && top.label === "text") {
    const crossing = heightOf(overlapOf(under.rect, top.rect)) > top.type.size / 2;
    return crossing && widthOf(overlapOf(under.rect, top.rect)) > top.type.size && sameBlock(under.node, top.node);
  }
  return canHold(under) && canHold(top) && iouOf(under.rect, top.rect) >= SAME_PLACE_IOU;
}

const sameBlock = (a, b) => a === b || a.parentNode === b.parentNode || a.parentNode === b || b.parentNode === a;

/** One paint for two. It lists both in `members`, and a picture outranks a fill. */
function merge(under, top) {
  const members = [...under.members, ...top.members];
  if (top.label === "text") {
    const rect = unionOf(under.rect, top.rect);
    const lines = Math.max(
      under.lines,
      top.lines,
      Math.round(heightOf(rect) / (top.type.size * (top.type.leading || 1.2))),
    );
    return { ...under, members, rect, whole: rect, lines, text: `${under.text} ${top.text}` };
  }
  if (top.label !== "container") return { ...top, members, fill: blend(top.fill, fillOf(under)) };
  if (under.label !== "container") return { ...under, members, tint: blend(fillOf(top), under.tint) };
  return { ...under, members, fill: blend(fillOf(top), fillOf(under)), opacity: 1, border: top.border ?? under.border };
}

function holds(outer, { rect }) {
  const { left, top, right, bottom } = outer.rect;
  const overhang = Math.max(left - rect.left, top - rect.top, rect.right - right, rect.bottom - bottom);
  return overhang <= INSIDE_SLACK_PX;
}

/** The paints without those that are too small or covered, and with those in one place merged. */
function distinct(paints) {
  const sizeable = paints.filter(isSizeable);
  const covers = sizeable.map((paint, level) => ({ paint, level })).filter(({ paint }) => isOpaque(paint));
  const kept = [];
  sizeable.forEach((found, level) => {
    if (covers.some((cover) => cover.level > level && shareInside(found.rect, cover.paint.rect) >= COVERED)) return;
    const paint = { ...found, members: [found] };
    const twin = kept.findLastIndex((under) => belongTogether(under, paint));
    if (twin < 0) kept.push(paint);
    else kept[twin] = merge(kept[twin], paint);
  });
  return kept;
}

const crosses = (a, b) => a !== b && a.parent === b.parent && areaOf(overlapOf(a.rect, b.rect)) > 0;

/** Whether a container is painted in the very colour that is behind it, with no edge to show where it is. */
function blendsIn(paint, below, canvasColour) {
  if (paint.label !== "container" || paint.border || paint.members.some((member) => member.textured)) return false;
  const behind = paint.parent ? paint.parent.label === "container" && fillOf(paint.parent) : canvasColour;
  return (
    behind && hexOf(blend(fillOf(paint), behind)) === hexOf(behind) && !below.some((other) => crosses(paint, other))
  );
}

/**
 * The paints that a visitor can tell apart, bottom first. Each has its `parent`, the nearest paint below it that
 * contains it, or null; its `level` in the stack; and whether it `overlaps` a sibling.
 */
export function simplify(paints, canvasColour, isCanvas) {
  const kept = [];
  for (const paint of distinct(paints).filter((paint) => !isCanvas(paint))) {
    paint.parent = kept.findLast((below) => canHold(below) && holds(below, paint)) ?? null;
    if (!blendsIn(paint, kept, canvasColour)) kept.push(Object.assign(paint, { level: kept.length }));
  }
  for (const paint of kept) paint.overlaps = kept.some((other) => crosses(paint, other));
  return kept;
}
