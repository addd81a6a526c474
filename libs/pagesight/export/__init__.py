"""A finished design as a file: HTML for a builder, SVG for a design tool, or PNG."""

import io
from collections.abc import Mapping

from pagesight.api.exports import ExportRequest
from pagesight.export.html.document import html_document
from pagesight.export.sheet import Sheet
from pagesight.export.svg import svg_document
from pagesight.render import Renderer
from pagesight.render.surface import MOST_PIXELS

PNG_COMPRESSION = 2  # higher levels take several times as long to save a tenth


def export(request: ExportRequest, assets: Mapping[str, bytes] | None = None, most_pixels: int = MOST_PIXELS) -> bytes:
    """The file's bytes. `assets` holds the stored images and fonts that the design names."""
    if request.format == "png":
        file = io.BytesIO()
        picture = Renderer(assets, most_pixels).render(request.design, request.scale)
        picture.save(file, "PNG", compress_level=PNG_COMPRESSION)
        return file.getvalue()
    sheet = Sheet(request, assets or {}, most_pixels)
    return (html_document if request.format == "html" else svg_document)(sheet).encode()
