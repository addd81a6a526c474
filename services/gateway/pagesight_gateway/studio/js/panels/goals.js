import { h } from "../ui/dom.js";
export const goalsPanel = () => h("div");
