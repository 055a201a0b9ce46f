"""The server's routes, asked by messages from the page and not through a socket. The messages are ASGI's own."""

import asyncio
import sqlite3
from functools import cached_property
from typing import Any
from urllib.parse import unquote, urlsplit

import anyio.to_thread
from fastapi import APIRouter, FastAPI, Request, Response
from starlette.types import ASGIApp, Message, Scope

from affray.errors import StorageError
from affray.web.guard import Guard
from affray.web.network import Network
from affray.web.reception import Reception
from affray.web.refusals import HANDLERS, refusal
from affray.web.routes import odds
from affray.web.site.runner import BrowserRunner, described

_FOLDER = "/campaigns"
_HOST = b"Bearer host"
"""Whoever holds the device is the host, so the page needs no link to show it."""


class Bridge:
    """`browser` is the object of that name in page/static/site/worker.js."""

    def __init__(self, browser: Any) -> None:
        self._browser, self._runner = browser, BrowserRunner(browser)
        self._network, self._host = Network("127.0.0.1", 0), _HOST
        self._heard: dict[int, asyncio.Queue[Message]] = {}
        self._answering: set[asyncio.Task[None]] = set()
        self._tables: ASGIApp | None = None
        anyio.to_thread.run_sync = _on_the_spot  # type: ignore[assignment]

    def open_campaigns(self) -> bool:
        """Call it once their folder is mounted. If they cannot be opened, they are left as they are."""
        from affray.campaign.campaigns import Campaigns
        from affray.web.hosting import Hosting
        from affray.web.routes.campaigns import ROUTERS

        try:
            # It is never entered: no other process writes here, and a backup would be cleared with the original.
            hosting = Hosting(Campaigns(_FOLDER), self._network, runner=self._runner)
            self._host = f"Bearer {hosting.links.standing(None, 'host').token}".encode()
        except StorageError:
            return False
        self._tables = self._application(ROUTERS, hosting)
        return True

    def hear(self, id: int, sent: Any) -> None:
        """A connection's first message says what it asks for."""
        message = sent.to_py()
        if "url" in message:
            self._heard[id] = asyncio.Queue()
            self._answering.add(task := asyncio.ensure_future(self._answer(id, self._scope(message))))
            task.add_done_callback(self._answering.discard)
        elif id in self._heard:
            self._heard[id].put_nowait(message | {"body": bytes(message.get("body", b""))})

    async def _answer(self, id: int, scope: Scope) -> None:
        async def send(message: Message) -> None:
            self._browser.tell(id, message)

        app = self._odds if scope["path"].startswith("/api/odds/") else self._tables
        assert app
        try:
            await app(scope, self._heard[id].get, send)
        finally:
            del self._heard[id]

    @cached_property
    def _odds(self) -> ASGIApp:
        """It needs no campaigns, so it starts sooner, and answers in any number of tabs."""
        return self._application([odds.router], None)

    def _application(self, routers: list[APIRouter], hosting: object) -> ASGIApp:
        handlers = {**HANDLERS, StorageError: _not_saved, Exception: _failed}
        app = FastAPI(openapi_url=None, exception_handlers=handlers)
        app.state.hosting, app.state.reception = hosting, Reception(self._runner)
        for router in routers:
            app.include_router(router)
        return Guard(app, self._network)

    def _scope(self, opening: Message) -> Scope:
        url = urlsplit(opening["url"])
        headers = [(name.encode(), value.encode()) for name, value in opening["headers"]]
        return {
            "type": opening["type"],
            "asgi": {"version": "3.0", "spec_version": "2.4"},
            "method": opening["method"],
            "path": unquote(url.path),
            "query_string": url.query.encode(),
            "headers": [(b"host", b"localhost"), *((n, self._host if v == _HOST else v) for n, v in headers)],
        }


async def _on_the_spot(job: Any, *args: object, **_: object) -> Any:
    """Starlette hands whatever blocks to a thread, and here there are none."""
    return job(*args)


async def _failed(request: Request, error: Exception) -> Response:
    return refusal(described(error))


async def _not_saved(request: Request, error: StorageError) -> Response:
    """The server's words are of folders and flags."""
    if isinstance(error.__cause__, (sqlite3.OperationalError, OSError)):
        error = StorageError(
            "This browser has no room to save that. Free some space on the device, and try again. "
            "Nothing was changed, and a campaign can still be exported."
        )
    elif isinstance(error.__cause__, sqlite3.DatabaseError):
        error = StorageError("The campaigns in this browser are damaged. Export those that still open.")
    return refusal(error)
