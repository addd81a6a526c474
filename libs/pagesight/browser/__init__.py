"""The browser module, which measures a live page and applies layouts to it.

Its parts in `js/` are plain ES modules. They are joined here into the one file that the gateway serves, so there
is no build step: a part imports its neighbours on single lines, and top-level names are unique across parts.
"""

import re
from functools import cache
from importlib.resources import files

# A part comes after the parts that it imports.
PARTS = ("rects", "colours", "looks", "texts", "paints", "containment", "metadata", "images", "measure")
PUBLIC = ("measure",)
_MODULE_SYNTAX = re.compile(r"^import .*;\n|^export ", re.MULTILINE)


@cache
def _joined() -> str:
    sources = (files(__name__).joinpath("js", f"{part}.js").read_text("utf-8") for part in PARTS)
    return "\n".join(_MODULE_SYNTAX.sub("", source) for source in sources)


def module_source() -> str:
    """The module as one ES module file."""
    return f"{_joined()}\nexport {{ {', '.join(PUBLIC)} }};\n"


def module_expression() -> str:
    """The same code as an expression whose value is the exports, for running in a page whatever its script policy."""
    return f'(() => {{\n"use strict";\n{_joined()}\nreturn {{ {", ".join(PUBLIC)} }};\n}})()'
