// Rearranges the measured nodes into a layout. They are moved, not copied, so listeners and typed values stay.
import { FlexRules, px } from "./flex.js";
import { Journal } from "./journal.js";
import { styleOf } from "./looks.js";
import { heightOf } from "./rects.js";

// Whatever placed a node in its old surroundings.
const UNPLACED = {
  display: "block",
  "box-sizing": "border-box",
  float: "none",
  inset: "auto",
  transform: "none",
  order: "0",
  height: "auto",
  "min-width": "0",
  "min-height": "0",
  "max-height": "none",
  "z-index": "auto",
};
const FILLING = {
  ...UNPLACED,
  position: "absolute",
  inset: "0",
  width: "100%",
  height: "100%",
  "max-width": "none",
  margin: "0",
};
const BARE = { padding: "0", border: "0", "text-indent": "0", overflow: "visible", "overflow-wrap": "anywhere" };
const LONE_LINE_HEIGHTS = [1, 1.5]; // as multiples of the font size; the line may yet wrap on a phone
const GROUND = ["background-image", "background-size", "background-position", "background-repeat"];
const TYPE = ["color", "font-family", "font-style", "font-weight", "letter-spacing", "text-shadow", "text-transform"];
const applied = new WeakMap();
let namedForms = 0;

class Rearrangement {
  constructor(measured, layout) {
    const byId = (elements) => new Map(elements.map((element) => [element.id, element]));
    Object.assign(this, { root: measured.root, paints: measured.paints, ignore: measured.options.ignore });
    [this.before, this.after] = [byId(measured.design.elements), byId(layout.elements)];
    this.journal = new Journal(this.root.ownerDocument);
    this.rules = new FlexRules(layout.structure, (node) => this.isOneLine(node));
    this.members = [...this.paints.values()].flatMap((paint) => paint.members);
    this.surfaces = new Set(this.members.filter((member) => member.part !== "words").map((member) => member.node));
    this.noted = new Map(this.members.map(({ node }) => [node, noteSurroundings(node)]));
    this.placed = new Set(); // nodes that have their place in the new tree
    this.styles = []; // set last, so that they win over the looks that are written back
  }

  run() {
    const moving = this.members.flatMap(({ node, part, run }) => [
      node,
      ...(part === "all" ? [node] : (run ?? [])).flatMap(withDescendants),
    ]);
    const restoreLooks = this.journal.holdLooks([...new Set(moving)].filter((node) => !node.contains(this.root)));
    const frame = this.add(this.root, null, { "container-type": "inline-size", width: "100%", "overflow-x": "clip" });
    this.fill(frame, this.rules.root, null);
    restoreLooks();
    this.hideRest(this.root);
    this.journal.style(this.root, { display: "flow-root", padding: "0", height: "auto" });
    if (this.root.localName === "body")
      this.journal.style(this.root, { margin: "0", width: "auto", "max-width": "none", "min-width": "0" });
    for (const [node, rules] of this.styles) this.journal.style(node, rules);
    for (const [node, { form }] of this.noted) if (form && node.form !== form) this.rejoin(node, form);
    for (const node of this.placed) if (this.surfaces.has(node) && !this.isWhole(node)) this.hideRest(node);
  }

  isWhole(node) {
    return this.members.some((member) => member.node === node && member.part === "all");
  }

  isOneLine({ id, box }) {
    const { label, font_size, style } = this.after.get(id) ?? {};
    return label === "button" || (label === "text" && box.height < font_size * (1 + (style?.line_height ?? 1)));
  }

  /** Puts `node`, or a new <div>, at the end of `parent`. */
  add(parent, node, rules) {
    const child = node ?? this.root.ownerDocument.createElement("div");
    this.placed.add(this.journal.append(parent, child));
    this.styles.push([child, rules]);
    return child;
  }

  /** Lays out a structure node's children in a new <div> in `holder`. */
  fill(holder, node, parent, rules = {}) {
    const flow = this.add(holder, null, { ...this.rules.inside(node, parent), ...rules });
    for (const child of node.children ?? [])
      this.place(flow, child, node, (trim) => this.rules.inFlow(child, node, trim));
    for (const child of node.overlays ?? [])
      this.place(flow, child, node, (trim) => this.rules.overlaid(child, node, trim));
  }

  place(flow, node, parent, placing) {
    if (!node.id) return this.fill(flow, node, parent, placing(0));
    const [paint, element] = [this.paints.get(node.id), this.after.get(node.id)];
    const { rules: type, trim } = element.label === "text" ? this.textRules(node, paint) : { trim: 0 };
    let rules = { ...UNPLACED, ...placing(trim), "z-index": element.style?.z_index ?? "auto" };
    const { link } = this.noted.get(paint.node);
    if (link && !flow.closest("a")) {
      flow = this.add(flow, copyLink(link), { ...rules, padding: "0", border: "0", background: "none" });
      rules = { ...UNPLACED, position: "relative", width: "100%", margin: "0" };
    }
    rules = { ...rules, ...this.changedLooks(element) };
    // An icon's glyph and the disc behind it are one node, which stays in one piece.
    const glyph = (child) =>
      this.paints.get(child.id)?.run?.length === 0 && this.paints.get(child.id).node === paint.node;
    const inner = [...(node.children ?? []), ...(node.overlays ?? [])];
    if (paint.part === "words")
      this.placeWords(flow, paint, { ...rules, ...(type ?? centred(node)) }, node, parent, inner);
    else if (inner.length && inner.every(glyph)) this.add(flow, paint.node, { ...rules, ...centred(node) });
    else if (paint.part === "all" && !inner.length && paint.members.length === 1)
      this.add(flow, paint.node, { ...rules, ...wholeRules(node, paint) });
    else this.placeSurface(flow, paint, rules, node, parent);
  }

  placeWords(flow, paint, rules, node, parent, inner) {
    const shared = this.surfaces.has(paint.node) || this.placed.has(paint.node) || paint.node === this.root;
    const holder = this.add(flow, shared ? null : paint.node, {
      ...(shared && this.noted.get(paint.node).type),
      ...BARE,
      ...rules,
    });
    const pieces = paint.members.flatMap((member) => member.run);
    // Other texts and icons in the node have places of their own.
    if (!shared)
      for (const child of [...holder.childNodes])
        if (!pieces.includes(child) && this.isMeasured(child)) this.journal.remove(child);
    for (const piece of pieces) this.journal.append(holder, piece);
    if (inner.length) this.fill(holder, node, parent, { position: "absolute", inset: "0" });
  }

  isMeasured(child) {
    return this.members.some(({ node, run }) => child.contains(node) || run?.includes(child));
  }

  /** A fill or picture, with its children on it. A node that can hold them does; any other lies behind them. */
  placeSurface(flow, paint, rules, node, parent) {
    const layers = [...new Set(paint.members.map((member) => member.node))].filter((layer) => !this.placed.has(layer));
    const ground = layers[0]?.contains(this.root) ? layers.shift() : null;
    const holds = !ground && layers.length && !this.isWhole(layers[0]);
    const picture = ground && valuesOf(ground, GROUND);
    const surface = this.add(flow, holds ? layers.shift() : null, {
      ...rules,
      ...picture,
      display: "flow-root",
      padding: "0",
    });
    for (const layer of layers) this.add(surface, layer, { ...FILLING, "object-fit": "cover" });
    // The structure's padding starts at the outer edge, so the children's <div> is pulled out over the border.
    const edge = holds ? this.noted.get(surface).border.replace(/[\d.]+px/g, "-$&") : "0";
    const leaf = !node.children &&
      !node.overlays && { "min-height": "0", "aspect-ratio": ratioOf(node), "max-height": px(node.box.height) };
    this.fill(surface, node, parent, { margin: edge, ...(paint.label === "image" && leaf) });
  }

  /** A text's box is tight around its lines, so the leading above and below is trimmed off its margins. */
  textRules(node, paint) {
    const size = this.after.get(node.id).font_size ?? paint.type.size;
    const rules = { "font-size": px(size), "text-align": this.after.get(node.id).style?.text_align ?? "start" };
    if (this.isOneLine(node)) {
      const leading = Math.min(LONE_LINE_HEIGHTS[1], Math.max(LONE_LINE_HEIGHTS[0], node.box.height / size));
      // The page's font may run a little wider than the one that the layout was measured with.
      const fit = {
        width: "max-content",
        "min-width": `min(${px(node.box.width)}, 50cqw)`,
        "max-width": "calc(100cqw - 32px)",
      };
      return {
        rules: { ...rules, ...fit, "line-height": leading.toFixed(3), "min-height": px(node.box.height) },
        trim: 0,
      };
    }
    const leading = paint.type.leading || heightOf(paint.whole) / paint.lines / paint.type.size;
    const trim = ((paint.lines * leading - heightOf(paint.whole) / paint.type.size) * size) / 2;
    const height = { "line-height": leading.toFixed(4), "min-height": px(node.box.height + 2 * trim) };
    return {
      rules: {
        ...rules,
        ...height,
        "white-space": styleOf(paint.holder).whiteSpace.startsWith("pre") ? "pre-wrap" : "normal",
      },
      trim,
    };
  }

  /** The colours and type size that attention goals or a narrower canvas changed. */
  changedLooks({ id, label, color, font_size, style }) {
    const was = this.before.get(id);
    return {
      ...(color && color !== was.color && { [label === "text" ? "color" : "background-color"]: color }),
      ...(style?.ink && style.ink !== was.style.ink && { color: style.ink }),
      ...(font_size && was.font_size && font_size !== was.font_size && { "font-size": px(font_size) }),
    };
  }

  /** Hides the emptied wrappers. They stay in the page with its scripts, hidden fields and closed menus. */
  hideRest(holder) {
    for (const child of [...holder.childNodes]) {
      if (child.nodeType === Node.TEXT_NODE) this.journal.remove(child);
      const stays =
        child.nodeType !== Node.ELEMENT_NODE || this.placed.has(child) || (this.ignore && child.matches(this.ignore));
      if (!stays && styleOf(child).display !== "none") this.journal.style(child, { display: "none" });
    }
  }

  rejoin(control, form) {
    if (!form.getAttribute("id")) this.journal.setAttribute(form, "id", `pagesight-form-${++namedForms}`);
    this.journal.setAttribute(control, "form", form.getAttribute("id"));
  }
}

const withDescendants = (node) => (node.nodeType === Node.ELEMENT_NODE ? [node, ...node.querySelectorAll("*")] : []);
const ratioOf = ({ box }) => `${box.width} / ${box.height}`;
const centred = ({ box }) => ({
  height: px(box.height),
  padding: "0",
  "text-align": "center",
  "align-content": "center",
});

const valuesOf = (node, names) => Object.fromEntries(names.map((name) => [name, styleOf(node).getPropertyValue(name)]));

/** What a node has from its place in the page, noted before anything moves. */
function noteSurroundings(node) {
  const link = node.parentElement?.closest("a[href]");
  const form = node.localName === "label" ? null : node.form;
  return { link, form, border: styleOf(node).borderWidth, type: valuesOf(node, TYPE) };
}

function wholeRules(node, paint) {
  if (paint.picture) return { "aspect-ratio": ratioOf(node), "max-height": px(node.box.height), "object-fit": "cover" };
  return paint.label === "button"
    ? { ...centred(node), "white-space": "nowrap", "line-height": "normal" }
    : { height: px(node.box.height) };
}

function copyLink(link) {
  const copy = link.ownerDocument.createElement("a");
  for (const name of ["href", "target", "rel", "download", "title"])
    if (link.hasAttribute(name)) copy.setAttribute(name, link.getAttribute(name));
  return copy;
}

/**
 * Rearranges what `measure` returned into one of the reply's `layouts`, as nested flexbox. Returns a function that
 * undoes it. Applying another layout to the same measurement first undoes this one.
 */
export function apply(measured, layout) {
  if (measured.options.screen)
    throw new TypeError("A layout of one screen cannot be applied. Measure a page or an element.");
  if (!layout?.structure) throw new TypeError("apply() takes one item of a reply's `layouts`.");
  const ids = new Set(layout.elements.map(({ id }) => id));
  const strays = [...ids, ...measured.paints.keys()].filter((id) => !ids.has(id) || !measured.paints.has(id));
  if (strays.length) throw new TypeError(`The layout and the measurement do not both have: ${strays.join(", ")}.`);
  applied.get(measured)?.();
  const rearrangement = new Rearrangement(measured, layout);
  const undo = () => rearrangement.journal.undo();
  try {
    rearrangement.run();
  } catch (error) {
    undo();
    throw error;
  }
  applied.set(measured, undo);
  return undo;
}
