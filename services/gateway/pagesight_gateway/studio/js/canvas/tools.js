// The toolbar over the canvas: the view, actions on the selection, and zoom.

import { clamp } from "../model/boxes.js";
import * as commands from "../model/commands.js";
import { set, state, watch } from "../model/store.js";
import { button, fill, h, segmented } from "../ui/dom.js";
import { ZOOM_RANGE } from "./stage.js";

const ZOOM_STEP = 1.25;
export const VIEWS = {
  design: ["Design", "design"],
  heatmap: ["Heatmap", "heatmap"],
  fog: ["Fog", "fog"],
  gaze: ["Gaze", "gaze"],
};

export function mountTools(host) {
  const views = segmented("View", VIEWS, (view) => set({ view }));
  const actions = h("div.cluster.tight", { role: "group", "aria-label": "Selection" });
  const zoomBy = (factor) => () => set({ zoom: clamp(state.scale * factor, ...ZOOM_RANGE) });
  const level = h("button.button.quiet.level", {
    type: "button",
    title: "Fit the page",
    onclick: () => set({ zoom: null }),
  });
  const zoom = h(
    "div.cluster.tight.zoom",
    button("Zoom out", zoomBy(1 / ZOOM_STEP), { glyph: "minus", bare: true }),
    level,
    button("Zoom in", zoomBy(ZOOM_STEP), { glyph: "plus", bare: true }),
  );
  host.append(views.node, actions, zoom);

  watch(
    (now) => [now.view],
    () => views.show(state.view),
  );
  watch(
    (now) => [now.scale],
    () => fill(level, `${Math.round(100 * state.scale)}%`),
  );
  watch(
    (now) => [now.selection, now.doc.design],
    () => fill(actions, selectionButtons()),
  );
}

function selectionButtons() {
  const count = state.selection.length;
  const action = (label, glyph, run, more) => button(label, run, { glyph, bare: true, disabled: !count, ...more });
  const grouped = commands.isGrouped();
  return [
    action("Lock", "lock", commands.toggleLock, { "aria-pressed": commands.isLocked() }),
    action("Group", "group", commands.toggleGroup, { "aria-pressed": grouped, disabled: count < 2 && !grouped }),
    action("Bring to front", "front", commands.toFront),
    action("Send to back", "back", commands.toBack),
    action("Duplicate", "copy", commands.duplicate),
    action("Delete", "remove", commands.remove),
  ];
}
