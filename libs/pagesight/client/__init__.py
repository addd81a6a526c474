"""A typed client of the API, blocking (`Client`) and async (`AsyncClient`), on the server's own models."""

from pagesight.client.clients import AsyncClient, Client
from pagesight.client.requests import Page

__all__ = ["AsyncClient", "Client", "Page"]
