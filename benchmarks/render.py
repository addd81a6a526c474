"""Reading structure, drawing and exporting, on the landing page example and on a page of 500 elements.

python benchmarks/render.py
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from pagesight.api.exports import MEDIA_TYPES, ExportRequest
from pagesight.design import ROOT, Design, read_design
from pagesight.export import export
from pagesight.layout.flex import structure
from pagesight.render import Renderer, render

EXAMPLES = Path(__file__).parents[1] / "examples"
REPEATS = 9
SEARCH_SCALE = 0.4
LARGE = 500


def milliseconds(work: Callable[[], object]) -> float:
    work()  # opens the fonts
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return median(times)


def stacked(design: Design, count: int) -> Design:
    """Copies of a page, one under another, up to `count` elements."""
    height, elements = design.canvas.height or 0, []
    for index in range(count):
        copy, place = divmod(index, len(design.elements))
        element = design.elements[place]
        assert element.box is not None
        parent = ROOT if element.parent == ROOT else f"{element.parent}-{copy}"
        box = element.box.model_copy(update={"y": element.box.y + copy * height})
        elements.append(
            element.model_copy(update={"id": f"{element.id}-{copy}", "parent": parent, "box": box, "order": index})
        )
    return Design(canvas=design.canvas.model_copy(update={"height": None}), elements=elements)


def steps(design: Design) -> dict[str, Callable[[], object]]:
    return {
        "Flex structure": partial(structure, design),
        "Render": partial(render, design),
        f"Render at scale {SEARCH_SCALE}, reusing text and images": partial(Renderer().render, design, SEARCH_SCALE),
        **{
            f"Export {kind.upper()}": partial(export, ExportRequest(design=design, format=kind)) for kind in MEDIA_TYPES
        },
    }


def main() -> None:
    landing = read_design((EXAMPLES / "landing.json").read_bytes())
    small, large = steps(landing), steps(stacked(landing, LARGE))
    print(f"| Median, ms | Landing page, {len(landing.elements)} elements | {LARGE} elements |\n|---|---|---|")
    for name in small:
        print(f"| {name} | {milliseconds(small[name]):.1f} | {milliseconds(large[name]):.0f} |")


if __name__ == "__main__":
    main()
