// A GrapesJS plugin that adds two commands, "pagesight:generate" and "pagesight:tidy", with toolbar buttons.
// They rearrange the selected component, or the whole page. The editor's own undo takes a layout back.
//
// Options: `module` is what importing /pagesight.js gave, `token` goes to its client, and `report` shows a message.

const TITLES = { generate: "Suggest a layout", tidy: "Tidy" };

/** A node's inline styles, as the editor writes them. */
function inlineStyle({ style }) {
  const priority = (name) => (style.getPropertyPriority(name) ? " !important" : "");
  return Object.fromEntries([...(style ?? [])].map((name) => [name, style.getPropertyValue(name) + priority(name)]));
}

/** The editor owns its DOM. So apply the layout, note the tree that results, and put the DOM back. */
function plan(component, applyLayout) {
  const components = new Map();
  component.onAll((each) => components.set(each.getEl(), each));
  const existing = new Set(component.getEl().querySelectorAll("*"));
  const belongs = (node) => components.has(node) || (node.tagName && !existing.has(node));
  const note = (node) => ({
    component: components.get(node) ?? {
      tagName: node.localName,
      attributes: node.href && { href: node.getAttribute("href") },
    },
    style: inlineStyle(node),
    form: node.getAttribute?.("form"),
    children: [...node.childNodes].filter(belongs).map(note),
  });
  const undo = applyLayout();
  const tree = note(component.getEl());
  undo();
  return tree;
}

/** Moves the editor's components into the planned tree, so they keep their ids, traits and styles. */
function rebuild(component, { style, form, children }) {
  if (Object.keys(style).length) component.addStyle(style);
  if (form) component.addAttributes({ form });
  children.forEach((child, at) => {
    const inPlace = component.getChildAt(at) === child.component;
    rebuild(inPlace ? child.component : component.append(child.component, { at })[0], child);
  });
}

export default function pagesightPlugin(editor, { module, token, report }) {
  const client = new module.PageSight({ token });
  let seed = 0;

  async function rearrange(mode) {
    const selected = editor.getSelected();
    const component = selected?.components().some((child) => child.getEl()?.tagName) ? selected : editor.getWrapper();
    const measured = await client.measure(component.getEl());
    const { height, ...canvas } = measured.design.canvas; // without a height, the section grows to fit
    const design = { ...measured.design, canvas: mode === "tidy" ? { ...canvas, height } : canvas };
    const [layout] = await client.layouts(design, { mode, count: 1, seed: seed++ });
    const tree = plan(component, () => module.apply(measured, layout));
    rebuild(component, tree);
    const unread = measured.unreadable.map(({ url, id }) => url ?? id);
    return unread.length ? `Done, without reading ${unread.join(", ")}` : "Done";
  }

  for (const [mode, title] of Object.entries(TITLES)) {
    const command = `pagesight:${mode}`;
    editor.Commands.add(command, () => {
      report("Working…");
      rearrange(mode).then(report, (error) => report(error.message));
    });
    editor.Panels.addButton("options", { id: command, command, label: title, attributes: { title } });
  }
}
