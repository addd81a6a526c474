"""A design and one reading of it as arrays: what every layout method works on.

Elements are in depth-first reading order, so a parent comes before its children. Boxes everywhere are
`(..., N, 4)` arrays of x, y, width and height in CSS pixels from the canvas's top left.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pagesight.api.trees import Reading
from pagesight.arrays import Bools, Floats, Ints
from pagesight.design import LABELS, ROOT, Box, Canvas, Design, Element
from pagesight.design.hierarchy import Cycle, depth_first, depths
from pagesight.errors import InvalidInput

TEXT, BUTTON, INPUT, GRAPHIC, IMAGE, CONTAINER = range(len(LABELS))
NO_PARENT = -1  # the canvas; as an index it picks the row that `with_canvas` appends
NO_GROUP = -1
FONT_STEPS_PX = (13, 16, 22, 34)  # small print, body, lead, heading, display
AREA_STEPS_PX2 = (1_500, 10_000, 60_000, 250_000)  # icon, button, thumbnail, card, hero


@dataclass(frozen=True, eq=False)
class Problem:
    canvas: Canvas
    elements: tuple[Element, ...]
    parent: Ints
    """(N,) index of each element's parent, or `NO_PARENT`."""

    @classmethod
    def build(cls, design: Design, reading: Reading | None = None) -> Self:
        """Without a reading, the given parents and orders stand, as in a finished design."""
        by_id = {element.id: element for element in design.elements}
        if reading is None:
            parents = design.parents
            order = [e.id for e in sorted(design.elements, key=lambda e: (e.order is None, e.order or 0))]
        else:
            _check_reading(design, reading)
            parents, order = reading.parents, reading.order
        order = depth_first(order, parents)
        index = {name: i for i, name in enumerate(order)} | {ROOT: NO_PARENT}
        parent = np.array([index[parents.get(name, ROOT)] for name in order], dtype=np.intp)
        return cls(design.canvas, tuple(by_id[name] for name in order), parent)

    def __len__(self) -> int:
        return len(self.elements)

    @cached_property
    def ids(self) -> list[str]:
        return [element.id for element in self.elements]

    @cached_property
    def label(self) -> Ints:
        """(N,) index into `LABELS`."""
        return np.array([LABELS.index(element.label) for element in self.elements], dtype=np.intp)

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """Children in reading order, for `NO_PARENT` and every element that has any; parents first."""
        return children_of(self.parent)

    @cached_property
    def is_leaf(self) -> Bools:
        return ~np.isin(np.arange(len(self)), self.parent)

    @cached_property
    def ancestors(self) -> Bools:
        """(N, N): whether the row's element contains the column's."""
        found = np.zeros((len(self), len(self)), dtype=bool)
        for child, parent in enumerate(self.parent):
            if parent != NO_PARENT:
                found[:, child] = found[:, parent]
                found[parent, child] = True
        return found

    @cached_property
    def depth(self) -> Ints:
        """(N,) 1 for the canvas's children."""
        return np.asarray(self.ancestors.sum(0) + 1)

    @cached_property
    def sibling_pairs(self) -> tuple[Ints, Ints]:
        """Each pair of siblings once, the earlier in reading order first."""
        first, second = np.nonzero(np.triu(self.parent[:, None] == self.parent, 1))
        return first, second

    @cached_property
    def boxes(self) -> Floats:
        """(N, 4) the given boxes; NaN where there is none."""
        given = (element.box for element in self.elements)
        return np.array([(b.x, b.y, b.width, b.height) if b else (np.nan,) * 4 for b in given]).reshape(-1, 4)

    @cached_property
    def sizes(self) -> Floats:
        """(N, 2) natural sizes; NaN where there is none."""
        given = (element.natural_size for element in self.elements)
        return np.array([(s.width, s.height) if s else (np.nan,) * 2 for s in given]).reshape(-1, 2)

    @cached_property
    def aspect(self) -> Floats:
        """(N,) width over height, given or from the natural size; NaN where neither is known."""
        given = np.array([element.aspect_ratio or np.nan for element in self.elements])
        return np.where(np.isnan(given), self.sizes[:, 0] / self.sizes[:, 1], given)

    @cached_property
    def importance(self) -> Floats:
        """(N,) 0 to 4: given, or else from the font size or the area; NaN where nothing tells."""
        return np.array([importance_of(element) for element in self.elements], dtype=float)

    @cached_property
    def position_locked(self) -> Bools:
        return np.array([element.position_locked for element in self.elements], dtype=bool)

    @cached_property
    def size_locked(self) -> Bools:
        return np.array([element.size_locked for element in self.elements], dtype=bool)

    @cached_property
    def group(self) -> Ints:
        """(N,) a number for each group, or `NO_GROUP`."""
        numbers: dict[str, int] = {}
        names = (element.group for element in self.elements)
        return np.array([NO_GROUP if g is None else numbers.setdefault(g, len(numbers)) for g in names], dtype=np.intp)

    def in_scope(self, scope: list[str] | None) -> Bools:
        """(N,) the elements named and all that they contain; everything if there is no scope."""
        if scope is None or ROOT in scope:
            return np.ones(len(self), dtype=bool)
        names = set(scope)
        named = np.array([name in names for name in self.ids], dtype=bool)
        return np.asarray(named | self.ancestors[named].any(0))

    def height(self, boxes: Floats) -> float:
        """The canvas's height: the given one, or else as far as `boxes` (N, 4) reach."""
        return self.canvas.height or float(np.max(boxes[:, 1] + boxes[:, 3], initial=16))

    def with_canvas(self, boxes: Floats) -> Floats:
        """`boxes` (N, 4) and the canvas as a last row, so that indexing by `parent` gives each element's frame."""
        return np.vstack([boxes, [0, 0, self.canvas.width, self.height(boxes)]])

    def design(self, boxes: Floats, font_sizes: Floats | None = None, height: float | None = None) -> Design:
        """The finished design with these `boxes` (N, 4) and, where not NaN, these font sizes (N,)."""
        elements = []
        for index, (element, (x, y, width, tall)) in enumerate(zip(self.elements, boxes.tolist(), strict=True)):
            parent = ROOT if self.parent[index] == NO_PARENT else self.ids[self.parent[index]]
            changes: dict[str, object] = {
                "parent": parent,
                "order": index,
                "box": Box(x=x, y=y, width=width, height=tall),
            }
            if font_sizes is not None and not np.isnan(font_sizes[index]):
                changes["font_size"] = float(font_sizes[index])
            elements.append(element.model_copy(update=changes))
        canvas = self.canvas.model_copy(update={"height": height or self.height(boxes)})
        return Design(canvas=canvas, elements=elements)


def children_of(parent: Ints) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {NO_PARENT: []}
    for child, holder in enumerate(parent.tolist()):
        found.setdefault(holder, []).append(child)
    return found


def importance_of(element: Element) -> float:
    if element.importance is not None:
        return element.importance
    size = element.natural_size
    return float(importance_from(element.font_size or np.nan, size.width * size.height if size else np.nan))


def importance_from(font: Floats | float, area: Floats | float) -> Floats:
    """A level from 0 to 4, by font size or else by area; NaN where both are."""
    by_area = np.where(np.isnan(area), np.nan, np.searchsorted(AREA_STEPS_PX2, area, side="right"))
    return np.where(np.isnan(font), by_area, np.searchsorted(FONT_STEPS_PX, font, side="right"))


def _check_reading(design: Design, reading: Reading) -> None:
    ids = sorted(element.id for element in design.elements)
    try:
        complete = sorted(reading.order) == sorted(reading.parents) == sorted(depths(reading.parents)) == ids
    except Cycle:
        complete = False
    if not complete:
        raise InvalidInput(
            "A reading is not a tree over the design's elements.", field="readings", fix="Take it from /v1/trees."
        )
