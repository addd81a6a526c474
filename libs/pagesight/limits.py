"""How much one request may ask for. Every limit is a setting."""

from pydantic import BaseModel, Field, PositiveFloat, PositiveInt

from pagesight.design import Design
from pagesight.design.hierarchy import depths
from pagesight.design.model import MOST_ELEMENTS
from pagesight.errors import LimitExceeded


class Limits(BaseModel, frozen=True, extra="forbid", use_attribute_docstrings=True):
    body_bytes: PositiveInt = 32 * 2**20
    """Size of a request body."""
    json_values: PositiveInt = 500_000
    """Values in a JSON body. Each costs far more to check than its bytes do to send."""
    image_pixels: PositiveInt = 120_000_000
    """Width times height of an image."""
    elements: PositiveInt = Field(500, le=MOST_ELEMENTS)
    """Elements in a design."""
    depth: PositiveInt = 32
    """Levels of nesting in a design."""
    characters: PositiveInt = 200_000
    """Characters of text in a design, all of which are shaped and wrapped."""
    paper_elements: PositiveInt = 100
    """Elements in a design for `method: paper`, whose time grows with their square."""
    stored_styles: PositiveInt = 200
    """Styles that one tenant keeps."""
    stored_references: PositiveInt = 200
    """Reference pages that one tenant keeps; every search reads them all."""
    stored_assets: PositiveInt = 5_000
    """Assets that one tenant keeps; every upload lists them all to count the quota."""
    suggestions: PositiveInt = 16
    """Layouts in a reply."""
    viewers: PositiveInt = 256
    """Simulated viewers of each screen."""
    seconds: PositiveFloat = 10
    """Simulated viewing time."""

    def check(self, name: str, value: float, field: str) -> None:
        """Refuse a `value` past the limit called `name`."""
        limit = getattr(self, name)
        if value > limit:
            raise LimitExceeded(
                f"{field} is past the limit on {name}: {value:g}, where {limit:g} is allowed.",
                field=field,
                fix=f"Stay within {limit:g}, or ask the operator to raise the `{name}` limit.",
            )

    def check_design(self, design: Design, field: str = "design") -> None:
        self.check("elements", len(design.elements), f"{field}.elements")
        self.check("characters", sum(len(e.text or "") for e in design.elements), f"{field}.elements")
        self.check("depth", max(depths(design.parents).values(), default=0), f"{field}.elements")
