"""A structure: the children of each frame (the canvas or a parent element) as nested rows and columns."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from pagesight.arrays import Bools, Floats, Ints
from pagesight.design import LABELS
from pagesight.layout.generate.facts import Facts
from pagesight.layout.problem import NO_PARENT

X, Y = 0, 1
ROW, COLUMN, CANVAS, MARGINS = range(len(LABELS), len(LABELS) + 4)
KINDS = MARGINS + 1
CANVAS_NODE, MARGINS_NODE, FIRST_NODE = 0, 1, 2
NONE = -1


class Run(NamedTuple):
    """Blocks one after another: a row along `X`, a column along `Y`."""

    axis: int
    parts: tuple["Block", ...]


Block = int | Run
"""An element's index, or a run of blocks."""
Blocks = Mapping[int, Block]
"""The one block that fills each frame, by the frame's element index or `NO_PARENT`."""


def run(axis: int, parts: Iterable[Block]) -> Block:
    """`parts` along `axis`, with runs along the same axis merged in."""
    flat = [p for part in parts for p in (part.parts if isinstance(part, Run) and part.axis == axis else (part,))]
    return flat[0] if len(flat) == 1 else Run(axis, tuple(flat))


def members(block: Block) -> Iterator[int]:
    if isinstance(block, Run):
        for part in block.parts:
            yield from members(part)
    else:
        yield block


def recast(block: Block, elements: Iterator[int]) -> Block:
    """The same shape over other elements."""
    if isinstance(block, Run):
        return Run(block.axis, tuple(recast(part, elements) for part in block.parts))
    return next(elements)


@dataclass(frozen=True, eq=False)
class Structure:
    """T nodes in depth-first order: the canvas, the area between the page's margins, then runs and elements."""

    facts: Facts
    kind: Ints
    """A label's index, `ROW`, `COLUMN`, `CANVAS` or `MARGINS`."""
    element: Ints
    up: Ints
    """The run or frame that holds the node."""
    frame: Ints
    """The node of the nearest element, or the canvas, that holds it."""

    @classmethod
    def build(cls, facts: Facts, blocks: Blocks | None = None) -> Self:
        """Without `blocks` there are no runs: each element hangs directly from its parent."""
        nodes = [(CANVAS, NONE, NONE, CANVAS_NODE), (MARGINS, NONE, NONE, CANVAS_NODE)]

        def inside(element: int, node: int) -> list[tuple[Block, int, int]]:
            held = facts.children.get(element, [])
            parts: Iterable[Block] = reversed(held) if blocks is None or not held else [blocks[element]]
            return [(part, node, node) for part in parts]

        pending = inside(NO_PARENT, CANVAS_NODE)
        while pending:
            block, up, frame = pending.pop()
            if isinstance(block, Run):
                pending += [(part, len(nodes), frame) for part in reversed(block.parts)]
                nodes.append((ROW + block.axis, NONE, up, frame))
            else:
                pending += inside(block, len(nodes))
                nodes.append((int(facts.label[block]), block, up, frame))
        kind, element, ups, frames = np.array(nodes, dtype=np.intp).T
        return cls(facts, kind, element, ups, frames)

    def __len__(self) -> int:
        return len(self.kind)

    @cached_property
    def parts(self) -> dict[int, list[int]]:
        """The nodes directly inside each node that has any."""
        found: dict[int, list[int]] = {}
        for node, up in enumerate(self.up.tolist()[FIRST_NODE:], FIRST_NODE):
            found.setdefault(up, []).append(node)
        return found

    @cached_property
    def runs(self) -> list[tuple[int, int, list[int]]]:
        """Each row and column as its node, its axis and its parts."""
        kinds = self.kind.tolist()
        return [(node, kinds[node] - ROW, parts) for node, parts in self.parts.items() if kinds[node] in (ROW, COLUMN)]

    @cached_property
    def previous(self) -> Ints:
        found = np.full(len(self), NONE)
        for parts in self.parts.values():
            found[parts[1:]] = parts[:-1]
        return found

    @cached_property
    def near(self) -> Bools:
        """(T, T) whether the row's node is the page, or the frame or previous sibling of the column's."""
        nodes = np.arange(len(self))[:, None]
        return np.asarray((nodes == self.frame) | (nodes == self.previous) | (nodes < FIRST_NODE))

    @cached_property
    def end(self) -> Ints:
        """(T,) one past each node's last descendant."""
        found = np.arange(1, len(self) + 1)
        for node, parts in reversed(self.parts.items()):
            found[node] = found[parts[-1]]
        return found

    @cached_property
    def node_of(self) -> Ints:
        """(N,) each element's node."""
        nodes = np.flatnonzero(self.element != NONE)
        return nodes[np.argsort(self.element[nodes])]

    @cached_property
    def look(self) -> Ints:
        """(T,) equal for nodes with the same shape over elements that look alike."""
        numbers: dict[object, int] = {}
        look, of_element = [0] * len(self), self.facts.look.tolist()
        for node, element in reversed(list(enumerate(self.element.tolist()))):
            own = of_element[element] if element != NONE else -int(self.kind[node])
            look[node] = numbers.setdefault((own, *(look[part] for part in self.parts.get(node, ()))), len(numbers))
        return np.array(look, dtype=np.intp)

    def spread(self, values: Floats) -> Floats:
        """Values by element (N, ...) as values by node (T, ...); NaN for nodes that are not elements."""
        found = np.full((len(self), *values.shape[1:]), np.nan)
        found[self.node_of] = values
        return found

    def bounds(self, boxes: Floats, margin: float) -> Floats:
        """(T, 4) left, top, right and bottom of every node, given the elements' `boxes` (N, 4)."""
        edges = self.spread(np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]]))
        for node, _, parts in reversed(self.runs):
            edges[node] = *edges[parts, :2].min(0), *edges[parts, 2:].max(0)
        height = np.nan_to_num(self.facts.height, nan=edges[FIRST_NODE:, 3].max())
        edges[:FIRST_NODE] = (0, 0, self.facts.width, height), (margin, 0, self.facts.width - margin, height)
        return edges

    def extents(self, sizes: Floats, gap: float) -> tuple[Floats, Floats]:
        """(T, 2) each node's size and the size of its contents, from the elements' `sizes` (N, 2) and one `gap`.

        An element whose size is NaN wraps its contents. Contents not yet in runs count as a column.
        """
        own, held, kinds = self.spread(sizes).tolist(), np.zeros((len(self), 2)).tolist(), self.kind.tolist()
        for node in reversed(range(len(self))):
            if parts := self.parts.get(node):
                along = X if kinds[node] == ROW else Y
                held[node][along] = sum(own[part][along] for part in parts) + gap * (len(parts) - 1)
                held[node][1 - along] = max(own[part][1 - along] for part in parts)
            padding = 0 if kinds[node] >= ROW else 2 * gap
            own[node] = [s if s > 0 else h + padding for s, h in zip(own[node], held[node], strict=True)]
        return np.array(own), np.array(held)
