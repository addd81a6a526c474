// The CSS that makes each kind of node take the size and look that a layout gives it.
import { px } from "./flex.js";
import { heightOf } from "./rects.js";

const LONGEST_UNBROKEN_PX = 280; // a line of text this short fits any phone
const LONE_LINE_HEIGHTS = [1, 1.5]; // as multiples of the font size; the line may yet wrap on a phone
const WRAP_SLACK_PX = 1; // on each side: a box is rounded, and a line that misses by a hair would wrap
const PHONE_HEADLINE_PX = 32;

/** Cancels whatever placed a node in its old surroundings. */
export const UNPLACED = {
  display: "block",
  "box-sizing": "border-box",
  float: "none",
  inset: "auto",
  transform: "none",
  order: "0",
  height: "auto",
  "min-width": "0",
  "min-height": "0",
  "max-height": "none",
};
export const FILLING = {
  ...UNPLACED,
  position: "absolute",
  inset: "0",
  width: "100%",
  height: "100%",
  "max-width": "none",
  margin: "0",
  "object-fit": "cover",
};
export const BARE = { padding: "0", border: "0", "text-indent": "0", overflow: "visible", "overflow-wrap": "anywhere" };
/** One cell for a surface's children. Its ::before and ::after fall into rows of no height. */
export const SURFACE = {
  display: "grid",
  grid: "auto / minmax(0, 1fr)",
  "grid-auto-rows": "0",
  gap: "0",
  "place-items": "normal",
  isolation: "isolate", // so that a tint with a negative z-index stays above the picture
  padding: "0",
};

const isOneLine = ({ box, font_size, style }) => box.height < font_size * (1 + (style?.line_height ?? 1));
export const isUnbroken = (element) =>
  element?.label === "text" && isOneLine(element) && element.box.width <= LONGEST_UNBROKEN_PX;

export const pictureRules = ({ box }) => ({
  "aspect-ratio": `${box.width} / ${box.height}`,
  "max-height": px(box.height),
  "object-fit": "cover",
});

export const centredRules = ({ box }) => ({
  height: px(box.height),
  padding: "0",
  "text-align": "center",
  "align-content": "center",
  "line-height": "normal",
});

/** For a picture, button or field, which moves in one piece. */
export function wholeRules(element, paint) {
  if (paint.picture) return pictureRules(element);
  return element.label === "button" ? centredRules(element) : { height: px(element.box.height) };
}

/**
 * A text's box is tight around its lines. Its CSS box has the leading above and below too: that is the `outset`.
 * `noted.type` is its node's computed type from before anything moved.
 */
export function textRules(element, paint, flex, noted) {
  const { box, font_size: size = paint.type.size, style } = element;
  const measured = heightOf(paint.whole) / paint.type.size; // in ems
  const lone = Math.min(LONE_LINE_HEIGHTS[1], Math.max(LONE_LINE_HEIGHTS[0], box.height / size));
  const leading = isOneLine(element) ? lone : paint.type.leading || measured / paint.lines;
  const trim = isOneLine(element) ? 0 : ((paint.lines * leading - measured) * size) / 2;
  const slack = isUnbroken(element) ? 0 : WRAP_SLACK_PX;
  const wrapping = noted.type["white-space"].startsWith("pre") ? "pre-wrap" : "normal";
  // The text's size is that of its longest piece, such as a <small>, which may be relative to the node's own.
  const own = parseFloat(noted.type["font-size"]) / paint.type.size || 1;
  const rules = {
    "font-size": flex.fluid(size * own, PHONE_HEADLINE_PX),
    "line-height": (leading / own).toFixed(4),
    height: isUnbroken(element) ? px(box.height) : "auto",
    "min-height": px(box.height + 2 * trim),
    "text-align": style?.text_align ?? "start",
    "white-space": isUnbroken(element) ? "nowrap" : wrapping,
  };
  return { rules, outset: [trim, slack, trim, slack] };
}

/** The colours and type size that attention goals or a narrower canvas have changed. */
export function changedLooks({ label, color, font_size, style }, was) {
  const fill = label === "button" || label === "input" || (label === "container" && !was.image);
  return {
    ...(color && color !== was.color && label === "text" && { color }),
    ...(color && color !== was.color && fill && { background: color }),
    ...(style?.ink && style.ink !== was.style.ink && { color: style.ink }),
    ...(font_size && was.font_size && font_size !== was.font_size && { "font-size": px(font_size) }),
  };
}
