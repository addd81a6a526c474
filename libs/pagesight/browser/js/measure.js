// A live page, or part of one, as a PageSight design.
import { CLEAR, WHITE, blend, faded, hexOf } from "./colours.js";
import { fillOf, simplify } from "./containment.js";
import { addressOf, hasPicture, readPicture } from "./images.js";
import { styleOf, surfaceOf } from "./looks.js";
import { rateImportance, readTree } from "./metadata.js";
import { findPaints } from "./paints.js";
import { boxOf, heightOf, rectAt, rectOf, shareInside, widthOf } from "./rects.js";
import { awaitingScroll, whileRevealed } from "./reveal.js";

// The design model's bounds. A page may go past them, and is still measured.
const LONGEST = { id: 256, family: 512, link: 8192, text: 20_000 };
const SMALLEST_CANVAS_PX = 16;
const SMALLEST_VIEWPORT_PX = 100;
const WHOLE_CANVAS = 0.97;
const DARK_PAGE = [18, 18, 18, 1];

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
const rounded = (value) => Math.round(value * 100) / 100;
const cut = (text, most) => text?.slice(0, most).toWellFormed() || undefined;
const defined = (fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
const ownId = (node) => node.dataset?.id || node.getAttribute("id");

/** The element to measure, from an element, a document or a same-origin iframe. */
function rootOf(target) {
  const inner = target?.localName === "iframe" ? target.contentDocument : target;
  const root = inner?.nodeType === Node.DOCUMENT_NODE ? inner.body : inner;
  if (root?.nodeType === Node.ELEMENT_NODE && root.isConnected)
    return root.localName === "html" ? rootOf(root.parentNode) : root;
  throw new TypeError(
    target?.localName === "iframe"
      ? "PageSight cannot see into an iframe of another origin. Import the module inside that frame."
      : "PageSight measures an element that is on a page, a document or an iframe.",
  );
}

function regionOf(root, screen) {
  const view = root.ownerDocument.defaultView;
  const page = root.ownerDocument.scrollingElement ?? root.ownerDocument.documentElement;
  if (screen) return rectAt(0, 0, page.clientWidth, view.innerHeight);
  if (root.localName !== "body") return rectOf(root.getBoundingClientRect());
  return rectAt(-view.scrollX, -view.scrollY, page.clientWidth, page.scrollHeight);
}

/** The node whose background is the canvas's. A body's spreads over the whole page, unless <html> has its own. */
function groundOf(root, region) {
  return root.localName === "body" && surfaceOf(styleOf(root.parentElement), region) ? root.parentElement : root;
}

/** The browser's own colour for a page that sets none. */
function blankColour(html) {
  const schemes = styleOf(html).colorScheme;
  const prefersDark = html.ownerDocument.defaultView.matchMedia("(prefers-color-scheme: dark)").matches;
  return schemes.includes("dark") && (prefersDark || !schemes.includes("light")) ? DARK_PAGE : WHITE;
}

function colourBehind(node, region) {
  const behind = node.parentElement ? colourBehind(node.parentElement, region) : blankColour(node);
  return blend(surfaceOf(styleOf(node), region)?.fill ?? CLEAR, behind);
}

/** The ground's picture or gradient as a paint that fills the canvas, if it has one. */
function backdropOf(node, region) {
  const surface = styleOf(node).backgroundImage !== "none" && surfaceOf(styleOf(node), region);
  if (!surface) return [];
  const label = surface.url ? "image" : "container";
  return [{ ...surface, border: null, label, node, part: "box", rect: region, whole: region, opacity: 1 }];
}

function survey(root, screen, ignore) {
  const region = regionOf(root, screen);
  const ground = groundOf(root, region);
  return { region, ground, found: [...backdropOf(ground, region), ...findPaints(ground, region, ignore)] };
}

const fillsCanvas = (paint, region) => paint.part !== "words" && shareInside(region, paint.rect) >= WHOLE_CANVAS;

/** The canvas's colour once these paints have become part of it. */
async function colourWith(paints, colour, pictures) {
  for (const paint of paints) {
    const picture = pictures && hasPicture(paint) && (await readPicture(paint).catch(() => null));
    colour = blend(picture ? picture.colour : fillOf(paint), colour);
  }
  return colour;
}

/** Ids that the page gives are kept. A node's second paint, and a node with none, gets the next free `e<n>`. */
function nameAll(paints, idOf) {
  const names = new Map();
  const taken = new Set(["root"]);
  for (const paint of paints) {
    const name = String(idOf(paint.node) ?? "");
    if (!name || name.length > LONGEST.id || taken.has(name)) continue;
    names.set(paint, name);
    taken.add(name);
  }
  paints.forEach((paint, number) => {
    while (!names.has(paint) && taken.has(`e${number}`)) number += paints.length;
    if (!names.has(paint)) taken.add(names.set(paint, `e${number}`).get(paint));
  });
  return names;
}

function styleFields(paint) {
  const { type, border, label } = paint;
  const lettering = paint.text && {
    ink: label === "text" ? undefined : hexOf(faded(type.ink, paint.opacity)),
    font_family: type.family.length <= LONGEST.family ? type.family : undefined,
    font_weight: type.weight,
    italic: type.italic || undefined,
    line_height: label === "text" && type.leading ? rounded(clamp(type.leading, 0.5, 10)) : undefined,
    letter_spacing: type.tracking ? rounded(clamp(type.tracking, -100, 1000)) : undefined,
    text_align: label === "button" ? undefined : type.align,
  };
  return defined({
    ...lettering,
    radius: rounded(paint.radius) || undefined,
    border_width: border?.width,
    border_color: border ? hexOf(faded(border.colour, paint.opacity)) : undefined,
    z_index: paint.overlaps ? paint.level : undefined,
  });
}

function contentFields(paint) {
  const { node, label, type } = paint;
  const colour = paint.part === "words" ? faded(type.ink, paint.opacity) : fillOf(paint);
  const link = (paint.holder ?? node).closest("a[href]");
  const linked = link && label !== "container" && (link.contains(node) || link.textContent === node.textContent);
  const heading = label === "text" && node.closest("h1, h2, h3, h4, h5, h6");
  return {
    color: colour[3] || label === "button" || label === "input" ? hexOf(colour) : undefined,
    text: cut(paint.text, LONGEST.text),
    font_size: type?.size && label !== "graphic" ? rounded(Math.min(type.size, 2000)) : undefined,
    lines: label === "text" ? paint.lines : undefined,
    href: linked ? cut(link.getAttribute("href"), LONGEST.link) : undefined,
    alt: cut(node.getAttribute(paint.picture && node.alt ? "alt" : "aria-label"), LONGEST.link),
    heading: heading ? +heading.localName[1] : undefined,
  };
}

/** Gives each picture its mean colour and, through `store`, its `image`. Returns those that could not be read. */
async function addPictures(elements, paints, store) {
  const read = async (element) => {
    const paint = paints.get(element.id);
    if (!hasPicture(paint) || paint.label === "button" || paint.label === "input") return [];
    let picture;
    try {
      picture = await readPicture(paint);
    } catch (error) {
      return [{ id: element.id, url: addressOf(paint) || null, reason: error.message }];
    }
    // A fill is drawn under an image, so it is clear where it could show through.
    const alpha = store ? Math.floor(picture.colour[3]) : Math.ceil(picture.colour[3]);
    element.color = hexOf([...picture.colour.slice(0, 3), alpha]);
    if (store) element.image = await store(picture);
    return [];
  };
  return (await Promise.all(elements.map(read))).flat();
}

/**
 * Measures an element, a document or a same-origin iframe, without changing it.
 *
 * Options: `screen` keeps only what is in the viewport now; `ignore` is a selector for nodes to leave out;
 * `idOf(node)` names elements; `store({key, encode})` gives an element's `image`; `pictures: false` reads no pixels at all;
 * `backdrop` keeps a background that fills the canvas as an element (the default with a `store`), not as a colour.
 * Returns {design, nodes, unreadable}, where `nodes` maps each element id to its DOM node, and what `apply` needs.
 */
export async function measure(target = document, options = {}) {
  const { screen, ignore, idOf = ownId, store, pictures = true, backdrop = Boolean(store) } = options;
  const root = rootOf(target);
  await root.ownerDocument.fonts.ready;
  const waiting = screen ? [] : awaitingScroll(root);
  const { region, ground, found } = whileRevealed(root, waiting, () => survey(root, screen, ignore));
  if (Math.min(widthOf(region), heightOf(region)) < SMALLEST_CANVAS_PX) {
    throw new RangeError(`PageSight cannot measure something hidden or under ${SMALLEST_CANVAS_PX} px wide or high.`);
  }
  const folds = (paint) => !backdrop && (paint.node === ground || screen) && fillsCanvas(paint, region);
  const colour = await colourWith(found.filter(folds), colourBehind(ground, region), pictures);
  const ordered = readTree(simplify(found, colour, folds));
  const [names, importance] = [nameAll(ordered, idOf), rateImportance(ordered)];
  const elements = ordered.map((paint, order) =>
    defined({
      id: names.get(paint),
      label: paint.label,
      parent: names.get(paint.parent) ?? "root",
      box: boxOf(paint.rect, region),
      order,
      importance: importance.get(paint),
      ...contentFields(paint),
      style: styleFields(paint),
    }),
  );
  const paints = new Map(ordered.map((paint) => [names.get(paint), paint]));
  const { width, height } = boxOf(region, region);
  const viewport_height = Math.max(SMALLEST_VIEWPORT_PX, root.ownerDocument.defaultView.innerHeight);
  return {
    design: { canvas: { width, height, viewport_height, color: hexOf(colour) }, elements },
    root,
    options,
    waiting,
    nodes: new Map([...paints].map(([id, paint]) => [id, paint.node])),
    unreadable: pictures ? await addPictures(elements, paints, store) : [],
    paints,
  };
}
