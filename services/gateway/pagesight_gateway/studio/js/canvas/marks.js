// What is drawn over the page while editing: selection, handles, guides, goals and the folds between screens.

import { bounds } from "../model/boxes.js";
import { state } from "../model/store.js";
import { find, findAll, isArea, placeLocked, sizeLocked } from "../model/tree.js";
import { boxStyle, h, px } from "../ui/dom.js";

const HANDLES = ["nw", "n", "ne", "e", "se", "s", "sw", "w"];

const mark = (kind, box, ...content) => h(`div.${kind}`, { style: boxStyle(box) }, content);

export function editingMarks(design) {
  const { draft, selection, attention, doc } = state;
  const chosen = findAll(design, selection);
  const target = draft?.target && find(design, draft.target);
  const folds = attention?.analysis?.screens.slice(0, -1) ?? [];
  return [
    folds
      .filter(({ top, height }) => top + height < design.canvas.height)
      .map(({ top, height }) => h("div.fold", { style: { top: px(top + height) } })),
    design.elements.filter((element) => isArea(design, element)).map(({ box }) => mark("area", box)),
    findAll(design, doc.goals.focus).map(({ box }) => mark("goal", box, h("span", "Focus"))),
    findAll(design, doc.goals.sequence).map(({ box }, index) => mark("goal", box, h("span.step", index + 1))),
    target && mark("target", target.box),
    chosen.map((element) => mark(element.lock ? "chosen.locked" : "chosen", element.box)),
    chosen.length > 1 && mark("together", bounds(chosen.map(({ box }) => box))),
    chosen.length === 1 && handles(chosen[0]),
    draft?.guides?.map((box) => mark("guide", box)),
    draft?.marquee && mark("marquee", draft.marquee),
    design.elements.length === 0 && h("p.blank", "Add an element from the left, or drop a screenshot here."),
  ];
}

function handles(element) {
  const { box } = element;
  const free = sizeLocked(element) ? [] : HANDLES.filter((side) => !placeLocked(element) || !/[nw]/.test(side));
  const size = h("span.size", `${Math.round(box.width)} × ${Math.round(box.height)}`);
  return mark("handles", box, ...free.map((side) => h("i", { "data-handle": side })), size);
}
