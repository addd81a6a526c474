"""Snap a rough draft to what its author meant."""

from pagesight.layout.tidy.method import tidy

__all__ = ["tidy"]
