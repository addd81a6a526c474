// A layout's `structure` as CSS. Exact at the canvas's width; when narrower, spaces close up, then rows wrap.
// Lengths are in container units, so the result follows the width of its container and not of the window.

const FIXED_SPACE_PX = 16; // smaller spaces never shrink, and larger ones shrink to this
const PHONE_PX = 400; // by this width they have
const RIGID_PX = 160; // smaller elements never shrink
const NARROWEST_COLUMN_PX = 200;
const SHRINK_SHARE = 0.5; // how far a wide element or a space gives way before its row wraps
const OVERLAY_SHARE = 0.7; // of the canvas's width
const WRAPPED_GAP_PX = 12;
const NO_SIDES = [0, 0, 0, 0];

export const px = (length) => `${Math.round(length * 100) / 100}px`;
const flexKeyword = (word) => (word === "start" || word === "end" ? `flex-${word}` : word);
const isRow = (node) => node.flow?.direction === "row";

/** A box made larger by `outset`: top, right, bottom, left. */
const grown = ({ x, y, width }, [top, right, , left]) => ({ x: x - left, y: y - top, width: width + left + right });

export class FlexRules {
  /** `isUnbroken(node)` says whether a node is a line of text that never wraps. */
  constructor(structure, isUnbroken) {
    this.root = structure;
    this.isUnbroken = isUnbroken;
    this.spare = `max(0px, 50cqw - ${px(structure.box.width / 2)})`; // on each side of a wider container
    // In a plain column, what spans the canvas goes on spanning a wider container, and the rest is centred.
    this.bleeds = !isRow(structure) && !structure.flow?.padding[1] && !structure.flow?.padding[3];
  }

  /** A length that is `full` at the canvas's width and falls evenly to `least` on a phone. */
  fluid(full, least = FIXED_SPACE_PX) {
    if (full <= least) return px(full);
    const { width } = this.root.box;
    const slope = (full - least) / Math.max(width - PHONE_PX, width / 2);
    return `clamp(${px(least)}, ${px(full)} + ${slope.toFixed(5)} * (100cqw - ${px(width)}), ${px(full)})`;
  }

  /** How narrow a node can get before something in it has to wrap. */
  leastWidth(node) {
    const { width } = node.box;
    if (width <= RIGID_PX || this.isUnbroken(node)) return width;
    if (!node.flow) return Math.min(width, Math.max(NARROWEST_COLUMN_PX, width * SHRINK_SHARE));
    const space = (length) => Math.min(length, Math.max(FIXED_SPACE_PX, length * SHRINK_SHARE));
    const across = (sides = NO_SIDES) => space(sides[1]) + space(sides[3]);
    const needs = node.children.map((child) => this.leastWidth(child) + across(child.margin));
    const gaps = space(node.flow.gap) * (needs.length - 1);
    const content = isRow(node) ? needs.reduce((sum, need) => sum + need, gaps) : Math.max(...needs);
    return Math.min(width, content + across(node.flow.padding));
  }

  /** A node's children in flow and out of it, in the order that they take when all are in flow. */
  childrenOf({ children = [], overlays = [], flow }) {
    const axis = flow?.direction === "row" ? "x" : "y";
    const all = [...children];
    for (const overlay of overlays) {
      const next = all.findIndex((child) => child.box[axis] > overlay.box[axis]);
      all.splice(next < 0 ? all.length : next, 0, overlay);
    }
    return all;
  }

  /** When an overlay joins the flow, since what it overlaps has wrapped away from under it. A badge never does. */
  joinsFlowWhen(node) {
    return node.box.width > RIGID_PX && `@container (width < ${px(this.root.box.width * OVERLAY_SHARE)})`;
  }

  spansCanvas(node, parent) {
    return parent === this.root && this.bleeds && node.box.width >= this.root.box.width;
  }

  /** A side's space, with its half of what a wider container has to spare if it is `centred`. */
  side(length, centred) {
    return centred ? `calc(${this.fluid(length)} + ${this.spare})` : this.fluid(length);
  }

  /** The rules by which a node lays out its children. */
  inside(node, parent) {
    const rules = { "box-sizing": "border-box", position: "relative", "min-height": px(node.box.height) };
    if (!node.flow) return rules;
    const { direction, gap, padding, justify, align } = node.flow;
    const centred = node === this.root ? !this.bleeds : this.spansCanvas(node, parent);
    return {
      ...rules,
      display: "flex",
      "flex-flow": direction === "row" ? "row wrap" : "column nowrap",
      "justify-content": flexKeyword(justify),
      "align-items": flexKeyword(align),
      gap: direction === "row" ? `${WRAPPED_GAP_PX}px ${this.fluid(gap)}` : px(gap),
      padding: `${px(padding[0])} ${this.side(padding[1], centred)} ${px(padding[2])} ${this.side(padding[3], centred)}`,
    };
  }

  /** The rules that size a node and place it in its parent's flow. Its CSS box is larger by `outset`. */
  inFlow(node, parent, outset = NO_SIDES) {
    const [top, right, bottom, left] = (node.margin ?? NO_SIDES).map((length, side) => length - outset[side]);
    const spans = this.spansCanvas(node, parent);
    const centred = parent === this.root && this.bleeds && !spans;
    const { width } = grown(node.box, outset);
    const give = isRow(parent) ? node.box.width - this.leastWidth(node) : 0;
    return {
      position: "relative",
      // A row wraps by flex-basis, so that is the least width, and the item grows back to its full width.
      flex: give > 0 ? `${Math.ceil(give)} 1 ${px(width - give)}` : "none",
      width: spans ? "100%" : px(width),
      "max-width": spans ? "none" : `min(${px(width)}, 100% - ${this.taken(node, parent, left, right)})`,
      margin: `${px(top)} ${this.side(right, centred)} ${px(bottom)} ${this.side(left, centred)}`,
      "align-self": flexKeyword(node.align_self ?? "auto"),
    };
  }

  /** The width that a narrow parent keeps free: the margins, or a gutter where alignment gave room on both sides. */
  taken({ box }, parent, left, right) {
    const room = Math.min(box.x - parent.box.x, parent.box.x + parent.box.width - box.x - box.width);
    const gutter = !isRow(parent) && !parent.flow.padding[1] && !parent.flow.padding[3] && room > FIXED_SPACE_PX;
    const side = (length) => this.fluid(gutter ? Math.max(length, FIXED_SPACE_PX) : length);
    return `(${side(left)} + ${side(right)})`;
  }

  /** As `inFlow`, for a node that overlaps on purpose. It keeps its share of the room beside it, or its overhang. */
  overlaid(node, parent, outset = NO_SIDES) {
    const { x, y, width } = grown(node.box, outset);
    const [before, room] = [x - parent.box.x, parent.box.width - width];
    const share = room > 0 ? Math.min(1, Math.max(0, before / room)) : 0;
    const fitted = `min(${px(width)}, ${Math.max(100, (100 * width) / parent.box.width).toFixed(3)}%)`;
    const left = `calc((100% - ${fitted}) * ${share.toFixed(5)} + ${px(before - share * room)})`;
    return { position: "absolute", left, top: px(y - parent.box.y), width: fitted, "max-width": "none", margin: "0" };
  }
}
