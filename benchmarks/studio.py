"""How quickly the studio answers an edit, and how smoothly it drags. Needs Playwright and Chromium.

    python benchmarks/studio.py [--url http://127.0.0.1:8000]

Without --url, it starts `pagesight serve`. Times are taken in the page, from the key press to the painted result.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import numpy as np
from pagesight.capture.tab import chromium_path
from playwright.sync_api import Page, sync_playwright

EXAMPLES = ("Landing page", "Pricing", "Shop", "Rough draft")
EDITS = 8
CARDS = 25  # of four elements each
DRAG_STEPS = 120
SLOW_FRAME_MS = 25  # a frame was missed at 60 Hz

# Nudges the selection, then waits until each part of the page has stopped being busy and has been painted.
EDIT = """async (key) => {
  const start = performance.now();
  document.getElementById("stage").dispatchEvent(new KeyboardEvent("keydown", {key, shiftKey: true, bubbles: true}));
  const until = async (busy) => {
    do await new Promise(requestAnimationFrame); while (document.querySelector(busy));
    return performance.now() - start;
  };
  return Promise.all([until(".cover[aria-busy=true]"), until(".kind[aria-busy=true]")]);
}"""
# One pointer move a frame, as a mouse gives. Returns the time between frames, and the script's time in each.
DRAG = """async ([x, y, steps]) => {
  const frames = [], work = [];
  for (let step = 0, last = await new Promise(requestAnimationFrame); step < steps; step++) {
    const start = performance.now();
    dispatchEvent(new PointerEvent("pointermove", {clientX: x + 4 * step, clientY: y + 2 * step}));
    document.body.offsetHeight;
    work.push(performance.now() - start);
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return [frames, work];
}"""


@contextmanager
def server() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as store, tempfile.NamedTemporaryFile("w+") as log:
        command = [sys.executable, "-m", "pagesight", "serve", "--port", "0"]
        with subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | {"PAGESIGHT_STORE": store}) as process:
            try:
                while not (ready := [line for line in Path(log.name).read_text().splitlines() if '"ready"' in line]):
                    if process.poll() is not None:
                        sys.exit(Path(log.name).read_text())
                    time.sleep(0.1)
                yield json.loads(ready[0])["url"]
            finally:
                process.terminate()


def settle(page: Page, name: str) -> None:
    page.get_by_text(f"Opened “{name}”").wait_for()
    page.locator("[aria-busy=true]").first.wait_for(state="detached")


def time_edits(page: Page, title: str, element: str) -> None:
    page.locator(f'.row[data-key="{element}"]').click()
    times = np.array([page.evaluate(EDIT, "ArrowDown" if edit % 2 else "ArrowUp") for edit in range(EDITS)])
    if page.locator(".problem").count():
        sys.exit(page.locator(".problem").first.inner_text())
    cells = (f"{np.median(column):.0f} ({column.max():.0f})" for column in times.T)
    print(f"| {title} | {page.locator('#stage .element').count()} | {' | '.join(cells)} |")


def hundred_elements() -> bytes:
    def box(x: int, y: int, width: int, height: int) -> dict[str, int]:
        return {"x": x, "y": y, "width": width, "height": height}

    elements = []
    for card in range(CARDS):
        x, y, inside = 40 + 244 * (card % 5), 24 + 152 * (card // 5), {"parent": f"card{card}"}
        elements += [
            {
                "id": f"card{card}",
                "label": "container",
                "parent": "root",
                "box": box(x, y, 224, 136),
                "color": "#eef1f7",
            },
            {"id": f"icon{card}", "label": "graphic", "box": box(x + 16, y + 16, 40, 40), **inside},
            {
                "id": f"text{card}",
                "label": "text",
                "box": box(x + 68, y + 24, 140, 24),
                "text": f"Plan {card}",
                **inside,
            },
            {"id": f"go{card}", "label": "button", "box": box(x + 16, y + 80, 192, 40), "text": "Choose", **inside},
        ]
    return json.dumps({"canvas": {"width": 1280, "height": 800}, "elements": elements}).encode()


def time_drag(page: Page) -> None:
    card = page.locator('#stage [data-id="card0"]').bounding_box()
    assert card is not None
    x, y = card["x"] + 4, card["y"] + 4
    page.mouse.move(x, y)
    page.mouse.down()
    frames, work = map(np.array, page.evaluate(DRAG, [x, y, DRAG_STEPS]))
    assert page.locator('#stage [data-id="card0"]').bounding_box() != card
    page.mouse.up()
    print("\n| Dragging among 100 elements | Median, ms | 95th percentile, ms |\n|---|---|---|")
    for name, values in (("Between frames", frames), ("Script and layout in a frame", work)):
        print(f"| {name} | {np.median(values):.1f} | {np.percentile(values, 95):.1f} |")
    print(f"\n{np.sum(frames > SLOW_FRAME_MS)} of {DRAG_STEPS} frames were late.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url")
    given = parser.parse_args().url
    with nullcontext(given) if given else server() as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(url)
        print("| After an edit: median (slowest), ms | Elements | Heatmap | All suggestions |\n|---|---|---|---|")
        for name in EXAMPLES:
            page.get_by_role("button", name="Open").click()
            page.get_by_role("button", name=name).click()
            settle(page, name)
            time_edits(page, name, "cta")
        page.get_by_role("button", name="Open").click()
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="File…").click()
        chooser.value.set_files({"name": "Cards.json", "mimeType": "application/json", "buffer": hundred_elements()})
        settle(page, "Cards")
        time_edits(page, "Cards", "go12")
        time_drag(page)


if __name__ == "__main__":
    main()
