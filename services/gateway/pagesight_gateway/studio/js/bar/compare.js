// Two variants side by side, with their heatmaps and the differences between them.

import { latestOnly, postDesigns } from "../api/client.js";
import { drawMap } from "../draw/maps.js";
import { thumbnail } from "../draw/page.js";
import { commit, edit, state } from "../model/store.js";
import { find, nameOf } from "../model/tree.js";
import { findingList, isListed } from "../panels/attention.js";
import { button, field, fill, h, percent, section, select } from "../ui/dom.js";
import { problemNote } from "../ui/messages.js";
import { dialog } from "../ui/overlays.js";

const MOST_VARIANTS = 8;
const PICTURE_HEIGHT_PX = 330;
const MEASURES = { attention_share: "Share of attention", seen_3s: "Seen within 3 s" };

export const compareButton = () =>
  button("Compare", show, { glyph: "compare", kind: "plain.shrinks", title: "Compare" });

/** Everything that can be compared. The first two are the ones shown at first. */
function candidates() {
  const { design, opened, variants } = state.doc;
  const others = [...variants.toReversed(), { name: "As opened", design: opened }, ...state.suggestions];
  const current = { name: "Current", design };
  const other = others.find((each) => each.design !== design) ?? others[0];
  const pair = state.suggestions.includes(other) ? [current, other] : [other, current];
  return [...pair, ...others.filter((each) => each !== other)];
}

function show() {
  const all = candidates();
  const run = latestOnly();
  const results = h("div.comparison-results");
  const sides = ["A", "B"].map((letter, side) => {
    const choice = select(
      all.map(({ name }, index) => [String(index), name]),
      String(side),
      { onchange: compare },
    );
    const picture = h("div.variant-picture");
    const chosen = () => all[choice.value].design;
    const use = button(`Use ${letter}`, () => (edit(chosen()), node.close()));
    return {
      chosen,
      picture,
      node: h("div.variant", h("div.cluster", field(`Variant ${letter}`, choice), use), picture),
    };
  });

  function draw(analyses) {
    sides.forEach(({ chosen, picture }, side) => {
      const heat = analyses ? [drawMap(h("canvas.cover"), analyses[side].map, "heatmap")] : [];
      fill(picture, thumbnail(chosen(), picture.clientWidth, PICTURE_HEIGHT_PX, ...heat));
    });
  }

  function compare() {
    const designs = sides.map(({ chosen }) => chosen());
    draw();
    fill(results, h("p.hint", "Simulating visitors on both…"));
    run(
      async (signal) => {
        const { variants, differences } = await (await postDesigns("comparisons", designs, { signal })).json();
        if (signal.aborted) return;
        draw(variants.map(({ analysis }) => analysis));
        fill(
          results,
          section("Findings", findingList(differences[0].findings)),
          section("B against A", table(designs[1], differences[0])),
        );
      },
      (problem) => fill(results, problemNote(problem, compare)),
    );
  }

  const keep = button("Keep the current design as a variant", () => ((keep.disabled = true), keepVariant(keep)), {
    glyph: "copy",
  });
  const node = dialog(
    "Compare",
    "large",
    h(
      "div.variants",
      sides.map((side) => side.node),
    ),
    results,
  );
  node.querySelector("h2").after(keep);
  node.addEventListener("close", () => run());
  compare();
}

function keepVariant(control) {
  const { variants, design } = state.doc;
  const number = (variants.at(-1)?.number ?? 0) + 1;
  commit({ variants: [...variants, { name: `Variant ${number}`, number, design }].slice(-MOST_VARIANTS) });
  control.lastChild.textContent = `Kept as Variant ${number}`;
}

function table(design, { elements }) {
  const size = ({ measures }) => Math.abs(measures.attention_share?.difference ?? 0);
  const rows = elements.filter(({ id }) => isListed(design, id)).sort((a, b) => size(b) - size(a));
  if (!rows.length) return h("p.hint", "The two have no element in common.");
  const cell = (measure) => h("td", measure ? beforeAndAfter(measure.baseline, measure.value, measure.clear) : "–");
  return h(
    "table.figures",
    h(
      "thead",
      h(
        "tr",
        ["Element", ...Object.values(MEASURES)].map((name) => h("th", { scope: "col" }, name)),
      ),
    ),
    h(
      "tbody",
      rows.map(({ id, measures }) =>
        h(
          "tr",
          h("th", { scope: "row" }, nameOf(find(design, id))),
          Object.keys(MEASURES).map((name) => cell(measures[name])),
        ),
      ),
    ),
  );
}

/** Two shares. The second is coloured by the direction of the change, unless that could be chance. */
export function beforeAndAfter(before, after, clear = true) {
  const direction = !clear || percent(before) === percent(after) ? "same" : after > before ? "up" : "down";
  return h("span.change", percent(before), " → ", h(`strong.${direction}`, percent(after)));
}
