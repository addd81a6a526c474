"""Everything that a gateway route needs, in one dependency."""

from typing import Annotated

from fastapi import Depends, Request
from pagesight.design import Design
from pagesight.kit.service import Service
from pagesight.store import Shelf

from pagesight_gateway.assets import Assets
from pagesight_gateway.backends import Backend
from pagesight_gateway.tenants import Caller


class Call:
    """One API call: who makes it, and the services, workers and storage at its disposal."""

    def __init__(self, service: Service, caller: Caller) -> None:
        self.service = service
        self.caller = caller
        self.settings = service.settings
        self.run = service.run
        self.backends: dict[str, Backend] = service.engine
        self.tree: Backend = self.backends["tree"]
        self.layout: Backend = self.backends["layout"]
        self.saliency: Backend = self.backends["saliency"]
        self.gaze: Backend = self.backends["gaze"]

    def shelf(self, kind: str) -> Shelf:
        """The caller's stored objects of one kind, such as `styles`."""
        return Shelf(self.service.store, self.caller.tenant, kind)

    @property
    def stored_assets(self) -> Assets:
        return Assets(self.shelf("assets"), self.settings)

    async def assets(self, design: Design, field: str = "design", *, images: bool = True) -> dict[str, bytes]:
        """The files of the fonts and images that a design names by asset id. An unknown id is a 422."""
        return await self.stored_assets.named_in(design, field, images=images)


async def _call(request: Request) -> Call:
    return Call(request.app.state.service, request.scope["caller"])


CallDep = Annotated[Call, Depends(_call)]
