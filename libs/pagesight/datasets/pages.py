"""One measured screen a line, in JSON Lines files."""

import codecs
import gzip
import zlib
from collections.abc import Iterable
from pathlib import Path

from pydantic import Field, ValidationError, field_validator

from pagesight.design import Design
from pagesight.errors import InvalidInput, from_validation

FORMAT = 1
SOURCES = "sources.tsv"  # where a data set's pages came from
SUFFIXES = (".jsonl", ".jsonl.gz")


class Page(Design):
    """One screen of a real page: its elements in reading order, each with its true `box` and `parent`."""

    format: int = FORMAT
    name: str
    """Unique in its data set; its screenshot is `screenshots/<name>.webp`."""
    family: str = ""
    """The site or template. Pages of one family are alike, so a family belongs to one split."""
    page: str = ""
    """The address or path that it was measured from."""
    screen: int = Field(default=0, ge=0)
    """How many whole screens lie above it."""
    top: float | None = None
    """How far the page was scrolled, in CSS pixels."""
    permissive: bool = False
    """Whether its licence lets its geometry be passed on."""

    @field_validator("format")
    @classmethod
    def _known_format(cls, version: int) -> int:
        if version != FORMAT:
            raise ValueError(f"this PageSight reads format {FORMAT}, not {version}")
        return version

    @property
    def design(self) -> Design:
        return Design.model_construct(canvas=self.canvas, elements=self.elements)


def read_designs(source: Path | str, split: str = "train") -> list[Page]:
    """The screens of one file, or of a folder's `<split>.jsonl[.gz]` and `<split>/*.jsonl[.gz]`."""
    source = Path(source)
    files = [source] if source.is_file() else _split_files(source, split)
    pages = [page for file in files for page in _read_file(file)]
    if not pages:
        raise InvalidInput(
            f"{source} has no {split} designs.",
            code="empty_data_set",
            fix=f"Name a .jsonl file, or a folder with {split}.jsonl.gz or {split}/ as `pagesight capture` writes.",
        )
    return pages


def dump_pages(pages: Iterable[Page]) -> bytes:
    """The bytes of a `.jsonl` file."""
    return "".join(page.model_dump_json(exclude_none=True) + "\n" for page in pages).encode()


def _split_files(folder: Path, split: str) -> list[Path]:
    files = [folder / f"{split}{suffix}" for suffix in SUFFIXES] + sorted((folder / split).glob("[!.]*"))
    return [file for file in files if file.name.endswith(SUFFIXES) and file.is_file()]


def _read_file(file: Path) -> list[Page]:
    try:
        data = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    except (OSError, EOFError, zlib.error) as error:
        raise InvalidInput(f"{file} cannot be read: {error}.", fix="Copy or capture it again.") from None
    lines = enumerate(data.removeprefix(codecs.BOM_UTF8).splitlines(), 1)
    return [_read_line(line, f"{file}, line {number}") for number, line in lines if line.strip()]


def _read_line(line: bytes, place: str) -> Page:
    try:
        page = Page.model_validate_json(line)
    except ValidationError as error:
        fault = from_validation(error.errors())
        raise InvalidInput(f"{place}: {fault.detail}", code=fault.code, field=fault.field, fix=fault.fix) from None
    for element in page.elements:
        if element.box is None or element.parent is None:
            raise InvalidInput(
                f"{place}: {element.id!r} lacks a box or a parent.",
                fix="Models learn from finished pages: give every element its true `box` and `parent`.",
            )
    return page
