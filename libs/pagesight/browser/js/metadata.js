// Reading order and importance (Kikuchi et al. 2021, section 3.3).
import { areaOf } from "./rects.js";

const ROW_GAP_WEIGHT = 1.5; // people read down sooner than across, so a gap between rows divides more
const TOUCHING_PX = 1;
// Where k-means starts, one centre a level, so that a level means much the same on every page.
const FONT_CENTRES_PX = [11.5, 14.5, 18.5, 27, 43];
const AREA_CENTRES_PX2 = [550, 4_000, 25_000, 125_000, 500_000];
const K_MEANS_ROUNDS = 10;

function widestGap(paints, start, end) {
  const sorted = paints.toSorted((a, b) => a.rect[start] - b.rect[start]);
  let widest = { gap: -Infinity };
  let reach = sorted[0].rect[end];
  for (let at = 1; at < sorted.length; at++) {
    const gap = Math.round(sorted[at].rect[start] - reach);
    if (gap >= -TOUCHING_PX && gap > widest.gap) widest = { gap, sorted, at };
    reach = Math.max(reach, sorted[at].rect[end]);
  }
  return widest;
}

/** Siblings from top left to bottom right, cut at the widest gap again and again so that columns stay whole. */
function inReadingOrder(paints) {
  const ordered = [];
  for (const pending = [paints]; pending.length;) {
    const block = pending.pop();
    const rows = block.length > 1 ? widestGap(block, "top", "bottom") : {};
    const columns = block.length > 1 ? widestGap(block, "left", "right") : {};
    const { sorted, at } = rows.gap * ROW_GAP_WEIGHT >= columns.gap ? rows : columns;
    if (sorted) pending.push(sorted.slice(at), sorted.slice(0, at));
    else ordered.push(...block.toSorted((a, b) => a.rect.top - b.rect.top || a.rect.left - b.rect.left));
  }
  return ordered;
}

/** The tree depth first: each paint, then its children in reading order. */
export function readTree(paints) {
  const children = new Map([null, ...paints].map((paint) => [paint, []]));
  for (const paint of paints) children.get(paint.parent).push(paint);
  const below = (parent) => inReadingOrder(children.get(parent)).flatMap((paint) => [paint, ...below(paint)]);
  return below(null);
}

/** Each value's cluster, by Lloyd's algorithm on logarithms. In one dimension the clusters keep their order. */
function kMeans(values, start) {
  const points = values.map(Math.log);
  let centres = start.map(Math.log);
  const nearest = (point) =>
    centres.reduce((best, centre, k) => (Math.abs(centre - point) < Math.abs(centres[best] - point) ? k : best), 0);
  for (let round = 0; round < K_MEANS_ROUNDS; round++) {
    const clusters = points.map(nearest);
    centres = centres.map((centre, k) => {
      const members = points.filter((_, i) => clusters[i] === k);
      return members.length ? members.reduce((sum, point) => sum + point) / members.length : centre;
    });
  }
  return points.map(nearest);
}

/** Each paint's importance, 0 to 4: texts by font size, the rest by area. */
export function rateImportance(paints) {
  const texts = paints.filter((paint) => paint.label === "text");
  const others = paints.filter((paint) => paint.label !== "text");
  const levels = [
    ...kMeans(
      texts.map((paint) => paint.type.size),
      FONT_CENTRES_PX,
    ),
    ...kMeans(
      others.map((paint) => areaOf(paint.rect)),
      AREA_CENTRES_PX2,
    ),
  ];
  return new Map([...texts, ...others].map((paint, i) => [paint, levels[i]]));
}
