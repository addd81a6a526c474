// Labelled controls for the inspector. Each reads its value with `read`, so it can follow the design while it is shown.

import { flatten } from "../draw/colour.js";
import { field, h, select } from "../ui/dom.js";

function control(label, input, read) {
  const refresh = () => {
    const value = String(read() ?? "");
    if (input.value !== value) input.value = value;
  };
  input.addEventListener("blur", refresh); // puts back what was there if the entry was not valid
  input.addEventListener("refresh", refresh);
  refresh();
  return field(label, input);
}

export function refreshControls(host) {
  for (const input of host.querySelectorAll("input, textarea, select")) input.dispatchEvent(new Event("refresh"));
}

export function numberControl(label, read, write, { min, max, disabled } = {}) {
  const onchange = ({ target }) => (target.reportValidity() ? write(target.valueAsNumber) : undefined);
  const rounded = () => (read() === undefined ? undefined : Math.round(10 * read()) / 10);
  return control(
    label,
    h("input", { type: "number", step: "any", required: true, min, max, disabled, onchange }),
    rounded,
  );
}

export function textControl(label, read, write, { long, maxLength } = {}) {
  const shape = long ? { rows: 3 } : { type: "text" };
  return control(
    label,
    h(long ? "textarea" : "input", { ...shape, maxLength, oninput: ({ target }) => write(target.value) }),
    read,
  );
}

export function colourControl(label, read, write) {
  return control(label, h("input", { type: "color", oninput: ({ target }) => write(target.value) }), () =>
    flatten(read()),
  );
}

/** `options` lists `[value, label]`. A value of undefined stands for "not set". */
export function choiceControl(label, options, read, write) {
  const onchange = ({ target }) => write(options[target.selectedIndex][0]);
  return control(
    label,
    select(
      options.map(([value, name]) => [String(value ?? ""), name]),
      "",
      { onchange },
    ),
    read,
  );
}
