// Rearranges the measured nodes into a layout. They are moved, not copied, so listeners and typed values stay.
import { FlexRules } from "./flex.js";
import { Journal, PSEUDOS } from "./journal.js";
import { styleOf } from "./looks.js";
import { REVEALED } from "./reveal.js";
import { BARE, FILLING, SURFACE, UNPLACED, centredRules, changedLooks, isUnbroken } from "./sizing.js";
import { pictureRules, textRules, wholeRules } from "./sizing.js";

const GROUND = ["background-image", "background-size", "background-position", "background-repeat"];
const TYPE = `color font-family font-size font-style font-weight letter-spacing text-shadow text-transform
  white-space`.split(/\s+/);
const LINK_ATTRIBUTES = ["href", "target", "rel", "download", "title"];
const WHOLE_PAGE = { margin: "0", width: "auto", "min-width": "0", "max-width": "none" };
const applied = new WeakMap();
let namedForms = 0;

const byId = (elements) => new Map(elements.map((element) => [element.id, element]));
const withDescendants = (node) => (node.nodeType === Node.ELEMENT_NODE ? [node, ...node.querySelectorAll("*")] : []);
const valuesOf = (node, names) => Object.fromEntries(names.map((name) => [name, styleOf(node).getPropertyValue(name)]));

/** What a node has from its place in the page, noted before anything moves. */
function noteSurroundings(node) {
  const link = node.parentElement?.closest("a[href]");
  const form = node.localName === "label" ? null : node.form;
  return { link, form, border: styleOf(node).borderWidth, type: valuesOf(node, TYPE) };
}

function copyLink(link) {
  const copy = link.ownerDocument.createElement("a");
  for (const name of LINK_ATTRIBUTES) if (link.hasAttribute(name)) copy.setAttribute(name, link.getAttribute(name));
  return copy;
}

class Rearrangement {
  constructor({ root, paints, design, options, waiting }, layout) {
    Object.assign(this, { root, paints, waiting, ignore: options.ignore });
    [this.before, this.after] = [byId(design.elements), byId(layout.elements)];
    this.journal = new Journal(root.ownerDocument);
    this.flex = new FlexRules(layout.structure, ({ id }) => isUnbroken(this.after.get(id)));
    this.members = [...paints.values()].flatMap((paint) => paint.members);
    const nodesOf = (part) => new Set(this.members.filter((member) => member.part === part).map(({ node }) => node));
    [this.boxes, this.wholes] = [nodesOf("box"), nodesOf("all")];
    this.noted = new Map(this.members.map(({ node }) => [node, noteSurroundings(node)]));
    this.placed = new Set(); // the nodes of the new tree
    this.yielding = new Map(); // overlays, and when each joins the flow
    this.styles = []; // set last, so that they win over the looks that are written back
  }

  run() {
    for (const node of this.waiting) this.journal.style(node, { transition: "none", ...REVEALED });
    const contents = [...this.wholes, ...this.members.flatMap(({ run }) => run ?? [])].flatMap(withDescendants);
    const moving = [...new Set([...this.noted.keys(), ...contents])].filter((node) => !node.contains(this.root));
    const restoreLooks = this.journal.holdLooks(moving);
    const frame = this.add(this.root, null, { "container-type": "inline-size", width: "100%", "overflow-x": "clip" });
    this.fill(frame, this.flex.root, null);
    restoreLooks();
    for (const holder of new Set([this.root, ...this.boxes])) if (this.root.contains(holder)) this.hideRest(holder);
    const page = this.root.localName === "body" && WHOLE_PAGE;
    this.journal.style(this.root, { display: "flow-root", padding: "0", height: "auto", ...page });
    for (const [node, rules] of this.styles) this.journal.style(node, rules);
    for (const { node, label } of this.members) if (label === "text" && !this.boxes.has(node)) this.hideOrnaments(node);
    for (const [node, condition] of this.yielding) {
      this.journal.style(node, { position: "absolute", left: node.style.left, top: node.style.top }, "");
      this.journal.addRule(node, { position: "relative", left: "auto", top: "auto" }, { condition });
    }
    for (const [node, { form }] of this.noted) if (form && node.form !== form) this.rejoin(node, form);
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
    const flow = this.add(holder, null, { ...this.flex.inside(node, parent), ...rules });
    for (const child of this.flex.childrenOf(node)) {
      const overlaid = node.overlays?.includes(child);
      this.place(flow, child, node, overlaid ? "overlaid" : "inFlow");
      const condition = overlaid && this.flex.joinsFlowWhen(child);
      if (condition) this.yielding.set(flow.lastElementChild, condition);
    }
  }

  place(flow, node, parent, manner) {
    if (!node.id) return this.fill(flow, node, parent, this.flex[manner](node, parent));
    const [paint, element] = [this.paints.get(node.id), this.after.get(node.id)];
    const noted = this.noted.get(paint.node);
    const text = element.label === "text" ? textRules(element, paint, this.flex, noted) : null;
    const stacking = { "z-index": element.style?.z_index ?? "auto" };
    let rules = { ...UNPLACED, ...this.flex[manner](node, parent, text?.outset), ...stacking };
    const { link } = noted;
    if (link && !flow.closest("a")) {
      flow = this.add(flow, copyLink(link), { ...rules, ...BARE, background: "none", "text-decoration": "none" });
      rules = { ...UNPLACED, position: "relative", width: "100%", margin: "0" };
    }
    rules = { ...rules, ...changedLooks(element, this.before.get(node.id)) };
    const inner = this.flex.childrenOf(node);
    // An icon's glyph and the disc behind it are one node, which stays in one piece.
    const isGlyph = ({ id }) => this.paints.get(id)?.node === paint.node && !this.paints.get(id).run.length;
    if (paint.part === "words") {
      const holder = this.placeWords(flow, paint, { ...rules, ...(text?.rules ?? centredRules(element)) });
      if (inner.length) this.fill(holder, node, parent, { position: "absolute", inset: "0" });
    } else if (inner.length && inner.every(isGlyph)) {
      this.add(flow, paint.node, { ...rules, ...centredRules(element) });
    } else if (paint.part === "all" && !inner.length && paint.members.length === 1) {
      this.add(flow, paint.node, { ...rules, ...wholeRules(element, paint) });
    } else {
      const shape = element.label === "image" && !inner.length && { "min-height": "0", ...pictureRules(element) };
      const { surface, margin } = this.placeSurface(flow, paint, rules);
      this.fill(surface, node, parent, { "grid-area": "1 / 1", margin, ...shape });
    }
  }

  /** A text keeps its node, such as its <h1>, unless that node is also a fill or holds an earlier text. */
  placeWords(flow, paint, rules) {
    const shared = this.boxes.has(paint.node) || this.placed.has(paint.node) || paint.node.contains(this.root);
    const type = shared && this.noted.get(paint.node).type;
    const holder = this.add(flow, shared ? null : paint.node, { ...type, ...BARE, ...rules });
    const pieces = paint.members.flatMap((member) => member.run);
    const hasOwnPlace = (child) => this.members.some(({ run }) => run?.includes(child)) && !pieces.includes(child);
    for (const child of [...holder.childNodes]) {
      if (!pieces.includes(child) && !hasOwnPlace(child) && child.style)
        this.styles.unshift([child, { display: "none" }]);
    }
    for (const piece of pieces) if (piece.parentNode !== holder) this.journal.append(holder, piece);
    return holder;
  }

  /** A fill or picture to put children on. A node that can hold them does; any other lies behind them. */
  placeSurface(flow, paint, rules) {
    const layers = [...new Set(paint.members.map(({ node }) => node))].filter((node) => !this.placed.has(node));
    const ground = layers[0]?.contains(this.root) && valuesOf(layers.shift(), GROUND);
    const own = !ground && this.boxes.has(layers[0]) ? layers.shift() : null;
    const surface = this.add(flow, own, { ...rules, ...ground, ...SURFACE });
    for (const layer of layers) if (!layer.contains(surface)) this.add(surface, layer, FILLING);
    // The structure's padding starts at the outer edge, so the children's <div> is pulled out over the border.
    return { surface, margin: own ? this.noted.get(own).border.replace(/[\d.]+px/g, "-$&") : "0" };
  }

  /** Hides the emptied wrappers. They stay in the page with its scripts, hidden fields and closed menus. */
  hideRest(holder) {
    for (const child of [...holder.childNodes]) {
      if (child.nodeType === Node.TEXT_NODE) this.journal.remove(child);
      if (child.nodeType !== Node.ELEMENT_NODE || this.placed.has(child)) continue;
      const stays = styleOf(child).display === "none" || (this.ignore && child.matches(this.ignore));
      if (!stays) this.journal.style(child, { display: "none" });
    }
  }

  /** A rule that a heading draws above or below itself is not in its box, and would push everything down. */
  hideOrnaments(node) {
    for (const pseudo of this.placed.has(node) ? PSEUDOS : []) {
      const { content, display, position } = styleOf(node, pseudo);
      const takesRoom = content === '""' && display === "block" && position !== "absolute";
      if (takesRoom) this.journal.addRule(node, { display: "none" }, { pseudo });
    }
  }

  rejoin(control, form) {
    if (!form.getAttribute("id")) this.journal.setAttribute(form, "id", `pagesight-form-${++namedForms}`);
    this.journal.setAttribute(control, "form", form.getAttribute("id"));
  }
}

/**
 * Rearranges what `measure` returned into one of the reply's `layouts`, as nested flexbox. Returns a function that
 * undoes it. Applying another layout to the same measurement first undoes this one.
 */
export function apply(measured, layout) {
  if (measured.options.screen) throw new TypeError("One screen cannot be rearranged. Measure a page or an element.");
  if (!layout?.structure) throw new TypeError("apply() takes one item of a reply's `layouts`.");
  const ids = byId(layout.elements);
  const strays = [...ids.keys(), ...measured.paints.keys()].filter((id) => !ids.has(id) || !measured.paints.has(id));
  if (strays.length) throw new TypeError(`The layout and the measurement do not both have: ${strays.join(", ")}.`);
  applied.get(measured)?.();
  if ([...measured.nodes.values()].some((node) => !node.isConnected)) {
    throw new Error("The page has changed since it was measured. Measure it again.");
  }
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
