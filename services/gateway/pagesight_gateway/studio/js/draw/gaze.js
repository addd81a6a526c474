// Simulated viewers' eyes moving over the page: one numbered path at a time, with the other viewers as dots.

const REST_MS = 1200; // on the finished path, before the next viewer's begins
const MOST_PIXELS = 3_000_000;
const GLIDE_MS = 120; // a real saccade is too quick to follow
const INK = "#4f46e5";
const CROWD = "#f43f5eb0";

/** Play the paths of `analysis` on `canvas` until the returned function is called. `scale` is the page's zoom. */
export function playGaze(canvas, { paths, width, height, seconds }, scale) {
  const density = Math.min(scale * devicePixelRatio, Math.sqrt(MOST_PIXELS / (width * height)));
  Object.assign(canvas, { width: Math.ceil(width * density), height: Math.ceil(height * density) });
  const context = canvas.getContext("2d");
  const screens = [...Map.groupBy(paths, (path) => path.screen).values()];
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const [start, round] = [performance.now(), seconds * 1000 + REST_MS];
  let request;

  function frame() {
    const elapsed = performance.now() - start;
    const time = still ? round : elapsed % round;
    context.reset();
    context.scale(density, density);
    for (const viewers of screens) {
      if (time < seconds * 1000) drawCrowd(context, viewers, time, 1 / scale);
      drawPath(context, viewers[Math.floor(elapsed / round) % viewers.length].fixations, time, 1 / scale);
    }
    if (!still) request = requestAnimationFrame(frame);
  }

  frame();
  return () => cancelAnimationFrame(request);
}

function eyeAt(fixations, time) {
  const index = fixations.findLastIndex((fixation) => fixation.start_ms <= time);
  const [from, to] = [fixations[index - 1] ?? fixations[index], fixations[index]];
  if (!to) return null;
  const share = Math.min(1, (time - to.start_ms) / GLIDE_MS);
  return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
}

function disc(context, { x, y }, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
  context.stroke();
}

/** `unit` is one screen pixel in page pixels, so that marks keep their size at any zoom. */
function drawCrowd(context, viewers, time, unit) {
  Object.assign(context, { fillStyle: CROWD, strokeStyle: "#ffffffc0", lineWidth: unit });
  for (const eye of viewers.map(({ fixations }) => eyeAt(fixations, time))) if (eye) disc(context, eye, 4 * unit);
}

function drawPath(context, fixations, time, unit) {
  const seen = fixations.filter((fixation) => fixation.start_ms <= time);
  context.beginPath();
  for (const { x, y } of seen) context.lineTo(x, y);
  Object.assign(context, { strokeStyle: "#ffffffb0", lineWidth: 4 * unit, lineJoin: "round" }).stroke();
  Object.assign(context, { strokeStyle: INK, lineWidth: 2 * unit }).stroke();
  Object.assign(context, { font: `600 ${11 * unit}px Inter`, textAlign: "center", textBaseline: "middle" });
  seen.forEach((fixation, index) => {
    const dwell = Math.min(fixation.duration_ms, time - fixation.start_ms);
    Object.assign(context, { fillStyle: `${INK}e0`, strokeStyle: "#ffffff", lineWidth: 1.5 * unit });
    disc(context, fixation, (7 + Math.sqrt(dwell) / 4) * unit);
    Object.assign(context, { fillStyle: "#ffffff" }).fillText(index + 1, fixation.x, fixation.y);
  });
}
