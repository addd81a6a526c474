// Switching between desktop, tablet and phone. Content is shared; each device keeps its own arrangement.

import { latestOnly } from "../api/client.js";
import { askForLayouts } from "../model/layouts.js";
import { commit, set, state, watch } from "../model/store.js";
import { find } from "../model/tree.js";
import { segmented } from "../ui/dom.js";
import { alertUser, toast } from "../ui/messages.js";

const DEVICES = {
  desktop: { width: 1280, viewport_height: 800 },
  tablet: { width: 768, viewport_height: 1024 },
  phone: { width: 390, viewport_height: 844 },
};
const LABELS = { desktop: ["Desktop", "desktop"], tablet: ["Tablet", "tablet"], phone: ["Phone", "phone"] };

const deviceOf = ({ canvas: { width } }) => (width < 600 ? "phone" : width < 1000 ? "tablet" : "desktop");

export function deviceSwitch() {
  const run = latestOnly();
  const control = segmented("Device", LABELS, (device) => {
    const done = () => (control.node.ariaBusy = false);
    control.node.ariaBusy = true;
    run(
      (signal) => switchTo(device, signal).then(done),
      (problem) => (done(), alertUser(problem)),
    );
  });
  watch(
    (now) => [now.doc.design],
    () => control.show(deviceOf(state.doc.design)),
  );
  return control.node;
}

async function switchTo(device, signal) {
  const { design, grows, devices, screenshot } = state.doc;
  if (device === deviceOf(design)) return;
  if (screenshot) return toast("A screenshot cannot be rearranged. Open one taken on that device.");
  const left = devices[device];
  const intact = left && design.elements.every(({ id, parent }) => find(left.design, id)?.parent === parent);
  const next = intact ? placedAsIn(left.design, design) : await retarget(design, left?.design, device, signal);
  if (signal.aborted) return;
  if (state.doc.design !== design) return switchTo(device, signal); // it was edited in the meantime
  commit({
    design: next,
    grows: intact ? left.grows : true,
    devices: { ...devices, [deviceOf(design)]: { design, grows } },
  });
  set({ zoom: null });
}

/** The content of `design` in the places that `earlier` gave it. */
function placedAsIn(earlier, design) {
  const elements = design.elements.map((element) => {
    const { box, font_size, lines, lock, group } = find(earlier, element.id) ?? element;
    return { ...element, box, font_size, lines, lock, group };
  });
  return { canvas: { ...earlier.canvas, color: design.canvas.color }, elements };
}

/** Lay the design out afresh for a device. Locks and groups belong to the width that they were made at. */
async function retarget(design, earlier, device, signal) {
  const source = earlier ? placedAsIn(earlier, design) : design;
  const canvas = earlier ? source.canvas : { ...design.canvas, ...DEVICES[device] };
  const elements = source.elements.map((element) => ({ ...element, lock: undefined, group: undefined }));
  if (!elements.length) return { canvas: { ...canvas, height: canvas.viewport_height ?? canvas.height }, elements };
  const [layout] = await askForLayouts({ canvas, elements }, { count: 1, grows: true }, { signal, name: device });
  return layout;
}
