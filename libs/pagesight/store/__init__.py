"""Storage for styles, assets, data sets and models, in a local folder or an S3 bucket."""

from pathlib import Path

from pagesight.settings import Settings
from pagesight.store.base import Entry, Store
from pagesight.store.folder import FolderStore
from pagesight.store.shelf import Shelf

__all__ = ["Entry", "Shelf", "Store", "open_store"]


def open_store(settings: Settings) -> Store:
    """The store that the settings name. Nothing is read or written yet."""
    if not settings.store.startswith(("http://", "https://")):
        return FolderStore(Path(settings.store).expanduser())
    from pagesight.store.bucket import BucketStore  # Slow to import, and unused with a folder.

    return BucketStore(
        settings.store,
        settings.store_bucket,
        settings.store_access_key,
        settings.store_secret_key.get_secret_value(),
        settings.store_region,
    )
