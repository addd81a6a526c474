"""Wire models of /v1/assets."""

from datetime import datetime
from typing import Literal

from pagesight.api.base import Wire

AssetKind = Literal["image", "font"]


class Asset(Wire):
    id: str
    """Goes in an element's `image` or `style.font_family`. The same file always gets the same id."""
    kind: AssetKind
    bytes: int
    """What it counts towards the quota."""
    expires_at: datetime
    """Uploading the file again moves this on."""


class AssetList(Wire):
    assets: list[Asset]
    used_bytes: int
    quota_bytes: int
