// The canvas: the page, the attention over it, and the marks that editing needs.

import { attentionIsCurrent } from "../attention.js";
import { playGaze } from "../draw/gaze.js";
import { drawMap } from "../draw/maps.js";
import { PageView } from "../draw/page.js";
import { clamp } from "../model/boxes.js";
import { set, state, watch } from "../model/store.js";
import { fill, h, px } from "../ui/dom.js";
import { listenForGestures } from "./gestures.js";
import { editingMarks } from "./marks.js";

const MARGIN_PX = 24;
const FITS_WHOLE_UP_TO = 1.8; // a first screen that would overflow by more than this is fitted by its width alone
export const ZOOM_RANGE = [0.1, 4];

export function mountStage(stage) {
  const page = new PageView();
  const cover = h("canvas.cover");
  const marks = h("div.marks");
  const sheet = h("div.sheet", page.node, cover, marks);
  const frame = h("div.frame", sheet);
  page.node.ariaHidden = true; // the layers panel tells a screen reader the same, in order
  stage.append(frame);

  function fit() {
    const { width, height, viewport_height: screen = height } = state.doc.design.canvas;
    const across = Math.min(1, (stage.offsetWidth - 2 * MARGIN_PX) / width);
    const down = (stage.offsetHeight - 2 * MARGIN_PX) / Math.min(height, screen);
    const fitted = across < down * FITS_WHOLE_UP_TO ? Math.min(across, down) : across;
    const scale = clamp(state.zoom ?? fitted, ...ZOOM_RANGE);
    Object.assign(frame.style, { width: px(width * scale), height: px(height * scale) });
    sheet.style.setProperty("--scale", scale);
    set({ scale });
  }

  let stopGaze;
  function showAttention() {
    const { view, attention, scale, doc } = state;
    const sameSize = ["width", "height"].every((side) => attention?.design.canvas[side] === doc.design.canvas[side]);
    stopGaze?.();
    cover.hidden = view === "design" || !attention?.analysis || !sameSize;
    cover.dataset.view = view;
    if (cover.hidden) return;
    if (view === "gaze") stopGaze = playGaze(cover, attention.analysis, scale);
    else drawMap(cover, attention.analysis.map, view);
  }

  const shown = (now) => now.draft?.design ?? now.doc.design;
  new ResizeObserver(fit).observe(stage, { box: "border-box" });
  watch((now) => [now.zoom, now.doc.design.canvas], fit);
  watch(
    (now) => [shown(now)],
    () => page.draw(shown(state)),
  );
  watch((now) => [now.view, now.attention, now.scale, now.doc.design.canvas], showAttention);
  watch(
    () => [attentionIsCurrent()],
    () => (cover.ariaBusy = !attentionIsCurrent()),
  );
  watch(
    (now) => [now.doc, now.draft, now.selection, now.attention],
    () => fill(marks, editingMarks(shown(state))),
  );
  listenForGestures(stage, sheet);
}
