// Pointer work on the canvas: selecting, moving, resizing and dragging a selection rectangle.

import { bottom, bounds, encloses, holds, right, shifted, spanning } from "../model/boxes.js";
import { choose, mayMove, selected, SMALLEST_PX } from "../model/commands.js";
import { holderOf, move, resize, settle } from "../model/edits.js";
import { edit, set, state } from "../model/store.js";
import { boxOf, findAll, outermost, painted, ROOT, withContents, withGroups } from "../model/tree.js";
import { editWording } from "../panels/inspector.js";
import { ALL_LINES, snap } from "./snapping.js";

const DRAG_FROM_PX = 3; // on screen, as is the next
const SNAP_PX = 6;

export function listenForGestures(stage, sheet) {
  function pointOf({ clientX, clientY }) {
    const { left, top } = sheet.getBoundingClientRect();
    return { x: (clientX - left) / state.scale, y: (clientY - top) / state.scale };
  }

  stage.onpointerdown = (down) => {
    const onScrollbar =
      down.target === stage && (down.offsetX >= stage.clientWidth || down.offsetY >= stage.clientHeight);
    if (down.button !== 0 || !down.isPrimary || onScrollbar) return;
    stage.focus({ preventScroll: true }); // first, so that a field that is being typed in commits to its own element
    const start = pointOf(down);
    const gesture = begin(down, start);
    const listening = new AbortController();
    const on = (type, listener) => addEventListener(type, listener, { signal: listening.signal, capture: true });
    const cancel = () => (listening.abort(), set({ draft: null }));
    let dragging = false;

    on("pointermove", (event) => {
      const point = pointOf(event);
      const [dx, dy] = [Math.round(point.x - start.x), Math.round(point.y - start.y)];
      if (!dragging && Math.hypot(dx, dy) * state.scale < DRAG_FROM_PX) return;
      if (!dragging && gesture.allowed?.() === false) return cancel();
      dragging = true;
      gesture.drag(dx, dy, event);
    });
    on("pointerup", () => {
      (dragging ? gesture.drop : gesture.click)?.();
      cancel();
    });
    on("pointercancel", cancel);
    on("keydown", (event) => {
      event.stopPropagation(); // an edit in the middle of a drag would be lost when it ends
      if (event.key === "Escape") cancel();
    });
  };

  stage.ondblclick = (event) => {
    const element = elementAt(pointOf(event));
    if (!element) return;
    choose([element.id]);
    editWording();
  };
}

const elementAt = (point) => painted(state.doc.design).findLast(({ box }) => holds(box, point));

function begin(event, start) {
  if (event.target.dataset.handle) return resizing(selected()[0], event.target.dataset.handle);
  const element = elementAt(start);
  const adding = event.shiftKey || event.ctrlKey || event.metaKey;
  const ids = element ? withGroups(state.doc.design, [element.id]) : [];
  const click = () => choose(ids, adding);
  // A locked picture or container is a backdrop: dragging over it selects what lies on it.
  const backdrop = element?.lock === "both" && ["image", "container"].includes(element.label);
  if (!element || backdrop || event.ctrlKey || event.metaKey) return { ...selecting(start, adding), click };
  if (state.selection.includes(element.id)) return { ...moving(), click };
  choose(ids, adding);
  return moving();
}

/** A function that snaps a box to everything except `ids` and their contents. Holding Alt switches it off. */
function snapper(design, ids) {
  const excluded = withContents(design, ids);
  const others = [boxOf(design, ROOT), ...design.elements.filter(({ id }) => !excluded.has(id)).map(({ box }) => box)];
  return (box, lines, event) => snap(box, lines, event.altKey ? [] : others, SNAP_PX / state.scale);
}

function moving() {
  const { design } = state.doc;
  const ids = withGroups(design, state.selection);
  const box = bounds(findAll(design, ids).map((element) => element.box));
  const snapped = snapper(design, ids);
  return {
    allowed: () => mayMove(ids),
    drag(dx, dy, event) {
      const straight = event.shiftKey && (Math.abs(dx) > Math.abs(dy) ? "x" : "y");
      const lines = { x: straight === "y" ? [] : ALL_LINES, y: straight === "x" ? [] : ALL_LINES };
      [dx, dy] = [straight === "y" ? 0 : dx, straight === "x" ? 0 : dy];
      const { x, y, guides } = snapped(shifted(box, dx, dy), lines, event);
      const moved = move(design, ids, Math.round(dx + x), Math.round(dy + y));
      const [first] = outermost(moved, ids);
      const holder = holderOf(moved, first, ids);
      set({ draft: { design: moved, guides, target: holder !== first.parent && holder } });
    },
    drop: () => edit(settle(state.draft.design, ids)),
  };
}

/** `handle` names the sides that move, as compass points. Shift keeps the shape. */
function resizing({ id, box }, handle) {
  const { design } = state.doc;
  const snapped = snapper(design, [id]);
  const [north, east, south, west] = [..."nesw"].map((side) => handle.includes(side));
  const lines = { x: west ? [0] : east ? [1] : [], y: north ? [0] : south ? [1] : [] };

  function stretched(dx, dy, keepShape) {
    const width = Math.max(SMALLEST_PX, box.width + (east - west) * dx);
    const free = keepShape ? Math.round((width * box.height) / box.width) : box.height + (south - north) * dy;
    const height = Math.max(SMALLEST_PX, free);
    return { x: west ? right(box) - width : box.x, y: north ? bottom(box) - height : box.y, width, height };
  }

  return {
    drag(dx, dy, event) {
      const keepShape = event.shiftKey && handle.length === 2;
      const { x, y, guides } = snapped(stretched(dx, dy, keepShape), keepShape ? { ...lines, y: [] } : lines, event);
      set({ draft: { design: resize(design, id, stretched(dx + x, dy + y, keepShape)), guides } });
    },
    drop: () => edit(state.draft.design),
  };
}

function selecting(start, adding) {
  const { design } = state.doc;
  const kept = adding ? state.selection : [];
  return {
    drag(dx, dy) {
      const marquee = spanning(start, { x: start.x + dx, y: start.y + dy });
      const inside = design.elements.filter(({ box }) => encloses(marquee, box)).map(({ id }) => id);
      const ids = outermost(design, inside).map(({ id }) => id);
      set({ draft: { design, marquee }, selection: withGroups(design, [...kept, ...ids]) });
    },
  };
}
