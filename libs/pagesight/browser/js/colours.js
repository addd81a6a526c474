// Colours as [red, green, blue, alpha]: channels 0 to 255, alpha 0 to 1.

export const CLEAR = [0, 0, 0, 0];
export const WHITE = [255, 255, 255, 1];
const SRGB = /^rgba?\(([\d.]+), ([\d.]+), ([\d.]+)(?:, ([\d.]+))?\)$/;
const ANY_COLOUR = /\b(?:rgba?|(?:ok)?l(?:ab|ch)|color)\([^()]*\)/g;
const converted = new Map();

export const scratchCanvas = (width, height) =>
  new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });

/** A computed colour. The browser converts those in other spaces, such as oklch(). */
export function parseColour(css) {
  const match = SRGB.exec(css);
  if (match) return [+match[1], +match[2], +match[3], +(match[4] ?? 1)];
  if (!converted.has(css)) {
    const pen = scratchCanvas(1, 1);
    pen.fillStyle = "transparent";
    pen.fillStyle = css;
    pen.fillRect(0, 0, 1, 1);
    converted.set(css, meanOfPixels(pen.getImageData(0, 0, 1, 1).data));
  }
  return converted.get(css);
}

export const faded = ([red, green, blue, alpha], opacity) => [red, green, blue, alpha * opacity];

/** `top` laid on `under`. */
export function blend(top, under) {
  const showing = under[3] * (1 - top[3]);
  const alpha = top[3] + showing;
  return alpha ? [0, 1, 2].map((c) => (top[c] * top[3] + under[c] * showing) / alpha).concat(alpha) : CLEAR;
}

function meanColour(colours) {
  const weight = colours.reduce((sum, colour) => sum + colour[3], 0);
  if (!weight) return CLEAR;
  const channel = (c) => colours.reduce((sum, colour) => sum + colour[c] * colour[3], 0) / weight;
  return [channel(0), channel(1), channel(2), weight / colours.length];
}

export function meanOfPixels(data) {
  const pixel = (_, i) => [data[4 * i], data[4 * i + 1], data[4 * i + 2], data[4 * i + 3] / 255];
  return meanColour(Array.from({ length: data.length / 4 }, pixel));
}

/** The mean of the stops in a computed `background-image`; clear if it has no gradient. */
export const gradientColour = (css) =>
  meanColour((css.replace(/url\(".*?"\)/g, "").match(ANY_COLOUR) ?? []).map(parseColour));

export function hexOf([red, green, blue, alpha]) {
  const digits = [red, green, blue, 255 * alpha].map((value) => Math.round(value).toString(16).padStart(2, "0"));
  return `#${digits.slice(0, digits[3] === "ff" ? 3 : 4).join("")}`;
}
