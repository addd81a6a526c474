// Prepares a page for measuring and photographing. Evaluates to a function of the browser module's exports.
(pagesight) => {
  const SCROLL_SETTLE_MS = 1200;
  const MARK = "data-pagesight-show";
  // Everything is hidden, then a mark shows a node's box, its words, or all of it. Repeating :not(#_) outweighs
  // the page's own !important rules.
  const ABOVE = ":not(#_):not(#_):not(#_)";
  const ISOLATION = `
    ${ABOVE}, ${ABOVE}::before, ${ABOVE}::after { transition: none !important; }
    ${ABOVE}:not([${MARK}]):not([${MARK}~=all] *) { visibility: hidden !important; }
    ${ABOVE}[${MARK}] { visibility: visible !important; }
    ${ABOVE}:is(html, body):not([${MARK}~=box]) { background: none !important; }
    ${ABOVE}[${MARK}=box] { -webkit-text-fill-color: transparent !important; text-shadow: none !important;
      text-decoration-color: transparent !important; }
    ${ABOVE}[${MARK}=words] { background: none !important; border-color: transparent !important;
      box-shadow: none !important; }`;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(ISOLATION);
  let [paints, marked] = [new Map(), []];

  function finishAnimations() {
    for (const animation of document.getAnimations()) {
      const endless = animation.effect?.getComputedTiming().endTime === Infinity || !animation.playbackRate;
      if (endless) animation.pause();
      else animation.finish();
    }
    for (const media of document.querySelectorAll("video")) media.pause();
    for (const marquee of document.querySelectorAll("marquee")) marquee.stop();
  }

  /** Lets `milliseconds` pass. Observers and resize handlers wait for a real frame, which is slow, so it is optional. */
  async function settle(milliseconds, drawFrame) {
    if (drawFrame) await pagesightClock.frame();
    if (drawFrame) await pagesightClock.frame();
    for (let half = 0; half < 2; half++) {
      pagesightClock.advance(milliseconds / 2);
      finishAnimations();
    }
  }

  function mark(node, part) {
    if (node.nodeType !== Node.ELEMENT_NODE) return;
    const parts = new Set([node.getAttribute(MARK) ?? part, part].flatMap((list) => list.split(" ")));
    node.setAttribute(MARK, [...parts].join(" "));
    marked.push(node);
  }

  return {
    settle,

    loadLazyImages() {
      for (const image of document.querySelectorAll("img[loading=lazy]")) image.loading = "eager";
    },

    /** Scrolls to `top`, or as near as the page allows, and returns where it got to. */
    async scrollTo(top, drawFrame) {
      window.scrollTo({ top, left: 0, behavior: "instant" });
      if (!drawFrame) document.dispatchEvent(new Event("scroll", { bubbles: true }));
      await settle(SCROLL_SETTLE_MS, drawFrame);
      return window.scrollY;
    },

    /** The viewport as the JSON of tab.py's `Measured`. */
    async measure(photographed) {
      const measured = await pagesight.measure(document, {
        screen: true,
        pictures: !photographed,
        backdrop: photographed,
      });
      paints = measured.paints;
      const stack = [...paints].sort(([, a], [, b]) => a.level - b.level).map(([id]) => id);
      const backgrounds = stack.filter((id) => paints.get(id).url && !paints.get(id).picture);
      return JSON.stringify({ design: measured.design, stack, backgrounds });
    },

    /** Shows only these elements, on a clear page. */
    isolate(ids) {
      this.restore();
      for (const member of ids.flatMap((id) => paints.get(id).members)) {
        mark(member.node, member.part);
        for (const piece of member.run ?? []) mark(piece, "all");
      }
      document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
    },

    restore() {
      for (const node of marked.splice(0)) node.removeAttribute(MARK);
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
    },
  };
}
