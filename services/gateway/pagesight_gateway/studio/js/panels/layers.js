// The tree of elements, in reading order. Dragging a row changes its parent or its place.

import { clamp } from "../model/boxes.js";
import { choose, mayMove } from "../model/commands.js";
import { adopt } from "../model/edits.js";
import { edit, state, watch } from "../model/store.js";
import { ancestors, childrenOf, find, nameOf, ROOT, withContents } from "../model/tree.js";
import { fill, h, icon, px } from "../ui/dom.js";

const INDENT_PX = 14;
const EDGE_SHARE = 0.28; // of a row: dropped here, an element goes beside it, not into it

export function mountLayers(host) {
  const tree = h("div.tree", { role: "tree", "aria-label": "Layers", "aria-multiselectable": true });
  const closed = new Set();
  host.append(h("h2", "Layers"), tree);

  function draw() {
    const { design } = state.doc;
    const shown = design.elements.filter(({ id }) => !ancestors(design, id).some((above) => closed.has(above.id)));
    fill(
      tree,
      pageRow(),
      shown.map((element) => row(design, element, closed)),
    );
    markSelection();
  }

  function markSelection() {
    const rows = [...tree.children];
    const isChosen = ({ dataset: { key } }) =>
      state.selection.includes(key) || (key === ROOT && !state.selection.length);
    const entry = rows.find((each) => each === document.activeElement) ?? rows.findLast(isChosen) ?? rows[0];
    for (const each of rows) Object.assign(each, { ariaSelected: isChosen(each), tabIndex: each === entry ? 0 : -1 });
    return entry;
  }

  function toggle(id, open = closed.has(id)) {
    closed[open ? "delete" : "add"](id);
    draw();
  }

  tree.onclick = ({ target, shiftKey, ctrlKey, metaKey }) => {
    const id = idOf(target);
    if (target.closest(".twisty")) toggle(id);
    else if (id) choose(id === ROOT ? [] : [id], shiftKey || ctrlKey || metaKey);
  };
  tree.onkeydown = (event) => onKey(event, toggle);
  listenForDrags(tree);
  let drawn = {};
  watch(
    (now) => [now.doc.design, now.selection],
    () => {
      const [{ design }, { selection }] = [state.doc, state];
      const above = selection === drawn.selection ? [] : selection.flatMap((id) => ancestors(design, id));
      const revealed = above.filter(({ id }) => closed.delete(id));
      if (design !== drawn.design || revealed.length) draw();
      const entry = markSelection();
      // Scrolled by hand: `scrollIntoView` would also scroll a narrow window away from the canvas.
      const [top, room] = [entry.offsetTop, tree.clientHeight - entry.offsetHeight];
      if (selection !== drawn.selection) tree.scrollTop = clamp(tree.scrollTop, top - room, top);
      drawn = { design, selection };
    },
  );
}

const idOf = (node) => node.closest?.(".row")?.dataset.key;

const pageRow = () =>
  h(
    "div.row",
    { role: "treeitem", "aria-level": 1, "data-key": ROOT, tabIndex: -1 },
    icon("desktop"),
    h("span.name", "Page"),
  );

function row(design, element, closed) {
  const { id, label, lock, group } = element;
  const depth = ancestors(design, id).length;
  const holds = childrenOf(design, id).length > 0;
  const properties = {
    role: "treeitem",
    "aria-level": depth + 2,
    "aria-expanded": holds ? !closed.has(id) : undefined,
    "aria-label": [nameOf(element), label, lock && "locked", group && "grouped"].filter(Boolean).join(", "),
    "data-key": id,
    draggable: true,
    tabIndex: -1,
    style: { paddingLeft: px(4 + depth * INDENT_PX) },
  };
  const twisty = holds ? h("span.twisty", icon("chevron")) : h("span.spacer");
  return h(
    "div.row",
    properties,
    twisty,
    icon(label),
    h("span.name", nameOf(element)),
    group && icon("group"),
    lock && icon("lock"),
  );
}

/** Put `id` `before`, `after` or `inside` another element. */
function place(id, where, other) {
  const { design } = state.doc;
  const parent = where === "inside" ? other : find(design, other).parent;
  if (withContents(design, [id]).has(other) || (parent !== find(design, id).parent && !mayMove([id]))) return;
  const siblings = childrenOf(design, parent).filter((each) => each.id !== id);
  const index = siblings.findIndex((each) => each.id === other) + (where === "after");
  edit(adopt(design, id, parent, where === "inside" ? undefined : siblings[index]?.id), { selection: [id] });
}

function listenForDrags(tree) {
  let dragged;
  const unmark = () => tree.querySelector("[data-drop]")?.removeAttribute("data-drop");

  function landing({ target, clientY }) {
    const over = target.closest(".row") ?? tree.firstChild;
    const { top, height } = over.getBoundingClientRect();
    const share = over.dataset.key === ROOT ? 0.5 : (clientY - top) / height;
    return [over, share < EDGE_SHARE ? "before" : share > 1 - EDGE_SHARE ? "after" : "inside"];
  }

  tree.ondragstart = (event) =>
    event.dataTransfer.setData("application/x-pagesight-element", (dragged = idOf(event.target)));
  tree.ondragover = (event) => {
    unmark();
    const [over, where] = landing(event);
    if (!dragged || withContents(state.doc.design, [dragged]).has(over.dataset.key)) return;
    event.preventDefault();
    over.dataset.drop = where;
  };
  tree.ondrop = (event) => {
    const [over, where] = landing(event);
    if (dragged) place(dragged, where, over.dataset.key);
    tree.ondragend();
  };
  tree.ondragend = () => (unmark(), (dragged = undefined));
  tree.ondragleave = unmark;
}

function onKey(event, toggle) {
  const { key, target, altKey, shiftKey } = event;
  const id = idOf(target);
  const [previous, next, list] = [target.previousSibling, target.nextSibling, target.parentNode];
  const destination = { ArrowUp: previous, ArrowDown: next, Home: list.firstChild, End: list.lastChild };
  if (!id || !(key in destination || ["ArrowLeft", "ArrowRight", " ", "Enter"].includes(key))) return;
  event.preventDefault();
  if (altKey && id !== ROOT) return rearrange(id, key);
  if (key === "ArrowLeft" || key === "ArrowRight") return target.ariaExpanded && toggle(id, key === "ArrowRight");
  const reached = key in destination ? destination[key] : target;
  reached?.focus();
  if (reached) choose(idOf(reached) === ROOT ? [] : [idOf(reached)], shiftKey);
}

function rearrange(id, key) {
  const { parent } = find(state.doc.design, id);
  const siblings = childrenOf(state.doc.design, parent).map((each) => each.id);
  const [previous, next] = [-1, 1].map((step) => siblings[siblings.indexOf(id) + step]);
  const moves = {
    ArrowUp: ["before", previous],
    ArrowDown: ["after", next],
    ArrowRight: ["inside", previous],
    ArrowLeft: ["after", parent],
  };
  const [where, other] = moves[key] ?? [];
  if (other && other !== ROOT) place(id, where, other);
}
