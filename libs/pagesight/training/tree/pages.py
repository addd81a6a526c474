"""Measured pages as full tables of facts."""

from collections.abc import Sequence
from pathlib import Path

from pagesight.datasets import read_designs
from pagesight.design import Design
from pagesight.design.hierarchy import depth_first
from pagesight.errors import InvalidInput
from pagesight.training.tree.augment import MOST_ROWS
from pagesight.tree.columns import Table
from pagesight.tree.table import tabulate


def table_of(page: Design) -> Table:
    """Everything about a finished page whose elements are listed in reading order; rows are depth first."""
    by_id = {element.id: element for element in page.elements}
    return tabulate(page.canvas, [by_id[name] for name in depth_first(list(by_id), page.parents)])


def read_tables(folders: Sequence[Path], split: str) -> list[Table]:
    """The pages of all `folders` that are of a size to learn from."""
    pages = [page for folder in folders for page in read_designs(folder, split)]
    tables = [table_of(page) for page in pages if 2 <= len(page.elements) < MOST_ROWS]
    if not tables:
        raise InvalidInput(
            f"No {split} page has 2 to {MOST_ROWS - 1} elements.", fix="Capture pages one screen at a time."
        )
    return tables
