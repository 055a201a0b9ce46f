"""The least that a shared table could do: commit each message to SQLite, and send it to everyone in its room.

It has the same web stack, socket options and durability as Affray, and no rules, seats or checks.
"""

import sqlite3
import sys
from collections import defaultdict
from contextlib import suppress

import uvicorn
from fastapi import FastAPI, Request, Response, WebSocket, WebSocketDisconnect

from affray.web.listening import configured, listen


def application(path: str) -> FastAPI:
    app, rooms = FastAPI(), defaultdict[str, list[WebSocket]](list)
    database = sqlite3.connect(path, isolation_level=None)
    database.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE messages (room TEXT, body TEXT)"
    )

    @app.post("/api/table/commands")
    async def say(request: Request) -> Response:
        room, body = request.headers["authorization"].removeprefix("Bearer "), (await request.body()).decode()
        database.execute("INSERT INTO messages VALUES (?, ?)", (room, body))
        for socket in rooms[room]:
            await socket.send_text(body)
        return Response(b"{}", media_type="application/json")

    @app.websocket("/api/table/live")
    async def live(socket: WebSocket) -> None:
        await socket.accept()
        rooms[await socket.receive_text()].append(socket)
        await socket.send_text("{}")
        with suppress(WebSocketDisconnect):
            await socket.receive_text()

    return app


if __name__ == "__main__":
    listening = listen("127.0.0.1", 0)
    print(f"http://127.0.0.1:{listening.getsockname()[1]}/#bare", flush=True)
    uvicorn.Server(configured(application(sys.argv[1]), lifespan=False)).run([listening])
