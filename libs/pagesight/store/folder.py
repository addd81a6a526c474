"""A store in a local folder."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from pagesight.errors import InvalidInput, NotFound, Unavailable
from pagesight.store.base import Entry, checked, is_name, missing


class FolderStore:
    """One file per object. The folder is made on the first write."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def put(self, key: str, data: bytes) -> None:
        """Write to a hidden file, flush it to disk, then rename it into place."""
        path = self.root / checked(key)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".")
            try:
                with os.fdopen(handle, "wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(handle)
                Path(draft).replace(path)
            finally:
                Path(draft).unlink(missing_ok=True)
        except OSError as error:
            raise _unusable(error) from error

    def get(self, key: str) -> bytes:
        """Read an object, or raise `NotFound`."""
        with self._existing(key) as path:
            return path.read_bytes()

    def stat(self, key: str) -> Entry:
        """Describe an object, or raise `NotFound`."""
        with self._existing(key) as path:
            status = path.stat()
        if path.is_dir():
            raise missing(key)
        return Entry(key, status.st_size, datetime.fromtimestamp(status.st_mtime, UTC))

    def list(self, folder: str) -> list[Entry]:
        """Every finished object below `folder`, sorted by key."""
        entries = []
        for path in (self.root / checked(folder)).rglob("*"):
            parts = path.relative_to(self.root).parts
            if all(map(is_name, parts)):
                with suppress(NotFound):  # A folder, or deleted meanwhile.
                    entries.append(self.stat("/".join(parts)))
        return sorted(entries, key=lambda entry: entry.key)

    def delete(self, key: str) -> None:
        """Remove an object if it is there."""
        with suppress(NotFound), self._existing(key) as path:
            path.unlink()

    @contextmanager
    def _existing(self, key: str) -> Iterator[Path]:
        try:
            yield self.root / checked(key)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            raise missing(key) from None
        except OSError as error:
            raise _unusable(error) from error


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """A draft folder that becomes `folder` if the block succeeds. A folder that holds anything is never replaced."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InvalidInput(f"{folder} already exists and is not an empty folder.", fix="Name a new folder.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder if folder.exists() else folder.parent, prefix=".") as draft:
        yield Path(draft)
        folder.mkdir(exist_ok=True)
        for path in Path(draft).iterdir():
            path.rename(folder / path.name)


def _unusable(error: OSError) -> Unavailable:
    return Unavailable(
        f"The store's folder cannot be used: {error.strerror}.",
        code="store_unavailable",
        fix="Check that PAGESIGHT_STORE is a writable folder with free space.",
    )
