// Building DOM nodes. Strings always become text, never markup.

import { ICONS } from "./icons.js";

const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);

/** `h("p.note", {onclick, style: {top: "1px"}, "aria-label": "…"}, ...children)`. The properties may be left out. */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  if (content[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(content.shift())) {
      if (value === undefined) continue;
      if (name === "style") Object.assign(node.style, value);
      else if (name.includes("-") || name === "role") node.setAttribute(name, value);
      else node[name] = value;
    }
  }
  return fill(node, content);
}

/** Replace a node's children, skipping false and missing ones. A control with a `data-key` keeps the focus. */
export function fill(node, ...content) {
  const focused = node.contains(document.activeElement) && document.activeElement.dataset.key;
  node.replaceChildren(...content.flat(Infinity).filter((child) => child || child === 0));
  if (focused) node.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  return node;
}

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

/** A button. With `bare`, only its icon shows and the label names it for screen readers and as a tooltip. */
export function button(label, onclick, { glyph, bare, kind = bare ? "quiet" : "plain", ...properties } = {}) {
  const named = bare ? { "aria-label": label, title: label } : {};
  return h(
    `button.button.${kind}`,
    { type: "button", onclick, "data-key": label, ...named, ...properties },
    glyph && icon(glyph),
    !bare && h("span", label),
  );
}

/** A row of buttons of which one is pressed. `options` maps each value to its label and icon. */
export function segmented(name, options, choose) {
  const buttons = Object.entries(options).map(([value, [label, glyph]]) =>
    button(label, () => choose(value), { glyph, kind: "segment", value, title: label }),
  );
  const node = h("div.segmented", { role: "group", "aria-label": name }, buttons);
  const show = (chosen) => buttons.forEach((each) => each.setAttribute("aria-pressed", each.value === chosen));
  return { node, show };
}

export function select(options, value, properties) {
  const choices = options.map(([each, label]) => h("option", { value: each, selected: each === value }, label));
  return h("select", properties, choices);
}

export const field = (label, control) => h("label.field", h("span", label), control);
export const section = (title, ...content) => h("section.section", h("h2", title), content);
export const px = (value) => `${value}px`;
export const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;

export const boxStyle = ({ x, y, width, height }) => ({
  left: px(x),
  top: px(y),
  width: px(width),
  height: px(height),
});

export const isTyping = (event) => Boolean(event.target.closest?.("input, textarea, select, dialog"));
