"""Results kept page by page, so that a long experiment can be stopped and run again."""

import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import track

from pagesight.datasets import Page
from pagesight.store.shelf import content_id

FORMAT = 1
Scores = dict[str, float]


class Journal:
    """One small file in `folder` for each result. After `seconds`, nothing new is started."""

    def __init__(self, folder: Path, seconds: float | None = None) -> None:
        self._folder = folder
        self._deadline = None if seconds is None else time.monotonic() + seconds

    def scores(
        self, row: str, recipe: object, pages: Sequence[Page], measure: Callable[[Page], Scores], again: bool = False
    ) -> list[Scores]:
        """The scores of the pages that are done. One is reused only for the same page and `recipe`, unless `again`."""
        done = []
        for page in track(pages, row, console=Console(stderr=True), transient=True):
            key = content_id(json.dumps([FORMAT, recipe, page.design.model_dump(exclude_none=True)]).encode())
            file = self._folder / row / f"{key}.json"
            if again:
                file.unlink(missing_ok=True)
            if not file.exists() and (self._deadline is None or time.monotonic() < self._deadline):
                _write(file, {"format": FORMAT, "page": page.name, "scores": measure(page)})
            if file.exists():
                done.append(json.loads(file.read_bytes())["scores"])
        return done


def _write(file: Path, content: object) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_suffix(".partial")
    partial.write_text(json.dumps(content), encoding="utf-8")
    partial.replace(file)
