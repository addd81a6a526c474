// Fonts and line fitting for the canvas. The defaults are those of the server's renderer (pagesight.text).

const STANDS_FOR = [
  ["Inter", /^(inter|system-ui|ui-sans-serif|-apple-system|verdana|open sans|montserrat|poppins|(noto|dejavu) sans)$/i],
  ["Arimo", /^(arimo|arial|helvetica( neue)?|liberation sans|sans-serif)$/i],
  ["Tinos", /^(tinos|times( new roman)?|georgia|(ui-)?serif)$/i],
  ["Cousine", /^(cousine|courier( new)?|(ui-)?monospace)$/i],
];
const HEADING_FROM_PX = 28;
const SMALLEST_PX = 7;
const SHRINK_STEP = 0.96;
const TIGHTEST_SPACING = 1.1;
const INSET_PX = { button: 4, input: 12 };

const ruler = document.createElement("canvas").getContext("2d");

/** Text is measured as it is drawn, so the fonts must be there first. */
export const loadFonts = () => Promise.all([...document.fonts].map((face) => face.load()));

export function familyOf({ style }) {
  const names = (style?.font_family ?? "").split(",").map((name) => name.replace(/^[ "']+|[ "']+$/g, ""));
  return names.map((name) => STANDS_FOR.find(([, known]) => known.test(name))?.[0]).find(Boolean) ?? "Inter";
}

export function weightOf({ style, label, heading, font_size }) {
  return style?.font_weight ?? (label === "button" ? 600 : heading || font_size >= HEADING_FROM_PX ? 700 : 400);
}

export function sizeOf({ font_size, label, lines = 1, box }) {
  return font_size ?? (label === "text" ? Math.min(box.height / lines / 1.3, 56) : Math.min(box.height * 0.38, 20));
}

function spacingOf(element, size) {
  return element.style?.line_height ?? 1.5 - 0.35 * Math.min(Math.max((size - 16) / 24, 0), 1);
}

/** The element's text as rows of `[advance, advance with its space]` pieces, in em. */
function measure(element) {
  const em = 100;
  ruler.font = `${weightOf(element)} ${em}px ${familyOf(element)}`;
  ruler.letterSpacing = `${((element.style?.letter_spacing ?? 0) / sizeOf(element)) * em}px`;
  const advance = (text) => ruler.measureText(text).width / em;
  const pieces =
    /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}] ?|[^\s\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}-]+-* ?|-+ ?/gu;
  const rows = element.text.trim().split(/\r\n?|\n/);
  return rows.map((row) => (row.match(pieces) ?? []).map((piece) => [advance(piece.trimEnd()), advance(piece)]));
}

function countLines(rows, room) {
  let lines = rows.length;
  for (const row of rows) {
    let pen = 0;
    for (const [advance, withSpace] of row) {
      if (pen && pen + advance > room) [lines, pen] = [lines + 1, 0];
      lines += Math.max(0, Math.ceil(advance / room) - 1);
      pen += withSpace;
    }
  }
  return lines;
}

/** How to set the text so that it stays in its box: `{size, lines, pitch, inset, top}`, in pixels. */
export function fitText(element) {
  const { width, height } = element.box;
  const rows = measure(element);
  const inset = Math.min(INSET_PX[element.label] ?? 0, width / 10);
  const linesAt = (size) => countLines(rows, (width - 2 * inset + 0.01) / size);
  const held = (size) =>
    Math.max(1, Math.floor(height / (size * Math.min(TIGHTEST_SPACING, spacingOf(element, size))) + 0.2));
  let size = Math.min(sizeOf(element), height / 0.7);
  const kept = element.lines ?? (inset ? 1 : Infinity);
  const most = linesAt(size * 0.82) <= kept ? kept : Infinity;
  while (size > SMALLEST_PX && linesAt(size) > Math.min(held(size), most)) size *= SHRINK_STEP;
  const lines = Math.min(linesAt(size), held(size));
  const pitch = Math.min(spacingOf(element, size) * size, height / lines);
  const slack = height - pitch * lines;
  return { size, lines, pitch, inset, top: element.label === "text" && slack > pitch ? 0 : slack / 2 };
}

/** The box that shows the text at its full size. A single line widens as far as `room` before it wraps. */
export function boxForText(element, room) {
  const rows = measure(element);
  const { box } = element;
  const size = sizeOf(element);
  const pitch = size * spacingOf(element, size);
  const unwrapped = Math.ceil(size * Math.max(...rows.map((row) => row.reduce((sum, piece) => sum + piece[1], 0)))) + 1;
  if (element.label !== "text") return { ...box, width: Math.max(box.width, Math.min(unwrapped + 2 * size, room)) };
  const width = box.height < 1.5 * pitch ? Math.max(box.width, Math.min(unwrapped, room)) : box.width;
  return { ...box, width, height: Math.ceil(countLines(rows, width / size) * pitch) };
}
