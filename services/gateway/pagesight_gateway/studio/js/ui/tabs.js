// The tabs of the right-hand panel.

import { set, state, watch } from "../model/store.js";
import { h } from "./dom.js";

/** `tabs` maps each name to its label and content. */
export function mountTabs(host, tabs) {
  const names = Object.keys(tabs);
  const buttons = names.map((tab) =>
    h(
      "button",
      { id: `tab-${tab}`, type: "button", role: "tab", "aria-controls": `panel-${tab}`, onclick: () => set({ tab }) },
      tabs[tab][0],
    ),
  );
  const panels = names.map((tab) =>
    h(
      "div.panel",
      { id: `panel-${tab}`, role: "tabpanel", "aria-labelledby": `tab-${tab}`, tabIndex: 0 },
      tabs[tab][1],
    ),
  );

  function onkeydown({ key }) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = (names.indexOf(state.tab) + step + names.length) % names.length;
    set({ tab: names[next] });
    buttons[next].focus();
  }

  host.append(h("div.tabs", { role: "tablist", "aria-label": "Details", onkeydown }, buttons), ...panels);
  watch(
    (now) => [now.tab],
    () =>
      names.forEach((tab, index) => {
        buttons[index].ariaSelected = tab === state.tab;
        buttons[index].tabIndex = tab === state.tab ? 0 : -1;
        panels[index].hidden = tab !== state.tab;
      }),
  );
}
