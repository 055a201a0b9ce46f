"""The live channel. A page sends its token, gets its view, and then hears of every change in order."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from affray.errors import AffrayError, Forbidden
from affray.table.listeners import BEHIND, REVOKED, UNOPENED, Listener
from affray.table.rates import TooFast
from affray.web.access import sitting_for
from affray.web.refusals import NoSuchLink

router = APIRouter()

_GREETING_SECONDS = 10
_CHANNELS_A_LINK = 20


@router.websocket("/api/table/live")
async def live(socket: WebSocket) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect, TimeoutError):
        greeting = await asyncio.wait_for(socket.receive(), _GREETING_SECONDS)
        if greeting["type"] == "websocket.receive":
            await _follow(socket, greeting.get("text") or "")


async def _follow(socket: WebSocket, token: str) -> None:
    try:
        at = await sitting_for(socket, token)
        if sum(other.token == token for other in at.room.listeners) >= _CHANNELS_A_LINK:
            raise TooFast("This link is open in too many places.")
        await at.room.listen(listener := Listener(token, at.seat))
    except AffrayError as error:
        revoked = isinstance(error, (NoSuchLink, Forbidden))
        await socket.close(REVOKED if revoked else BEHIND if isinstance(error, TooFast) else UNOPENED)
        return
    sending = asyncio.create_task(_send(socket, listener))
    try:
        while (await socket.receive())["type"] == "websocket.receive":
            at.hosting.requests.spend(token)
            listener.tell(b'{"type":"pong"}')
    except TooFast:
        pass
    finally:
        sending.cancel()
        await at.room.leave(listener)


async def _send(socket: WebSocket, listener: Listener) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):
        while isinstance(message := await listener.queue.get(), bytes):
            await socket.send_text(message.decode())
        await socket.close(message)
