"""Data sets of measured pages, which the tree and layout trainers read. docs/capture.md gives the format."""

from pagesight.datasets.pages import Page, read_designs

__all__ = ["Page", "read_designs"]
