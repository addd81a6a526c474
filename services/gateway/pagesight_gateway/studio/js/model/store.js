// The studio's state, who is watching it, and the undo history. Values are replaced, never changed in place.

const HISTORY_LENGTH = 100;
const MERGE_MS = 800;

export const state = {
  /** What undo restores: see `newDocument`. */
  doc: null,
  past: [],
  future: [],
  selection: [],
  /** During a drag: `{design, guides, target}`. */
  draft: null,
  /** `{design, analysis}` or `{design, problem}`. */
  attention: null,
  suggestions: [],
  styles: [],
  style: null,
  view: "heatmap",
  tab: "attention",
  /** Null fits the page to the canvas. */
  zoom: null,
  scale: 1,
  /** Raised to ask again after a failure. */
  retries: 0,
};

const watchers = [];
let lastEdit = {};

/** Call `react` now, and whenever one of the values that `pick` lists has been replaced. */
export function watch(pick, react) {
  watchers.push({ pick, react, seen: pick(state) });
  react();
}

export function set(changes) {
  Object.assign(state, changes);
  if (changes.doc) {
    const ids = new Set(state.doc.design.elements.map((element) => element.id));
    if (state.selection.some((id) => !ids.has(id))) state.selection = state.selection.filter((id) => ids.has(id));
  }
  for (const watcher of watchers) {
    const values = watcher.pick(state);
    if (values.every((value, index) => value === watcher.seen[index])) continue;
    watcher.seen = values;
    watcher.react();
  }
}

/** Change the document as one step of history. Quick changes with the same `merge` name share a step. */
export function commit(changes, { merge, selection = state.selection } = {}) {
  const merged = merge && merge === lastEdit.merge && performance.now() - lastEdit.time < MERGE_MS;
  lastEdit = { merge, time: performance.now() };
  const past = merged ? state.past : [...state.past, state.doc].slice(-HISTORY_LENGTH);
  set({ doc: { ...state.doc, ...changes }, past, future: [], draft: null, selection });
}

/** Commit a new design, unless it is the present one. */
export function edit(design, options) {
  if (design !== state.doc.design) commit({ design }, options);
}

export const undo = () => travel("past", "future");
export const redo = () => travel("future", "past");

function travel(from, to) {
  if (!state[from].length || state.draft) return;
  lastEdit = {};
  set({ doc: state[from].at(-1), [from]: state[from].slice(0, -1), [to]: [...state[to], state.doc] });
}

export function newDocument(name, design, extras) {
  return {
    name,
    design,
    /** Whether suggestions may change the page's height. */
    grows: false,
    /** The layouts left behind on other devices. */
    devices: {},
    goals: { focus: [], sequence: [], palette: [] },
    /** Designs kept for comparison, as `{name, design}`. */
    variants: [],
    opened: design,
    /** For a screenshot, its image pixels to a CSS pixel. */
    screenshot: null,
    /** What to tell the user when it is opened. */
    note: "",
    ...extras,
  };
}
