"""The one place where errors become HTTP replies."""

import json
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from pagesight.api.problems import MEDIA_TYPE, ProblemDocument
from pagesight.errors import InvalidInput, PageSightError, from_validation
from pagesight.kit.context import current

# Both the rate limit and a full queue clear within about a second.
HEADERS = {401: {"www-authenticate": "Bearer"}, 429: {"retry-after": "1"}, 503: {"retry-after": "1"}}
FIXES = {
    400: "Send JSON as UTF-8, and files as multipart/form-data.",
    404: "/docs lists every call.",
    405: "The Allow header lists this path's methods.",
}


def problem_response(error: PageSightError, headers: Mapping[str, str] | None = None) -> Response:
    document = ProblemDocument.of(error, current.get().id)
    # `json` escapes the unpaired surrogates that a caller's JSON can hold, where pydantic would fail.
    body = json.dumps({name: value for name, value in document if value is not None})
    return Response(body, error.status, {**HEADERS.get(error.status, {}), **(headers or {})}, MEDIA_TYPE)


def explain(error: RequestValidationError) -> PageSightError:
    """FastAPI's complaint about a request, in the caller's terms."""
    first = error.errors()[0]
    if isinstance(cause := error.__cause__, json.JSONDecodeError):
        return InvalidInput(
            f"The body is not JSON: {cause.msg} at line {cause.lineno}, column {cause.colno}.",
            code="invalid_json",
            fix="Correct the JSON at that place. It allows no comments, single quotes or trailing commas.",
        )
    if tuple(first["loc"]) == ("body",) and (first["type"] == "missing" or isinstance(error.body, bytes)):
        return InvalidInput(
            "This call takes a JSON body.",
            code="invalid_json",
            fix="Send one, with the header `Content-Type: application/json`.",
        )
    # A location starts with "body", "query" or "path", which the caller did not write.
    return from_validation([{**item, "loc": item["loc"][1:]} for item in error.errors()])


async def _handle(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        return problem_response(explain(error))
    assert isinstance(error, HTTPException)
    status = HTTPStatus(error.status_code)
    problem = PageSightError(f"{error.detail}".rstrip(".") + ".", code=status.name.lower(), fix=FIXES.get(status))
    problem.status = status.value
    return problem_response(problem, error.headers)


def answer_with_problems(app: FastAPI) -> None:
    """Replace the framework's own error replies. Ours are caught further out, by `Observer`."""
    app.add_exception_handler(RequestValidationError, _handle)
    app.add_exception_handler(HTTPException, _handle)
