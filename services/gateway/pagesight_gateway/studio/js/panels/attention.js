// What the latest analysis says: scores, findings, and a table of the elements.

import { attentionIsCurrent } from "../attention.js";
import { choose } from "../model/commands.js";
import { SCREENSHOT } from "../model/files.js";
import { state, watch } from "../model/store.js";
import { childrenOf, find, nameOf } from "../model/tree.js";
import { fill, h, icon, percent, section } from "../ui/dom.js";
import { problemNote, retryAll } from "../ui/messages.js";

const FIRST_FINDINGS = 4; // the rest fold away, so that the table stays in view
const COLUMNS = {
  attention_share: ["Share", "Its share of the screen's attention", percent, -1],
  seen_3s: ["Seen", "Visitors who look at it within 3 seconds", percent, -1],
  first_look_ms: [
    "First",
    "Median time to the first look",
    (ms) => (ms === undefined ? "–" : `${(ms / 1000).toFixed(1)} s`),
    1,
  ],
};

export function attentionPanel() {
  const host = h("div.results");
  let unfolded = false;
  let sortedBy = "attention_share";
  const sortBy = (column) => ((sortedBy = column), draw());
  const fold = () => ((unfolded = !unfolded), draw());

  function draw() {
    const { analysis, problem, design } = state.attention ?? {};
    if (problem) return fill(host, section("Attention", problemNote(problem, retryAll)));
    if (!analysis) return fill(host, section("Attention", h("p.hint", "Predicting where visitors will look…")));
    const findings = analysis.findings.filter(({ elements }) => !elements.includes(SCREENSHOT));
    const more = findings.length - FIRST_FINDINGS;
    fill(
      host,
      h(
        "div.scores",
        score("Focus", "More focused", analysis.scores.focus),
        score("Clutter", "Busier", analysis.scores.clutter),
      ),
      section(
        "Findings",
        findingList(findings.slice(0, unfolded ? undefined : FIRST_FINDINGS)),
        more > 0 &&
          h(
            "button.link",
            { type: "button", "data-key": "fold", "aria-expanded": unfolded, onclick: fold },
            unfolded ? "Show fewer" : `Show ${more} more`,
          ),
      ),
      section(
        "Elements",
        table(design, analysis, sortedBy, sortBy),
        h(
          "p.hint",
          `Seen is within 3 s. Seen and First come from ${analysis.viewers} simulated viewers, so small changes may be chance.`,
        ),
      ),
    );
  }

  watch((now) => [now.attention, now.draft ? null : now.selection], draw);
  watch(
    () => [attentionIsCurrent()],
    () => (host.ariaBusy = !attentionIsCurrent()),
  );
  return host;
}

function score(name, comparative, { value, percentile }) {
  return h(
    "div.score",
    h("span", name),
    h("strong", percent(value)),
    h("div.bar", h("i", { style: { width: `${percentile}%` } })),
    h("small", `${comparative} than ${percentile}% of real pages`),
  );
}

export function findingList(findings) {
  if (!findings.length) return h("p.hint", "Nothing stands out.");
  return h(
    "ul.findings",
    findings.map(({ level, text }) => h(`li.${level}`, icon(level), h("span", text))),
  );
}

/** The elements worth a row: content, and containers that were drawn as areas to measure. */
export const isListed = (design, id) =>
  id !== SCREENSHOT && (find(design, id).label !== "container" || !childrenOf(design, id).length);

function table(design, { elements, screens }, sortedBy, sortBy) {
  const direction = COLUMNS[sortedBy][3];
  const screenOf = (row) => row.screen ?? screens.length;
  const rank = (row) => direction * (row[sortedBy] ?? Number.MAX_SAFE_INTEGER);
  const rows = elements
    .filter(({ id }) => isListed(design, id))
    .sort((a, b) => screenOf(a) - screenOf(b) || rank(a) - rank(b));
  if (!rows.length) return h("p.hint", "Add a container over any part of the page to measure the attention on it.");
  const largest = Math.max(...rows.map((row) => row.attention_share)) || 1;
  const heading = ([column, [name, title]]) =>
    h(
      "th",
      { scope: "col", "aria-sort": column === sortedBy ? (direction > 0 ? "ascending" : "descending") : undefined },
      h("button", { type: "button", title, "data-key": column, onclick: () => sortBy(column) }, name),
    );
  const line = (row) =>
    h(
      state.selection.includes(row.id) ? "tr.current" : "tr",
      { "data-id": row.id },
      h(
        "th",
        { scope: "row" },
        h(
          "button",
          { type: "button", "data-key": `row ${row.id}`, onclick: () => choose([row.id]) },
          nameOf(find(design, row.id)),
        ),
        h("div.bar", h("i", { style: { width: `${(100 * row.attention_share) / largest}%` } })),
      ),
      Object.entries(COLUMNS).map(([column, [, , format]]) => h("td", format(row[column]))),
    );
  return h(
    "table.figures",
    h("thead", h("tr", h("th", { scope: "col" }, "Element"), Object.entries(COLUMNS).map(heading))),
    // Shares are of one screen's attention, so rows of different screens are not ranked together.
    [...Map.groupBy(rows, screenOf)].map(([screen, group]) => {
      const title = screen < screens.length ? `Screen ${screen + 1}` : "Off the page";
      const divider =
        (screen > 0 || screens.length > 1) && h("tr.screen", h("th", { scope: "rowgroup", colSpan: 4 }, title));
      return h("tbody", divider, group.map(line));
    }),
  );
}
