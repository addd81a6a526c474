// Text as the eye groups it: a stretch of inline content is one element, in the tight box of its lines.
import { gradientColour, parseColour } from "./colours.js";
import { drawnChildren, isButton, isField, isPicture, styleOf, surfaceOf } from "./looks.js";
import { areaOf, heightOf, rectOf, unionOf } from "./rects.js";

const ALIGNMENTS = { center: "center", "-webkit-center": "center", right: "right", "-webkit-right": "right" };

const isText = (node) => node.nodeType === Node.TEXT_NODE;
export const hasWords = (node) => isText(node) && /\S/.test(node.data);
export const holderOf = (text) => text.assignedSlot ?? text.parentElement ?? text.parentNode.host;

/** Whether a node is only a piece of a sentence: text, a line break, or a link or emphasis around them. */
function flowsInline(node) {
  if (node.nodeType !== Node.ELEMENT_NODE || node.localName === "br" || node.localName === "wbr") return true;
  const style = styleOf(node);
  if (style.display === "none") return true;
  if (style.display !== "inline" || isPicture(node) || isField(node) || !/\S/.test(node.textContent)) return false;
  const rect = node.getBoundingClientRect();
  return !isButton(node, rect, surfaceOf(style, rect)) && drawnChildren(node).every(flowsInline);
}

/** A node's children in order, with each stretch of a sentence gathered into an array. */
export function gatherRuns(node) {
  const children = drawnChildren(node);
  if (!children.some(hasWords)) return children;
  const gathered = [];
  for (const child of children) {
    if (!flowsInline(child)) gathered.push(child);
    else if (Array.isArray(gathered.at(-1))) gathered.at(-1).push(child);
    else gathered.push([child]);
  }
  return gathered;
}

/** The visible text nodes and line breaks in and below `nodes`. */
function piecesIn(nodes) {
  return nodes.flatMap((node) => {
    if (isText(node)) return styleOf(holderOf(node)).visibility === "visible" ? [node] : [];
    if (node.nodeType !== Node.ELEMENT_NODE || isPicture(node)) return [];
    const style = styleOf(node);
    if (style.display === "none" || (style.position === "absolute" && node.offsetWidth <= 1)) return [];
    return node.localName === "br" ? [node] : piecesIn(drawnChildren(node));
  });
}

function lineRects(text) {
  const range = text.ownerDocument.createRange();
  range.selectNodeContents(text);
  return [...range.getClientRects()].map(rectOf).filter(areaOf);
}

function countLines(rects) {
  let lines = 0;
  let end = -Infinity;
  for (const rect of rects.toSorted((a, b) => a.top - b.top)) {
    if (rect.top + heightOf(rect) / 2 > end) [lines, end] = [lines + 1, rect.bottom];
  }
  return lines;
}

/** A text node's characters as they are shown. */
function shownWords(piece) {
  if (!isText(piece)) return "\n";
  const { textTransform, whiteSpace } = styleOf(holderOf(piece));
  const words = piece.data.replace(whiteSpace.startsWith("pre") ? /[ \t]+/g : /[ \t\r\n\f]+/g, " ");
  if (textTransform === "uppercase") return words.toUpperCase();
  if (textTransform === "lowercase") return words.toLowerCase();
  return textTransform === "capitalize" ? words.replace(/(?<=^|\s)\p{Ll}/gu, (first) => first.toUpperCase()) : words;
}

/** The type of a computed style, in the design model's terms. */
export function typeOf(style) {
  const size = parseFloat(style.fontSize);
  const ink = parseColour(style.webkitTextFillColor || style.color);
  const ragged = (style.textAlign === "end") !== (style.direction === "rtl") && style.textAlign !== "left";
  return {
    size,
    ink: style.backgroundClip === "text" && !ink[3] ? gradientColour(style.backgroundImage) : ink,
    family: style.fontFamily,
    weight: Math.round(+style.fontWeight),
    italic: style.fontStyle !== "normal",
    leading: parseFloat(style.lineHeight) / size,
    tracking: parseFloat(style.letterSpacing),
    align: ALIGNMENTS[style.textAlign] ?? (ragged ? "right" : "left"),
  };
}

/** The text in `nodes` as {rect, text, lines, type, holder}, or null if none shows. Its longest piece sets the type. */
export function readText(nodes) {
  const pieces = piecesIn(nodes);
  const drawn = pieces.filter(hasWords).map((piece) => ({ piece, rects: lineRects(piece) }));
  const rects = drawn.flatMap((found) => found.rects);
  if (!rects.length) return null;
  const length = ({ piece, rects }) => (rects.length ? piece.data.trim().length : 0);
  const holder = holderOf(drawn.reduce((a, b) => (length(b) > length(a) ? b : a)).piece);
  const text = pieces
    .map(shownWords)
    .join("")
    .replace(/ +/g, " ")
    .replace(/ ?\n ?/g, "\n")
    .trim();
  return { rect: rects.reduce(unionOf), text, lines: countLines(rects), type: typeOf(styleOf(holder)), holder };
}

/** What a form control shows. What a visitor has typed is private, so a field gives only its placeholder. */
export function controlText(node, label) {
  if (node.localName === "select") return node.options[0]?.label ?? "";
  return label === "button" ? node.value : (node.placeholder ?? "");
}
