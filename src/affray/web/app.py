"""The application: its routes and its lifetime."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles

from affray import __version__
from affray.errors import AffrayError
from affray.web import shapes
from affray.web.guard import Guard
from affray.web.hosting import Hosting
from affray.web.reception import Reception
from affray.web.refusals import HANDLERS
from affray.web.routes import (
    boards,
    games,
    lobby,
    odds,
    pages,
)
from affray.web.routes.campaigns import ROUTERS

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
        exception_handlers=HANDLERS,
    )
    app.state.hosting, app.state.reception = hosting, Reception(hosting.runner)
    for router in (*ROUTERS, games.router, odds.router, pages.router, boards.router):
        app.include_router(router)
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
