// Starts the studio: restores the last work, or opens the first example, and mounts each part of the page.

import { resumeSession } from "./api/session.js";
import { followAttention } from "./attention.js";
import { compareButton } from "./bar/compare.js";
import { curlButton } from "./bar/curl.js";
import { deviceSwitch } from "./bar/devices.js";
import { exportMenu } from "./bar/export.js";
import { helpButton } from "./bar/help.js";
import { historyButtons, nameField } from "./bar/history.js";
import { acceptFiles, EXAMPLES, loadExample, openMenu } from "./bar/open.js";
import { listenForKeys } from "./canvas/keys.js";
import { mountStage } from "./canvas/stage.js";
import { mountTools } from "./canvas/tools.js";
import { loadFonts } from "./draw/text.js";
import { keepSaved, restore } from "./model/persist.js";
import { state } from "./model/store.js";
import { mountAdd } from "./panels/add.js";
import { attentionPanel } from "./panels/attention.js";
import { goalsPanel } from "./panels/goals.js";
import { inspectorPanel } from "./panels/inspector.js";
import { mountLayers } from "./panels/layers.js";
import { stylesPanel } from "./panels/styles.js";
import { mountSuggestions } from "./panels/suggestions.js";
import { byId } from "./ui/dom.js";
import { mountTabs } from "./ui/tabs.js";

resumeSession();
const [saved] = await Promise.all([restore(), loadFonts()]);
Object.assign(state, saved ?? { doc: await loadExample(EXAMPLES[0]) });

byId("bar-start").append(openMenu(), nameField());
byId("bar-middle").append(deviceSwitch());
byId("bar-end").append(...historyButtons(), helpButton(), curlButton(), compareButton(), exportMenu());
mountAdd(byId("add"));
mountLayers(byId("layers"));
mountTabs(byId("right"), {
  attention: ["Attention", attentionPanel()],
  goals: ["Goals", goalsPanel()],
  style: ["Style", stylesPanel()],
  edit: ["Edit", inspectorPanel()],
});
mountTools(byId("tools"));
mountStage(byId("stage"));
listenForKeys(byId("stage"));
acceptFiles();
keepSaved();
followAttention();
mountSuggestions(byId("suggestions"));
