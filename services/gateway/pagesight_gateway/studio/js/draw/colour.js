// Reading any CSS colour, by letting the browser paint it.

const WHITE_INK_BELOW = 0.354; // the luminance at which the server's renderer turns from white ink to dark
const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
const known = new Map();

/** The colour as it looks on `backdrop`, as `#rrggbb`. */
export function flatten(colour, backdrop = "#ffffff") {
  const key = `${colour} on ${backdrop}`;
  if (!known.has(key)) {
    for (const layer of [backdrop, colour ?? "transparent"])
      Object.assign(pixel, { fillStyle: layer }).fillRect(0, 0, 1, 1);
    const channels = [...pixel.getImageData(0, 0, 1, 1).data.subarray(0, 3)];
    known.set(key, `#${channels.map((value) => value.toString(16).padStart(2, "0")).join("")}`);
  }
  return known.get(key);
}

/** A readable ink for a flattened colour. */
export function inkOn(surface) {
  const [red, green, blue] = [1, 3, 5].map(
    (at) => ((parseInt(surface.slice(at, at + 2), 16) / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue < WHITE_INK_BELOW ? "#ffffff" : "#111827";
}
