// Searching references, learning a style from some of them, and choosing the style that suggestions use.

import { credentials, get, latestOnly, post } from "../api/client.js";
import { layoutRequest } from "../model/layouts.js";
import { set, state, watch } from "../model/store.js";
import { button, field, fill, h, icon, section, select } from "../ui/dom.js";
import { problemNote, reporting, toast } from "../ui/messages.js";

const SHOWN = 12;
const MOST_PICKED = 6; // learning takes about a second for each
const PREVIEW_PX = 280;

export function stylesPanel() {
  const picked = new Set();
  const [chooser, gallery] = [h("div"), h("div.gallery")];
  const name = h("input", { type: "text", maxLength: 200, placeholder: "My style" });
  const learn = button("Learn a style", reporting(learnStyle), { kind: "primary", disabled: true });
  const find = latestOnly();
  let page = 0;

  function showReferences(request) {
    gallery.ariaBusy = true;
    const show = (content) => (fill(gallery, content).ariaBusy = false);
    find(
      async (signal) => {
        const { references, total } = await (await request(signal)).json();
        if (total !== undefined) page = (page + 1) % Math.ceil(total / SHOWN);
        const pictures = await Promise.all(references.map(({ id }) => previewOf(id, signal)));
        if (!signal.aborted) show(references.map((reference, index) => tile(reference, pictures[index])));
      },
      (problem) => show(problemNote(problem)),
    );
  }

  function search() {
    const { design } = layoutRequest(state.doc.design, { grows: false });
    showReferences((signal) => post("references/search", { design, count: SHOWN }, { signal }));
  }

  const browse = () => showReferences((signal) => get(`references?offset=${page * SHOWN}&count=${SHOWN}`, { signal }));

  function tile({ id, name: title, credit }, picture) {
    const captions = credit ? [credit.template, credit.licence] : [title ?? "Untitled", "Your page"];
    const onclick = ({ currentTarget }) => {
      if (!picked.delete(id))
        picked.size < MOST_PICKED ? picked.add(id) : toast(`Pick at most ${MOST_PICKED} references.`);
      currentTarget.ariaPressed = picked.has(id);
      countPicked();
    };
    const properties = {
      type: "button",
      "aria-pressed": picked.has(id),
      title: credit && `${credit.template}, ${credit.licence}`,
      onclick,
    };
    const image = h("img", {
      src: URL.createObjectURL(picture),
      alt: "",
      onload: () => URL.revokeObjectURL(image.src),
    });
    return h(
      "button.reference",
      properties,
      image,
      captions.map((caption) => h("small", caption)),
      icon("good"),
    );
  }

  function countPicked() {
    learn.disabled = !picked.size;
    learn.lastChild.textContent = picked.size ? `Learn a style from ${picked.size}` : "Learn a style";
  }

  async function learnStyle() {
    learn.disabled = true;
    learn.lastChild.textContent = "Learning…";
    try {
      const request = { references: [...picked], name: name.value.trim() || `Style ${state.styles.length + 1}` };
      const { id } = await (await post("styles", request)).json();
      set({ styles: [{ id, name: request.name }, ...state.styles.filter((each) => each.id !== id)], style: id });
      toast(`Suggestions now use “${request.name}”.`);
      picked.clear();
      name.value = "";
      for (const each of gallery.children) each.ariaPressed = false;
    } finally {
      countPicked();
    }
  }

  function drawChooser() {
    const options = [["", "Default"], ...state.styles.map((style) => [style.id, style.name ?? style.id])];
    const onchange = ({ target }) => set({ style: target.value || null });
    fill(
      chooser,
      field("Style for suggestions", select(options, state.style ?? "", { onchange, "data-key": "style" })),
    );
  }

  watch((now) => [now.styles, now.style], drawChooser);
  watch(
    (now) => [now.tab === "style"],
    () => {
      if (state.tab !== "style" || gallery.children.length) return;
      state.doc.design.elements.length ? search() : browse();
      reporting(listStoredStyles)();
    },
  );
  return h(
    "div.styles",
    h("div.section", chooser),
    section(
      "References",
      h("p.hint", "Pick a few pages whose spacing and alignment you like."),
      h(
        "div.cluster.even",
        button("Like this page", search, { glyph: "search" }),
        button("Browse", browse, { glyph: "shuffle" }),
      ),
      gallery,
    ),
    h("div.section.footer", field("Name", name), learn),
  );
}

const previewOf = async (id, signal) =>
  (await get(`references/${id}/preview?width=${PREVIEW_PX}`, { signal, name: null })).blob();

/** A browser token may not list its tenant's styles, so with one, only those learned in this browser are offered. */
async function listStoredStyles() {
  if (credentials.token) return;
  const { styles } = await (await get("styles", { name: null })).json();
  set({ styles, style: styles.some(({ id }) => id === state.style) ? state.style : null });
}
