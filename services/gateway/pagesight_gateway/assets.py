"""A tenant's images and fonts: storing them within a quota, letting them expire, and finding those a design names."""

import asyncio
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from pagesight.api.assets import Asset, AssetKind, AssetList
from pagesight.design import Design
from pagesight.errors import InvalidInput, LimitExceeded, NotFound, TooLarge
from pagesight.settings import Settings
from pagesight.store import Entry, Shelf
from pagesight.store.shelf import ID_DIGITS, content_id

# A stored asset is this, its media type, a line feed, and the file as it was uploaded.
FORMAT = b"pagesight-asset/1 "
FONT_ID = re.compile(rf"font_[0-9a-f]{{{ID_DIGITS}}}")
BODIES_PER_DESIGN = 4  # A design's assets are all held in memory, so together they get this many body limits.


class Assets:
    def __init__(self, shelf: Shelf, settings: Settings) -> None:
        self._shelf = shelf
        self._settings = settings

    async def add(self, data: bytes, kind: AssetKind, media_type: str) -> Asset:
        stored = FORMAT + media_type.encode() + b"\n" + data
        name = f"{kind}_{content_id(stored)}"
        others = [asset for asset in (await self.list()).assets if asset.id != name]
        self._settings.limits.check("stored_assets", len(others) + 1, "file")
        used = sum(asset.bytes for asset in others)
        if used + len(stored) > self._settings.asset_quota_bytes:
            raise TooLarge(
                f"Your assets take {used:,} of {self._settings.asset_quota_bytes:,} bytes, so this one does not fit.",
                code="quota_exceeded",
                field="file",
                fix="Delete some assets, or ask the operator to raise `asset_quota_bytes`.",
            )
        return self._describe(await self._shelf.stat(await self._shelf.put(stored, f"{kind}_")))

    async def list(self) -> AssetList:
        """The live assets, newest first. Expired ones are deleted on the way."""
        live = []
        for asset in map(self._describe, await self._shelf.list()):
            if asset.expires_at > datetime.now(UTC):
                live.append(asset)
            else:
                with suppress(NotFound):
                    await self._live(asset.id)
        live.sort(key=lambda asset: asset.expires_at, reverse=True)
        used = sum(asset.bytes for asset in live)
        return AssetList(assets=live, used_bytes=used, quota_bytes=self._settings.asset_quota_bytes)

    async def read(self, name: str) -> tuple[bytes, str]:
        """The file and its media type."""
        await self._live(name)
        return await self._open(name)

    async def delete(self, name: str) -> None:
        await self._shelf.delete((await self._live(name)).id)

    async def named_in(self, design: Design, field: str, *, images: bool) -> dict[str, bytes]:
        """The file behind each asset id in a design. A design that names none never touches the store."""
        places: dict[str, str] = {}
        for index, element in enumerate(design.elements):
            if images and element.image and element.image[:5].lower() != "data:":
                places.setdefault(element.image, f"{field}.elements[{index}].image")
            if element.style and FONT_ID.fullmatch(family := element.style.font_family or ""):
                places.setdefault(family, f"{field}.elements[{index}].style.font_family")
        found = await asyncio.gather(*(self._required(name, place) for name, place in places.items()))
        most = BODIES_PER_DESIGN * self._settings.limits.body_bytes
        if sum(asset.bytes for asset in found) > most:
            raise LimitExceeded(
                f"This design's assets take more than {most:,} bytes.", field=field, fix="Upload smaller images."
            )
        files = await asyncio.gather(*map(self._open, places))
        return {name: data for name, (data, _) in zip(places, files, strict=True)}

    async def _required(self, name: str, place: str) -> Asset:
        try:
            return await self._live(name)
        except NotFound:
            raise InvalidInput(
                f"{place}: {name[:80]!r} is not a data URI or the id of one of your assets.",
                code="unknown_asset",
                field=place,
                fix="Upload the file to /v1/assets and use its id. Assets expire, and the server never fetches a URL.",
            ) from None

    async def _live(self, name: str) -> Asset:
        asset = self._describe(await self._shelf.stat(name))
        if asset.expires_at <= datetime.now(UTC):
            await self._shelf.delete(name)
            raise self._shelf.unknown(name)
        return asset

    async def _open(self, name: str) -> tuple[bytes, str]:
        header, _, data = (await self._shelf.get(name)).partition(b"\n")
        if not header.startswith(FORMAT):
            raise InvalidInput(f"Asset {name} was stored in a format this release cannot read.", fix="Upload it again.")
        return data, header.removeprefix(FORMAT).decode()

    def _describe(self, entry: Entry) -> Asset:
        expires = entry.written.replace(microsecond=0) + timedelta(days=self._settings.asset_days)
        kind: AssetKind = "font" if FONT_ID.fullmatch(entry.name) else "image"
        return Asset(id=entry.name, kind=kind, bytes=entry.size, expires_at=expires)
