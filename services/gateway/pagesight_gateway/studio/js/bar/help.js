// The list of shortcuts.

import { button, h } from "../ui/dom.js";
import { dialog } from "../ui/overlays.js";

const CONTROL = /Mac|iPhone|iPad/.test(navigator.platform) ? "⌘" : "Ctrl";
const SHORTCUTS = [
  ["Select the next or previous element", "Enter", "Shift Enter"],
  ["Add to the selection", "Shift click"],
  ["Select with a rectangle", `${CONTROL} drag`],
  ["Select everything, or nothing", `${CONTROL} A`, "Esc"],
  ["Move by 1 or 10 px", "Arrows", "Shift arrows"],
  ["Resize", "Alt arrows"],
  ["Drag without snapping", "Alt drag"],
  ["Drag straight, or keep the shape", "Shift drag"],
  ["Edit the wording", "F2", "Double click"],
  ["Bring to front, send to back", "]", "["],
  ["Lock or unlock", "L"],
  ["Group or ungroup", `${CONTROL} G`],
  ["Duplicate, delete", `${CONTROL} D`, "Delete"],
  ["Undo, redo", `${CONTROL} Z`, `${CONTROL} Shift Z`],
  ["Design, heatmap, fog, gaze", "1", "2", "3", "4"],
  ["In Layers: reorder, nest, unnest", "Alt arrows"],
];

export const helpButton = () => button("Help", showHelp, { glyph: "help", bare: true });

export function showHelp() {
  const list = h(
    "dl.shortcuts",
    SHORTCUTS.map(([what, ...keys]) => [
      h("dt", what),
      h(
        "dd",
        keys.map((key) => h("kbd", key)),
      ),
    ]),
  );
  const docs = h("a", { href: "docs", target: "_blank" }, "public API");
  dialog("Shortcuts", "small", h("div.stack", list, h("p.hint", "The studio does everything through the ", docs, ".")));
}
