"""What every store offers: whole objects under slash-separated keys."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from pagesight.errors import InvalidInput, NotFound

# One part of a key. It cannot start with a dot, so it is never `..` or a half-written file.
NAME_PATTERN = r"[A-Za-z0-9_][A-Za-z0-9_.@+=-]{0,199}"
_NAME = re.compile(NAME_PATTERN)


@dataclass(frozen=True)
class Entry:
    """An object as a listing shows it; `size` is in bytes and `written` is in UTC."""

    key: str
    size: int
    written: datetime

    @property
    def name(self) -> str:
        """The last part of the key."""
        return self.key.rpartition("/")[2]


class Store(Protocol):
    """Blocking, thread-safe storage. A store that cannot be reached raises `Unavailable`."""

    def put(self, key: str, data: bytes) -> None:
        """Write an object. Readers see all of it or none, even if the writer is killed."""

    def get(self, key: str) -> bytes:
        """Read an object, or raise `NotFound`."""

    def stat(self, key: str) -> Entry:
        """Describe an object, or raise `NotFound`."""

    def list(self, folder: str) -> list[Entry]:
        """Every object below `folder`, at any depth, sorted by key."""

    def delete(self, key: str) -> None:
        """Remove an object if it is there."""


def is_name(text: str) -> bool:
    """Whether `text` can be one part of a key."""
    return _NAME.fullmatch(text) is not None


def checked(key: str) -> str:
    """Return `key` if it means the same in a folder and in a bucket."""
    if not all(is_name(part) for part in key.split("/")):
        raise InvalidInput(
            f"{key!r} cannot name a stored object.",
            code="invalid_name",
            fix="Use letters, digits, '_', '-' and '.', and start with a letter or digit.",
        )
    return key


def missing(key: str) -> NotFound:
    """The error for a key that holds nothing."""
    return NotFound(f"The store has no object {key!r}.")
