"""Tree estimation beside the paper's method, and tidying, on single screens and on long pages.

    python benchmarks/trees.py

The pages come from the bundled library. Requests go through the whole product, in one process.
"""

import resource
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np
from layouts import long_page
from pagesight.cli.connection import connect
from pagesight.client import Client
from pagesight.datasets import Page
from pagesight.design import Design
from pagesight.evaluation.layouts.drafts import rough, without_tree
from pagesight.evaluation.layouts.questions import configuration
from paper import library_pages, seconds

SCREENS = 25
LONG_PAGES = (100, 500)


def unordered(page: Page) -> Design:
    elements = [element.model_copy(update={"order": None}) for element in configuration(page).elements]
    return Design(canvas=page.canvas, elements=elements)


def calls(client: Client, page: Page) -> dict[str, Callable[[], object]]:
    draft = without_tree(rough(page, np.random.default_rng(0)))
    return {
        "Tree": partial(client.tree, design=configuration(page)),
        "Tree, without order": partial(client.tree, design=unordered(page)),
        "Tree, `paper`": partial(client.tree, design=configuration(page), method="paper"),
        "Tidy": partial(client.layouts, design=draft, mode="tidy", count=1),
        "Tidy, 4 variants": partial(client.layouts, design=draft, mode="tidy", count=4),
    }


def main() -> None:
    with connect(None) as client:
        screens = [calls(client, page) for page in library_pages(client, SCREENS)]
        long_pages = [calls(client, long_page(client, count)) for count in LONG_PAGES]
        columns = ["ms", f"Median of {SCREENS} screens", *(f"{count} elements" for count in LONG_PAGES)]
        print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
        for name, first in screens[0].items():
            first()  # loads the services
            times = [median(seconds(screen[name]) for screen in screens), *(seconds(page[name]) for page in long_pages)]
            print(f"| {name} | {' | '.join(f'{1000 * time:,.0f}' for time in times)} |")
    print(f"\nPeak memory of all services together: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB.")


if __name__ == "__main__":
    main()
