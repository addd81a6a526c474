"""The browser module, which measures a live page and applies layouts to it.

Its parts in `js/` are plain ES modules. They are joined here into the one file that the gateway serves, so there
is no build step: a part imports its neighbours on single lines, and top-level names are unique across parts.
"""

import re
from functools import cache
from importlib.resources import files

# A part comes after the parts that it imports.
MEASURING_PARTS = (
    "rects",
    "colours",
    "looks",
    "texts",
    "paints",
    "containment",
    "metadata",
    "images",
    "reveal",
    "measure",
)
PARTS = (*MEASURING_PARTS, "flex", "journal", "sizing", "apply", "client")
_MODULE_SYNTAX = re.compile(r"^import .*;\n|^export ", re.MULTILINE)


def _joined(parts: tuple[str, ...]) -> str:
    sources = (files(__name__).joinpath("js", f"{part}.js").read_text("utf-8") for part in parts)
    return "\n".join(_MODULE_SYNTAX.sub("", source) for source in sources)


@cache
def module_source() -> str:
    """The module as one ES module file."""
    return f"{_joined(PARTS)}\nexport {{ PageSight, PageSightError, apply, measure }};\n"


@cache
def module_expression() -> str:
    """The measuring parts as an expression whose value is `{measure}`, to run in a page whatever its script policy."""
    return f'(() => {{\n"use strict";\n{_joined(MEASURING_PARTS)}\nreturn {{ measure }};\n}})()'
