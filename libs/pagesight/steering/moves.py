"""The changes that a designer would try in order to steer the eye, for one layout and its goals."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np

from pagesight.api.goals import Goals
from pagesight.api.layouts import Layout
from pagesight.api.structure import Node
from pagesight.api.variations import Move, Recolour, Scale, Slide, Space, Swap
from pagesight.layout.problem import BUTTON, CONTAINER, GRAPHIC, IMAGE, INPUT, NO_PARENT, TEXT, Problem
from pagesight.layout.validity import corners, shared_extent

LARGEST_GROWTH = 1.4  # of width and height; past this an element no longer belongs to its page
LARGEST_CONTROL_PX = 84.0  # the height of the largest buttons on real pages
LARGEST_FONT_PX = 72.0
SMALLEST_GROWTH = 1.06
SHRINK = 0.8
SMALLEST_HEADING_PX = 24.0
SMALLEST_PICTURE_PX = 96.0
RIVALS = 2
RIVAL_SHARE = 0.06
SNUG = 4  # a holder with at most this many times its only child's area is part of that child's look
SLIDES_PX = ((0, -96), (0, 72), (-160, 0), (160, 0))
SPACES_PX = (-16, 24)
BLOCK_WIDTH, BLOCK_HEIGHT_PX = 0.2, 120  # a picture from this share of the canvas and this height is a block
ALIKE_PX = 2
PARTNER_GAP = 1.5  # times their height: controls further apart do not read as a set


class Moves:
    """`base` is the layout that `layout` was made from; growth is limited from there."""

    def __init__(self, base: Layout, layout: Layout, goals: Goals) -> None:
        self.layout, self.goals = layout, goals
        self.problem = Problem.build(layout.design)
        self.index = {name: i for i, name in enumerate(self.problem.ids)}
        self.before = {element.id: element for element in base.elements}
        self.units = list(dict.fromkeys(self._unit(self.index[name]) for name in goals.targets))

    def enlarge(self, power: float = 1) -> list[Move]:
        """Each goal element, by this power of the growth that it has left."""
        moves: list[Move] = []
        grown: set[str] = set()
        for unit in self.units:
            names, factor = self._with_partners(unit), self._growth_left(unit) ** power
            if factor >= SMALLEST_GROWTH and grown.isdisjoint(names):
                moves.append(Scale(elements=names, factor=round(factor, 2)))
                grown.update(names)
        return moves

    def others(self, shares: Mapping[str, float]) -> list[Move]:
        """Everything but growth, the most promising first. `shares` are each element's attention, by id."""
        names = [self.problem.ids[unit] for unit in self.units]
        palette = tuple(self.goals.palette)
        return [
            *self._swaps(self.layout.structure),
            *(Recolour(element=name, colour=colour, inks=palette) for colour in palette for name in names),
            *self._quieten_rivals(shares),
            *(Slide(element=name, right=right, down=down) for right, down in SLIDES_PX for name in names),
            *(Space(element=name, by=by) for by in SPACES_PX for name in names),
        ]

    def _unit(self, index: int) -> int:
        """The element, or the button or snug box around it: a label does not grow without its button."""
        problem = self.problem
        while (parent := int(problem.parent[index])) != NO_PARENT:
            snug = problem.boxes[parent, 2:].prod() <= SNUG * problem.boxes[index, 2:].prod()
            wraps = problem.label[parent] == CONTAINER and len(problem.children[parent]) == 1 and snug
            if not (problem.label[parent] == BUTTON or (wraps and problem.boxes[parent, 3] <= LARGEST_CONTROL_PX)):
                break
            index = parent
        return index

    def _with_partners(self, unit: int) -> tuple[str, ...]:
        """A control and those beside it that are as tall: a pair of buttons, or a field and its button, must match."""
        problem = self.problem
        controls, boxes = np.isin(problem.label, (BUTTON, INPUT)), problem.boxes
        level = (np.abs(boxes[:, 1::2] - boxes[unit, 1::2]) <= 2 * ALIKE_PX).all(1)
        alike = np.flatnonzero(controls & controls[unit] & level & (problem.parent == problem.parent[unit]))
        row = alike[np.argsort(boxes[alike, 0])]
        breaks = shared_extent(boxes[row[:-1]], boxes[row[1:]])[:, 0] < -PARTNER_GAP * boxes[unit, 3]
        partners = next((run for run in np.split(row, np.flatnonzero(breaks) + 1) if unit in run), row)
        return tuple(dict.fromkeys(problem.ids[index] for index in (unit, *partners)))

    def _growth_left(self, unit: int) -> float:
        element = self.problem.elements[unit]
        before = self.before[element.id]
        assert element.box and before.box
        grown = element.box.height / before.box.height
        if element.font_size and before.font_size:
            grown = element.font_size / before.font_size
        limits = [LARGEST_GROWTH / grown, LARGEST_GROWTH]
        if self.problem.label[unit] in (BUTTON, INPUT):
            limits.append(LARGEST_CONTROL_PX / element.box.height)
        if element.font_size:
            limits.append(LARGEST_FONT_PX / element.font_size)
        return min(limits)

    def _quieten_rivals(self, shares: Mapping[str, float]) -> Iterator[Move]:
        """Shrink the headings and pictures that take most attention. Headings of one size stay of one size."""
        problem = self.problem
        size, font = problem.boxes[:, 2:], np.array([element.font_size or 0 for element in problem.elements])
        headings = (problem.label == TEXT) & (SHRINK * font >= SMALLEST_HEADING_PX)
        pictures = np.isin(problem.label, (IMAGE, GRAPHIC)) & (SHRINK * size.min(1) >= SMALLEST_PICTURE_PX)
        # A picture that runs to its parent's edge would leave a hole, and those of a gallery a ragged grid.
        frames = problem.with_canvas(problem.boxes)[problem.parent]
        pictures &= (np.abs(corners(problem.boxes) - corners(frames)) > ALIKE_PX).all(1)
        pictures &= ((np.abs(size[:, None, 0] - size[:, 0]) <= ALIKE_PX) & pictures).sum(1) == 1
        untouched = [e.box and (was := self.before[e.id].box) and e.box.height == was.height for e in problem.elements]
        left = (headings | pictures) & problem.is_leaf & np.array(untouched, dtype=bool)
        spared = problem.in_scope(
            [*self.goals.focus, *self.goals.sequence[:1]]
        )  # a later step may steal the first look
        share = np.array([shares.get(name, 0) for name in problem.ids])
        for _ in range(RIVALS):
            rival = int((share * (left & ~spared)).argmax())
            if not left[rival] or spared[rival]:
                return
            likes = (
                left
                & ~spared
                & (headings & (font == font[rival]) if headings[rival] else np.arange(len(left)) == rival)
            )
            left &= ~likes
            if share[likes].sum() >= RIVAL_SHARE:
                yield Scale(elements=tuple(problem.ids[i] for i in np.flatnonzero(likes)), factor=SHRINK)

    def _swaps(self, node: Node) -> Iterator[Move]:
        """In each row and column above a goal element, the exchanges that leave the page making sense."""
        children = node.children or []
        runs = [_top_elements(child) for child in children]
        held = [self.problem.in_scope(list(run)) for run in runs]
        has_goal = [inside[self.units].any() for inside in held]
        for first, second in combinations(range(len(children)), 2):
            if not (has_goal[first] or has_goal[second]):
                continue
            alike = set(self.problem.label[held[first]]) == set(self.problem.label[held[second]])
            alike &= 2 / 3 < children[first].box.height / children[second].box.height < 3 / 2
            mirrored = second == first + 1 and any(self._is_picture(held[side]) for side in (first, second))
            if node.flow and (alike or mirrored or self._out_of_sequence(held[first], held[second])):
                between = tuple(name for run in runs[first + 1 : second] for name in run)
                yield Swap(first=runs[first], second=runs[second], between=between, direction=node.flow.direction)
        for child in (*children, *(node.overlays or ())):
            yield from self._swaps(child)

    def _is_picture(self, inside: np.ndarray) -> bool:
        width, height = self.problem.boxes[inside, 2:].max(0)
        large = width >= BLOCK_WIDTH * self.problem.canvas.width and height >= BLOCK_HEIGHT_PX
        return bool(large and np.isin(self.problem.label[inside], (IMAGE, GRAPHIC, CONTAINER)).all())

    def _out_of_sequence(self, earlier: np.ndarray, later: np.ndarray) -> bool:
        steps = [self.index[name] for name in self.goals.sequence]
        return any(later[sooner] and earlier[then] for sooner, then in combinations(steps, 2))


def _top_elements(node: Node) -> tuple[str, ...]:
    """The element that a node is, or those that an invisible row or column groups."""
    if node.id is not None:
        return (node.id,)
    return tuple(name for child in (*(node.children or ()), *(node.overlays or ())) for name in _top_elements(child))
