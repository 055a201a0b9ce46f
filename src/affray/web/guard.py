"""The checks that come before any route: Host, Origin and size. It also sets the security headers."""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from affray import limits
from affray.errors import AffrayError, Forbidden, TooLarge, Unavailable
from affray.web.network import Network
from affray.web.refusals import refusal

BODY_BYTES = 300_000
UPLOAD_BYTES = 4 * limits.FILE_BYTES

_QUESTIONS = ("/api/table/advice", "/api/table/auto", "/api/odds/", "/api/prepare")
"""These take long, and are dropped if the caller goes away. A step of play that is being saved is finished."""
_UPLOADS = (
    *("/api/tables", "/api/odds/", "/api/prepare"),
    *(f"/api/table/{route}" for route in ("files", "shelf", "encounters", "sheets")),
)
"""These take files or whole scenarios."""

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self' ws://{host} wss://{host}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cross-origin-resource-policy", b"same-origin"),
]


class Guard:
    def __init__(self, app: ASGIApp, network: Network) -> None:
        self._app, self._network = app, network

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        begun = False

        async def send_noted(message: Message) -> None:
            nonlocal begun
            begun = True
            await send(message)

        try:
            await self._answer(scope, receive, send_noted)
        except asyncio.CancelledError:
            # A server that stops cancels whatever is unfinished, and would log each as a crash.
            if scope["type"] == "http" and not begun:
                stopping = Unavailable("The server is stopping. Ask again once it is back.")
                await refusal(stopping)(scope, receive, send)

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        host = headers.get(b"host", "").lower()
        try:
            self._check_caller(scope, host, headers.get(b"origin"))
            if scope["type"] == "http" and scope["method"] not in ("GET", "HEAD"):
                receive = await _bounded(scope, receive, headers)
        except AffrayError as error:
            if scope["type"] == "websocket":
                await send({"type": "websocket.close", "code": 1008})
            else:
                await refusal(error)(scope, receive, send)
            return
        caching = b"no-store" if scope["path"].startswith("/api/") else b"no-cache"
        added = [
            *_HEADERS,
            (b"content-security-policy", _POLICY.format(host=host).encode()),
            (b"cache-control", caching),
        ]

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *added]
            await send(message)

        if scope["type"] == "http" and scope["path"].startswith(_QUESTIONS):
            await _while_waited_for(self._app, scope, receive, send_guarded)
        else:
            await self._app(scope, receive, send_guarded if scope["type"] == "http" else send)

    def _check_caller(self, scope: Scope, host: str, origin: str | None) -> None:
        """A strange Host is how another site would reach us by rebinding its name, and a strange Origin by asking."""
        if not self._network.answers_to(host, (scope.get("server") or ("",))[0]):
            raise Forbidden(
                "This table does not answer to that address. Behind a proxy, start it with --public-url."
            )
        if origin is not None and origin.lower() not in (
            f"http://{host}",
            f"https://{host}",
            self._network.public_url,
        ):
            raise Forbidden("Requests from other sites are refused. Open the table by its own link.")


async def _while_waited_for(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    messages: asyncio.Queue[Message] = asyncio.Queue()

    async def until_gone() -> None:
        while (message := await receive())["type"] != "http.disconnect":
            messages.put_nowait(message)

    answering, waiting = (
        asyncio.ensure_future(app(scope, messages.get, send)),
        asyncio.create_task(until_gone()),
    )
    try:
        await asyncio.wait((answering, waiting), return_when=asyncio.FIRST_COMPLETED)
        if answering.done():
            answering.result()
    finally:
        answering.cancel()
        waiting.cancel()


async def _bounded(scope: Scope, receive: Receive, headers: dict[bytes, str]) -> Receive:
    """Refuse a body that is too large before any of it is parsed."""
    path: str = scope["path"]
    if path == "/api/imports":
        return receive  # That route reads its own body, and only after it has checked the link.
    most = UPLOAD_BYTES if path.startswith(_UPLOADS) else BODY_BYTES
    too_large = TooLarge(f"The request is over the limit of {most // 1000:,} kB. Send less at a time.")
    declared = headers.get(b"content-length", "0")
    if len(declared) > 12 or (declared.isdecimal() and int(declared) > most):
        raise too_large
    body = bytearray()
    message: Message = {"more_body": True}
    while message.get("more_body"):
        message = await receive()
        body += message.get("body", b"")
        if len(body) > most:
            raise too_large
    waiting: list[Message] = [{"type": "http.request", "body": bytes(body)}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay
