"""Errors on the wire: RFC 9457 problem documents, and the errors that only a server raises."""

from http import HTTPStatus

from pydantic import BaseModel

from pagesight import errors
from pagesight.errors import PageSightError

MEDIA_TYPE = "application/problem+json"


class Unauthorized(PageSightError):
    status = 401
    code = "unauthorized"


class Forbidden(PageSightError):
    status = 403
    code = "forbidden"


class UploadStalled(PageSightError):
    status = 408
    code = "upload_stalled"


class RateLimited(PageSightError):
    status = 429
    code = "rate_limited"


class DeadlineExceeded(PageSightError):
    status = 504
    code = "deadline_exceeded"


_GENERAL = (
    *(errors.InvalidInput, errors.TooLarge, errors.NotFound, errors.Unavailable),
    *(Unauthorized, Forbidden, RateLimited, DeadlineExceeded),
)
_BY_STATUS: dict[int, type[PageSightError]] = {kind.status: kind for kind in _GENERAL}
_BY_CODE: dict[str, type[PageSightError]] = {kind.code: kind for kind in (errors.LimitExceeded, errors.CannotFit)}


class ProblemDocument(BaseModel, frozen=True, use_attribute_docstrings=True):
    """What went wrong, where, and what to do about it."""

    type: str = "about:blank"
    title: str
    status: int
    code: str
    """Stable, for programs to tell errors apart."""
    detail: str
    field: str | None = None
    """The part of the request at fault, such as `design.elements[3].parent`."""
    fix: str | None = None
    elements: list[str] | None = None
    """The ids of the elements involved."""
    request_id: str | None = None
    """The same as the `X-Request-ID` header and the id in the server's logs."""

    @classmethod
    def of(cls, error: PageSightError, request_id: str | None = None) -> "ProblemDocument":
        return cls.model_construct(  # Unchecked, since a message may quote text that is not valid Unicode.
            title=HTTPStatus(error.status).phrase,
            status=error.status,
            code=error.code,
            detail=error.detail,
            field=error.field,
            fix=error.fix,
            elements=error.elements or None,
            request_id=request_id,
        )

    def error(self) -> PageSightError:
        """The same problem as an exception, of the class that the server raised."""
        kind = _BY_CODE.get(self.code) or _BY_STATUS.get(self.status, PageSightError)
        error = kind(self.detail, code=self.code, field=self.field, fix=self.fix, elements=self.elements or ())
        error.status = self.status
        return error
