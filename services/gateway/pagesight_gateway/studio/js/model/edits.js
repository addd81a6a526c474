// Edits. Each takes a design and returns a new one, in which untouched elements are the same objects.

import { area, bottom, centre, clamp, holds, readingSense, right, shifted } from "./boxes.js";
import { boxOf, childrenOf, find, findAll, outermost, painted, renumbered, ROOT } from "./tree.js";
import { unusedName, withContents, zIndex } from "./tree.js";

const INSET_PX = 16;
const COPY_OFFSET_PX = 24;

/** Merge `changes(element)` into each of `ids`. */
export function change(design, ids, changes) {
  const chosen = new Set(ids);
  const elements = design.elements.map((each) => (chosen.has(each.id) ? { ...each, ...changes(each) } : each));
  return { ...design, elements };
}

export const restyle = (design, ids, changes) =>
  change(design, ids, ({ style }) => ({ style: { ...style, ...changes } }));

export const move = (design, ids, dx, dy) =>
  change(design, withContents(design, ids), ({ box }) => ({ box: shifted(box, dx, dy) }));

export const resize = (design, id, box) => change(design, [id], () => ({ box, lines: undefined }));

/** What `element` lands in where it now is: the topmost larger container or image under its centre. */
export function holderOf(design, element, moving = [element.id]) {
  const excluded = withContents(design, moving);
  const mayHold = ({ id, label, box }) =>
    !excluded.has(id) &&
    holds(box, centre(element.box)) &&
    (id === element.parent || (["container", "image"].includes(label) && area(box) > area(element.box)));
  return painted(design).findLast(mayHold)?.id ?? ROOT;
}

/** After a move: give each element the parent that it now lies in, and the place in reading order that fits. */
export function settle(design, ids) {
  for (const element of outermost(design, ids)) {
    const parent = holderOf(design, element, ids);
    const siblings = childrenOf(design, parent).filter(({ id }) => id !== element.id);
    const senses = siblings.map(({ box }) => readingSense(element.box, box));
    const present = childrenOf(design, parent).findIndex(({ id }) => id === element.id);
    const misfit = (place) =>
      senses.reduce((sum, sense, index) => sum + Math.max(0, index < place ? -sense : sense), 0);
    let best = present < 0 ? siblings.length : present;
    for (let place = 0; place <= siblings.length; place += 1) {
      // An order that someone chose gives way only to a neighbour in the same row or column.
      if (misfit(place) <= misfit(best) - (best === present ? 1 : 0.01)) best = place;
    }
    design = insert(design, element.id, parent, siblings[best]?.id);
  }
  return design;
}

/** Make `id` a child of `parent`, read just before its child `before`, or last. Its box stays. */
export function insert(design, id, parent, before) {
  const element = find(design, id);
  const others = design.elements.filter((each) => each !== element);
  const place = before === undefined ? others.length : others.findIndex((each) => each.id === before);
  const adopted = element.parent === parent ? element : { ...element, parent, group: undefined };
  return renumbered({ ...design, elements: others.toSpliced(place, 0, adopted) });
}

/** As `insert`, and the element moves to where the canvas agrees: inside its new parent and out of its old one. */
export function adopt(design, id, parent, before) {
  const { box, parent: former } = find(design, id);
  if (parent === former) return insert(design, id, parent, before);
  const [frame, left] = [boxOf(design, parent), boxOf(design, former)];
  const leaving = withContents(design, [parent]).has(former) && holds(left, centre(box));
  const below = bottom(left) + INSET_PX;
  const y = leaving ? (below + box.height <= bottom(frame) ? below : left.y - INSET_PX - box.height) : box.y;
  const within = (value, low, high) => {
    const inset = clamp((high - low) / 2, 0, INSET_PX);
    return value >= low && value <= high ? value : clamp(value, low + inset, high - inset);
  };
  const dx = within(box.x, frame.x, right(frame) - box.width) - box.x;
  const dy = within(y, frame.y, bottom(frame) - box.height) - box.y;
  return insert(move(design, [id], dx, dy), id, parent, before);
}

export function add(design, element) {
  const elements = [...design.elements, { ...element, parent: ROOT }];
  return renumbered({ ...design, elements });
}

export function remove(design, ids) {
  const gone = withContents(design, ids);
  return renumbered({ ...design, elements: design.elements.filter(({ id }) => !gone.has(id)) });
}

/** Returns the design and the ids of the outermost copies. */
export function duplicate(design, ids) {
  const taken = new Set(design.elements.map(({ id }) => id));
  const originals = findAll(design, [...withContents(design, ids)]);
  const names = new Map();
  for (const { id, label } of originals) taken.add(names.set(id, unusedName(label, taken)).get(id));
  const copies = originals.map((element) => ({
    ...element,
    id: names.get(element.id),
    parent: names.get(element.parent) ?? element.parent,
    box: shifted(element.box, COPY_OFFSET_PX, COPY_OFFSET_PX),
    lock: undefined,
    group: undefined,
  }));
  const doubled = renumbered({ ...design, elements: [...design.elements, ...copies] });
  return [doubled, outermost(design, ids).map(({ id }) => names.get(id))];
}

/** Put elements in front of their siblings (`direction` 1) or behind them (-1). Reading order stays. */
export function restack(design, ids, direction) {
  return change(design, ids, ({ parent, style }) => {
    const furthest = Math.max(...childrenOf(design, parent).map((sibling) => direction * zIndex(sibling)));
    return { style: { ...style, z_index: direction * (furthest + 1) } };
  });
}

export function group(design, ids) {
  const name = unusedName("group", new Set(design.elements.map((element) => element.group)));
  return change(design, ids, () => ({ group: name }));
}
