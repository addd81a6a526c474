"""A tenant's immutable objects of one kind, at `tenants/<tenant>/<kind>/<id>`."""

import asyncio
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from pagesight.errors import NotFound
from pagesight.store.base import Entry, Store, is_name

ID_DIGITS = 32  # 128 bits of SHA-256: short enough to paste, too long to collide.


def content_id(data: bytes) -> str:
    """The id of an object with these bytes."""
    return hashlib.sha256(data).hexdigest()[:ID_DIGITS]


class Shelf:
    """Objects are named by their content, so storing one twice keeps one copy."""

    def __init__(self, store: Store, tenant: str, kind: str) -> None:
        self._store = store
        self._kind = kind
        self._folder = f"tenants/{tenant}/{kind}"

    async def put(self, data: bytes, prefix: str = "") -> str:
        """Store `data` and return its id, which starts with `prefix`."""
        name = prefix + content_id(data)
        await asyncio.to_thread(self._store.put, f"{self._folder}/{name}", data)
        return name

    async def get(self, name: str) -> bytes:
        """Read an object by id, or raise `NotFound`."""
        with self._key(name) as key:
            return await asyncio.to_thread(self._store.get, key)

    async def stat(self, name: str) -> Entry:
        """Describe an object by id, or raise `NotFound`."""
        with self._key(name) as key:
            return await asyncio.to_thread(self._store.stat, key)

    async def list(self) -> list[Entry]:
        """Every object; an entry's `name` is its id."""
        return await asyncio.to_thread(self._store.list, self._folder)

    async def delete(self, name: str) -> None:
        """Remove an object by id, or raise `NotFound`."""
        await asyncio.to_thread(self._store.delete, (await self.stat(name)).key)

    def unknown(self, name: str) -> NotFound:
        """The error for an id that names nothing here."""
        return NotFound(
            f"None of your {self._kind} has the id {name[:80]!r}.",
            fix=f"GET /v1/{self._kind} lists what is stored.",
        )

    @contextmanager
    def _key(self, name: str) -> Iterator[str]:
        if not is_name(name):
            raise self.unknown(name)
        try:
            yield f"{self._folder}/{name}"
        except NotFound:
            raise self.unknown(name) from None


def purge(store: Store, tenant: str) -> int:
    """Delete all that a tenant has stored, and return how many objects that was."""
    entries = store.list(f"tenants/{tenant}")
    for entry in entries:
        store.delete(entry.key)
    return len(entries)
