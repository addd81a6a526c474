"""The studio: static files that call the public API from the browser."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from pagesight.errors import NotFound
from pagesight.store.shelf import content_id
from pagesight.text.faces import FONT_FOLDER

FOLDER = Path(__file__).parents[1] / "studio"
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' data: blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
# Listed once, so that no request's path ever reaches the file system.
FILES = {path.relative_to(FOLDER).as_posix(): path for path in FOLDER.rglob("*") if path.suffix in MEDIA_TYPES}
FILES |= {f"fonts/{path.name}": path for path in FONT_FOLDER.glob("*.ttf")}

router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
def studio(request: Request) -> Response:
    return studio_file("index.html", request)


@router.api_route("/studio/{name:path}", methods=["GET", "HEAD"])
def studio_file(name: str, request: Request) -> Response:
    """Browsers check each file again on every visit, so an upgrade never leaves them with a mix of versions."""
    if name not in FILES:
        raise NotFound("The studio has no such file.", fix="Reload the studio.")
    data = FILES[name].read_bytes()
    headers = {"etag": f'"{content_id(data)}"', "cache-control": "no-cache", "content-security-policy": POLICY}
    if request.headers.get("if-none-match") == headers["etag"]:
        return Response(status_code=304, headers=headers)
    return Response(data, media_type=MEDIA_TYPES[FILES[name].suffix], headers=headers)
