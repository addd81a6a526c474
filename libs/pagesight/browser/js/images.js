// The pixels of pictures, read through a canvas. A browser refuses that for other origins, unless they allow it.
import { hexOf, meanOfPixels, scratchCanvas } from "./colours.js";
import { styleOf } from "./looks.js";
import { boxOf, heightOf, rectAt, shareInside, widthOf } from "./rects.js";

const SAMPLE_PX = 8; // enough for a mean colour
const LONGEST_SIDE_PX = 1920; // no screen shows more of one picture
const QUALITY = 0.85;
const SLACK_PX = 1;
const LOAD_TIMEOUT_MS = 10_000;
const KEPT_SOURCES = 256;
const sources = new Map();

export const hasPicture = (paint) => Boolean(paint.picture || paint.url);

/** Where a paint's picture comes from, for messages and caches; nothing for pictures that are drawn in place. */
export const addressOf = ({ picture, node, url }) => (picture ? node.poster || node.currentSrc || node.src : url);

async function decodeImage(address) {
  const image = new Image();
  image.crossOrigin = "anonymous";
  await new Promise((resolve, reject) => {
    Object.assign(image, { onload: resolve, src: address });
    image.onerror = () => reject(new Error("it did not load, or its server does not allow this origin to read it"));
    AbortSignal.timeout(LOAD_TIMEOUT_MS).onabort = () => reject(new Error("it took too long to load"));
  });
  return image;
}

function loadImage(address) {
  if (sources.size >= KEPT_SOURCES) sources.clear();
  if (!sources.has(address)) {
    sources.set(address, decodeImage(address));
    sources.get(address).catch(() => sources.delete(address));
  }
  return sources.get(address);
}

/** An inline <svg> as an image. Style sheets do not reach into an image, so its colours are written on it. */
function svgAddress(svg, whole) {
  const copy = svg.cloneNode(true);
  const copies = [copy, ...copy.querySelectorAll("*")];
  [svg, ...svg.querySelectorAll("*")].forEach((shape, i) => {
    const { color, fill, stroke, strokeWidth } = styleOf(shape);
    Object.assign(copies[i].style, { color, fill, stroke, strokeWidth });
  });
  copy.setAttribute("width", widthOf(whole));
  copy.setAttribute("height", heightOf(whole));
  return `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
}

async function sourceOf(paint) {
  const { localName } = paint.node;
  if (!paint.picture || localName === "img" || paint.node.poster) return loadImage(addressOf(paint));
  if (localName === "svg") return loadImage(svgAddress(paint.node, paint.whole));
  if (localName === "canvas" || localName === "video") return paint.node;
  throw new Error(`a browser does not let scripts read an <${localName}>`);
}

/** Where CSS puts a picture of this natural size, by object-fit and -position or background-size and -position. */
function placeOf(paint, width, height) {
  const style = paint.style ?? styleOf(paint.node);
  const last = (layers) => layers.split(", ").at(-1).split(" ");
  const [size, position] = paint.picture
    ? [style.objectFit === "fill" ? ["100%", "100%"] : [style.objectFit], last(style.objectPosition)]
    : [last(style.backgroundSize), last(style.backgroundPosition)];
  const [across, down] = [widthOf(paint.whole), heightOf(paint.whole)];
  const length = (css = "auto", of) => parseFloat(css) * (css.endsWith("%") ? of / 100 : 1);
  const fit = { cover: Math.max, contain: Math.min, "scale-down": Math.min }[size[0]]?.(across / width, down / height);
  const [scaleX, scaleY] = [length(size[0], across) / width, length(size[1], down) / height];
  const [drawnWidth, drawnHeight] = [width * (fit || scaleX || scaleY || 1), height * (fit || scaleY || scaleX || 1)];
  const left = paint.whole.left + (length(position[0], across - drawnWidth) || 0);
  const top = paint.whole.top + (length(position[1], down - drawnHeight) || 0);
  const repeat = paint.picture ? "no-repeat" : last(style.backgroundRepeat)[0];
  return { rect: rectAt(left, top, drawnWidth, drawnHeight), repeat };
}

/** Whether the page shows a picture just as a design does: covering its box, centred, with nothing over or under. */
function isPlain(paint, { rect }) {
  const [left, top, right, bottom] = ["left", "top", "right", "bottom"].map((side) => rect[side] - paint.rect[side]);
  const centred = Math.abs(left + right) <= SLACK_PX && Math.abs(top + bottom) <= SLACK_PX;
  return (
    centred && Math.abs(Math.max(left, top)) <= SLACK_PX && paint.opacity === 1 && !paint.tint[3] && !paint.fill[3]
  );
}

/** The part `frame` of a picture as the page places and tints it, on a canvas whose longer side is `side`. */
function drawPicture(paint, { source, width, height, rect, repeat }, frame, side) {
  const scale = side / Math.max(widthOf(frame), heightOf(frame));
  const pen = scratchCanvas(...[widthOf(frame), heightOf(frame)].map((length) => Math.round(length * scale) || 1));
  const flood = (fillStyle) => Object.assign(pen, { fillStyle }).fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  const [left, top] = [(rect.left - frame.left) * scale, (rect.top - frame.top) * scale];
  const [drawnWidth, drawnHeight] = [widthOf(rect) * scale, heightOf(rect) * scale];
  Object.assign(pen, { globalAlpha: paint.opacity, imageSmoothingQuality: "medium" });
  flood(hexOf(paint.fill));
  if (repeat.startsWith("repeat") && shareInside(frame, rect) < 1) {
    const tiles = pen.createPattern(source, repeat);
    tiles.setTransform(new DOMMatrix([drawnWidth / width, 0, 0, drawnHeight / height, left, top]));
    flood(tiles);
  } else pen.drawImage(source, left, top, drawnWidth, drawnHeight);
  flood(hexOf(paint.tint));
  return pen;
}

/**
 * A paint's picture as {colour, key, encode}: its mean colour, a key that is the same wherever the same file would
 * result (none for a canvas or a video), and a function that makes that file. Rejects if it cannot be read.
 */
export async function readPicture(paint) {
  const source = await sourceOf(paint);
  const width = source.naturalWidth || source.videoWidth || source.width || widthOf(paint.whole);
  const height = source.naturalHeight || source.videoHeight || source.height || heightOf(paint.whole);
  const placed = { source, width, height, ...placeOf(paint, width, height) };
  const sample = drawPicture(paint, placed, paint.rect, SAMPLE_PX);
  const colour = meanOfPixels(sample.getImageData(0, 0, sample.canvas.width, sample.canvas.height).data);
  // A plain picture is sent whole, so one file serves every size and shape that it is shown in.
  const plain = isPlain(paint, placed);
  const frame = plain ? placed.rect : paint.rect;
  const side = Math.min(LONGEST_SIDE_PX, Math.max(widthOf(frame), heightOf(frame), ...(plain ? [width, height] : [])));
  const recipe = [boxOf(placed.rect, frame), boxOf(frame, frame), placed.repeat, paint.fill, paint.tint, paint.opacity];
  return {
    colour,
    key: source.localName === "img" ? (plain ? "" : JSON.stringify(recipe)) + source.src : undefined,
    encode: () =>
      drawPicture(paint, placed, frame, side).canvas.convertToBlob({ type: "image/webp", quality: QUALITY }),
  };
}
