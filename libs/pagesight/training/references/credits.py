"""Which training pages a model may carry with it, and whom to credit for them."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from pagesight.api.references import Credit
from pagesight.datasets import Page, read_designs
from pagesight.errors import InvalidInput

SOURCES = "sources.tsv"
UNSTATED = "not stated"


def read_credited(data: Sequence[Path], own: bool = False) -> tuple[list[Page], list[tuple[Page, Credit]]]:
    """All training pages, then those whose geometry may be passed on (all, if they are your `own`) with credits."""
    pages = [page for source in data for page in read_designs(source) if page.elements]
    listed = {page: credit for source in data for page, credit in _read_sources(source / SOURCES)}
    credited = [
        (page, listed.get(page.page) or Credit(template=page.family or page.name, licence=UNSTATED))
        for page in pages
        if own or page.permissive
    ]
    if not credited:
        raise InvalidInput(
            "The model carries its pages' geometry, and no training page is marked `permissive`.",
            code="empty_data_set",
            fix="Pass --own if the pages are yours to pass on.",
        )
    return pages, credited


def credit_table(credits: Iterable[Credit]) -> str:
    """A Markdown table for a model card, each template once."""
    rows = sorted({f"| {credit.template} | {credit.licence} | {credit.url or ''} |" for credit in credits})
    return "\n".join(["| Template | Licence | Measured from |", "|---|---|---|", *rows]) + "\n"


def _read_sources(file: Path) -> list[tuple[str, Credit]]:
    """Credits by page. A family may join look-alike templates under different licences."""
    if not file.is_file():
        return []
    try:
        lines = [line for line in file.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    except UnicodeDecodeError:
        raise InvalidInput(f"{file} is not UTF-8 text.", fix="Save it as UTF-8.") from None
    reader = csv.DictReader(lines, delimiter="\t", restval="")
    reader.fieldnames = [name.strip().lower() for name in reader.fieldnames or ()]
    if not {"page", "licence", "repo"} <= set(reader.fieldnames):
        raise InvalidInput(
            f"{file} does not start with a row of column names that has `page`, `licence` and `repo`.",
            fix="Put the names in the first row, and separate the columns by tabs.",
        )
    rows = [(row["page"].strip(), row["licence"].strip(), row["repo"].strip()) for row in reader]
    return [
        (page, Credit(template=_template(page), licence=licence, url=f"https://github.com/{repo}" if repo else None))
        for page, licence, repo in rows
    ]


def _template(page: str) -> str:
    """The page `collection/template/rest.html` belongs to `collection/template`."""
    return "/".join(page.split("/")[:2])
