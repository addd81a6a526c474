// Reading a design. In the studio every element has a box and a parent, and the list is in reading order.

export const ROOT = "root";
const LONGEST_NAME = 60;
const indexes = new WeakMap();

function indexOf(design) {
  if (!indexes.has(design)) {
    const byId = new Map(design.elements.map((element) => [element.id, element]));
    indexes.set(design, { byId, children: Map.groupBy(design.elements, (element) => element.parent) });
  }
  return indexes.get(design);
}

export const find = (design, id) => indexOf(design).byId.get(id);
export const findAll = (design, ids) => ids.map((id) => find(design, id)).filter(Boolean);
export const childrenOf = (design, id) => indexOf(design).children.get(id) ?? [];
export const boxOf = (design, id) => find(design, id)?.box ?? { x: 0, y: 0, ...design.canvas };
export const zIndex = (element) => element.style?.z_index ?? 0;
export const placeLocked = (element) => element.lock === "position" || element.lock === "both";
export const sizeLocked = (element) => element.lock === "size" || element.lock === "both";

/** An invisible, empty container only marks an area to measure. */
export const isArea = (design, { id, label, color, image }) =>
  label === "container" && !color && !image && !childrenOf(design, id).length;

/** The descendants of `id`, depth first, with siblings in list order or sorted by `compare`. */
export function descendants(design, id = ROOT, compare = () => 0) {
  return childrenOf(design, id)
    .toSorted(compare)
    .flatMap((child) => [child, ...descendants(design, child.id, compare)]);
}

export const painted = (design) => descendants(design, ROOT, (a, b) => zIndex(a) - zIndex(b));

export function ancestors(design, id) {
  const parent = find(design, find(design, id).parent);
  return parent ? [parent, ...ancestors(design, parent.id)] : [];
}

/** The elements of `ids` that are not inside another of them. */
export const outermost = (design, ids) =>
  findAll(design, ids).filter((element) => !ancestors(design, element.id).some(({ id }) => ids.includes(id)));

/** The ids, and those of all that they contain. */
export const withContents = (design, ids) =>
  new Set(ids.flatMap((id) => [id, ...descendants(design, id).map((element) => element.id)]));

/** The ids, and those of the elements grouped with them. */
export function withGroups(design, ids) {
  const groups = new Set(findAll(design, ids).flatMap((element) => element.group ?? []));
  return [...new Set([...ids, ...design.elements.filter((each) => groups.has(each.group)).map((each) => each.id)])];
}

/** The design with its list in depth-first order, and `order` saying the same to the API. */
export function renumbered(design) {
  const elements = descendants(design).map((each, order) => (each.order === order ? each : { ...each, order }));
  return { ...design, elements };
}

/** What to call an element. An import from Figma keeps the layer's name in `meta`. */
export const nameOf = ({ text, alt, meta, id }) =>
  String(text?.trim() || alt || meta?.name || id).slice(0, LONGEST_NAME);

export function unusedName(stem, taken) {
  let number = 1;
  while (taken.has(`${stem}-${number}`)) number += 1;
  return `${stem}-${number}`;
}
