"""Roughen real pages, tidy them, and measure how near they come back."""

from collections.abc import Sequence

import numpy as np

from pagesight.client import Client
from pagesight.datasets import Page
from pagesight.design import Design
from pagesight.evaluation.layouts.journal import Scores
from pagesight.layout.problem import Problem
from pagesight.layout.validity import iou
from pagesight.steering.craft import IN_LINE_PX, Craft

ROUGHNESS_PX = 8


def rough(page: Design, rng: np.random.Generator) -> Design:
    """The finished page with every box a little off."""
    problem = Problem.build(page)
    slips = rng.normal(0, ROUGHNESS_PX, (len(problem), 2)).round()
    return problem.design(problem.boxes + np.pad(slips, ((0, 0), (0, 2))))


def without_tree(design: Design) -> Design:
    """The design with neither parents nor an order."""
    elements = [element.model_copy(update={"parent": None, "order": None}) for element in design.elements]
    return Design(canvas=design.canvas, elements=elements)


def measure(client: Client, pages: Sequence[Page], seed: int) -> dict[str, list[Scores]]:
    """Each page's scores as it is, as a draft, as that draft tidied, and as itself tidied."""
    rng = np.random.default_rng(seed)
    rows: dict[str, list[Scores]] = {}
    for page in pages:
        designs = {"real": page.design, "draft": rough(page, rng)}
        for name in list(designs):
            reply = client.layouts(design=without_tree(designs[name]), mode="tidy", count=1)
            designs[f"{name}, tidied"] = reply.layouts[0].design
        for name, design in designs.items():
            rows.setdefault(name, []).append(_scores(design, page))
    return rows


def _scores(design: Design, page: Page) -> Scores:
    problem, real = Problem.build(design), Problem.build(page)
    meant = real.boxes[[real.ids.index(name) for name in problem.ids]]
    craft = Craft.of(problem, problem.boxes)
    worded = sum(element.label in ("text", "button") for element in problem.elements)
    return {
        "iou": float(iou(problem.boxes, meant).mean()),
        "identical": float(np.array_equal(problem.boxes, meant)),
        "valid": float(craft.trespass.max() <= IN_LINE_PX),
        "aligned": float(craft.aligned.mean()),
        "cramped": float(craft.cramped.sum() / max(worded, 1)),
    }
