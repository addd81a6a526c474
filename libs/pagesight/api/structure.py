"""A finished layout as nested flexbox. Lengths are CSS pixels, and every field maps onto one CSS property."""

from typing import Literal

from pagesight.api.base import Wire
from pagesight.design import Box

Align = Literal["start", "center", "end"]
Justify = Literal["start", "center", "end", "space-between"]
Sides = tuple[float, float, float, float]
"""Top, right, bottom, left, as in CSS."""


class Flow(Wire):
    """How a node lays out its children: `display: flex` with `box-sizing: border-box`."""

    direction: Literal["row", "column"]
    gap: float
    padding: Sides
    """Top, right, bottom, left, from the outer edge of the box: any border is part of it."""
    justify: Justify
    align: Align


class Node(Wire):
    """An element, the canvas, or an invisible row or column that only groups its children."""

    id: str | None = None
    """The element's id, or `root` for the canvas. Left out for a row or column."""
    box: Box
    margin: Sides | None = None
    """Top, right, bottom, left: space that the parent's gap and alignment do not explain. It can be negative."""
    align_self: Align | None = None
    """Given where it differs from the parent's `align`."""
    flow: Flow | None = None
    """Given where there are `children`."""
    children: list["Node"] | None = None
    """From left to right, or from top to bottom."""
    overlays: list["Node"] | None = None
    """Children outside the flow, positioned by their boxes, because they overlap a sibling or leave this node."""
