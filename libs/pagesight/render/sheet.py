"""Contact sheets: many designs side by side in one picture."""

from collections.abc import Sequence

from PIL import Image

from pagesight.design import Design
from pagesight.render.page import render

BACKDROP = "#30343c"
GAP_PX = 6
GROUP_GAP_PX = 24
TALLEST_CELL = 5  # times its width; the rest of a longer page is left off


def contact_sheet(groups: Sequence[Sequence[Design]], per_row: int = 1, cell_width: int = 480) -> Image.Image:
    """Each group's designs in a row at one scale, `per_row` groups across."""
    strips = [_strip(group, cell_width) for group in groups]
    rows = [
        _joined(strips[start : start + per_row], GROUP_GAP_PX, across=True) for start in range(0, len(strips), per_row)
    ]
    return _joined(rows, GROUP_GAP_PX // 2, across=False)


def _strip(designs: Sequence[Design], cell_width: int) -> Image.Image:
    scale = min(1, cell_width / max(design.canvas.width for design in designs))
    pictures = (render(design, scale=scale) for design in designs)
    return _joined(
        [p.crop((0, 0, p.width, min(p.height, TALLEST_CELL * cell_width))) for p in pictures], GAP_PX, across=True
    )


def _joined(pictures: Sequence[Image.Image], gap: int, *, across: bool) -> Image.Image:
    lengths = [(picture.width if across else picture.height) + gap for picture in pictures]
    breadth = max(picture.height if across else picture.width for picture in pictures)
    sheet = Image.new("RGB", (sum(lengths) - gap, breadth) if across else (breadth, sum(lengths) - gap), BACKDROP)
    for index, picture in enumerate(pictures):
        sheet.paste(picture, (sum(lengths[:index]), 0) if across else (0, sum(lengths[:index])))
    return sheet
