// What can be done to the selection. The keyboard, the toolbar and the panels all call these.

import { toast } from "../ui/messages.js";
import * as edits from "./edits.js";
import { edit, set, state } from "./store.js";
import { findAll, nameOf, placeLocked, sizeLocked, withContents, withGroups } from "./tree.js";

export const SMALLEST_PX = 4;

export const selected = () => findAll(state.doc.design, state.selection);
export const isGrouped = () => selected().some((element) => element.group);
export const isLocked = () => selected().some((element) => element.lock);

export function choose(ids, adding = false) {
  const { selection } = state;
  if (!adding) return set({ selection: ids });
  const rest = selection.filter((id) => !ids.includes(id));
  set({ selection: ids.every((id) => selection.includes(id)) ? rest : [...rest, ...ids] });
}

/** Whether these elements may move. If not, the user is told why. */
export function mayMove(ids) {
  const { design } = state.doc;
  return unlocked(findAll(design, [...withContents(design, ids)]).find(placeLocked));
}

export const mayResize = (ids) => unlocked(findAll(state.doc.design, ids).find(sizeLocked));

function unlocked(locked) {
  if (locked) toast(`“${nameOf(locked)}” is locked. Select it and press L to unlock it.`);
  return !locked;
}

function onSelection(apply, options) {
  if (state.selection.length) edit(apply(state.doc.design, state.selection), options);
}

export function nudge(dx, dy) {
  const ids = withGroups(state.doc.design, state.selection);
  if (!mayMove(ids)) return;
  onSelection((design) => edits.settle(edits.move(design, ids, dx, dy), ids), { merge: `nudge ${ids}` });
}

export function stretch(dx, dy) {
  const grown = ({ box }) => ({
    box: { ...box, width: Math.max(SMALLEST_PX, box.width + dx), height: Math.max(SMALLEST_PX, box.height + dy) },
    lines: undefined,
  });
  if (!mayResize(state.selection)) return;
  onSelection((design, ids) => edits.change(design, ids, grown), { merge: `stretch ${state.selection}` });
}

export function duplicate() {
  if (!state.selection.length) return;
  const [design, selection] = edits.duplicate(state.doc.design, state.selection);
  edit(design, { selection });
}

export const remove = () => onSelection(edits.remove);
export const toFront = () => onSelection((design, ids) => edits.restack(design, ids, 1));
export const toBack = () => onSelection((design, ids) => edits.restack(design, ids, -1));

export function toggleLock() {
  const lock = isLocked() ? undefined : "both";
  onSelection((design, ids) => edits.change(design, ids, () => ({ lock })));
}

export function toggleGroup() {
  if (isGrouped()) {
    onSelection((design, ids) => edits.change(design, withGroups(design, ids), () => ({ group: undefined })));
  } else if (state.selection.length > 1) {
    onSelection(edits.group);
  }
}
