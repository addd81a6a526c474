// Adding elements. Each lands in the selected container, or in the emptiest part of what is on screen.

import { area, bottom, clamp, right } from "../model/boxes.js";
import { selected } from "../model/commands.js";
import { add, settle } from "../model/edits.js";
import { pickFile, readPicture } from "../model/files.js";
import { edit, state } from "../model/store.js";
import { boxOf, descendants, ROOT, unusedName } from "../model/tree.js";
import { button, byId, h } from "../ui/dom.js";
import { reporting } from "../ui/messages.js";

const STARTERS = {
  text: ["Text", 200, 30, { text: "Your words here", font_size: 20 }],
  button: ["Button", 160, 48, { text: "Get started", font_size: 16, color: "#4f46e5", style: { radius: 10 } }],
  input: ["Input", 260, 48, { text: "Email address", font_size: 16, style: { radius: 10 } }],
  container: ["Container", 320, 200, { color: "#64748b26", style: { radius: 12 } }],
};
const PICTURE_PX = 320;
const SPACING_PX = 16;
const PLACES_TRIED = 24; // each way

export function mountAdd(host) {
  const adder = (label) => {
    const [name, width, height, content] = STARTERS[label];
    return button(name, () => addElement(label, width, height, content), {
      glyph: label,
      "aria-label": `Add ${label}`,
    });
  };
  const pick = reporting(async () => addPicture(await pickFile("image/*")));
  const picture = button("Image", pick, { glyph: "image", "aria-label": "Add image" });
  host.append(
    h("h2", "Add"),
    h("div.adders", adder("text"), adder("button"), adder("input"), picture, adder("container")),
  );
}

async function addPicture(file) {
  const { image, width, height } = await readPicture(file);
  const zoom = Math.min(1, PICTURE_PX / Math.max(width, height));
  addElement("image", Math.ceil(width * zoom), Math.ceil(height * zoom), { image });
}

function addElement(label, width, height, content) {
  const { design, screenshot } = state.doc;
  const id = unusedName(label, new Set(design.elements.map((element) => element.id)));
  const holder = label === "container" ? undefined : selected().find((element) => element.label === "container");
  // On a screenshot a container is an area to measure, so it must not change what is seen.
  const clear = screenshot && label === "container" ? { color: undefined } : {};
  const element = { id, label, box: freePlace(design, holder?.id ?? ROOT, width, height), ...content, ...clear };
  edit(settle(add(design, element), [id]), { selection: [id] });
  byId("stage").focus({ preventScroll: true });
}

/** The box inside `parent` that covers least of what is there, and of those the nearest to the middle of the view. */
function freePlace(design, parent, width, height) {
  const frame = parent === ROOT ? visiblePart(design) : boxOf(design, parent);
  const taken = descendants(design, parent).map(({ box }) => box);
  const covered = (box, other) =>
    area({
      width: Math.max(0, Math.min(right(box), right(other)) - Math.max(box.x, other.x) + SPACING_PX),
      height: Math.max(0, Math.min(bottom(box), bottom(other)) - Math.max(box.y, other.y) + SPACING_PX),
    });
  const along = (low, room, step) => Math.round(low + SPACING_PX + ((room - 2 * SPACING_PX) * step) / PLACES_TRIED);
  let best = { cost: Infinity };
  for (let row = 0; row <= PLACES_TRIED; row += 1) {
    for (let column = 0; column <= PLACES_TRIED; column += 1) {
      const [x, y] = [along(frame.x, frame.width - width, column), along(frame.y, frame.height - height, row)];
      const box = { x, y, width, height };
      const offCentre = Math.hypot(row - PLACES_TRIED / 2, column - PLACES_TRIED / 2);
      const cost = taken.reduce((sum, other) => sum + covered(box, other), offCentre);
      if (cost < best.cost) best = { cost, box };
    }
  }
  return best.box;
}

function visiblePart({ canvas }) {
  const { scrollTop, clientHeight } = byId("stage");
  const height = Math.min(canvas.height, clientHeight / state.scale);
  return { x: 0, y: clamp(scrollTop / state.scale, 0, canvas.height - height), width: canvas.width, height };
}
