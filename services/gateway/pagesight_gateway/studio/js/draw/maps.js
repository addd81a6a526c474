// A saliency map as a heatmap or as fog, on the same colour scales as the API's own pictures.

// Density, as a multiple of evenly spread attention, then red, green, blue and opacity.
const SCALES = {
  heatmap: [
    [0, 40, 70, 220, 0],
    [0.5, 40, 70, 220, 0],
    [1, 30, 120, 240, 80],
    [2, 20, 200, 170, 125],
    [3, 120, 220, 50, 145],
    [4.5, 255, 220, 30, 160],
    [7, 255, 110, 20, 170],
    [10, 225, 20, 40, 180],
  ],
  fog: [
    [0, 12, 16, 28, 240],
    [0.5, 12, 16, 28, 225],
    [1.5, 12, 16, 28, 110],
    [3, 12, 16, 28, 0],
  ],
};

/** Draw one pixel for each cell of `map`; the browser smooths it when it stretches the canvas over the page. */
export function drawMap(canvas, map, kind) {
  const [width, height, stops] = [map[0].length, map.length, SCALES[kind]];
  const picture = new ImageData(width, height);
  map.flat().forEach((probability, cell) => {
    const density = Math.min(probability * width * height, stops.at(-1)[0]);
    const next = Math.max(
      1,
      stops.findIndex(([from]) => from >= density),
    );
    const [low, high] = [stops[next - 1], stops[next]];
    const share = (density - low[0]) / (high[0] - low[0]);
    for (let channel = 1; channel <= 4; channel += 1) {
      picture.data[4 * cell + channel - 1] = low[channel] + share * (high[channel] - low[channel]);
    }
  });
  Object.assign(canvas, { width, height }).getContext("2d").putImageData(picture, 0, 0);
  return canvas;
}
