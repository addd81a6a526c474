"""Table 4: how nearly each method rebuilds a real page from its configuration alone (section 5)."""

import time

import numpy as np

from pagesight.client import Client
from pagesight.datasets import Page
from pagesight.design import Design
from pagesight.evaluation.layouts import flat
from pagesight.evaluation.layouts.journal import Scores
from pagesight.evaluation.layouts.questions import configuration
from pagesight.layout.problem import Problem
from pagesight.layout.styles import Style
from pagesight.layout.validity import iou, is_valid
from pagesight.models import Model

ROWS = {
    "llspgd": ("style", "references"),
    "paper": ("style", "references", "tree-paper"),
    "paper-default-style": ("style", "tree-paper"),
    "oracle": ("style",),
    "ours": ("style", "tree", "layout"),
    "ours-references": ("style", "tree", "layout", "references"),
}
"""Each row, with the kinds of model that its results depend on."""
REFERENCES = 2  # as in the paper's figures


def measure(client: Client, row: str, page: Page, seed: int) -> Scores:
    """One row's scores on one page. The time includes learning the style, where the row has references."""
    references = [] if row in ("paper-default-style", "oracle", "ours") else _retrieved(client, page)
    start = time.perf_counter()
    if row == "llspgd":
        layout = flat.lay_out(configuration(page), references, Style.load(Model.bundled("style")), seed)
    else:
        reply = client.layouts(
            design=configuration(page, with_tree=row == "oracle"),
            method="default" if row.startswith("ours") else "paper",
            references=[page.design] if row == "oracle" else references or None,
            seed=seed,
        )
        layout = reply.layouts[0].design
    return compare(layout, page.design) | {"seconds": time.perf_counter() - start}


def compare(layout: Design, target: Design) -> Scores:
    """Means over the elements: IoU, the centres' distance over the page's diagonal, and |log| of the sides' ratios."""
    ours, true = Problem.build(layout), Problem.build(target)
    boxes = ours.boxes[[ours.ids.index(name) for name in true.ids]]
    apart = (boxes[:, :2] + boxes[:, 2:] / 2) - (true.boxes[:, :2] + true.boxes[:, 2:] / 2)
    return {
        "iou": float(iou(boxes, true.boxes).mean()),
        "position_error": float(np.hypot(*apart.T).mean() / np.hypot(true.canvas.width, true.height(true.boxes))),
        "scale_error": float(np.abs(np.log(boxes[:, 2:] / true.boxes[:, 2:])).mean()),
        "valid": float(is_valid(ours, ours.boxes)),
    }


def _retrieved(client: Client, page: Page) -> list[Design]:
    """The library's pages that are most like the target, standing for those that a user would pick."""
    matches = client.search_references(design=page.design, count=REFERENCES, source="library").references
    return [client.reference(match.id).design for match in matches]
