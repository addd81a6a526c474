// Telling the user what happened and what to do about it.

import { Problem } from "../api/client.js";
import { set, state } from "../model/store.js";
import { button, byId, h, icon } from "./dom.js";

const TOAST_MS = 4000;

export function toast(text) {
  const node = h("div.toast", text);
  byId("toasts").replaceChildren(node);
  setTimeout(() => node.remove(), TOAST_MS);
}

/** An error that stays until it is dismissed or another message takes its place. */
export function alertUser(problem) {
  const node = h("div.toast.failed", problemNote(problem));
  node.append(button("Dismiss", () => node.remove(), { glyph: "close", bare: true }));
  byId("toasts").replaceChildren(node);
}

/** Wrap an event handler so that a failure reaches the user. */
export const reporting =
  (action) =>
  async (...values) => {
    try {
      await action(...values);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      alertUser(error);
    }
  };

export function problemNote({ message, fix, elements }, retry) {
  const named = elements.filter((id) => state.doc.design.elements.some((element) => element.id === id));
  return h(
    "div.problem",
    { role: "alert" },
    icon("warning"),
    h(
      "div",
      h("strong", message),
      fix && h("p", fix),
      h(
        "div.cluster",
        named.length > 0 && button("Select them", () => set({ selection: named })),
        retry && button("Try again", retry),
      ),
    ),
  );
}

export const retryAll = () => set({ retries: state.retries + 1 });
