// Snapping a dragged box to the edges and centres of what stays still.

import { bounds } from "../model/boxes.js";

const AXES = { x: "width", y: "height" };
export const ALL_LINES = [0, 0.5, 1]; // the near edge, the centre and the far edge, as shares of a box

const lineOf = (box, axis, share) => box[axis] + share * box[AXES[axis]];

/**
 * How far to shift `box` to bring one of its `lines` ({x, y} lists of shares) onto a line of one of `others`, if one
 * is within `reach`. Returns `{x, y, guides}`, where guides are flat boxes along the lines that now agree.
 */
export function snap(box, lines, others, reach) {
  const result = { x: 0, y: 0, guides: [] };
  for (const [axis, size] of Object.entries(AXES)) {
    const pairs = others.flatMap((other) =>
      lines[axis].flatMap((own) =>
        ALL_LINES.filter((theirs) => (own === 0.5) === (theirs === 0.5)).map((theirs) => {
          const line = lineOf(other, axis, theirs);
          return { other, line, shift: line - lineOf(box, axis, own) };
        }),
      ),
    );
    const near = pairs.filter(({ shift }) => Math.abs(shift) <= reach);
    if (!near.length) continue;
    const best = near.reduce((a, b) => (Math.abs(b.shift) < Math.abs(a.shift) ? b : a));
    const aligned = near.filter(({ line }) => line === best.line).map(({ other }) => other);
    result[axis] = best.shift;
    result.guides.push({ ...bounds([box, ...aligned]), [axis]: best.line, [size]: 0 });
  }
  return result;
}
