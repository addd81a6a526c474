"""Writing callers' strings into HTML, SVG and CSS so that they stay inert."""

import html
import re
from collections.abc import Mapping

LINK_SCHEMES = ("http", "https", "mailto", "tel", "sms")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_IGNORED_IN_URLS = re.compile("[\x00-\x20]")
_SCHEME = re.compile("([^:/?#]*):")

Attributes = Mapping[str, str | float | None]


def text(value: str) -> str:
    return html.escape(_NOT_IN_XML.sub("", value), quote=False)


def opening(tag: str, attributes: Attributes, end: str = ">") -> str:
    """A start tag. Attributes that are None are left out."""
    written = (f' {name}="{_attribute(value)}"' for name, value in attributes.items() if value is not None)
    return f"<{tag}{''.join(written)}{end}"


def number(value: float) -> str:
    return f"{round(value, 3) + 0.0:.3f}".rstrip("0").rstrip(".")


def css_string(value: str) -> str:
    """A quoted CSS string in which everything but letters, digits, spaces and hyphens is an escape."""
    return '"' + re.sub(r"[^A-Za-z0-9 _-]", lambda found: f"\\{ord(found[0]):06x}", value) + '"'


def safe_link(href: str | None) -> str | None:
    """`href` if it is relative or has a scheme that cannot run code, else None."""
    if not href:
        return None
    scheme = _SCHEME.match(_IGNORED_IN_URLS.sub("", _NOT_IN_XML.sub("", href)))
    return href.strip() if scheme is None or scheme[1].lower() in LINK_SCHEMES else None


def _attribute(value: str | float) -> str:
    if not isinstance(value, str):
        return number(value)
    # Parsers turn raw tabs and line breaks in an attribute into other characters, which would change an id.
    return re.sub('["\t\n\r]', lambda found: f"&#{ord(found[0])};", text(value))
