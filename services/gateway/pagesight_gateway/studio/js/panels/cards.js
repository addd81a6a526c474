// A layout as a small picture that grows when it is pointed at, and is applied when it is clicked.

import { thumbnail } from "../draw/page.js";
import { clamp } from "../model/boxes.js";
import { h, px } from "../ui/dom.js";

const PREVIEW = { width: 620, height: 460 };
const GAP_PX = 12;
const TALLEST_SHAPE = 1.6; // a card shows this much of a long page, as height over width

const preview = document.body.appendChild(h("div.preview", { hidden: true, "aria-hidden": true }));
addEventListener("keydown", ({ key }) => key === "Escape" && hidePreview());

export const hidePreview = () => (preview.hidden = true);

export function layoutCard(design, label, { width, height }, apply) {
  const { canvas } = design;
  const top = { ...design, canvas: { ...canvas, height: Math.min(canvas.height, canvas.width * TALLEST_SHAPE) } };
  const enlarge = () => showPreview(design, card);
  const card = h(
    "button.card",
    {
      type: "button",
      "aria-label": label,
      "data-key": label,
      onclick: () => (hidePreview(), apply()),
      onpointerenter: enlarge,
      onfocus: () => card.matches(":focus-visible") && enlarge(),
      onpointerleave: hidePreview,
      onblur: hidePreview,
    },
    thumbnail(top, width, height),
  );
  return card;
}

/** Above the card if there is room, and otherwise to its left. */
function showPreview(design, card) {
  preview.replaceChildren(
    thumbnail(design, Math.min(PREVIEW.width, innerWidth / 2), Math.min(PREVIEW.height, innerHeight / 2)),
  );
  preview.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = preview;
  const from = card.getBoundingClientRect();
  const above = card.closest("main") && from.top > height + 2 * GAP_PX;
  const left = above ? from.left + (from.width - width) / 2 : from.left - width - 2 * GAP_PX;
  const top = above ? from.top - height - GAP_PX : from.top + (from.height - height) / 2;
  preview.style.left = px(clamp(left, GAP_PX, innerWidth - width - GAP_PX));
  preview.style.top = px(clamp(top, GAP_PX, innerHeight - height - GAP_PX));
}
