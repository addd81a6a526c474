// Keyboard control. The help dialog lists the same keys.

import { showHelp } from "../bar/help.js";
import * as commands from "../model/commands.js";
import { redo, set, state, undo } from "../model/store.js";
import { childrenOf, ROOT } from "../model/tree.js";
import { editWording } from "../panels/inspector.js";
import { isTyping } from "../ui/dom.js";
import { VIEWS } from "./tools.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const BIG_STEP_PX = 10;

const WITH_CONTROL = {
  z: ({ shiftKey }) => (shiftKey ? redo() : undo()),
  y: redo,
  d: commands.duplicate,
  g: commands.toggleGroup,
  a: () => commands.choose(childrenOf(state.doc.design, ROOT).map(({ id }) => id)),
};

// Single keys act only while the canvas or the layers have the focus, as WCAG asks.
const ALONE = {
  delete: commands.remove,
  backspace: commands.remove,
  escape: () => commands.choose([]),
  f2: editWording,
  l: commands.toggleLock,
  "]": commands.toFront,
  "[": commands.toBack,
  "?": showHelp,
  ...Object.fromEntries(Object.keys(VIEWS).map((view, index) => [index + 1, () => set({ view })])),
};

export function listenForKeys(stage) {
  addEventListener("keydown", (event) => {
    if (isTyping(event) || event.defaultPrevented) return;
    const action = actionFor(event, event.target === stage);
    if (!action) return;
    event.preventDefault();
    action(event);
  });
}

function actionFor({ key, ctrlKey, metaKey, shiftKey, altKey, target }, onCanvas) {
  if ((ctrlKey || metaKey) && !altKey) return WITH_CONTROL[key.toLowerCase()];
  if (onCanvas && key in ARROWS && state.selection.length) {
    const steps = ARROWS[key].map((step) => step * (shiftKey ? BIG_STEP_PX : 1));
    return () => (altKey ? commands.stretch : commands.nudge)(...steps);
  }
  if (onCanvas && key === "Enter") return () => selectNext(shiftKey ? -1 : 1);
  return target.closest("#stage, #layers, #tools") && ALONE[key.toLowerCase()];
}

function selectNext(step) {
  const ids = state.doc.design.elements.map(({ id }) => id);
  const present = ids.indexOf(state.selection.at(-1));
  if (ids.length) commands.choose([ids.at(present < 0 ? Math.min(step, 0) : (present + step) % ids.length)]);
}
