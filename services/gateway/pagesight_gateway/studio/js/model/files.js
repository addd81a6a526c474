// Turning a file into a document: a screenshot, a design or Figma's node JSON.

import { get, post, Problem } from "../api/client.js";
import { bottom } from "./boxes.js";
import { arranged } from "./layouts.js";
import { newDocument } from "./store.js";
import { renumbered, ROOT } from "./tree.js";

export const SCREENSHOT = "screenshot";
const LARGEST_FILE_BYTES = 22 * 2 ** 20; // as a data URI, this just fits the default limit on a request
const LONGEST_PICTURE_PX = 1600; // an element's picture travels with every analysis
const PICTURE_QUALITY = 0.9;
const SHORTEST_PAGE_PX = 100;
const PIXEL_RATIOS = { 750: 2, 780: 2, 828: 2, 1125: 3, 1170: 3, 1179: 3, 1206: 3, 1284: 3, 1290: 3, 1320: 3 }; // phones
const RETINA_FROM_PX = 2400;

/** `chooseFrame` is given a Figma file's frames, if it has several, and resolves to the id of one. */
export async function readFile(file, chooseFrame) {
  if (file.size > LARGEST_FILE_BYTES) {
    throw new Problem({ detail: `${file.name} is larger than 22 MB.`, fix: "Save it smaller, or as JPEG or WebP." });
  }
  const name = file.name.replace(/\.[^.]*$/, "") || "Untitled";
  const isJson = /^\s*[{[]/.test(await file.slice(0, 1024).text());
  return isJson ? readJson(name, parse(file.name, await file.text()), chooseFrame) : readScreenshot(name, file);
}

function parse(name, text) {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Problem({ detail: `${name} is not valid JSON.`, fix: `${error.message}.` });
  }
}

async function readJson(name, json, chooseFrame) {
  const given = json.layouts?.[0] ?? json.design ?? json;
  if (given.canvas || given.elements) {
    const design = given.energies ? { canvas: given.canvas, elements: given.elements } : given;
    return newDocument(name, await finished(design), { grows: !design.canvas.height });
  }
  if (!(json.document || json.nodes || json.type)) {
    throw new Problem({
      detail: `${name} is neither a design nor a Figma file.`,
      fix: "A design has a canvas and elements. Export an example as JSON to see one.",
    });
  }
  let imported = await (await post("imports/figma", json)).json();
  const frame = imported.frames.length > 1 ? await chooseFrame(imported.frames) : imported.frame.id;
  if (frame !== imported.frame.id) {
    imported = await (await post(`imports/figma?${new URLSearchParams({ frame })}`, json)).json();
  }
  const pictures = Object.keys(imported.images).length ? "Figma's JSON holds no pictures: choose them under Edit." : "";
  return newDocument(imported.frame.name || name, await finished(imported.design), { note: pictures });
}

/** The design as the studio keeps it: checked by the server, with a tree, boxes and its pictures inline. */
async function finished(design) {
  const { parents, order } = await (await post("trees", { design })).json();
  const places = new Map(order.map((id, place) => [id, place]));
  const elements = await Promise.all(
    design.elements.map(async (given) => {
      const element = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
      const id = String(element.id);
      const label = element.label.trim().toLowerCase();
      const style = element.style && Object.fromEntries(Object.entries(element.style).filter(([, v]) => v !== null));
      const box = element.box && Object.fromEntries(Object.entries(element.box).map(([side, v]) => [side, Number(v)]));
      const text = element.text?.toString();
      const lock = element.lock?.trim().toLowerCase();
      const image = await inline(element.image);
      return { ...element, id, label, style, box, text, lock, image, parent: parents[id], order: places.get(id) };
    }),
  );
  const known = { canvas: design.canvas, elements };
  if (elements.some((element) => !element.box)) {
    return arranged(known, (await (await post("layouts", { design: known, count: 1 })).json()).layouts[0]);
  }
  const height = Number(design.canvas.height ?? Math.max(SHORTEST_PAGE_PX, ...elements.map(({ box }) => bottom(box))));
  return arranged(known, { canvas: { ...design.canvas, width: Number(design.canvas.width), height }, elements });
}

/** A data URI for an element's `image`, which may be the id of a stored asset. */
async function inline(image) {
  if (!image || /^data:/i.test(image)) return image;
  return dataUri(await (await get(`assets/${encodeURIComponent(image)}`, { name: null })).blob());
}

/** A screenshot is one locked image that fills the page, so that elements can be drawn over it. */
async function readScreenshot(name, file) {
  const { width, height } = await decode(file);
  const ratio = (height > width && PIXEL_RATIOS[width]) || (width >= RETINA_FROM_PX ? 2 : 1);
  const canvas = { width: Math.round(width / ratio), height: Math.round(height / ratio) };
  const box = { x: 0, y: 0, ...canvas };
  const picture = { id: SCREENSHOT, label: "image", parent: ROOT, lock: "both", box, image: await dataUri(file) };
  return newDocument(name, renumbered({ canvas, elements: [picture] }), { screenshot: ratio });
}

/** A picture for an element: `{image, width, height}`. */
export async function readPicture(file) {
  const source = await decode(file);
  const zoom = Math.min(1, LONGEST_PICTURE_PX / Math.max(source.width, source.height));
  const [width, height] = [source.width, source.height].map((side) => Math.max(1, Math.round(side * zoom)));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(source, 0, 0, width, height);
  return { image: canvas.toDataURL("image/webp", PICTURE_QUALITY), width, height };
}

function decode(file) {
  return createImageBitmap(file).catch(() => {
    const figma = "For Figma, use the JSON that its REST API gives for a file or a frame.";
    const fix = file.name.endsWith(".fig") ? figma : "Use a PNG, JPEG, WebP, GIF or AVIF image, or a design in JSON.";
    throw new Problem({ detail: `${file.name} cannot be read.`, fix });
  });
}

function dataUri(blob) {
  return new Promise((resolve) => {
    Object.assign(new FileReader(), { onload: ({ target }) => resolve(target.result) }).readAsDataURL(blob);
  });
}

/** Ask the user for a file. Resolves only if one is chosen. */
export function pickFile(accept) {
  return new Promise((resolve) => {
    const onchange = ({ target }) => resolve(target.files[0]);
    Object.assign(document.createElement("input"), { type: "file", accept, onchange }).click();
  });
}
