// Keeps `state.attention` in step with the design.

import { latestOnly, postDesigns } from "./api/client.js";
import { set, state, watch } from "./model/store.js";

// Twice the default number of viewers steadies the table for about 40 ms more.
export const ANALYSES = "analyses?viewers=96";
const PAUSE_MS = 25; // enough to merge the repeats of a held key
const LONGEST_HEAD_START_MS = 1500;
const analyse = latestOnly(PAUSE_MS);
let underWay;

export function followAttention() {
  watch((now) => [now.doc.design, now.retries], refresh);
}

function refresh() {
  const { design } = state.doc;
  underWay = analyse(
    async (signal) => {
      const analysis = await (await postDesigns(ANALYSES, [design], { signal })).json();
      if (!signal.aborted) set({ attention: { design, analysis } });
    },
    (problem) => set({ attention: { design, problem } }),
  );
}

/** Resolves when the heatmap is in, or late. On one server, work that starts sooner would slow it several times over. */
export const afterAttention = () =>
  Promise.race([underWay, new Promise((go) => setTimeout(go, LONGEST_HEAD_START_MS))]);

/** Whether the attention shown belongs to the design on the canvas. */
export const attentionIsCurrent = () => state.attention?.design === state.doc.design && !state.draft;
