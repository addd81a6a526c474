// Content that a page keeps invisible until the visitor scrolls to it. It belongs in a design of the whole page.
import { styleOf } from "./looks.js";
import { areaOf, rectOf, shareInside } from "./rects.js";

export const REVEALED = { opacity: "1", visibility: "visible", transform: "none" };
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

/** Calls `read` while `nodes` are shown. An animation does that without touching the DOM, and no frame is drawn. */
export function whileRevealed(nodes, read) {
  const holds = nodes.map((node) => node.animate([REVEALED, REVEALED], { duration: Infinity }));
  try {
    return read();
  } finally {
    for (const hold of holds) hold.cancel();
  }
}
