"""A frame in Figma's node JSON as a design."""

from pagesight.importers.figma.frames import import_figma, read_figma

__all__ = ["import_figma", "read_figma"]
