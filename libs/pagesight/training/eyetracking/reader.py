"""A folder of eye tracking: `pages.csv`, `images/`, `scanpaths.csv` or `fixations.csv`, and `dataset.json`."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal
from unicodedata import normalize

import numpy as np
from pydantic import BaseModel, ValidationError

from pagesight.arrays import Array
from pagesight.errors import InvalidInput
from pagesight.imaging.intake import SUFFIXES, probe_image
from pagesight.training.eyetracking.page import Page, Recordings
from pagesight.training.eyetracking.table import Row, read_table

SPLITS = {"train": "train", "training": "train", "val": "val", "validation": "val", "test": "test"}
SHAPE_TOLERANCE = 0.02  # between the proportions of an image and of its row; any scale is fine
TALLEST = 3  # heights to the width: no screen is taller, so the image is a scrolled page
FIXATION_MS = (20, 5000)  # a median outside these is in another unit

Fixation = tuple[float, float, float]


class About(BaseModel, frozen=True, extra="forbid"):
    """`dataset.json`. Model cards repeat the credit and the terms."""

    format: Literal[1] = 1
    credit: str = "not stated"
    terms: str = "not stated"


# By folder name, for the public sets that the bundled models learn from.
PUBLIC = {
    "websaliency": About(
        credit="Chakraborty et al., IEEE Transactions on Multimedia 25, doi:10.1109/TMM.2022.3176942",
        terms="states no licence; the authors ask for a citation",
    ),
    "fiwi": About(credit='Shen and Zhao, "Webpage Saliency", ECCV 2014', terms="states no licence"),
    "osie": About(credit='Xu et al., "Predicting human gaze beyond pixels", Journal of Vision 2014', terms="MIT"),
}


def read_recordings(folder: Path) -> Recordings:
    """Every page with its gaze. Fixations off the page, or without a place, are dropped."""
    rows: dict[str, Row] = {}
    for row in read_table(folder / "pages.csv", ["page", "width", "height"]):
        if rows.setdefault(row.text("page"), row) is not row:
            raise row.error(f"page {row.text('page')!r} is listed twice", "Give each page one row.")
    paths: dict[str, dict[str, list[Fixation]]] = defaultdict(lambda: defaultdict(list))
    for row, fixation in _fixations(folder / "scanpaths.csv", ["page", "viewer", "x", "y"], rows):
        paths[row.text("page")][row.text("viewer")].append(fixation)
    pooled: dict[str, list[Fixation]] = defaultdict(list)
    for row, fixation in _fixations(folder / "fixations.csv", ["page", "x", "y"], rows):
        pooled[row.text("page")].append(fixation)
    images: dict[str, list[Path]] = defaultdict(list)
    for file in image_files(folder / "images"):
        for name in (file.stem, file.name):
            images[normalize("NFC", name)].append(file)
    pages = [_page(row, images[name], list(paths[name].values()), pooled[name]) for name, row in rows.items()]
    _check_durations(folder, pages)
    about = _about(folder)
    return Recordings(folder.resolve().name, about.credit, about.terms, pages)


def image_files(folder: Path) -> list[Path]:
    return sorted(f for f in folder.glob("*") if f.suffix.lower() in SUFFIXES and not f.name.startswith("."))


def _about(folder: Path) -> About:
    file = folder / "dataset.json"
    if not file.exists():
        return PUBLIC.get(folder.resolve().name, About())
    try:
        return About.model_validate_json(file.read_text(encoding="utf-8-sig"))
    except (ValidationError, UnicodeDecodeError) as error:
        raise InvalidInput(f"{file} is not a format 1 description: {error}", code="bad_recordings") from None


def _fixations(file: Path, columns: Sequence[str], pages: Mapping[str, Row]) -> Iterator[tuple[Row, Fixation]]:
    for row in read_table(file, columns) if file.exists() else ():
        if row.text("page") not in pages:
            raise row.error(f"page {row.text('page')!r} is not in pages.csv", "List it there, or correct its name.")
        if "duration_ms" not in row.cells and (others := [name for name in row.cells if "duration" in name]):
            raise row.error(f"the unit of {others[0]!r} is unknown", "Name the column duration_ms.")
        duration = row.number("duration_ms")
        if duration <= 0:
            raise row.error("duration_ms is not positive", "Leave it empty where it is unknown.")
        yield row, (row.number("x"), row.number("y"), duration)


def _page(row: Row, images: Sequence[Path], viewers: Sequence[list[Fixation]], pooled: list[Fixation]) -> Page:
    name, size = row.text("page"), _size(row)
    if len(images) != 1:
        raise row.error(f"page {name!r} has {len(images)} files in images/", "Give it one, named after the page.")
    header = probe_image(images[0].read_bytes(), field=str(images[0]))
    if abs(math.log(header.width / header.height * size[1] / size[0])) > SHAPE_TOLERANCE:
        problem = f"{images[0].name} is {header.width}x{header.height}, another shape than {size[0]}x{size[1]}"
        raise row.error(problem, "Give the size of the screen that the image shows.")
    paths = [path for fixations in viewers if len(path := _on_page(fixations, size))]
    points = _on_page(pooled or [fixation for path in viewers for fixation in path], size)[:, :2]
    if not len(points):
        raise row.error(f"page {name!r} has no fixations on it", "Add them to scanpaths.csv, or delete the row.")
    if points.max() < 2:
        raise row.error(f"the fixations of {name!r} look like fractions", "Give x and y in pixels from the top left.")
    split = SPLITS.get(row.text("split", "train").lower())
    if split is None:
        raise row.error(f"split {row.text('split')!r} is unknown", "Write train, val or test.")
    return Page(name, images[0], size, split, row.text("class", ""), points, paths)


def _size(row: Row) -> tuple[int, int]:
    width, height = row.number("width"), row.number("height")
    if not (min(width, height) >= 16 and width.is_integer() and height.is_integer()):
        raise row.error("width and height are not whole numbers of 16 or more", "Give the screen's size in pixels.")
    if height > TALLEST * width:
        raise row.error("this is taller than one screen", "Give each screen of a scrolled page its own row and image.")
    return int(width), int(height)


def _on_page(fixations: list[Fixation], size: tuple[int, int]) -> Array:
    table = np.array(fixations, float).reshape(-1, 3)
    return table[((table[:, :2] >= 0) & (table[:, :2] < size)).all(axis=1)]


def _check_durations(folder: Path, pages: Sequence[Page]) -> None:
    known = [duration for page in pages for path in page.paths for duration in path[:, 2] if not math.isnan(duration)]
    if known and not FIXATION_MS[0] <= np.median(known) <= FIXATION_MS[1]:
        raise InvalidInput(
            f"The median duration_ms in {folder / 'scanpaths.csv'} is {np.median(known):g}, unlike a fixation's.",
            code="bad_recordings",
            fix="Give one row to each fixation, with its duration in milliseconds.",
        )
