// Asks for an API key when the server needs one. The key is traded for a short-lived token and never stored.

import { button, field, fill, h } from "../ui/dom.js";
import { problemNote } from "../ui/messages.js";
import { dialog } from "../ui/overlays.js";
import { credentials, post, Problem } from "./client.js";

const STORAGE_KEY = "pagesight-token";
const TOKEN_SECONDS = 3600;
const TOKEN_PREFIX = "pst1.";

export function resumeSession() {
  let asking = null; // calls that are refused together share one dialog
  credentials.token = sessionStorage.getItem(STORAGE_KEY);
  credentials.renew = () => (asking ??= askForKey().finally(() => (asking = null)));
}

/** Resolves to whether there is a new token. */
function askForKey() {
  const key = h("input", { type: "password", required: true, autofocus: true, autocomplete: "off" });
  const outcome = h("div");
  let connected = false;

  async function onsubmit(event) {
    event.preventDefault();
    try {
      credentials.token = await tokenFor(key.value.trim());
      sessionStorage.setItem(STORAGE_KEY, credentials.token);
      connected = true;
      node.close();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (error.code === "unauthorized") error.fix = "Check it, or ask whoever runs this server for one.";
      fill(outcome, problemNote(error));
    }
  }

  const reason = credentials.token ? "Your session has ended." : "This server needs an API key.";
  const node = dialog(
    "Connect",
    "small",
    h(
      "form.stack",
      { onsubmit },
      h("p.hint", `${reason} The studio trades the key for a one-hour token and does not keep it.`),
      field("API key", key),
      outcome,
      button("Connect", undefined, { kind: "primary", type: "submit" }),
    ),
  );
  return new Promise((resolve) => node.addEventListener("close", () => resolve(connected)));
}

async function tokenFor(key) {
  if (!/^[!-~]+$/.test(key)) throw new Problem({ detail: "That is not an API key.", code: "unauthorized" });
  if (key.startsWith(TOKEN_PREFIX)) return key;
  return (await (await post("tokens", { seconds: TOKEN_SECONDS }, { token: key, name: null })).json()).token;
}
