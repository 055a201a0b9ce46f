"""Refusals as HTTP: a status, and JSON that names the cause."""

from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from affray import errors, words
from affray.errors import AffrayError, Malformed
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


async def _refused(request: Request, error: AffrayError) -> Response:
    return refusal(error)


async def _misshapen(request: Request, error: RequestValidationError) -> Response:
    told = (f"{'.'.join(str(part)[:60] for part in e['loc'])}: {e['msg'][:200]}" for e in error.errors()[:5])
    return refusal(Malformed(words.plain(f"{'; '.join(told)}. /openapi.json has the shape of each request.")))


async def _cut_off(request: Request, error: ClientDisconnect) -> Response:
    return refusal(Malformed("The upload was cut off. Send it again."))


async def _not_here(request: Request, error: HTTPException) -> Response:
    return reply(
        {"error": "malformed", "message": f"{error.detail}. /openapi.json lists the routes."},
        error.status_code,
    )


HANDLERS: dict[int | type[Exception], Any] = {
    AffrayError: _refused,
    RequestValidationError: _misshapen,
    HTTPException: _not_here,
    ClientDisconnect: _cut_off,
}
