// Asking /v1/layouts about the design, and taking an answer back into it.

import { post } from "../api/client.js";
import { sameBox } from "./boxes.js";
import { state } from "./store.js";
import { find, renumbered } from "./tree.js";

/** A request body. Pictures are left out unless there are goals, since only attention depends on them. */
export function layoutRequest(design, { grows = state.doc.grows, ...options }) {
  const canvas = grows && options.mode !== "tidy" ? { ...design.canvas, height: undefined } : design.canvas;
  const elements = options.goals ? design.elements : design.elements.map((each) => ({ ...each, image: undefined }));
  return { design: { canvas, elements }, style: state.style ?? undefined, ...options };
}

export async function askForLayouts(design, options, { signal, name } = {}) {
  const reply = await (await post("layouts", layoutRequest(design, options), { signal, name })).json();
  return reply.layouts.map((layout) => arranged(design, layout));
}

/** `design` in the arrangement of `layout`. */
export function arranged(design, { canvas, elements }) {
  const placed = elements
    .toSorted((a, b) => a.order - b.order)
    .map((element) => ({
      ...element,
      image: find(design, element.id)?.image,
      size: undefined,
      aspect_ratio: undefined,
    }));
  return renumbered({ canvas, elements: placed });
}

export const sameArrangement = (a, b) => a.elements.every(({ id, box }) => sameBox(box, find(b, id).box));
