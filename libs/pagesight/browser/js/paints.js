// The DOM as a flat list of what it paints, bottom first.
//
// A paint is {label, node, part, rect, whole, opacity, ...}. `rect` is what clipping leaves of `whole`. `part` says
// how much of the node it stands for: "box" (its fill and border), "words" (the `run` of children) or "all".
import { CLEAR } from "./colours.js";
import { isButton, isField, isPicture, pseudoStyles, radiusOf, showsGlyph, styleOf, surfaceOf } from "./looks.js";
import { EVERYWHERE, areaOf, overlapOf, rectAt, rectOf } from "./rects.js";
import { controlText, gatherRuns, readText, typeOf } from "./texts.js";

const FAINT_OPACITY = 0.05;
const SMALLEST_IMAGE_PX2 = 64 * 64; // a smaller picture is an icon or a badge
const BACKDROP_SHARE = 0.3; // of its frame; smaller pseudo-elements are underlines and arrows
const ICON_FONT_TEXT = /^[\s\uE000-\uF8FF]+$/; // the private use area, where icon fonts keep their glyphs
const LIGATURE_FONT = /material (icons|symbols)/i;
// CSS paints a stacking context's blocks, then its inline content, then what is positioned.
const [BLOCKS, INLINES, POSITIONED] = [0, 1, 2];

/** Everything that `root` and its descendants paint in `region`. */
export function findPaints(root, region, ignore) {
  const walk = { region, ignore, paints: [], count: 0 };
  const frame = rectOf(root.getBoundingClientRect());
  const clips = { mask: EVERYWHERE, clip: EVERYWHERE, frameClip: EVERYWHERE, frame };
  const state = { ...clips, opacity: 1, key: [], context: [], layer: [], phase: BLOCKS };
  for (const pseudo of pseudoStyles(root)) addBackdrop(root, pseudo, frame, state, walk);
  visitChildren(root, state, walk);
  return walk.paints.sort((a, b) => compareKeys(a.key, b.key));
}

function compareKeys(a, b) {
  for (let i = 0; i < Math.min(a.length, b.length); i++) if (a[i] !== b[i]) return a[i] - b[i];
  return a.length - b.length;
}

function visitChildren(node, state, walk) {
  for (const child of gatherRuns(node)) {
    if (Array.isArray(child)) addText(node, child, state, walk);
    else if (child.nodeType === Node.ELEMENT_NODE) visit(child, state, walk);
  }
}

function visit(node, outer, walk) {
  const style = styleOf(node);
  if (style.display === "none" || outer.opacity * style.opacity < FAINT_OPACITY) return;
  if (walk.ignore && node.matches(walk.ignore)) return;
  const whole = rectOf(node.getBoundingClientRect());
  const state = enter(node, style, whole, outer, walk);
  const shows = style.visibility === "visible" && areaOf(overlapOf(whole, overlapOf(state.clip, walk.region))) > 0;
  const complete = shows ? addOwnPaints(node, style, whole, state, walk) : isPicture(node) || isField(node);
  if (complete) return;
  const framing = style.position !== "static" || style.transform !== "none";
  const pseudos = shows ? pseudoStyles(node) : [];
  const frame = framing ? whole : state.frame;
  addBackdrop(node, pseudos[0], frame, state, walk);
  const clip = clipInside(node, style, whole, state.clip);
  const painted = walk.paints.length;
  visitChildren(node, { ...state, clip, ...(framing && { frame, frameClip: clip }) }, walk);
  const glyph = walk.paints.length === painted && pseudos.find(showsGlyph);
  addBackdrop(node, pseudos[1], frame, state, walk);
  if (glyph) addPaint({ label: "graphic", node, whole, part: "words", run: [], type: typeOf(glyph) }, state, walk);
}

/** A node's opacity, clip and place in the painting order (CSS 2.1, appendix E), given its parent's. */
function enter(node, style, whole, outer, walk) {
  const { position, zIndex, display } = style;
  const mask = overlapOf(outer.mask, maskOf(style, whole));
  const clip = overlapOf(mask, { absolute: outer.frameClip, fixed: EVERYWHERE }[position] ?? outer.clip);
  const state = { ...outer, mask, clip, opacity: outer.opacity * style.opacity };
  const isolated = style.opacity < 1 || style.transform !== "none" || position === "fixed" || position === "sticky";
  if (position === "static" && !isolated) {
    if (display.startsWith("inline") || style.float !== "none" || isPicture(node)) state.phase = INLINES;
    return { ...state, key: [...state.layer, 0, state.phase, walk.count++] };
  }
  const key = [...outer.context, +zIndex || 0, POSITIONED, walk.count++];
  return { ...state, key, layer: key, phase: BLOCKS, context: isolated || zIndex !== "auto" ? key : outer.context };
}

/** What `clip` and `clip-path` leave. Unlike `overflow`, they hold every descendant: parallax scripts rely on it. */
function maskOf(style, whole) {
  if (style.clipPath === "inset(50%)") return rectAt(0, 0, 0, 0);
  if (style.clipPath !== "none") return whole;
  if (!style.clip.startsWith("rect") || !["absolute", "fixed"].includes(style.position)) return EVERYWHERE;
  const [top, right, bottom, left] = style.clip.slice("rect(".length).split(",").map(parseFloat);
  const edge = (offset, from, auto) => (Number.isNaN(offset) ? auto : from + offset);
  return {
    left: edge(left, whole.left, whole.left),
    top: edge(top, whole.top, whole.top),
    right: edge(right, whole.left, whole.right),
    bottom: edge(bottom, whole.top, whole.bottom),
  };
}

function clipInside(node, style, whole, clip) {
  if (node.localName === "body" || style.display === "inline" || style.display === "contents") return clip;
  const across = style.overflowX === "visible" ? {} : { left: whole.left, right: whole.right };
  const down = style.overflowY === "visible" ? {} : { top: whole.top, bottom: whole.bottom };
  return overlapOf(clip, { ...EVERYWHERE, ...across, ...down });
}

function addPaint(paint, { clip, opacity, key }, walk) {
  const rect = overlapOf(paint.whole, overlapOf(clip, walk.region));
  if (areaOf(rect)) walk.paints.push({ fill: CLEAR, tint: CLEAR, key, ...paint, rect, opacity });
}

const pictureLabel = (rect) => (areaOf(rect) >= SMALLEST_IMAGE_PX2 ? "image" : "graphic");

/** Adds what the node itself paints. Returns whether that covers its descendants too. */
function addOwnPaints(node, style, whole, state, walk) {
  const surface = surfaceOf(style, whole);
  const add = (paint) => addPaint({ node, whole, part: "all", ...surface, ...paint }, state, walk);
  const button = isButton(node, whole, surface);
  if (isField(node)) {
    const label = button ? "button" : "input";
    add({ label, text: controlText(node, label), type: typeOf(style) });
  } else if (button) {
    const words = readText([node]);
    add({ label: "button", text: words?.text, type: words?.type ?? typeOf(style) });
  } else if (isPicture(node)) {
    add({ label: pictureLabel(whole), picture: true, radius: radiusOf(style, whole) });
  } else {
    if (surface) add({ label: surface.url ? pictureLabel(whole) : "container", part: "box" });
    return false;
  }
  return true;
}

/** A ::before or ::after that is stretched over its frame, as tints on photographs are. */
function addBackdrop(node, style, around, state, walk) {
  const view = node.ownerDocument.defaultView;
  const frame = { absolute: around, fixed: rectAt(0, 0, view.innerWidth, view.innerHeight) }[style?.position];
  if (!frame || style.transform !== "none") return;
  const [left, top, width, height] = [style.left, style.top, style.width, style.height].map(parseFloat);
  const whole = rectAt(frame.left + left, frame.top + top, width, height);
  const surface = areaOf(whole) >= BACKDROP_SHARE * areaOf(frame) && surfaceOf(style, whole);
  if (!surface) return;
  const key = [...state.context, +style.zIndex || 0, POSITIONED, walk.count++];
  const label = surface.url ? pictureLabel(whole) : "container";
  const opacity = state.opacity * style.opacity;
  addPaint({ ...surface, label, node, whole, part: "box", style }, { ...state, key, opacity }, walk);
}

function addText(node, run, state, walk) {
  const words = readText(run);
  if (!words || words.type.ink[3] < FAINT_OPACITY) return;
  const icon = ICON_FONT_TEXT.test(words.text) || LIGATURE_FONT.test(words.type.family);
  const key = [...state.layer, 0, INLINES, walk.count++];
  const paint = { ...words, label: "text", node, run, whole: words.rect, part: "words", key };
  addPaint(icon ? { ...paint, label: "graphic", text: undefined } : paint, state, walk);
}
