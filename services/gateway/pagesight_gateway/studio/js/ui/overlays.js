// Menus and dialogs, on the browser's own popover and dialog, which handle focus and Escape.

import { button, h, icon, px } from "./dom.js";

const MENU_GAP_PX = 6;

/** A button that opens a list of `[label, hint, action]` items; a null item is a divider. */
export function menu(label, items, options) {
  const list = h("div.menu", { popover: "auto", role: "group", "aria-label": label });
  const entry = ([name, hint, action]) =>
    h("button", { type: "button", onclick: () => (list.hidePopover(), action()) }, name, h("small", hint));
  list.append(...items.map((item) => (item ? entry(item) : h("hr"))));
  const opener = button(label, undefined, { ...options, popoverTargetElement: list });
  opener.append(icon("chevron"));
  list.onbeforetoggle = () => {
    const { left, right, bottom } = opener.getBoundingClientRect();
    const side = left < innerWidth / 2 ? { left: px(left) } : { right: px(innerWidth - right) };
    Object.assign(list.style, { top: px(bottom + MENU_GAP_PX), ...side });
  };
  return h("div", opener, list);
}

/** Show a modal dialog, which is removed when it closes. */
export function dialog(title, kind, ...content) {
  const close = button("Close", () => node.close(), { glyph: "close", bare: true });
  const node = h(`dialog.${kind}`, { "aria-label": title }, h("div.dialog-title", h("h2", title), close), content);
  node.addEventListener("close", () => node.remove());
  document.body.append(node);
  node.showModal();
  return node;
}
