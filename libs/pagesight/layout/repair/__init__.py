"""Make nearly valid boxes valid with the least movement, holding locks and groups."""

from pagesight.layout.repair.solve import repair

__all__ = ["repair"]
