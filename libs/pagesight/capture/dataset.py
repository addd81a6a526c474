"""Writes captured screens as a data set. docs/capture.md gives the format."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from pagesight.capture.plan import Plan, Viewport
from pagesight.capture.screens import Screen
from pagesight.capture.sources import Source
from pagesight.datasets.pages import FORMAT, Page, dump_pages
from pagesight.design import Element
from pagesight.errors import NotFound
from pagesight.store.folder import FolderStore


class Verdict(BaseModel):
    name: str
    elements: int
    rejected: str | None
    difference: float | None


class Report(BaseModel):
    """What became of one page at one viewport. It is written last, so a run that finds it can skip the page."""

    format: int = FORMAT
    page: str
    recipe: str
    """What the capture depended on. Another recipe means that it is out of date."""
    seconds: float
    missing_styles: list[str]
    screens: list[Verdict]


class DataSet:
    def __init__(self, folder: Path, plan: Plan) -> None:
        self._store = FolderStore(folder)
        self._plan = plan

    def report(self, source: Source, viewport: Viewport) -> Report | None:
        """The report of an earlier capture that is still good."""
        try:
            report = Report.model_validate_json(self._store.get(self._report_key(source, viewport)))
        except (NotFound, ValidationError):
            return None
        return report if report.recipe == self._recipe(source) else None

    def add(
        self, source: Source, viewport: Viewport, screens: list[Screen], seconds: float, missing_styles: list[str]
    ) -> Report:
        stem = f"{source.name}-{viewport}"
        named = {f"{stem}-{screen.top}": screen for screen in screens}
        pages = [
            self._add_screen(name, screen, source, viewport) for name, screen in named.items() if not screen.rejected
        ]
        self._store.put(f"{source.split}/{stem}.jsonl", dump_pages(pages))
        verdicts = [
            Verdict(name=name, elements=len(s.design.elements), rejected=s.rejected, difference=s.difference)
            for name, s in named.items()
        ]
        recipe = self._recipe(source)
        report = Report(
            page=source.page, recipe=recipe, seconds=seconds, missing_styles=missing_styles, screens=verdicts
        )
        self._store.put(self._report_key(source, viewport), report.model_dump_json().encode())
        return report

    def _add_screen(self, name: str, screen: Screen, source: Source, viewport: Viewport) -> Page:
        design = screen.design
        if screen.screenshot:
            self._store.put(f"screenshots/{name}.webp", screen.screenshot)
        if screen.images:
            self._store.put(f"designs/{name}.json", design.model_dump_json(exclude_none=True).encode())
            for element in design.elements:
                self._store.put(f"elements/{name}/{element.order}.webp", screen.images[element.id])
        return Page(
            name=name,
            family=source.family,
            page=source.page,
            screen=screen.top // viewport.height,
            top=screen.top,
            permissive=source.permissive,
            canvas=design.canvas,
            elements=[_without_image(element) for element in design.elements],
        )

    def _report_key(self, source: Source, viewport: Viewport) -> str:
        return f"reports/{source.name}-{viewport}.json"

    def _recipe(self, source: Source) -> str:
        file = source.root / source.page if source.root else None
        saved = file.stat().st_mtime_ns if file and file.exists() else None
        return f"{source.split} {source.permissive} {saved} {self._plan.model_dump_json(exclude={'viewports'})}"


def _without_image(element: Element) -> Element:
    """An element for training. Its picture's mean colour stands for the picture."""
    if element.image is None:
        return element
    return element.model_copy(update={"image": None, "color": element.color and element.color[:7]})
