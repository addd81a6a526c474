"""The paper's layout method beside the default one, the energies, and learning a style.

    python benchmarks/paper.py [--data FOLDER] [--pages 5]

Without --data, the pages come from the bundled library. Requests go through the whole product, in one process.
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np
from pagesight.cli.connection import connect
from pagesight.client import Client
from pagesight.datasets import Page, read_designs
from pagesight.design import LABELS, Box, Canvas, Design, Element
from pagesight.evaluation.layouts.questions import configuration, sample
from pagesight.layout.problem import Problem
from pagesight.layout.styles import Style
from pagesight.models import Model

CANDIDATES = 32


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def library_pages(client: Client, count: int) -> list[Page]:
    listed = client.http.get("/v1/references", params={"count": 100}).json()["references"]
    return sample([Page(name=one["id"], **dict(client.reference(one["id"]).design)) for one in listed], count, seed=0)


def methods(client: Client, pages: list[Page]) -> None:
    client.layouts(design=configuration(pages[0]))  # loads the services
    print("| Elements | `paper`, s | default, s | Ratio |\n|---|---|---|---|")
    rows = []
    for page in pages:
        ask = partial(client.layouts, design=configuration(page), count=4)
        rows.append((seconds(partial(ask, method="paper")), seconds(ask)))
        print(f"| {len(page.elements)} | {rows[-1][0]:.1f} | {rows[-1][1]:.3f} | {rows[-1][0] / rows[-1][1]:.0f} |")
    slow, fast = map(median, zip(*rows, strict=True))
    print(f"| median | {slow:.1f} | {fast:.3f} | {slow / fast:.0f} |")


def styles(client: Client, pages: list[Page]) -> None:
    three = [page.design for page in pages[:3]]
    ask = partial(client.layouts, design=configuration(pages[0]), references=three)
    print("\n| Call | s |\n|---|---|")
    print(f"| Layouts with {len(three)} new references, which learns their style | {seconds(ask):.2f} |")
    print(f"| The same again | {seconds(ask):.3f} |")
    print(f"| Reference search | {median(seconds(partial(client.search_references, design=d)) for d in three):.3f} |")


def energies() -> None:
    """The dearest tree: every element is a sibling of every other."""
    style, rng = Style.load(Model.bundled("style")), np.random.default_rng(0)
    print(f"\n| Siblings | Page height | 44 terms of {CANDIDATES} candidates, ms | Peak MB |\n|---|---|---|---|")
    for count, height in ((30, 768), (100, 3_000), (500, 20_000)):
        box = Box(x=0, y=0, width=100, height=40)
        elements = [Element(id=str(k), label=LABELS[k % len(LABELS)], box=box) for k in range(count)]
        energy = style.energy(Problem.build(Design(canvas=Canvas(width=1366, height=height), elements=elements)))
        score = partial(energy.terms, rng.uniform(1, (1200, height, 160, 80), (CANDIDATES, count, 4)))
        took = median(seconds(score) for _ in range(9))
        tracemalloc.start()
        score()
        print(f"| {count} | {height} | {1000 * took:.1f} | {tracemalloc.get_traced_memory()[1] / 1e6:.1f} |")
        tracemalloc.stop()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", help="a layout data set, whose val split is used")
    parser.add_argument("--pages", type=int, default=5)
    options = parser.parse_args()
    with connect(None) as api:
        chosen = (
            sample(read_designs(options.data, "val"), options.pages, 0)
            if options.data
            else library_pages(api, options.pages)
        )
        methods(api, chosen)
        styles(api, chosen)
    energies()
