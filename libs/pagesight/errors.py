"""The one family of errors that callers see. The service kit turns them into RFC 9457 problem documents."""

from collections.abc import Mapping, Sequence
from typing import Any


class PageSightError(Exception):
    """A failure that the caller can understand.

    `detail` says what is wrong, `fix` what to do about it, `field` where (as in `design.elements[3].parent`),
    and `elements` which element ids are involved. `code` is stable, for programs.
    """

    status = 500
    code = "internal_error"

    def __init__(
        self,
        detail: str,
        *,
        code: str | None = None,
        field: str | None = None,
        fix: str | None = None,
        elements: Sequence[str] = (),
    ) -> None:
        super().__init__(detail)
        self.detail = detail
        self.code = code or self.code
        self.field = field
        self.fix = fix
        self.elements = list(elements)


class InvalidInput(PageSightError):
    status = 422
    code = "invalid_input"


class LimitExceeded(InvalidInput):
    code = "limit_exceeded"


class CannotFit(InvalidInput):
    code = "cannot_fit"


class TooLarge(PageSightError):
    status = 413
    code = "too_large"


class NotFound(PageSightError):
    status = 404
    code = "not_found"


class Unavailable(PageSightError):
    status = 503
    code = "unavailable"


class BadModel(PageSightError):
    code = "bad_model"


LISTED = 8  # more names than this make a message unreadable; `elements` holds them all
# Fields that are spelt right, but were sent in the wrong place.
MISPLACED = {
    **dict.fromkeys(("canvas", "elements"), 'Wrap the design: {"design": {"canvas": ..., "elements": ...}}.'),
    **dict.fromkeys(("energy", "energies", "structure", "attention"), "Send only a layout's `canvas` and `elements`."),
    "design": "Send the design itself here, without a wrapper.",
}


def name_ids(ids: Sequence[str]) -> str:
    """Element ids for a message: quoted, and cut short when there are many."""
    names = ", ".join(repr(name) for name in ids[:LISTED])
    return names if len(ids) <= LISTED else f"{names} and {len(ids) - LISTED} more"


def from_validation(errors: Sequence[Mapping[str, Any]]) -> InvalidInput:
    """The first of pydantic's errors as ours. A misspelt field goes first, since it explains a missing one."""
    error = min(errors, key=lambda e: e["type"] != "extra_forbidden")
    context = error.get("ctx") or {}
    steps = [*error["loc"], *context.get("path", ())]
    field = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps).lstrip(".")
    if error["type"] == "extra_forbidden":
        return InvalidInput(
            f"{field} is not a known field.",
            code="unknown_field",
            field=field,
            fix=MISPLACED.get(steps[-1], "Check its spelling. An element's own data goes in `meta`."),
        )
    message = error["msg"].removeprefix("Value error, ")
    return InvalidInput(
        f"{field}: {message}" if field else message,
        code=error["type"] if "fix" in context else None,
        field=field or None,
        fix=context.get("fix", "Correct this value and send it again."),
        elements=context.get("elements", ()),
    )
