"""Refusals as HTTP: a status, and JSON that names the cause."""

from typing import Any

from pydantic_core import to_json
from starlette.responses import Response

from affray import errors
from affray.errors import AffrayError
from affray.table.rates import TooFast
from affray.web.shapes import Cause, Refusal


class NoSuchLink(AffrayError):
    """A request with no token, or with one that opens nothing."""


_STATUSES: dict[type[AffrayError], tuple[int, Cause]] = {
    NoSuchLink: (401, "no_such_link"),
    errors.Forbidden: (403, "forbidden"),
    errors.Stale: (409, "stale"),
    errors.Illegal: (409, "illegal"),
    errors.TooLarge: (413, "too_large"),
    TooFast: (429, "too_fast"),
    errors.StorageError: (503, "storage"),
    errors.Unavailable: (503, "unavailable"),
}


def reply(data: Any, status: int = 200) -> Response:
    """JSON that is already plain, sent without FastAPI's slower encoder."""
    return Response(to_json(data), status, media_type="application/json")


def refusal(error: AffrayError) -> Response:
    malformed: tuple[int, Cause] = (400, "malformed")
    status, cause = next((found for kind, found in _STATUSES.items() if isinstance(error, kind)), malformed)
    response = reply(Refusal(error=cause, message=str(error).encode(errors="replace").decode()), status)
    if status == 429:
        response.headers["Retry-After"] = "1"
    return response
