// Marking what should be seen, and searching for layouts that achieve it.

import { events, latestOnly, post } from "../api/client.js";
import { beforeAndAfter } from "../bar/compare.js";
import { arranged, layoutRequest } from "../model/layouts.js";
import { commit, edit, state, watch } from "../model/store.js";
import { find, findAll, nameOf } from "../model/tree.js";
import { button, field, fill, h, icon, section, select } from "../ui/dom.js";
import { problemNote, toast } from "../ui/messages.js";
import { layoutCard } from "./cards.js";

const MOST_TARGETS = 6;
const MOST_COLOURS = 4;
const RESULTS = 3;
const CARD = { width: 104, height: 84 };
const FIRST_COLOURS = ["#e11d48", "#f59e0b", "#2563eb", "#059669"];
const FREEDOMS = {
  adjust: ["Adjust this layout", { mode: "tidy" }],
  gentle: ["Small changes only", { mode: "tidy", max_change: 0.04 }],
  rearrange: ["Rearrange the page", { mode: "generate" }],
};

/** The goals without the elements that have since been deleted. */
function liveGoals() {
  const { design, goals } = state.doc;
  const present = (ids) => ids.filter((id) => find(design, id));
  return { focus: present(goals.focus), sequence: present(goals.sequence), palette: goals.palette };
}

const setGoals = (changes, options) => commit({ goals: { ...liveGoals(), ...changes } }, options);

export function goalsPanel() {
  const [targets, palette, results] = [h("div.goal-lists"), h("div.cluster.palette"), h("div.outcomes")];
  const freedom = select(Object.entries(FREEDOMS).map(([name, [label]]) => [name, label]));
  const start = button("Find layouts", search, { kind: "primary", glyph: "target" });
  const run = latestOnly();
  let known = []; // the design that the results are for, and the results themselves

  function show(content, busy = false) {
    fill(results, content).ariaBusy = busy;
  }

  function search() {
    const { design } = state.doc;
    const request = layoutRequest(design, { ...FREEDOMS[freedom.value][1], count: RESULTS, goals: liveGoals() });
    known = [design];
    show(h("p.hint", { role: "status" }, "Drawing candidates and predicting attention on each…"), true);
    run(
      async (signal) => {
        for await (const reply of events(
          await post("layouts", request, { signal, accept: "text/event-stream", name: "goals" }),
        )) {
          const found = reply.goals.improved
            ? reply.layouts.map((layout) => [arranged(design, layout), layout.attention])
            : [];
          known.push(...found.map(([layout]) => layout));
          const status = reply.goals.done ? reply.goals.message : `${reply.goals.candidates} candidates so far…`;
          show([h("p.hint", { role: "status" }, status), found.map(outcome)], !reply.goals.done);
          results.firstChild.scrollIntoView({ block: "nearest" });
        }
      },
      (problem) => show(problemNote(problem, search)),
    );
  }

  function reset() {
    run();
    show();
  }

  watch((now) => [now.doc.goals], reset);
  watch(
    (now) => [now.doc.design],
    () => known.includes(state.doc.design) || reset(),
  );
  watch(
    (now) => [now.doc, now.selection],
    () => {
      const { focus, sequence } = liveGoals();
      start.disabled = !focus.length && sequence.length < 2;
      fill(targets, targetList("focus", "Should stand out"), targetList("sequence", "Seen in this order"));
    },
  );
  watch(
    (now) => [now.doc.goals.palette.length, now.future],
    () => fill(palette, paletteControls()),
  );
  return h("div", targets, h("div.section", field("How far to go", freedom), palette, start, results));
}

function targetList(kind, title) {
  const { design } = state.doc;
  const ids = liveGoals()[kind];
  const fresh = state.selection.filter((id) => !ids.includes(id));
  const add = () =>
    ids.length + fresh.length > MOST_TARGETS
      ? toast(`Mark at most ${MOST_TARGETS} elements.`)
      : setGoals({ [kind]: [...ids, ...fresh] });
  const chip = (element, index) =>
    h(
      "li",
      kind === "focus" ? icon("target") : h("strong", index + 1),
      h("span", nameOf(element)),
      button(`Remove ${nameOf(element)}`, () => setGoals({ [kind]: ids.toSpliced(index, 1) }), {
        glyph: "close",
        bare: true,
      }),
    );
  const hint =
    kind === "focus"
      ? "Select an element on the canvas, such as your main button."
      : "Add two or more, in the order that visitors should find them.";
  return section(
    title,
    ids.length < (kind === "focus" ? 1 : 2) && h("p.hint", hint),
    h("ol.chips", findAll(design, ids).map(chip)),
    button(kind === "focus" ? "Mark as focus" : "Add to the order", add, { glyph: "plus", disabled: !fresh.length }),
  );
}

function paletteControls() {
  const colours = () => state.doc.goals.palette;
  const swatch = (value, index) =>
    h("input", {
      type: "color",
      value,
      "aria-label": `Allowed colour ${index + 1}`,
      onchange: ({ target }) => setGoals({ palette: colours().with(index, target.value) }),
    });
  const allow = () => setGoals({ palette: [...colours(), FIRST_COLOURS[colours().length]] });
  return [
    h("span.hint", colours().length ? "May recolour with" : "Colours stay as they are"),
    colours().map(swatch),
    colours().length > 0 && button("Allow no colours", () => setGoals({ palette: [] }), { glyph: "close", bare: true }),
    colours().length < MOST_COLOURS && button("Allow a colour", allow, { glyph: "plus", bare: true }),
  ];
}

function outcome([design, { before, after, changes }], index) {
  const [first] = liveGoals().focus;
  const seen = (figures) => figures.elements.find(({ id }) => id === first)?.seen_3s;
  const figures = [
    ["Share of attention", before.focus_share, after.focus_share],
    ["Seen within 3 s", seen(before), seen(after)],
    ["Follow the order", before.sequence_followed, after.sequence_followed],
  ].filter((values) => !values.includes(undefined));
  return h(
    "div.outcome",
    layoutCard(design, `Apply result ${index + 1}`, CARD, () => edit(design)),
    h(
      "dl",
      figures.map(([name, from, to]) => [h("dt", name), h("dd", beforeAndAfter(from, to))]),
    ),
    changes.length > 0 && h("p.hint", changes.join(" ")),
  );
}
