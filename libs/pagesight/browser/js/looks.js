// What one node looks like by itself: its fill, border, picture and role.
import { CLEAR, blend, gradientColour, parseColour } from "./colours.js";
import { heightOf, widthOf } from "./rects.js";

const FAINT_ALPHA = 0.02; // a fill below this cannot be seen
const TALLEST_BUTTON_PX = 100; // anything taller with "button" in its class is a tile or a group
const SIDES = ["Top", "Right", "Bottom", "Left"];
const PICTURE_TAGS = new Set(["img", "svg", "video", "canvas", "iframe", "object", "embed"]);
const FIELD_TAGS = new Set(["input", "select", "textarea"]);
const BUTTON_TYPES = new Set(["submit", "button", "reset"]);
const BUTTON_CLASS = /btn|button/i;

export const styleOf = (node, pseudo) => node.ownerDocument.defaultView.getComputedStyle(node, pseudo);
export const isPicture = (node) => PICTURE_TAGS.has(node.localName);
export const isField = (node) => FIELD_TAGS.has(node.localName);

/** The nodes that are drawn inside `node`, through open shadow roots and slots. */
export function drawnChildren(node) {
  if (node.localName === "details" && !node.open) return [...node.querySelectorAll(":scope > summary")];
  const assigned = node.localName === "slot" ? node.assignedNodes() : [];
  return assigned.length ? assigned : [...(node.shadowRoot ?? node).childNodes];
}

/** A node's own box as {fill, url, covers, tint, border, radius, textured}, or null if it paints none. A lone rule is not a box. */
export function surfaceOf(style, rect) {
  if (style.backgroundClip === "text") return null;
  const layers = style.backgroundImage;
  const url = /url\("(.*?)"\)(?:,|$)/.exec(layers)?.[1].replace(/\\(.)/g, "$1");
  const gradient = layers.includes("gradient(") ? gradientColour(layers) : CLEAR;
  const fill = blend(gradient, parseColour(style.backgroundColor));
  const sides = borderedSides(style);
  const border = sides.length < 3 ? ringOf(style) : borderAt(style, sides[0]);
  if (!url && !border && fill[3] < FAINT_ALPHA && style.boxShadow === "none") return null;
  const textured = layers !== "none" || style.boxShadow !== "none" || sides.length > 0;
  const covers = style.backgroundSize.endsWith("cover");
  return { fill, url, covers, border, textured, tint: url ? gradient : CLEAR, radius: radiusOf(style, rect) };
}

const borderAt = (style, side) => ({
  width: parseFloat(style[`border${side}Width`]),
  colour: parseColour(style[`border${side}Color`]),
});

/** A border that is drawn as a sharp inset shadow, as many outlined buttons have. */
function ringOf(style) {
  const ring = /^(rgba?\(.*?\)) 0px 0px 0px ([\d.]+)px inset/.exec(style.boxShadow);
  return ring && { width: +ring[2], colour: parseColour(ring[1]) };
}

function borderedSides(style) {
  if (style.borderWidth === "0px") return [];
  return SIDES.filter((side) => borderAt(style, side).width > 0 && borderAt(style, side).colour[3] >= FAINT_ALPHA);
}

export function radiusOf(style, rect) {
  const side = Math.min(widthOf(rect), heightOf(rect));
  const radius = style.borderTopLeftRadius;
  return Math.min(side / 2, parseFloat(radius) * (radius.includes("%") ? side / 100 : 1)) || 0;
}

/** The paper's rule, "btn" or "button" in a class name, kept to nodes that hold no other control. */
export function isButton(node, rect, surface) {
  if (node.localName === "input") return BUTTON_TYPES.has(node.type);
  if (isField(node) || heightOf(rect) > TALLEST_BUTTON_PX) return false;
  const named = BUTTON_CLASS.test(node.getAttribute("class") ?? "") || node.getAttribute("role") === "button";
  const control = node.localName === "button" || (named && (surface !== null || node.localName === "a"));
  return control && !node.querySelector("a, button, input, img");
}

/** The computed styles of a node's ::before and ::after; null for one that is not drawn. */
export function pseudoStyles(node) {
  const drawn = (style) =>
    style.content !== "none" && style.display !== "none" && style.visibility === "visible" && +style.opacity > 0;
  return ["::before", "::after"].map((pseudo) => styleOf(node, pseudo)).map((style) => (drawn(style) ? style : null));
}

/** Whether a pseudo-element shows characters, as those of icon fonts do. */
export const showsGlyph = (style) => style && /^"\s*[^\s"]|^url/.test(style.content) && parseFloat(style.fontSize) > 0;
