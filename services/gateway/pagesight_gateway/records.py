"""A tenant's stored JSON objects of one kind, within a limit on their number."""

import asyncio
from typing import Generic, TypeVar

from pagesight.errors import InvalidInput, NotFound, TooLarge
from pagesight.store import Entry
from pagesight.store.shelf import content_id
from pydantic import BaseModel, ValidationError

from pagesight_gateway.call import Call

RecordT = TypeVar("RecordT", bound=BaseModel)


class Records(Generic[RecordT]):
    """`kind` names the shelf, and `stored_<kind>` the limit. Ids start with `prefix`."""

    def __init__(self, call: Call, kind: str, model: type[RecordT], prefix: str) -> None:
        self._shelf = call.shelf(kind)
        self._kind, self._model, self._prefix = kind, model, prefix
        self._most: int = getattr(call.settings.limits, f"stored_{kind}")

    async def add(self, record: RecordT) -> Entry:
        """Store a record. Storing the same one again changes nothing."""
        data = record.model_dump_json(exclude_none=True).encode()
        stored = {entry.name: entry for entry in await self._shelf.list()}
        if (name := self._prefix + content_id(data)) in stored:
            return stored[name]
        if len(stored) >= self._most:
            raise TooLarge(
                f"You have {len(stored)} {self._kind}, and {self._most} may be stored.",
                code="quota_exceeded",
                fix=f"Delete some, or ask the operator to raise the `stored_{self._kind}` limit.",
            )
        return await self._shelf.stat(await self._shelf.put(data, self._prefix))

    async def get(self, name: str) -> tuple[Entry, RecordT]:
        entry = await self._shelf.stat(name)
        return entry, await self._read(entry)

    async def all(self) -> list[tuple[Entry, RecordT]]:
        """Every record, newest first."""
        entries = sorted(await self._shelf.list(), key=lambda entry: entry.written, reverse=True)
        found = await asyncio.gather(*map(self._read_if_there, entries))
        return [(entry, record) for entry, record in zip(entries, found, strict=True) if record]

    async def _read_if_there(self, entry: Entry) -> RecordT | None:
        try:
            return await self._read(entry)
        except NotFound:  # deleted since it was listed
            return None

    async def _read(self, entry: Entry) -> RecordT:
        try:
            return self._model.model_validate_json(await self._shelf.get(entry.name))
        except ValidationError:
            raise InvalidInput(
                f"{entry.name} was stored in a format that this release cannot read.",
                code="unknown_format",
                fix=f"Delete it at /v1/{self._kind}/{entry.name} and make it again.",
            ) from None
