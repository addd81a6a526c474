// "Copy as curl": the last call, or the last of any other kind, as a command for a POSIX shell.

import { credentials, recentCalls } from "../api/client.js";
import { button, field, h, select } from "../ui/dom.js";
import { dialog } from "../ui/overlays.js";

const SHOWN_CHARACTERS = 20_000; // pictures make a command long; all of it is copied
const FIRST_FREE_DESCRIPTOR = 3;

export const curlButton = () =>
  button("Copy as curl", show, { glyph: "terminal", kind: "plain.shrinks", title: "Copy as curl" });

function show() {
  const calls = new Map([...recentCalls].reverse());
  const [text, status] = [
    h("pre", { tabIndex: 0, role: "region", "aria-label": "Command" }),
    h("p.hint", { role: "status" }),
  ];
  const choice = select(
    [...calls.keys()].map((title) => [title, title]),
    undefined,
    { onchange: copy },
  );

  async function copy() {
    const command = curlCommand(calls.get(choice.value));
    text.textContent = command.length > SHOWN_CHARACTERS ? `${command.slice(0, SHOWN_CHARACTERS)}…` : command;
    try {
      await navigator.clipboard.writeText(command);
      status.textContent = "Copied. Paste it into a terminal.";
    } catch {
      // Browsers allow the clipboard only on HTTPS and on localhost.
      text.textContent = command;
      getSelection().selectAllChildren(text);
      status.textContent = "The command is selected. Copy it with your keyboard.";
    }
  }

  dialog("Copy as curl", "medium", h("div.stack", field("Call", choice), text, status));
  copy();
}

/** Bodies go in quoted here-documents, as one line of ASCII each, so the shell expands nothing in them. */
function curlCommand({ url, json, designs = [], accept }) {
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const bodies = (json ? [json] : designs).map((body) => JSON.stringify(body).replace(/[^ -~]/g, escape));
  const files = designs.map((_, index) => FIRST_FREE_DESCRIPTOR + index);
  const words = [
    `curl --fail-with-body '${url.replaceAll("'", "%27")}'`,
    credentials.token && '-H "Authorization: Bearer $PAGESIGHT_API_KEY"',
    accept && `-H 'Accept: ${accept}'`,
    json?.format === "png" && "--output page.png",
    json && "-H 'Content-Type: application/json' --data-binary @- <<'JSON'",
    ...files.map((file) => `-F 'design=@/dev/fd/${file};filename=design.json' ${file}<<'JSON'`),
  ];
  return [words.filter(Boolean).join(" \\\n  "), ...bodies.map((body) => `${body}\nJSON`), ""].join("\n");
}
