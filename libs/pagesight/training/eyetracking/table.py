"""CSV tables as spreadsheets and eye trackers save them, with errors that name the line."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from pagesight.errors import InvalidInput

DELIMITERS = ",;\t|"
NO_VALUE = {"", "na", "n/a", "nan", "null", "none", "-", "#n/a"}
THOUSANDS_OR_DECIMAL = re.compile(r"-?[1-9][.,]\d{3}")  # no pixel or duration reaches ten thousand
DECIMAL = re.compile(r"-?\d+([.,])\d+")


@dataclass(frozen=True, slots=True)
class Row:
    file: Path
    line: int
    cells: dict[str, str]
    decimal_marks: frozenset[str] = frozenset()
    """Those that the file is seen to use."""

    def error(self, problem: str, fix: str) -> InvalidInput:
        return InvalidInput(f"{self.file}, line {self.line}: {problem}.", code="bad_recordings", fix=fix)

    def text(self, column: str, default: str | None = None) -> str:
        value = self.cells.get(column) or default
        if value is None:
            raise self.error(f"{column} is empty", "Fill it in, or delete the row.")
        return value

    def number(self, column: str) -> float:
        """NaN where the cell is empty."""
        cell = self.cells.get(column, "")
        if cell.lower() in NO_VALUE:
            return math.nan
        if THOUSANDS_OR_DECIMAL.fullmatch(cell) and self.decimal_marks != {cell[-4]}:
            raise self.error(f"{column} {cell!r} may have a thousands or a decimal mark", "Write 1234 or 1.2340.")
        try:
            value = float(cell.replace(",", "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.error(f"{column} {cell!r} is not a number", "Write it without units or thousands separators.")
        return value


def read_table(file: Path, required: Sequence[str]) -> Iterator[Row]:
    """The rows under the first line that names all `required` columns. Blank rows are skipped."""
    try:
        lines = io.StringIO(normalize("NFC", file.read_text(encoding="utf-8-sig"))).readlines()
    except OSError as error:
        raise InvalidInput(f"{file} cannot be read: {error.strerror}.", code="bad_recordings") from None
    except UnicodeDecodeError:
        raise InvalidInput(f"{file} is not UTF-8.", code="bad_recordings", fix="Save it as CSV UTF-8.") from None
    try:
        yield from _rows(file, lines, required)
    except csv.Error as error:
        raise InvalidInput(f"{file} is not CSV: {error}.", code="bad_recordings") from None


def _rows(file: Path, lines: Sequence[str], required: Sequence[str]) -> Iterator[Row]:
    first, delimiter, columns = _header(file, lines, required)
    reader = csv.reader(lines[first:], delimiter=delimiter, skipinitialspace=True)
    records = [(first + reader.line_num, [cell.strip() for cell in record]) for record in reader]
    decimals = (DECIMAL.fullmatch(cell) for _, cells in records for cell in cells if not cell.isdigit())
    marks = frozenset(found[1] for found in decimals if found and not THOUSANDS_OR_DECIMAL.fullmatch(found[0]))
    for line, cells in records:
        named = dict(zip(columns, [*cells, *[""] * len(columns)], strict=False))
        row = Row(file, line, named, marks or frozenset("." if delimiter == "," else ""))
        if any(cells[len(columns) :]):
            raise row.error("there are more cells than columns", f"Quote the cells that contain {delimiter!r}.")
        if any(cells) and _names(cells) != columns:  # joined exports repeat the header
            yield row


def _header(file: Path, lines: Sequence[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    """The header's line number, the delimiter and the columns."""
    for number, line in enumerate(lines[:20], 1):
        for delimiter in DELIMITERS:
            columns = _names(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
            if set(required) <= set(columns):
                if repeated := [name for name in columns if name and columns.count(name) > 1]:
                    raise Row(file, number, {}).error(f"two columns are named {repeated[0]!r}", "Remove one.")
                return number, delimiter, columns
    raise InvalidInput(
        f"{file} has no header with the columns {', '.join(required)}.",
        code="bad_recordings",
        fix="Name the columns in the first line.",
    )


def _names(cells: Sequence[str]) -> list[str]:
    return [cell.strip().lower().replace(" ", "_").replace("-", "_") for cell in cells]
