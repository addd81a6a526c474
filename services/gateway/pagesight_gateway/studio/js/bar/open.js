// Opening an example, a file, a dropped file or a pasted picture. Undo brings back what was open before.

import { Problem } from "../api/client.js";
import { pickFile, readFile } from "../model/files.js";
import { commit, newDocument, set } from "../model/store.js";
import { renumbered } from "../model/tree.js";
import { button, field, h, isTyping, select } from "../ui/dom.js";
import { reporting, toast } from "../ui/messages.js";
import { dialog, menu } from "../ui/overlays.js";

export const EXAMPLES = [
  { file: "landing", name: "Landing page", hint: "A hero, two buttons and three cards" },
  { file: "pricing", name: "Pricing", hint: "Three plans on a dark page" },
  { file: "shop", name: "Shop", hint: "A row of products" },
  { file: "rough-draft", name: "Rough draft", hint: "A sign-up page to tidy" },
];
const BLANK = { canvas: { width: 1280, height: 800, color: "#ffffff" }, elements: [] };

export async function loadExample({ file, name }) {
  const response = await fetch(new URL(`../../examples/${file}.json`, import.meta.url)).catch(() => null);
  if (!response?.ok)
    throw new Problem({ detail: "The example cannot be loaded.", fix: "Check that PageSight is running." });
  return newDocument(name, renumbered(await response.json()));
}

function open(doc) {
  commit(doc, { selection: [] });
  set({ zoom: null });
  toast(`Opened “${doc.name}”. ${doc.note || "Undo goes back to what you had."}`);
}

const openFile = reporting(async (file) => open(await readFile(file, chooseFrame)));

/** Resolves only if a frame is chosen. */
function chooseFrame(frames) {
  return new Promise((resolve) => {
    const choice = select(frames.map(({ id, name }) => [id, name || id]));
    const confirm = button("Import", () => (node.close(), resolve(choice.value)), { kind: "primary" });
    const node = dialog("Import from Figma", "small", h("div.stack", field("Frame", choice), confirm));
  });
}

export function openMenu() {
  const examples = EXAMPLES.map((each) => [each.name, each.hint, reporting(async () => open(await loadExample(each)))]);
  const file = ["File…", "A screenshot, a design or Figma JSON", async () => openFile(await pickFile("image/*,.json"))];
  const blank = ["Blank page", "Start from nothing", () => open(newDocument("Untitled", BLANK))];
  return menu("Open", [file, blank, null, ...examples], { glyph: "open", kind: "quiet" });
}

export function acceptFiles() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const showTarget = (shown) => document.body.classList.toggle("dropping", shown);
  addEventListener("dragover", (event) => hasFiles(event) && (event.preventDefault(), showTarget(true)));
  addEventListener("dragleave", (event) => event.relatedTarget || showTarget(false));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    showTarget(false);
    const [file, ...others] = event.dataTransfer.files;
    others.length ? toast("Drop one file at a time.") : file && openFile(file);
  });
  addEventListener("paste", (event) => {
    const [file] = event.clipboardData.files;
    const text = event.clipboardData.getData("text/plain");
    if (isTyping(event)) return;
    if (file) openFile(file);
    else if (text.trimStart().startsWith("{")) openFile(new File([text], "Pasted design"));
  });
}
