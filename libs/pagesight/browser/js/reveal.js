// Content that a page keeps invisible until the visitor scrolls to it. It belongs in a design of the whole page.
import { styleOf } from "./looks.js";
import { areaOf, rectOf, shareInside } from "./rects.js";

export const REVEALED = { opacity: "1", visibility: "visible", transform: "none" };
const UNZOOMED = { transform: "scale(1)", scale: "1" };
const STACKED_SHARE = 0.5; // a node that lies this much on a sibling is a slide, not the next section

const isInvisible = (style) => +style.opacity === 0 || style.visibility === "hidden";

function isSlide(node, rect) {
  const shown = (other) => other !== node && !isInvisible(styleOf(other));
  const covers = (other) => shareInside(rect, rectOf(other.getBoundingClientRect())) > STACKED_SHARE;
  return [...node.parentElement.children].some((other) => shown(other) && covers(other));
}

/** The invisible nodes below the viewport that hold a place in the flow, unlike menus and hover effects. */
export function awaitingScroll(parent) {
  const fold = parent.ownerDocument.defaultView.innerHeight;
  return [...parent.children].flatMap((node) => {
    const style = styleOf(node);
    if (style.display === "none" || style.position === "absolute" || style.position === "fixed") return [];
    if (!isInvisible(style)) return awaitingScroll(node);
    const rect = rectOf(node.getBoundingClientRect());
    return areaOf(rect) && rect.bottom > fold && !isSlide(node, rect) ? [node, ...awaitingScroll(node)] : [];
  });
}

/**
 * Calls `read` with the `waiting` nodes shown, and without the zoom that an editor puts on `root` or its ancestors.
 * Animations do that without touching the DOM, and they end before a frame is drawn.
 */
export function whileRevealed(root, waiting, read) {
  const hold = (node, look) => node.animate([look, look], { duration: Infinity });
  const holds = waiting.map((node) => hold(node, REVEALED));
  for (let node = root; node; node = node.parentElement) {
    const { transform, scale } = styleOf(node);
    if (transform !== "none" || scale !== "none") holds.push(hold(node, UNZOOMED));
  }
  try {
    return read();
  } finally {
    for (const animation of holds) animation.cancel();
  }
}
