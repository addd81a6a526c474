// Keeps the work in IndexedDB, which has room for pictures, so that it survives a reload.

import { Problem } from "../api/client.js";
import { alertUser } from "../ui/messages.js";
import { state, watch } from "./store.js";

const FORMAT = 1;
const KEY = `work-${FORMAT}`; // a release with another format leaves this one's work alone
const KEPT = ["doc", "styles", "style", "view", "tab"];
const STEPS_KEPT = 3; // enough to undo opening a file by mistake, and quick to write on every edit

let database;

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** The saved part of the state, or undefined if there is none. */
export async function restore() {
  try {
    const opening = indexedDB.open("pagesight-studio");
    opening.onupgradeneeded = () => opening.result.createObjectStore("work");
    database = await settled(opening);
    return await settled(database.transaction("work").objectStore("work").get(KEY));
  } catch {
    return undefined; // storage is switched off, which the first save reports
  }
}

export function keepSaved() {
  let warned = false;

  function warn() {
    if (warned) return;
    warned = true;
    alertUser(
      new Problem({ detail: "This browser cannot save your work.", fix: "Export it as JSON before you leave." }),
    );
  }

  watch(
    (now) => KEPT.map((name) => now[name]),
    () => {
      if (!database) return warn();
      const work = {
        ...Object.fromEntries(KEPT.map((name) => [name, state[name]])),
        past: state.past.slice(-STEPS_KEPT),
      };
      const transaction = database.transaction("work", "readwrite");
      transaction.onabort = warn;
      transaction.objectStore("work").put(work, KEY);
      transaction.commit();
    },
  );
}
