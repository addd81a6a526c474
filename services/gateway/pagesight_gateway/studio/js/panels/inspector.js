// The properties of the selected element, or of the page when nothing is selected.

import { boxForText, familyOf, sizeOf, weightOf } from "../draw/text.js";
import { right } from "../model/boxes.js";
import { mayMove, mayResize, selected, SMALLEST_PX } from "../model/commands.js";
import { adopt, change, move, resize, restyle, settle } from "../model/edits.js";
import { pickFile, readPicture } from "../model/files.js";
import { commit, edit, set, state, watch } from "../model/store.js";
import { boxOf, find, nameOf, ROOT, sizeLocked, withContents } from "../model/tree.js";
import { button, fill, h, section } from "../ui/dom.js";
import { reporting } from "../ui/messages.js";
import { choiceControl, colourControl, numberControl, refreshControls, textControl } from "./controls.js";

const LONGEST_PX = 100_000;
const LOCKS = [
  [undefined, "None"],
  ["position", "Position"],
  ["size", "Size"],
  ["both", "Both"],
];
const FONTS = [
  ["Inter", "Inter"],
  ["Arimo", "Sans"],
  ["Tinos", "Serif"],
  ["Cousine", "Mono"],
];
const WEIGHTS = [
  [300, "Light"],
  [400, "Regular"],
  [500, "Medium"],
  [600, "Semibold"],
  [700, "Bold"],
  [800, "Heavy"],
];
const ALIGNMENTS = [
  [undefined, "Automatic"],
  ["left", "Left"],
  ["center", "Centre"],
  ["right", "Right"],
];
const HEADINGS = [[undefined, "None"], ...[1, 2, 3, 4, 5, 6].map((level) => [level, `H${level}`])];
const IMPORTANCE = [[undefined, "Automatic"], ...["Lowest", "Low", "Middle", "High", "Highest"].entries()];

const host = h("div");
const pairs = (...controls) => h("div.pairs", controls);

export function inspectorPanel() {
  const build = () => {
    const chosen = selected();
    const many = h("p.hint", `${chosen.length} elements are selected. Move, lock or group them on the canvas.`);
    fill(
      host,
      chosen.length > 1 ? section("Selection", many) : chosen.length ? elementControls(chosen[0]) : pageControls(),
    );
  };
  // Built again only when the set of controls changes, so that typing keeps its focus.
  watch(({ selection, doc }) => [selection.join("\n"), doc.design.elements.length, doc.opened, doc.screenshot], build);
  watch(
    (now) => [now.doc],
    () => refreshControls(host),
  );
  return host;
}

export function editWording() {
  set({ tab: "edit" });
  const input = host.querySelector("textarea, input");
  input?.focus();
  input?.select();
}

function elementControls({ id, label, text }) {
  const design = () => state.doc.design;
  const now = () => find(design(), id) ?? { box: {} }; // a control may lose its focus after its element is gone
  const put = (name) => (value) =>
    edit(
      change(design(), [id], () => ({ [name]: value === "" ? undefined : value })),
      merging(name),
    );
  const putStyle = (name) => (value) => edit(restyle(design(), [id], { [name]: value }), merging(name));
  const merging = (name) => ({ merge: `${name} ${id}` });

  /** Change the type, and let the box follow so that the text keeps its size. */
  function setType(changes, style) {
    const next = {
      ...now(),
      font_size: sizeOf(now()),
      lines: undefined,
      ...changes,
      style: { ...now().style, ...style },
    };
    const frame = boxOf(design(), next.parent);
    const box = sizeLocked(next) || !next.text ? next.box : boxForText(next, right(frame) - next.box.x);
    edit(
      change(design(), [id], () => ({ ...next, box })),
      merging("type"),
    );
  }

  const coordinate = (axis) => (value) => {
    const [dx, dy] = axis === "x" ? [value - now().box.x, 0] : [0, value - now().box.y];
    if (mayMove([id])) edit(settle(move(design(), [id], dx, dy), [id]));
  };
  const side = (name) => (value) => mayResize([id]) && edit(resize(design(), id, { ...now().box, [name]: value }));
  const inside = withContents(design(), [id]);
  const holders = design().elements.filter((each) => !inside.has(each.id));
  const parents = [[ROOT, "Page"], ...holders.map((each) => [each.id, nameOf(each)])];
  const choosePicture = reporting(async () => put("image")((await readPicture(await pickFile("image/*"))).image));
  const worded = text !== undefined || ["text", "button", "input"].includes(label);
  const [places, sizes] = [
    { min: -LONGEST_PX, max: LONGEST_PX },
    { min: SMALLEST_PX, max: LONGEST_PX },
  ];

  return [
    worded &&
      section(
        "Text",
        textControl(
          "Wording",
          () => now().text,
          (wording) => setType({ text: wording }),
          { long: true, maxLength: 20_000 },
        ),
        pairs(
          choiceControl(
            "Font",
            FONTS,
            () => familyOf(now()),
            (font_family) => setType({}, { font_family }),
          ),
          numberControl(
            "Font size",
            () => sizeOf(now()),
            (font_size) => setType({ font_size }),
            { min: 6, max: 400 },
          ),
          choiceControl(
            "Weight",
            WEIGHTS,
            () => weightOf(now()),
            (font_weight) => setType({}, { font_weight }),
          ),
          choiceControl("Alignment", ALIGNMENTS, () => now().style?.text_align, putStyle("text_align")),
        ),
      ),
    section(
      "Layout",
      pairs(
        numberControl("X", () => now().box.x, coordinate("x"), places),
        numberControl("Y", () => now().box.y, coordinate("y"), places),
        numberControl("Width", () => now().box.width, side("width"), sizes),
        numberControl("Height", () => now().box.height, side("height"), sizes),
        choiceControl("Lock", LOCKS, () => now().lock, put("lock")),
        choiceControl("Importance", IMPORTANCE, () => now().importance, put("importance")),
      ),
      choiceControl(
        "Inside",
        parents,
        () => now().parent,
        (parent) => mayMove([id]) && edit(adopt(design(), id, parent)),
      ),
    ),
    section(
      "Appearance",
      pairs(
        colourControl(label === "text" ? "Colour" : "Fill", () => now().color, put("color")),
        label !== "text" &&
          numberControl("Corners", () => now().style?.radius ?? 0, putStyle("radius"), { min: 0, max: 999 }),
        label !== "text" && worded && colourControl("Text colour", () => now().style?.ink, putStyle("ink")),
      ),
      !worded && button("Choose a picture", choosePicture, { glyph: "image" }),
    ),
    section(
      "For export",
      textControl("Link", () => now().href, put("href"), { maxLength: 8192 }),
      label === "text"
        ? choiceControl("Heading", HEADINGS, () => now().heading, put("heading"))
        : textControl("Description", () => now().alt, put("alt"), { maxLength: 8192 }),
    ),
  ];
}

function pageControls() {
  const canvas = () => state.doc.design.canvas;
  const put = (name) => (value) =>
    edit({ ...state.doc.design, canvas: { ...canvas(), [name]: value } }, { merge: `page ${name}` });
  const growth = [
    [false, "Keep the height"],
    [true, "May change the height"],
  ];
  const ratios = [1, 1.5, 2, 3].map((ratio) => [ratio, `${ratio}×`]);
  return section(
    "Page",
    pairs(
      numberControl("Width", () => canvas().width, put("width"), { min: 200, max: 4096 }),
      numberControl("Height", () => canvas().height, put("height"), { min: 100, max: LONGEST_PX }),
      colourControl("Background", () => canvas().color, put("color")),
      state.doc.screenshot && choiceControl("Pixel ratio", ratios, () => state.doc.screenshot, setPixelRatio),
    ),
    choiceControl(
      "Suggestions",
      growth,
      () => state.doc.grows,
      (grows) => commit({ grows }),
    ),
    h("p.hint", "Select an element to edit its wording, size and colours."),
  );
}

function setPixelRatio(screenshot) {
  const { design } = state.doc;
  const zoomed = (value) => Math.round((value * state.doc.screenshot) / screenshot);
  const canvas = { ...design.canvas, width: zoomed(design.canvas.width), height: zoomed(design.canvas.height) };
  const elements = design.elements.map(({ box, ...element }) => ({
    ...element,
    box: { x: zoomed(box.x), y: zoomed(box.y), width: zoomed(box.width) || 1, height: zoomed(box.height) || 1 },
  }));
  commit({ design: { canvas, elements }, screenshot });
}
