"""How exported HTML behaves in Chromium: at the canvas's width, and in narrower windows."""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

from pagesight.api.exports import ExportRequest
from pagesight.design import Design
from pagesight.export import export

if TYPE_CHECKING:
    from playwright.sync_api import Page

WINDOWS_PX = (1024, 768, 390)
WINDOW_HEIGHT_PX = 800
SLACK_PX = 1.0

# The page clips what sticks out, so its scroll width alone would hide a fault. Every box is checked as well.
_MEASURE = """async () => {
  await document.fonts.ready;
  const nodes = [...document.querySelectorAll('[data-id]')];
  return {
    scrolls: document.documentElement.scrollWidth > innerWidth,
    boxes: nodes.map(node => {
      const {left, top, right, bottom} = node.getBoundingClientRect();
      const parent = node.parentElement.closest('[data-id]')?.dataset.id ?? null;
      return [node.dataset.id, parent, [left, top, right, bottom]];
    }),
  };
}"""


@dataclass(frozen=True)
class Inspection:
    errors: dict[str, float]
    """By id, how far the furthest edge is from its box at the canvas's width, in pixels."""
    sideways: dict[int, list[str]]
    """By window width, the elements that reach past the window's sides."""
    overlaps: dict[int, list[tuple[str, str]]]
    """By window width, the siblings that overlap and the children that leave their parent."""


def inspect_export(tab: "Page", design: Design) -> Inspection:
    """Open the design's HTML export in `tab` and measure it."""
    tab.set_viewport_size({"width": math.ceil(design.canvas.width), "height": WINDOW_HEIGHT_PX})
    tab.set_content(export(ExportRequest(design=design)).decode())
    shown = {name: edges for name, _, edges in tab.evaluate(_MEASURE)["boxes"]}
    errors = {
        element.id: max(
            abs(a - b) for a, b in zip(shown[element.id], (box.x, box.y, box.right, box.bottom), strict=True)
        )
        for element in design.elements
        if (box := element.box)
    }
    sideways, overlaps = {}, {}
    for width in WINDOWS_PX:
        tab.set_viewport_size({"width": width, "height": WINDOW_HEIGHT_PX})
        measured = tab.evaluate(_MEASURE)
        boxes = measured["boxes"]
        outside = [name for name, _, edges in boxes if edges[0] < -SLACK_PX or edges[2] > width + SLACK_PX]
        sideways[width] = outside + (["root"] if measured["scrolls"] else [])
        overlaps[width] = _overlaps(boxes)
    return Inspection(errors, sideways, overlaps)


def _overlaps(boxes: list[tuple[str, str | None, list[float]]]) -> list[tuple[str, str]]:
    edges_of = {name: edges for name, _, edges in boxes}
    siblings = [
        (first, second)
        for (first, parent, a), (second, other_parent, b) in combinations(boxes, 2)
        if parent == other_parent and all(min(a[i + 2], b[i + 2]) - max(a[i], b[i]) > SLACK_PX for i in (0, 1))
    ]
    escaped = [
        (name, parent)
        for name, parent, inner in boxes
        if parent is not None
        and any(max(edges_of[parent][i] - inner[i], inner[i + 2] - edges_of[parent][i + 2]) > SLACK_PX for i in (0, 1))
    ]
    return siblings + escaped
