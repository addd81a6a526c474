"""Rearranging one part of a finished page: the part is solved as a page of its own, and the rest makes room."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from pagesight.arrays import Bools, Floats, Ints
from pagesight.design import ROOT, Box, Canvas, Design, Element
from pagesight.errors import CannotFit, InvalidInput, name_ids
from pagesight.layout.generate.features import BLEED_PX
from pagesight.layout.generate.place import SMALLEST_MARGIN_PX
from pagesight.layout.generate.search import Search
from pagesight.layout.generate.shapes import source_width
from pagesight.layout.problem import NO_PARENT, Problem
from pagesight.layout.repair import repair
from pagesight.layout.validity import corners, overlapping, shared_extent

PAD_PX = SMALLEST_MARGIN_PX
RELUCTANCE = 10.0  # of what lies outside the scope, to move when the result is repaired


def rearrange(search: Search, problem: Problem, scope: Bools, count: int, seed: int) -> list[Design]:
    """Suggestions that differ within `scope` (N,), a set of whole subtrees."""
    if adrift := [problem.ids[index] for index in np.flatnonzero(~scope & np.isnan(problem.boxes[:, 0]))]:
        raise InvalidInput(
            f"{name_ids(adrift)} lie outside the scope but have no place to keep.",
            code="missing_box",
            field="scope",
            fix="Give them a `box`, or add them to the scope.",
            elements=adrift,
        )
    if (source_width(problem) or 0) > problem.canvas.width:
        beyond = [
            problem.ids[i] for i in np.flatnonzero(~scope & (corners(problem.boxes)[:, 2] > problem.canvas.width))
        ]
        if beyond:
            raise CannotFit(
                f"{name_ids(beyond)} lie outside the scope but reach past the canvas.",
                field="scope",
                fix="Fit the whole page to this width first, without a scope.",
                elements=beyond,
            )
    tops = scope & ((problem.parent == NO_PARENT) | ~scope[problem.parent])
    first, *others = _parts(problem, tops)
    pages = _rearranged(search, problem, first, count, seed)
    for roots in others:
        pages = [_rearranged(search, page, roots, rank + 1, seed)[-1] for rank, page in enumerate(pages)]
    return [page.design(page.boxes, height=_height(problem, page)) for page in pages]


def _parts(page: Problem, tops: Bools) -> Iterator[Ints]:
    """Siblings are rearranged together if they follow each other and nothing else lies among them."""
    for siblings in page.children.values():
        for chosen, stretch in groupby(siblings, tops.__getitem__):
            if chosen:
                roots = np.array(list(stretch))
                left, top, right, bottom = _region(page, roots)
                region, rest = np.array([left, top, right - left, bottom - top]), np.setdiff1d(siblings, roots)
                yield from roots[:, None] if (shared_extent(region, page.boxes[rest]) > 1).all(1).any() else [roots]


def _height(before: Problem, after: Problem) -> float:
    return before.canvas.height or after.height(after.boxes)


def _rearranged(search: Search, page: Problem, roots: Ints, count: int, seed: int) -> list[Problem]:
    """First with the freedom to grow taller; if the page cannot make that room, within the part's own height."""
    part = np.flatnonzero(page.in_scope([page.ids[root] for root in roots]))
    region = _region(page, roots)
    refusals = []
    for height in (None, region[3] - region[1]):
        found = []
        try:
            for design in _solve_part(search, page, roots, part, region, height, count, seed):
                try:
                    found.append(_put_back(search, page, part, region, design))
                except CannotFit as refusal:
                    refusals.append(refusal)
        except CannotFit as refusal:
            refusals.append(refusal)
        if found:
            return found
    raise refusals[0]


def _region(page: Problem, roots: Ints) -> Floats:
    """Left, top, right and bottom of the room that these siblings have; new ones get a strip after their neighbour."""
    edges, parent = corners(page.boxes), int(page.parent[roots[0]])
    frame = edges[parent] if parent != NO_PARENT else np.array([0, 0, page.canvas.width, 0])
    placed = roots[~np.isnan(edges[roots, 0])]
    if len(placed):
        region = np.concatenate([edges[placed, :2].min(0), edges[placed, 2:].max(0)])
    else:
        earlier = [sibling for sibling in page.children[parent] if sibling < roots[0]]
        top = np.nanmax([frame[1], *edges[earlier, 3]]) + PAD_PX
        region = np.array([frame[0] + PAD_PX, top, frame[2] - PAD_PX, top + 1])
    rest = np.setdiff1d(page.children[parent], roots)
    beside = ((edges[rest, 1] < region[3]) & (edges[rest, 3] > region[1])).any()
    if len(roots) > 1 and not beside:  # nothing is in the way, so they may take the frame's width between its margins
        margin = max(0, min(region[0] - frame[0], frame[2] - region[2]))
        region[[0, 2]] = frame[0] + margin, frame[2] - margin
    return np.asarray(region.round())


def _solve_part(
    search: Search, page: Problem, roots: Ints, part: Ints, region: Floats, height: float | None, count: int, seed: int
) -> list[Design]:
    """The part on a canvas of its own, whose top left is at the region's less the padding."""
    origin, width = _origin(page, region), region[2] - region[0] + 2 * (region[0] - _origin(page, region)[0])
    alone = len(roots) == 1 and page.elements[roots[0]].box is not None
    elements = []
    for index in part.tolist():
        element, is_root = page.elements[index], index in roots
        changes: dict[str, object] = {"parent": ROOT if is_root else page.ids[page.parent[index]], "order": index}
        if element.box:
            changes["box"] = _moved(element.box, -origin)
        if is_root and alone:
            changes["lock"] = "both" if element.size_locked else "position"
        elements.append(element.model_copy(update=changes))
    canvas = Canvas.model_construct(width=max(width, 1), height=height and height + 2 * PAD_PX, color=page.canvas.color)
    margin = PAD_PX / width if origin[0] != region[0] else search.habits.margin
    inner = replace(search, habits=replace(search.habits, margin=margin))
    return inner.run([(Problem.build(Design.model_construct(canvas=canvas, elements=elements)), 1)], count, seed)


def _origin(page: Problem, region: Floats) -> Floats:
    spans = region[2] - region[0] >= page.canvas.width - 2 * BLEED_PX
    return np.asarray(region[:2] - (0 if spans else PAD_PX, PAD_PX))


def _moved(box: Box, by: Floats) -> Box:
    return box.model_copy(update={"x": box.x + float(by[0]), "y": box.y + float(by[1])})


def _put_back(search: Search, page: Problem, part: Ints, region: Floats, design: Design) -> Problem:
    solved, boxes = Problem.build(design), page.boxes.copy()
    boxes[part] = solved.boxes + np.array([*_origin(page, region), 0, 0])
    if not solved.position_locked.any():
        boxes[part, 1] += region[1] - boxes[part, 1].min()
    growth = np.ceil(max(0, (boxes[part, 1] + boxes[part, 3]).max() - region[3]))
    outside = np.setdiff1d(np.flatnonzero(~np.isnan(boxes[:, 0])), part)
    boxes[outside[boxes[outside, 1] >= region[3] - 1], 1] += growth
    boxes[page.ancestors[:, part[0]], 3] += growth

    elements: list[Element] = list(page.elements)
    for index, element in zip(part.tolist(), solved.elements, strict=True):
        kept = page.elements[index]
        elements[index] = element.model_copy(update={"lock": kept.lock, "box": kept.box})
    typeset = Problem(page.canvas, tuple(elements), page.parent)
    waiting = np.isnan(boxes[:, 0])  # parts of the scope that are yet to be placed
    if not waiting.any():
        layered = overlapping(page, np.where(np.isin(np.arange(len(page)), part)[:, None], np.nan, page.boxes))
        weights = np.where(np.isin(np.arange(len(page)), part), 1, RELUCTANCE)
        boxes = repair(typeset, boxes, weights=weights, reach=search.reach, gap=PAD_PX / 2, layered=layered)
    placed = [
        e if skip else e.model_copy(update={"box": Box(x=x, y=y, width=w, height=h)})
        for e, skip, (x, y, w, h) in zip(elements, waiting, boxes.tolist(), strict=True)
    ]
    return Problem(page.canvas, tuple(placed), page.parent)
