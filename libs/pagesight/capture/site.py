"""Serves local pages to the browser on loopback, where modules, fonts and canvases work as they do on a site."""

import mimetypes
import secrets
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, unquote, urlsplit

# What a page may load from outside its folder, as with `../css/site.css`: files of these types, never data.
ASSET_TYPES = ("text/css", "text/javascript", "application/javascript", "image/", "font/")
ASSET_USES = ("style", "script", "image", "font")
SHUTDOWN_POLL_SECONDS = 0.02


class LocalSite(ThreadingHTTPServer):
    """Each folder has a secret host name. Set as the browser's proxy, this refuses every other host."""

    request_queue_size = 128  # a page asks for all of its pictures at once

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.proxy = f"http://127.0.0.1:{self.server_port}"
        self._hosts: dict[Path, str] = {}

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(SHUTDOWN_POLL_SECONDS,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def address(self, root: Path, page: str) -> str:
        """The URL of a page. Its path is the file's whole path, so that `..` means what it does on disk."""
        root = root.resolve()
        host = self._hosts.setdefault(root, f"{secrets.token_hex(12)}.localhost:{self.server_port}")
        return f"http://{host}/{quote((root / page).as_posix().lstrip('/'), errors='surrogateescape')}"

    def find(self, host: str, path: str, use: str) -> Path | None:
        """The file for a request, which is either a whole path or one from the folder, such as `/css/site.css`."""
        root = next((root for root, name in list(self._hosts.items()) if name == host), None)
        if root is None:
            return None
        for base in (Path(root.anchor), root):
            with suppress(OSError, ValueError):
                file = (base / path.lstrip("/")).resolve()
                asset = use in ASSET_USES and _media_type(file).startswith(ASSET_TYPES)
                if file.is_file() and (asset or file.is_relative_to(root)):
                    return file
        return None

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Browsers hang up on requests that they no longer need."""


def _media_type(file: Path) -> str:
    fonts = {".woff": "font/woff", ".woff2": "font/woff2", ".ttf": "font/ttf", ".otf": "font/otf"}
    return fonts.get(file.suffix.lower()) or mimetypes.guess_type(file.name)[0] or "application/octet-stream"


class _Handler(BaseHTTPRequestHandler):
    server: LocalSite
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        path = unquote(urlsplit(self.path).path, errors="surrogateescape")
        file = self.server.find(self.headers.get("Host", ""), path, self.headers.get("Sec-Fetch-Dest", ""))
        body = file.read_bytes() if file else b""
        self.send_response(HTTPStatus.OK if file else HTTPStatus.NOT_FOUND)
        self.send_header("Content-Type", _content_type(file, body) if file else "text/plain")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=600")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """The progress bar is the only output."""


def _content_type(file: Path, body: bytes) -> str:
    """Over HTTP a page that names no encoding is read as Windows-1252, but editors save UTF-8."""
    kind = _media_type(file)
    unnamed = kind == "text/html" and b"charset" not in body[:1024].lower()
    return f"{kind}; charset=utf-8" if unnamed and body.decode(errors="ignore").encode() == body else kind
