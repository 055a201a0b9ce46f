"""The application: its routes, its refusals and its lifetime."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect
from starlette.staticfiles import StaticFiles

from affray import __version__, words
from affray.errors import AffrayError, Malformed
from affray.web import shapes
from affray.web.guard import Guard
from affray.web.hosting import Hosting
from affray.web.refusals import refusal, reply
from affray.web.routes import bestiary, boards, files, live, lobby, odds, pages, play, prepare, seating, shelf

_ABOUT = """\
Send the part of a link after its `#` as `Authorization: Bearer TOKEN`. The token alone says which table and seat.

To play as a bot: `POST /api/seats` with an invitation's token gives a seat's token. `GET /api/table` shows the
`moves` open to it and the prompts that are `waiting`. `PUT /api/table/draft` lists a move's fields and odds, and
`POST /api/table/commands` makes the move or answers the prompt.

To follow along, open a WebSocket to `/api/table/live` and send the token as its first text message. The first
reply is the whole View, with `"type": "view"`. Each later one has a `type` (`update`, `seats` or `drafts`) and the
keys of the View that it replaces; an `update` also has the new `entries`. Any further message gets a `pong`. Close
code 4401 means that the link is revoked. After any other, connect again.
"""

# Python would ask the Windows registry, which often says text/plain, and a browser then runs no module.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html"}


def application(hosting: Hosting) -> FastAPI:
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)

    @asynccontextmanager
    async def lifetime(app: FastAPI) -> AsyncIterator[None]:
        async with hosting:
            remembered = hosting.campaigns.database.preference(lobby.LAN_PREFERENCE)
            if remembered and remembered in hosting.network.addresses():
                await _reopen(hosting, app, remembered)
            yield
            await hosting.network.close()

    app = FastAPI(
        title="Affray",
        version=__version__,
        description=_ABOUT,
        lifespan=lifetime,
        docs_url=None,  # those pages load their scripts from the internet
        redoc_url=None,
        responses={"4XX": {"model": shapes.Refusal}},
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={
            AffrayError: _refused,
            RequestValidationError: _misshapen,
            HTTPException: _not_here,
            ClientDisconnect: _cut_off,
        },
    )
    app.state.hosting = hosting
    for routes in (play, live, files, seating, lobby, odds, prepare, bestiary, shelf, pages, boards):
        app.include_router(routes.router)
    app.mount("/static", GZipMiddleware(StaticFiles(packages=[("affray.web", "static")])))
    app.add_middleware(Guard, network=hosting.network)

    @app.get("/healthz", tags=["host"])
    async def health() -> dict[str, str]:
        """Whether the server is up, and its version."""
        return {"status": "ok", "version": __version__}

    return app


async def _reopen(hosting: Hosting, app: FastAPI, address: str) -> None:
    """Phones get their seats back after a restart, but only on the address that the host opened."""
    if not hosting.network.fixed:
        try:
            await hosting.network.open(app, address)
        except AffrayError as error:
            print(error, flush=True)
        else:
            print(
                f"Phones can still join, at {hosting.network.join_url}. The host's page switches that off.",
                flush=True,
            )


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
