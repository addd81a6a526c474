"""A contact sheet of real pages beside the layouts suggested for their elements. Scores miss much; this does not."""

from collections.abc import Sequence
from typing import Literal

from PIL import Image
from rich.progress import track

from pagesight.client import Client
from pagesight.datasets import Page
from pagesight.design import Design, Size
from pagesight.evaluation.layouts.questions import configuration
from pagesight.render.sheet import contact_sheet

PAIRS_PER_ROW = 2


def before_and_after(client: Client, pages: Sequence[Page], task: Literal["arrange", "scratch"]) -> Image.Image:
    pairs = []
    for page in track(pages, "Laying out"):
        asked = unplaced(page) if task == "arrange" else configuration(page)
        suggestion = client.layouts(design=asked).layouts[0].design
        wording = {element.id: element.text for element in page.elements}
        worded = [element.model_copy(update={"text": wording[element.id]}) for element in suggestion.elements]
        pairs.append([page.design, Design(canvas=suggestion.canvas, elements=worded)])
    return contact_sheet(pairs, PAIRS_PER_ROW)


def unplaced(page: Page) -> Design:
    """What a web builder knows: the tree, the order, the wording, and all sizes but those of wrapping containers."""
    holders = {element.parent for element in page.elements}
    elements = []
    for order, element in enumerate(page.elements):
        box, wraps = element.box, element.label == "container" and element.id in holders
        size = None if wraps or box is None else Size(width=box.width, height=box.height)
        elements.append(element.model_copy(update={"box": None, "size": size, "order": order}))
    return Design(canvas=page.canvas, elements=elements)
