"""Styles: energy weights learned from reference pages, with those pages' geometry."""

from pagesight.layout.styles.style import Style

__all__ = ["Style"]
