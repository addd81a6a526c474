"""The pages of an experiment, and what a method is told about each."""

from collections.abc import Sequence

import numpy as np

from pagesight.datasets import Page
from pagesight.design import ROOT, Design, Element
from pagesight.layout.problem import importance_of

RATIO_NOISE = 0.005  # an exact ratio of two whole numbers would give the size away


def sample(pages: Sequence[Page], count: int | None, seed: int) -> list[Page]:
    """`count` pages picked by the seed, or all. A larger count keeps the pages of a smaller one."""
    return [pages[index] for index in np.random.default_rng(seed).permutation(len(pages))[:count]]


def configuration(page: Page, with_tree: bool = False) -> Design:
    """The paper's configuration C: labels, aspect ratios, colours, lines, importance and reading order; no sizes."""
    rng = np.random.default_rng(0)
    elements = [
        Element(
            id=element.id,
            label=element.label,
            parent=(element.parent or ROOT) if with_tree else None,
            aspect_ratio=element.box.width / element.box.height * (1 + rng.uniform(-RATIO_NOISE, RATIO_NOISE)),
            order=order,
            importance=int(importance_of(element)),
            lines=element.lines,
            color=element.color,
        )
        for order, element in enumerate(page.elements)
        if element.box
    ]
    return Design(canvas=page.canvas, elements=elements)
