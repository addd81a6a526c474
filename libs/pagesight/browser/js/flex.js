// A layout's `structure` as CSS. Exact at the canvas's width; when narrower, spaces close up, then rows wrap.
// Only inline properties are used, so the result follows the width of its container and not of the window.

const FIXED_SPACE_PX = 16; // smaller spaces never shrink
const RIGID_PX = 160; // nor do smaller elements
const LONGEST_UNBROKEN_PX = 280; // a line of text this short fits any phone
const NARROWEST_COLUMN_PX = 200;
const SHRINK_SHARE = 0.5; // how far a wide element or a space gives way before its row wraps
const WRAPPED_GAP_PX = 12;
const NO_SIDES = [0, 0, 0, 0];

export const px = (length) => `${Math.round(length * 100) / 100}px`;
const flexKeyword = (word) => (word === "start" || word === "end" ? `flex-${word}` : word);
const isRow = (node) => node.flow?.direction === "row";

export class FlexRules {
  /** `isOneLine(node)` says whether a node is a text or button that has one line. */
  constructor(structure, isOneLine) {
    this.root = structure;
    this.isOneLine = isOneLine;
    this.spare = `max(0px, 50cqw - ${px(structure.box.width / 2)})`; // on each side of a wider container
    // In a plain column, what spans the canvas goes on spanning a wider container, and the rest is centred.
    this.bleeds = !isRow(structure) && !structure.flow?.padding[1] && !structure.flow?.padding[3];
  }

  /** A horizontal space. The share is rounded up, so that at full width the pixels apply. */
  space(length) {
    const share = Math.ceil((length / this.root.box.width) * 10_000) / 100;
    return length > FIXED_SPACE_PX ? `clamp(${FIXED_SPACE_PX}px, ${share}cqw, ${px(length)})` : px(length);
  }

  /** How narrow a node can get before something in it has to wrap. */
  leastWidth(node) {
    const { width } = node.box;
    if (width <= RIGID_PX || (this.isOneLine(node) && width <= LONGEST_UNBROKEN_PX)) return width;
    if (!node.flow) return Math.min(width, Math.max(NARROWEST_COLUMN_PX, width * SHRINK_SHARE));
    const space = (length) => (length > FIXED_SPACE_PX ? Math.max(FIXED_SPACE_PX, length * SHRINK_SHARE) : length);
    const across = (sides = NO_SIDES) => space(sides[1]) + space(sides[3]);
    const needs = node.children.map((child) => this.leastWidth(child) + across(child.margin));
    const gaps = space(node.flow.gap) * (needs.length - 1);
    const content = isRow(node) ? needs.reduce((sum, need) => sum + need, gaps) : Math.max(...needs);
    return Math.min(width, content + across(node.flow.padding));
  }

  spansCanvas(node, parent) {
    return parent === this.root && this.bleeds && node.box.width >= this.root.box.width;
  }

  /** The rules by which a node lays out its children. */
  inside(node, parent) {
    const rules = { "box-sizing": "border-box", position: "relative", "min-height": px(node.box.height) };
    if (!node.flow) return rules;
    const { direction, gap, padding, justify, align } = node.flow;
    const centred = node === this.root ? !this.bleeds : this.spansCanvas(node, parent);
    const side = (length) => (centred ? `calc(${this.space(length)} + ${this.spare})` : this.space(length));
    return {
      ...rules,
      display: "flex",
      "flex-flow": direction === "row" ? "row wrap" : "column nowrap",
      "justify-content": flexKeyword(justify),
      "align-items": flexKeyword(align),
      gap: direction === "row" ? `${WRAPPED_GAP_PX}px ${this.space(gap)}` : px(gap),
      padding: `${px(padding[0])} ${side(padding[1])} ${px(padding[2])} ${side(padding[3])}`,
    };
  }

  /** The rules that size a node and place it in its parent's flow. `trim` is the leading above and below a text. */
  inFlow(node, parent, trim) {
    const [top, right, bottom, left] = node.margin ?? NO_SIDES;
    const spans = this.spansCanvas(node, parent);
    const spare = parent === this.root && this.bleeds && !spans ? ` + ${this.spare}` : "";
    // A narrow container leaves the same gutter on both sides of something that had room on both.
    const room = Math.min(node.box.x - parent.box.x, parent.box.x + parent.box.width - node.box.x - node.box.width);
    const gutter = isRow(parent) || parent.flow.padding[1] ? 0 : Math.max(0, Math.min(room, FIXED_SPACE_PX));
    const taken = `max(${this.space(left)}, ${px(gutter)}) - max(${this.space(right)}, ${px(gutter)})`;
    const side = (length) => (spare ? `calc(${this.space(length)}${spare})` : this.space(length));
    const { width } = node.box;
    const least = this.leastWidth(node);
    // A row wraps by flex-basis, so that is the least width, and the item grows back to its full width.
    const yields = isRow(parent) && least < width;
    return {
      position: "relative",
      flex: yields ? `${Math.ceil(width - least)} 1 ${px(least)}` : "none",
      width: spans ? "100%" : px(width),
      "max-width": spans ? "none" : `min(${px(width)}, 100% - ${taken})`,
      margin: `${px(top - trim)} ${side(right)} ${px(bottom - trim)} ${side(left)}`,
      "align-self": flexKeyword(node.align_self ?? "auto"),
    };
  }

  /** The same for a node that overlaps on purpose. It keeps its relative place across its parent. */
  overlaid(node, parent, trim) {
    const { x, y, width } = node.box;
    const room = parent.box.width - width;
    const share = room > 0 ? (x - parent.box.x) / room : 0;
    const fitted = `min(${px(width)}, 100%)`;
    const within = share >= 0 && share <= 1 && room > 0;
    const near =
      x < parent.box.x || room <= 0 ? px(x - parent.box.x) : `100% - ${fitted} + ${px(x - parent.box.x - room)}`;
    const left = within ? `calc((100% - ${fitted}) * ${share.toFixed(5)})` : `calc(${near})`;
    return { position: "absolute", left, top: px(y - parent.box.y - trim), width: fitted, margin: "0" };
  }
}
