"""Just enough of Discord on loopback for the real command to log in: simcord cannot serve another process."""

import asyncio
import queue
import socket
import threading

from aiohttp import web

_USER = {"id": "7", "username": "Affray", "discriminator": "0", "avatar": None}
_APPLICATION = {
    "id": "7",
    "name": "Affray",
    "description": "",
    "icon": None,
    "verify_key": "",
    "owner": _USER,
}
_HELLO, _IDENTIFY, _RESUME = 10, 2, 6


class StandIn:
    """It takes one token. `heard` has each request's Authorization header.

    `gateway` is what becomes of the next connections to it: each is "refused", or "dropped" once it is ready.
    """

    def __init__(self, token):
        self.gateway = []
        self.heard, self.commands, self.identified = [], [], queue.Queue()
        self._token, self._loop = token, asyncio.new_event_loop()
        self._socket = socket.create_server(("127.0.0.1", 0))
        self.port = self._socket.getsockname()[1]

    def __enter__(self):
        app = web.Application()
        app.add_routes([web.get("/gateway", self._gateway), web.route("*", "/{path:.*}", self._request)])
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        self._loop.run_until_complete(self._runner.setup())
        self._loop.run_until_complete(web.SockSite(self._runner, self._socket).start())
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._thread.start()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result(60)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _request(self, request):
        self.heard.append(request.headers["Authorization"])
        if self.heard[-1] != f"Bot {self._token}":
            return web.Response(status=401)
        if request.method == "PUT":
            self.commands = await request.json()
        answers = {
            "/users/@me": _USER,
            "/oauth2/applications/@me": _APPLICATION | {"bot_public": False, "bot_require_code_grant": False},
        }
        reply = web.json_response(answers.get(request.path, []))
        reply.headers["Content-Type"] = "application/json"  # discord.py takes no charset after it
        return reply

    async def _gateway(self, request):
        fate, channel = self.gateway.pop(0) if self.gateway else "", web.WebSocketResponse()
        if fate == "refused":
            return web.Response(status=503)
        await channel.prepare(request)
        await channel.send_json({"op": _HELLO, "d": {"heartbeat_interval": 45_000}})
        async for message in channel:
            if message.json()["op"] == _IDENTIFY:
                self.identified.put(message.json()["d"])
                ready = {
                    "user": _USER,
                    "guilds": [],
                    "session_id": "s",
                    "resume_gateway_url": str(request.url),
                }
                await channel.send_json({"op": 0, "t": "READY", "s": 1, "d": ready})
                if fate == "dropped":
                    await channel.close(code=4000)
            elif message.json()["op"] == _RESUME:
                await channel.send_json({"op": 0, "t": "RESUMED", "s": 2, "d": {}})
        return channel
