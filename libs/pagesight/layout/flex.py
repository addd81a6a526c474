"""Reading rows, columns, gaps and padding from final boxes.

This is the one source of structure for layout replies, the HTML export and the browser module. Laid out as flexbox
with each node at its box's size, the result puts every element back within a pixel of its box.
"""

from collections import Counter
from itertools import pairwise
from typing import Any

from pagesight.api.structure import Align, Flow, Justify, Node, Sides
from pagesight.design import ROOT, Box, Design
from pagesight.layout.cuts import DEEPEST_CUT, GRAZE_PX, Block, X, Y, arrange
from pagesight.layout.placed import Placed, contains

SAME_PX = 1.0
CLUSTER_SHARE = 0.6  # centred content narrower than this floats in free space; wider, the space is a margin
CLUSTER_PADDING_PX = 24.0
SPREAD_GAP_PX = 64.0  # equal gaps wider than this between a row's ends are free space
SPREAD_MINIMUM_PX = 16.0
DEEPEST_NODE = 48  # rows and columns stop here, so that the tree's own depth still fits JSON parsers

Fields = dict[str, Any]


def structure(design: Design | Placed) -> Node:
    """The canvas as a tree of flex containers. Every element needs a box."""
    placed = design if isinstance(design, Placed) else Placed.build(design)
    return Node(**_element(placed, ROOT, 0))


def _element(placed: Placed, name: str, depth: int) -> Fields:
    box = placed.boxes[name]
    fields: Fields = {"id": name, "box": box}
    if not placed.children[name]:
        return fields
    flowing, floating = _split_overlays(placed, name)
    if floating:
        fields["overlays"] = [Node(**_element(placed, child, depth + 1)) for child in floating]
    if flowing:
        content = arrange(flowing, max(0, min(DEEPEST_CUT, DEEPEST_NODE - depth)))
        if not content.parts:
            content = content._replace(parts=(content,))
        fields |= _flow(placed, content, box, depth)
    return fields


def _split_overlays(placed: Placed, name: str) -> tuple[list[Block], list[str]]:
    """The children that can flow, and those that cannot. Whatever overlaps the most siblings leaves first."""
    children = placed.children[name]
    if name != ROOT and placed.elements[name].text:  # its own text takes the flow
        return [], children
    blocks = {}
    for child in children:
        box = placed.boxes[child]
        if contains(placed.boxes[name], box, GRAZE_PX):
            blocks[child] = Block((box.x, box.y), (box.right, box.bottom), placed.elements[child].order, child)
    clashes = _clashes(list(blocks.values()))
    while clashes:
        worst = max(clashes, key=lambda c: (len(clashes[c]), -placed.boxes[c].width * placed.boxes[c].height))
        del blocks[worst]
        for other in clashes.pop(worst):
            clashes[other].discard(worst)
        clashes = {child: others for child, others in clashes.items() if others}
    return list(blocks.values()), [child for child in children if child not in blocks]


def _clashes(blocks: list[Block]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    blocks = sorted(blocks, key=lambda block: block.low[Y])
    for index, upper in enumerate(blocks):
        for lower in blocks[index + 1 :]:
            if lower.low[Y] >= upper.high[Y] - GRAZE_PX:
                break
            if min(upper.high[X], lower.high[X]) - max(upper.low[X], lower.low[X]) > GRAZE_PX:
                found.setdefault(str(upper.name), set()).add(str(lower.name))
                found.setdefault(str(lower.name), set()).add(str(upper.name))
    return found


def _flow(placed: Placed, content: Block, frame: Box, depth: int) -> Fields:
    """The `flow` and `children` that put the parts of `content` where they are inside `frame`."""
    main, cross, parts = content.axis, 1 - content.axis, content.parts
    top, bottom = content.low[Y] - frame.y, frame.bottom - content.high[Y]
    left, right, side = _side_padding(content.low[X] - frame.x, frame.right - content.high[X], frame.width)
    padding = (max(top, 0.0), right, max(bottom, 0.0), left)
    low, high = (frame.x + left, frame.y + padding[0]), (frame.right - right, frame.bottom - padding[2])

    gaps = [after.low[main] - before.high[main] for before, after in pairwise(parts)]
    gap = max(0.0, min(gaps, default=0.0))
    justify: Justify = side if main == X else "start"
    spans = abs(content.low[X] - low[X]) + abs(high[X] - content.high[X]) <= SAME_PX
    if main == X and spans and gap > SPREAD_GAP_PX and max(gaps) - gap <= SAME_PX:
        justify, gap, gaps = "space-between", SPREAD_MINIMUM_PX, [SPREAD_MINIMUM_PX] * len(gaps)

    fits = [_alignments(part, cross, low[cross], high[cross]) for part in parts]
    votes = Counter(way for ways in fits for way in ways)
    preferred: tuple[Align, ...] = (side, "start", "center", "end") if main == Y else ("start", "center", "end")
    align = max(preferred, key=lambda way: votes[way])

    children = []
    for index, (part, ways) in enumerate(zip(parts, fits, strict=True)):
        before, after = [0.0, 0.0], [0.0, 0.0]
        before[main] = gaps[index - 1] - gap if index else min(part.low[main] - low[main], 0.0)
        after[main] = min(high[main] - part.high[main], 0.0) if index == len(parts) - 1 else 0.0
        own: Align = align if align in ways else ways[0] if ways else "start"
        if not ways:
            before[cross], after[cross] = part.low[cross] - low[cross], min(high[cross] - part.high[cross], 0.0)
        margin = _rounded((before[Y], after[X], after[Y], before[X]))
        fields = _part(placed, part, depth + 1)
        children.append(
            Node(**fields, margin=margin if any(margin) else None, align_self=None if own == align else own)
        )
    direction = "row" if main == X else "column"
    flow = Flow(direction=direction, gap=round(gap, 2), padding=_rounded(padding), justify=justify, align=align)
    return {"flow": flow, "children": children}


def _part(placed: Placed, part: Block, depth: int) -> Fields:
    if part.name is not None:
        return _element(placed, part.name, depth)
    (x, y), (right, bottom) = part.low, part.high
    box = Box.model_construct(x=x, y=y, width=right - x, height=bottom - y)
    return {"box": box} | _flow(placed, part, box, depth)


def _side_padding(left: float, right: float, width: float) -> tuple[float, float, Align]:
    """Left and right padding, and the side that content keeps to. The rest of the room is free space."""
    if min(left, right) < 0 or left == right == 0:
        return max(left, 0.0), max(right, 0.0), "start"
    if abs(left - right) <= SAME_PX:
        cluster = width - left - right < CLUSTER_SHARE * width
        padding = min(left, right, CLUSTER_PADDING_PX) if cluster else min(left, right)
        return padding, padding, "center"
    return (left, left, "start") if left < right else (right, right, "end")


def _alignments(part: Block, axis: int, low: float, high: float) -> list[Align]:
    """The ways of aligning `part` between `low` and `high` that leave it where it is."""
    before, after = part.low[axis] - low, high - part.high[axis]
    if min(before, after) < 0:
        return []
    errors: dict[Align, float] = {"start": before, "center": abs(before - after) / 2, "end": after}
    return [way for way, error in errors.items() if error <= SAME_PX / 2]


def _rounded(sides: Sides) -> Sides:
    top, right, bottom, left = (round(side, 2) + 0.0 for side in sides)  # adding 0.0 turns -0.0 into 0.0
    return top, right, bottom, left
