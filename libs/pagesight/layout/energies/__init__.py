"""The 44 layout energies of Kikuchi et al. (2021), scoring a whole population at once. See docs/energies.md."""

from pagesight.layout.energies.model import CATEGORIES, TERMS, Energy, by_name

__all__ = ["CATEGORIES", "TERMS", "Energy", "by_name"]
