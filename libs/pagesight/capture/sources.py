"""The pages to capture, from an address, a file, a folder or a list."""

import csv
import hashlib
import io
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from pagesight.errors import InvalidInput

PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
# Licences that let geometry be passed on with credit alone: not share-alike, non-commercial or no-derivatives.
PERMISSIVE = re.compile(r"(MIT|Apache|BSD|CC0|CC[- ]BY(?![- ](SA|NC|ND)))\b", re.IGNORECASE)
READABLE_NAME_CHARS = 48
DELIMITERS = "\t,;"
CREDIT_COLUMNS = ("page", "split", "family", "licence", "repo")


@dataclass(frozen=True)
class Source:
    page: str
    """An address, or a path below `root`."""
    family: str
    split: str
    root: Path | None = None
    permissive: bool = False

    @property
    def name(self) -> str:
        """Readable, safe as a file name or a key, and different for each page."""
        words = "-".join(re.findall(r"[a-z0-9]+", self.page.lower().removeprefix("https").removeprefix("http")))
        digest = hashlib.sha256(f"{self.family}\n{self.page}".encode(errors="surrogateescape")).hexdigest()
        return f"{words[-READABLE_NAME_CHARS:].strip('-') or 'page'}-{digest[:6]}"


def find_sources(target: str, split: str, listing: Path | None = None) -> list[Source]:
    """The pages that `target` names. With a listing, only its rows of this split."""
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,63}", split, re.ASCII):
        raise InvalidInput(f"{split!r} cannot name a split.", fix="Use letters, digits, '_' and '-', as in train.")
    path = Path(target)
    if listing is not None:
        return _take_turns(_listed(listing, path, split))
    if _is_address(target):
        return [_remote(target, split)]
    if path.is_file() and path.suffix.lower() in PAGE_SUFFIXES:
        return [Source(path.name, path.resolve().parent.name, split, path.parent)]
    found = (file.relative_to(path) for file in sorted(path.rglob("*")) if file.suffix.lower() in PAGE_SUFFIXES)
    pages = [file for file in found if not any(part[0] == "." or part == "node_modules" for part in file.parts)]
    if not pages:
        raise InvalidInput(
            f"{target} has no HTML page." if path.exists() else f"{target} does not exist.",
            fix="Name an .html file, a folder that holds some, or an address that starts with https:// or http://.",
        )
    families = (file.parts[0] if len(file.parts) > 1 else path.resolve().name for file in pages)
    return _take_turns([Source(f.as_posix(), family, split, path) for f, family in zip(pages, families, strict=True)])


def _is_address(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def _remote(address: str, split: str) -> Source:
    return Source(address, urlsplit(address).hostname or "", split)


def _read_listing(listing: Path) -> list[dict[str, str]]:
    """The rows below the header, which is the first row with a `page` column."""
    try:
        lines = listing.read_text("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise InvalidInput(f"{listing} is not UTF-8 text.", fix="Save it as UTF-8.") from None
    for delimiter in DELIMITERS:
        table = ([cell.strip() for cell in row] for row in csv.reader(lines, delimiter=delimiter))
        for header in table:
            columns = [name.lower().replace("license", "licence") for name in header]
            if "page" in columns:
                return [dict(zip(columns, row, strict=False)) for row in table if any(row)]
    raise InvalidInput(
        f"{listing} has no `page` column.",
        fix="Start it with a row of column names: page, and optionally split, family, licence and repo.",
    )


def credit_listing(listing: Path) -> bytes:
    """A listing as a data set's sources.tsv, with the columns that trainers take credits from."""
    file = io.StringIO()
    writer = csv.DictWriter(file, CREDIT_COLUMNS, extrasaction="ignore", delimiter="\t", lineterminator="\n")
    writer.writeheader()
    writer.writerows(row | {"family": _from_row(row, Path(), "").family} for row in _read_listing(listing))
    return file.getvalue().encode()


def _listed(listing: Path, root: Path, split: str) -> list[Source]:
    rows = _read_listing(listing)
    sources = [_from_row(row, root, split) for row in rows if (row.get("split") or split).lower() == split.lower()]
    if not sources:
        raise InvalidInput(f"{listing} lists no {split} page.", fix="Choose another --split.")
    return list(dict.fromkeys(sources))


def _from_row(row: dict[str, str], root: Path, split: str) -> Source:
    page = row.get("page", "")
    remote = _is_address(page)
    family = row.get("family") or (_remote(page, split).family if remote else page.partition("/")[0])
    return Source(page, family, split, None if remote else root, bool(PERMISSIVE.match(row.get("licence", ""))))


def _take_turns(sources: list[Source]) -> list[Source]:
    """One page of each family, then a second of each, so that a run that is cut short is still varied."""
    seen: dict[str, int] = {}
    turns = {}
    for source in sources:
        turns[source] = seen[source.family] = seen.get(source.family, 0) + 1
    return sorted(sources, key=turns.__getitem__)
