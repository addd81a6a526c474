"""Finds the frame to import, and makes a design of its elements."""

import codecs
from collections.abc import Iterator
from itertools import combinations

from pydantic import ValidationError

from pagesight.api.figma import FigmaFile, FigmaImport, FigmaNode, Frame
from pagesight.design import Box, Canvas, Design, Element, ElementStyle
from pagesight.errors import InvalidInput, from_validation, name_ids
from pagesight.importers.figma.elements import FrameReader
from pagesight.importers.figma.looks import colour_of
from pagesight.layout.placed import Placed
from pagesight.limits import Limits

FOLDER_TYPES = ("DOCUMENT", "CANVAS", "SECTION", "COMPONENT_SET")  # they hold frames, and are not designs


def read_figma(data: bytes) -> FigmaFile:
    try:
        return FigmaFile.model_validate_json(data.removeprefix(codecs.BOM_UTF8))
    except ValidationError as error:
        raise from_validation(error.errors()) from None


def import_figma(file: FigmaFile, wanted: str | None = None, limits: Limits | None = None) -> FigmaImport:
    """The frame whose id or name is `wanted`, at any depth, or else the first top-level frame."""
    roots = [file.document] if file.document else [entry.document for entry in file.nodes.values() if entry] or [file]
    frames = [frame for root in roots for frame in _frames(root)]
    frame = _named(roots, frames, wanted) if wanted else _first(frames)
    try:
        reader = FrameReader(frame, limits or Limits())
        canvas = Canvas(width=reader.page.width, height=reader.page.height, color=colour_of(frame.fills))
        design = _nested(Design(canvas=canvas, elements=reader.elements))
    except ValidationError as error:
        detail = f"The frame {frame.name!r} is not a design: {from_validation(error.errors()).detail}"
        raise InvalidInput(detail, code="bad_frame", fix="Choose a frame that is a page or part of one.") from None
    notes = []
    if not wanted and len(frames) > 1:
        notes.append(f"Imported {frame.name!r}, one of {len(frames)} frames: {name_ids([f.name for f in frames])}.")
    if reader.left_out:
        notes.append(f"Left out, as too thin or not page content: {name_ids(reader.left_out)}.")
    listed = [Frame(id=node.id, name=node.name) for node in (frame, *frames)]
    return FigmaImport(design=design, frame=listed[0], frames=listed[1:], images=reader.images, notes=notes)


def _frames(node: FigmaNode) -> Iterator[FigmaNode]:
    if node.type in FOLDER_TYPES:
        for child in node.children:
            yield from _frames(child)
    elif node.visible and node.absolute_bounding_box and node.children:
        yield node


def _first(frames: list[FigmaNode]) -> FigmaNode:
    if not frames:
        raise InvalidInput(
            "This JSON has no Figma frame with anything in it.",
            code="no_frame",
            fix="Send Figma's reply to GET /v1/files/KEY or /v1/files/KEY/nodes?ids=ID, asked for without `depth`.",
        )
    return next((frame for frame in frames if frame.type == "FRAME"), frames[0])


def _named(roots: list[FigmaNode], frames: list[FigmaNode], wanted: str) -> FigmaNode:
    def matching(nodes: list[FigmaNode]) -> list[FigmaNode]:  # Figma's links write the id 1:2 as 1-2
        return [node for node in nodes if node.id in (wanted, wanted.replace("-", ":")) or node.name == wanted]

    found = matching(frames) or matching([node for root in roots for node in _placed_nodes(root)])
    if len(found) == 1:
        return found[0]
    ids = name_ids([node.id for node in found])
    raise InvalidInput(
        f"{len(found)} frames are called {wanted!r}." if found else f"There is no frame {wanted!r}.",
        code="ambiguous_frame" if found else "unknown_frame",
        field="frame",
        fix=f"Choose one by id: {ids}." if found else f"The frames are: {name_ids([f.name for f in frames])}.",
    )


def _placed_nodes(node: FigmaNode) -> Iterator[FigmaNode]:
    if node.absolute_bounding_box and node.children:
        yield node
    for child in node.children:
        yield from _placed_nodes(child)


def _nested(design: Design) -> Design:
    """Parents by visual containment, since a layer's background is often its sibling; z-indices where it matters."""
    placed = Placed.build(design)
    parents = {child: parent for parent, children in placed.children.items() for child in children}
    pairs = (pair for children in placed.children.values() for pair in combinations(children, 2))
    stacked = {name for a, b in pairs if _overlap(placed.boxes[a], placed.boxes[b]) for name in (a, b)}

    def finish(level: int, element: Element) -> Element:
        raised = (element.style or ElementStyle()).model_copy(update={"z_index": level})
        style = raised if element.id in stacked else element.style
        return element.model_copy(update={"parent": parents[element.id], "style": style})

    return Design(canvas=design.canvas, elements=[finish(*entry) for entry in enumerate(design.elements)])


def _overlap(a: Box, b: Box) -> bool:
    return a.x < b.right and b.x < a.right and a.y < b.bottom and b.y < a.bottom
