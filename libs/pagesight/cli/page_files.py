"""The pages that a command's arguments name: screenshots and designs, paired by file name."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pagesight.errors import InvalidInput
from pagesight.imaging.intake import SUFFIXES

CAPTURED = ("screenshots", "designs")  # the folders that `pagesight capture` writes


@dataclass(frozen=True)
class PageFiles:
    name: str
    """Unique, whatever the letter case, so that it can name output files."""
    image: Path | None
    design: Path | None


def find_pages(paths: Sequence[Path], design: Path | None, skipped_endings: tuple[str, ...]) -> list[PageFiles]:
    """A folder stands for the images and JSON files directly in it, except those with `skipped_endings`.

    `home.json` is the design of `home.png` beside it, unless one `design` is given for all the images.
    """
    files = dict.fromkeys(
        file.absolute() for path in paths for file in (_in_folder(path, skipped_endings) if path.is_dir() else [path])
    )
    designs = {_page_key(file): file for file in files if file.suffix.lower() == ".json"}
    images = [file for file in files if file.suffix.lower() != ".json"]
    pairs: list[tuple[Path | None, Path | None]] = [(f, design or designs.get(_page_key(f))) for f in images]
    paired = {_page_key(file) for file in images}
    pairs += [
        (None, file) for stem, file in designs.items() if stem not in paired and not (design and design.samefile(file))
    ]
    if not pairs:
        raise InvalidInput(
            f"There is no screenshot or design in {', '.join(map(str, paths))}.",
            fix="Name PNG, JPEG, WebP, GIF, AVIF or JSON files, or the folder that directly holds them.",
        )
    pages: dict[str, PageFiles] = {}
    for image, elements in pairs:
        name = stem = (image or elements or Path()).stem
        number = 1
        while name.casefold() in pages:
            number += 1
            name = f"{stem}-{number}"
        pages[name.casefold()] = PageFiles(name, image, elements)
    return list(pages.values())


def _page_key(file: Path) -> Path:
    """The same for a page's screenshot and its design."""
    return (file.parent.parent if file.parent.name in CAPTURED else file.parent) / file.stem


def _in_folder(folder: Path, skipped_endings: tuple[str, ...]) -> list[Path]:
    if all((folder / part).is_dir() for part in CAPTURED):
        return [file for part in CAPTURED for file in _in_folder(folder / part, skipped_endings)]
    return sorted(
        file
        for file in folder.iterdir()
        if file.is_file()
        and file.suffix.lower() in (*SUFFIXES, ".json")
        and not (file.name.startswith(".") or file.name.endswith(skipped_endings))
    )
