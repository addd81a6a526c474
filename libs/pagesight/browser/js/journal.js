// Changes to a page that can be taken back, and that keep each moved node looking as it did.
import { styleOf } from "./looks.js";

// What a node may owe to its ancestors, by inheritance or through a selector such as `.hero h1`.
const LOOKS = `color background-color background-image background-size background-position background-repeat
  border-top border-right border-bottom border-left border-radius box-shadow filter font-family font-size font-style
  font-weight letter-spacing line-height text-align text-decoration-line text-shadow text-transform fill stroke
  display opacity visibility direction padding vertical-align`.split(/\s+/);
const PSEUDO_LOOKS = [...LOOKS, ...["content", "position", "inset", "width", "height", "margin", "z-index"]];
export const PSEUDOS = ["::before", "::after"];
const RULE_MARK = "data-pagesight-look";
let ruleMarks = 0;

const lookOf = (style, properties) => new Map(properties.map((name) => [name, style.getPropertyValue(name)]));
const changesFrom = (look, style) => [...look].filter(([name, value]) => style.getPropertyValue(name) !== value);

export class Journal {
  #children = new Map();
  #attributes = [];
  #styles = new Map();
  #sheet;

  constructor(document) {
    this.document = document;
    this.#sheet = new document.defaultView.CSSStyleSheet();
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, this.#sheet];
  }

  #remember(parent) {
    if (parent && !this.#children.has(parent)) this.#children.set(parent, [...parent.childNodes]);
  }

  append(parent, node) {
    [node.parentNode, parent].forEach((holder) => this.#remember(holder));
    parent.append(node);
    return node;
  }

  remove(node) {
    this.#remember(node.parentNode);
    node.remove();
  }

  setAttribute(node, name, value) {
    this.#attributes.push([node, name, node.getAttribute(name)]);
    node.setAttribute(name, value);
  }

  /** Rules are important, because utility classes such as Bootstrap's are. */
  style(node, rules, priority = "important") {
    if (!this.#styles.has(node)) this.#styles.set(node, node.getAttribute("style"));
    for (const [name, value] of Object.entries(rules)) node.style.setProperty(name, value, priority);
    return node;
  }

  /** Notes how `nodes` look now. The returned function writes back whatever moving them has changed. */
  holdLooks(nodes) {
    const pseudoLook = (style) => lookOf(style, style.content === "none" ? ["content"] : PSEUDO_LOOKS);
    const held = nodes.map((node) => ({
      node,
      look: lookOf(styleOf(node), LOOKS),
      pseudos: PSEUDOS.map((pseudo) => pseudoLook(styleOf(node, pseudo))),
    }));
    return () => {
      const inPageOrder = (a, b) =>
        a.node.compareDocumentPosition(b.node) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
      for (const { node, look, pseudos } of held.sort(inPageOrder)) {
        const changes = changesFrom(look, styleOf(node));
        if (changes.length) this.style(node, { transition: "none", ...Object.fromEntries(changes) }, "");
        PSEUDOS.forEach((pseudo, i) => this.#restorePseudo(node, pseudo, pseudos[i]));
      }
    };
  }

  #restorePseudo(node, pseudo, look) {
    const style = styleOf(node, pseudo);
    const stretched = look.get("position") === "absolute" && style.position === "absolute";
    const changes = changesFrom(look, style).filter(([name]) => !(stretched && /^(inset|width|height)$/.test(name)));
    if (!changes.some(([name]) => !/^(width|height)$/.test(name))) return;
    this.addRule(node, Object.fromEntries(changes), { pseudo });
  }

  /** What a style attribute cannot say: a rule for a node's `pseudo`-element, or one under a `condition`. */
  addRule(node, rules, { pseudo = "", condition = "@media all" }) {
    if (!node.hasAttribute(RULE_MARK)) this.setAttribute(node, RULE_MARK, ++ruleMarks);
    const selector = `[${RULE_MARK}="${node.getAttribute(RULE_MARK)}"]${pseudo}`;
    const [rule] = this.#sheet.cssRules[this.#sheet.insertRule(`${condition} { ${selector} {} }`)].cssRules;
    for (const [name, value] of Object.entries(rules)) rule.style.setProperty(name, value, "important");
  }

  /** Puts every node back where it was, as it was. */
  undo() {
    for (const [parent, children] of this.#children) {
      for (const child of [...parent.childNodes]) if (!children.includes(child)) child.remove();
    }
    for (const [parent, children] of this.#children) {
      // Only what has moved is inserted, since inserting an iframe reloads it.
      children.forEach(
        (child, i) => parent.childNodes[i] === child || parent.insertBefore(child, parent.childNodes[i] ?? null),
      );
    }
    for (const [node, style] of this.#styles) {
      node.style.cssText = style ?? ""; // a content security policy lets this through, but not the attribute
      if (node.getAttribute("style") !== style) this.#attributes.unshift([node, "style", style]);
    }
    for (const [node, name, value] of this.#attributes.reverse()) {
      if (value === null) node.removeAttribute(name);
      else node.setAttribute(name, value);
    }
    this.document.adoptedStyleSheets = this.document.adoptedStyleSheets.filter((sheet) => sheet !== this.#sheet);
    [this.#children, this.#styles, this.#attributes] = [new Map(), new Map(), []];
  }
}
