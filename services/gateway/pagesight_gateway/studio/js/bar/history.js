// The document's name, and undo and redo.

import { commit, redo, state, undo, watch } from "../model/store.js";
import { button, h } from "../ui/dom.js";

export function nameField() {
  const onchange = () => commit({ name: input.value.trim() || "Untitled" });
  const input = h("input.document-name", { type: "text", maxLength: 80, "aria-label": "Name of the design", onchange });
  watch(
    (now) => [now.doc.name],
    () => {
      input.value = state.doc.name;
      document.title = `${state.doc.name} · PageSight Studio`;
    },
  );
  return input;
}

export function historyButtons() {
  const back = button("Undo", undo, { glyph: "undo", bare: true });
  const forward = button("Redo", redo, { glyph: "redo", bare: true });
  watch(
    (now) => [now.past],
    () => (back.disabled = !state.past.length),
  );
  watch(
    (now) => [now.future],
    () => (forward.disabled = !state.future.length),
  );
  return [back, forward];
}
