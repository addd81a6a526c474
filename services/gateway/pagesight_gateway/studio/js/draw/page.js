// A design as DOM nodes, for the canvas and for every preview. It follows the server's renderer (pagesight.render).

import { centre } from "../model/boxes.js";
import { childrenOf, painted, ROOT } from "../model/tree.js";
import { boxStyle, h, px } from "../ui/dom.js";
import { flatten, inkOn } from "./colour.js";
import { familyOf, fitText, weightOf } from "./text.js";

const DEFAULT_FILL = { button: "#2563eb", input: "#ffffff", image: "#cbd5e1", graphic: "#94a3b8" };
const CONTROL_RADIUS_PX = 6;

/** A page that can be redrawn cheaply: only elements that have changed are touched. */
export class PageView {
  node = h("div.page");
  #drawn = new Map();

  draw(design) {
    const { width, height, color } = design.canvas;
    const surfaces = new Map([[ROOT, flatten(color)]]);
    Object.assign(this.node.style, { width: px(width), height: px(height), backgroundColor: surfaces.get(ROOT) });
    const drawn = new Map();
    painted(design).forEach((element, depth) => {
      const backdrop = surfaces.get(element.parent);
      surfaces.set(element.id, flatten(fillOf(element), backdrop));
      const centred = Boolean(element.text) && !element.style?.text_align && onAxis(design, element);
      const looks = [backdrop, centred, childrenOf(design, element.id).length > 0];
      const entry = this.#update(element, looks, surfaces.get(element.id));
      entry.node.style.zIndex = depth;
      drawn.set(element.id, entry);
    });
    for (const [id, { node }] of this.#drawn) if (!drawn.has(id)) node.remove();
    this.#drawn = drawn;
    return this;
  }

  #update(element, looks, surface) {
    const before = this.#drawn.get(element.id);
    const node = before?.node ?? this.node.appendChild(h("div", { "data-id": element.id }));
    if (before?.element !== element) Object.assign(node.style, boxStyle(element.box));
    if (!before || !onlyMoved(before.element, element) || looks.some((value, index) => value !== before.looks[index])) {
      paint(node, element, surface, ...looks);
    }
    return { node, element, looks };
  }
}

/** A still picture of the design, as large as fits. `layers` lie over it. */
export function thumbnail(design, width, height, ...layers) {
  const scale = Math.min(width / design.canvas.width, height / design.canvas.height);
  const { node } = new PageView().draw(design);
  node.append(...layers);
  node.style.scale = scale;
  const size = { width: px(design.canvas.width * scale), height: px(design.canvas.height * scale) };
  return h("div.thumbnail", { style: size, inert: true }, node);
}

function onlyMoved(before, after) {
  const same = (key) => key === "box" || key === "order" || before[key] === after[key];
  const resized = before.box.width !== after.box.width || before.box.height !== after.box.height;
  return !resized && Object.keys({ ...before, ...after }).every(same);
}

/** Whether the element shares an axis with more siblings than it shares a left edge with. */
function onAxis(design, { parent, box, label }) {
  const sharing = (edge) =>
    childrenOf(design, parent).filter((each) => Math.abs(edge(each.box) - edge(box)) <= 1).length;
  return label === "button" || (label !== "input" && sharing((each) => centre(each).x) > sharing((each) => each.x));
}

function fillOf({ label, color, image, style, text }) {
  if (label === "text") return undefined;
  const bare = image || (label === "button" && style?.border_width) || (label === "graphic" && text);
  return color ?? (bare ? undefined : DEFAULT_FILL[label]);
}

function paint(node, element, surface, backdrop, centred, holds) {
  const { label, image, text, style = {} } = element;
  const control = label === "button" || label === "input";
  const plain = control && !style.font_family;
  const ink =
    (label === "text" ? element.color : undefined) ?? style.ink ?? inkOn(surface) + (label === "input" ? "99" : "");
  const vanishes = (plain || label === "input") && !image && surface === backdrop;
  const border = style.border_width ?? Number(vanishes || Boolean(style.border_color));
  const edge = style.border_color ?? (label === "input" ? "#cbd5e1" : ink);
  const softened = label === "graphic" && !image ? "min(28%, 16px)" : "0";
  node.className = `element is-${label}${text === undefined && !image && !holds ? " is-empty" : ""}`;
  Object.assign(node.style, {
    color: ink,
    backgroundColor: image && (label === "image" || label === "graphic") ? "" : (fillOf(element) ?? ""),
    borderRadius: style.radius !== undefined ? px(style.radius) : plain ? px(CONTROL_RADIUS_PX) : softened,
    outline: border ? `${px(border)} solid ${edge}` : "",
    outlineOffset: px(-border),
  });
  const kept = [...node.children].find((child) => child.source === image); // a new <img> would flash while it decodes
  const picture = image && !(label === "text" && text) && (kept ?? h("img", { src: image, source: image, alt: "" }));
  node.replaceChildren(...[picture, text?.trim() && wording(element, centred)].filter(Boolean));
}

function wording(element, centred) {
  const { size, lines, pitch, inset, top } = fitText(element);
  const { text, style = {} } = element;
  const setting = {
    font: `${style.italic ? "italic " : ""}${weightOf(element)} ${px(size)}/${px(pitch)} ${familyOf(element)}, sans-serif`,
    letterSpacing: px((style.letter_spacing ?? 0) * (size / (element.font_size ?? size))),
    textAlign: style.text_align ?? (centred ? "center" : "start"),
    whiteSpace: lines === 1 ? "nowrap" : "pre-line",
    margin: `${px(top)} ${px(inset)} 0`,
  };
  return h("div", { dir: "auto", style: setting }, text.trim());
}
