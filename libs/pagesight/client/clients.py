"""The clients."""

import os
from typing import Self

import httpx


class Client:
    def __init__(self, url: str = "http://127.0.0.1:8000", *, http: httpx.Client | None = None) -> None:
        key = os.environ.get("PAGESIGHT_API_KEY")
        self.http = http or httpx.Client(base_url=url, headers={"authorization": f"Bearer {key}"} if key else None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.http.close()
