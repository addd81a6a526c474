"""How the default layout method's time and memory grow with the page.

    python benchmarks/layouts.py

Long pages are made by stacking screens of the bundled library. Requests go through the whole product, in one process.
"""

import resource
import time
from itertools import cycle

from pagesight.cli.connection import connect
from pagesight.client import Client
from pagesight.datasets import Page
from pagesight.design import ROOT, Canvas, Design, Element
from pagesight.evaluation.layouts.sheet import unplaced

DESKTOP_PX, PHONE_PX = 1366, 390


def long_page(client: Client, count: int) -> Page:
    listed = client.http.get("/v1/references", params={"count": 100}).json()["references"]
    screens = [design for one in listed if (design := client.reference(one["id"]).design).canvas.width == DESKTOP_PX]
    elements: list[Element] = []
    top = 0.0
    for number, screen in enumerate(cycle(screens)):
        for element in screen.elements:
            if len(elements) == count:
                return Page(name="long", canvas=Canvas(width=DESKTOP_PX), elements=elements)
            parent = ROOT if element.parent == ROOT else f"{number}-{element.parent}"
            box = element.box.model_copy(update={"y": element.box.y + top})
            changes = {"id": f"{number}-{element.id}", "parent": parent, "box": box, "order": len(elements)}
            elements.append(element.model_copy(update=changes))
        top += screen.canvas.height
    raise SystemExit("The library has no desktop page.")


def milliseconds(client: Client, design: Design, **options: object) -> str:
    start = time.perf_counter()
    client.layouts(design=design, **options)
    return f"{1000 * (time.perf_counter() - start):,.0f}"


def main() -> None:
    print("| Elements | 4 suggestions, ms | 1 suggestion, ms | Desktop to phone, ms | Peak MB so far |")
    print("|---|---|---|---|---|")
    with connect(None) as client:
        client.layouts(design=unplaced(long_page(client, 5)))  # loads the services
        for count in (20, 50, 100, 200, 500):
            page = long_page(client, count)
            times = [
                milliseconds(client, unplaced(page), count=4),
                milliseconds(client, unplaced(page), count=1),
                milliseconds(client, Design(canvas=Canvas(width=PHONE_PX), elements=page.elements), count=1),
            ]
            print(f"| {count} | {' | '.join(times)} | {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} |")


if __name__ == "__main__":
    main()
