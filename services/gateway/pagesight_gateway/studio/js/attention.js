// Keeps `state.attention` in step with the design.

import { latestOnly, postDesigns } from "./api/client.js";
import { set, state, watch } from "./model/store.js";

const PAUSE_MS = 25; // enough to merge the repeats of a held key
const analyse = latestOnly(PAUSE_MS);

export function followAttention() {
  watch((now) => [now.doc.design, now.retries], refresh);
}

function refresh() {
  const { design } = state.doc;
  analyse(
    async (signal) => {
      const analysis = await (await postDesigns("analyses", [design], { signal })).json();
      if (!signal.aborted) set({ attention: { design, analysis } });
    },
    (problem) => set({ attention: { design, problem } }),
  );
}

/** Whether the attention shown belongs to the design on the canvas. */
export const attentionIsCurrent = () => state.attention?.design === state.doc.design && !state.draft;
