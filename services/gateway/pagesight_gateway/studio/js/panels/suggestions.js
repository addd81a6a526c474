// The strip under the canvas: tidy, nearby and fresh layouts, asked for again after every edit.

import { latestOnly } from "../api/client.js";
import { afterAttention } from "../attention.js";
import { askForLayouts, sameArrangement } from "../model/layouts.js";
import { edit, set, state, watch } from "../model/store.js";
import { isArea } from "../model/tree.js";
import { button, fill, h } from "../ui/dom.js";
import { problemNote, retryAll, toast } from "../ui/messages.js";
import { hidePreview, layoutCard } from "./cards.js";

const CARD = { width: 132, height: 84 };
const KINDS = {
  tidy: {
    title: "Tidy",
    hint: "Snaps edges and evens out gaps",
    none: "Already tidy",
    options: { mode: "tidy", count: 1 },
  },
  nearby: {
    title: "Nearby",
    hint: "Small changes to this layout",
    none: "Nothing better nearby",
    options: { count: 2, max_change: 0.15 },
  },
  fresh: {
    title: "Fresh",
    hint: "New arrangements of the same elements",
    none: "No other arrangement",
    options: { count: 3 },
  },
};

export function mountSuggestions(host) {
  let seed = 0;
  const onlySelection = h("input", { type: "checkbox", onchange: refresh });
  const groups = Object.entries(KINDS).map(([name, kind]) => suggestionGroup(name, kind));
  const more = button("More ideas", () => ((seed += 1), refresh()), { glyph: "shuffle", kind: "quiet" });
  const failure = h("div");
  host.append(
    h("div.strip-title", h("h2", "Suggestions"), h("label.check", onlySelection, "Selection only"), more),
    h(
      "div.strip",
      groups.map(({ node }) => node),
      failure,
    ),
  );
  const scope = (now) => (onlySelection.checked && now.selection.length ? now.selection : undefined);

  function refresh() {
    fill(failure);
    set({ suggestions: [] });
    const failed = (problem) => fill(failure, problemNote(problem, retryAll));
    for (const group of groups) group.ask({ seed, scope: scope(state) }, failed);
  }

  watch((now) => [now.doc.design, now.doc.grows, now.style, now.retries, scope(now)], refresh);
}

function suggestionGroup(name, { title, hint, none, options }) {
  const cards = h("div.cards");
  const node = h("div.kind", { role: "group", "aria-label": title }, h("h3", { title: hint }, title), cards);
  const run = latestOnly();

  function show(...content) {
    if (cards.matches(":hover, :focus-within")) hidePreview();
    fill(cards, content);
    node.ariaBusy = false;
  }

  function ask(common, failed) {
    const { design } = state.doc;
    if (design.elements.every((element) => element.lock === "both" || isArea(design, element))) {
      run();
      return show(h("p.nothing", "Nothing to arrange"));
    }
    node.ariaBusy = true;
    run(
      async (signal) => {
        await afterAttention();
        signal.throwIfAborted();
        const layouts = await askForLayouts(design, { ...options, ...common }, { signal, name });
        if (signal.aborted) return;
        const found = layouts
          .filter((layout) => !sameArrangement(design, layout))
          .map((layout, index) => ({ name: `${title} ${index + 1}`, design: layout }));
        show(found.length ? found.map((suggestion) => card(design, suggestion)) : h("p.nothing", none));
        set({ suggestions: [...state.suggestions, ...found] });
      },
      (problem) => {
        // That nothing fits within a small change is an answer. That nothing fits at all is a fault to put right.
        const expected = problem.code === "cannot_fit" && name !== "fresh";
        show(h("p.nothing", { title: problem.message }, expected ? "Nothing fits" : "Not available"));
        if (!expected) failed(problem);
      },
    );
  }

  return { node, ask };
}

function card(madeFor, { name, design }) {
  // A card made before the latest edit would undo that edit.
  const apply = () => (state.doc.design === madeFor ? edit(design) : toast("New suggestions are on their way."));
  return layoutCard(design, `Apply ${name}`, CARD, apply);
}
