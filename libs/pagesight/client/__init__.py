"""A typed client of the API, blocking (`Client`) and async (`AsyncClient`)."""

from pagesight.client.clients import Client

__all__ = ["Client"]
