// Saving the design as a file.

import { post, postDesigns } from "../api/client.js";
import { ANALYSES } from "../attention.js";
import { state } from "../model/store.js";
import { h } from "../ui/dom.js";
import { reporting } from "../ui/messages.js";
import { menu } from "../ui/overlays.js";

const DOWNLOAD_MS = 60_000; // how long the browser has to start reading the file

const exported = (format) => async (design) => (await post("exports", { design, format }, { name: format })).blob();
const report = async (design) => (await postDesigns(`${ANALYSES}&format=html`, [design])).blob();
const json = (design) => new Blob([`${JSON.stringify(design, null, 2)}\n`]);

const FORMATS = [
  ["HTML", "A responsive page in flexbox", ".html", exported("html")],
  ["SVG", "Shapes and live text", ".svg", exported("svg")],
  ["PNG", "A picture of the page", ".png", exported("png")],
  ["JSON", "The design, for the API or to open later", ".json", json],
  ["Report", "Attention, findings and figures", "-report.html", report],
];

export function exportMenu() {
  const items = FORMATS.map(([label, hint, ending, make]) => [label, hint, reporting(() => download(ending, make))]);
  return menu("Export", items, { glyph: "download", kind: "primary" });
}

async function download(ending, make) {
  const { name, design } = state.doc;
  const stem =
    name
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join("-") ?? "page";
  const href = URL.createObjectURL(new Blob([await make(design)], { type: "application/octet-stream" }));
  h("a", { href, download: stem + ending }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
