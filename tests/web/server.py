"""A real `affray serve` in its own process, and a client for its API."""

import base64
import json
import os
import re
import tempfile
from contextlib import contextmanager
from pathlib import Path

import httpx
from websockets.sync.client import connect

from tests.forks import launch
from tests.support import pipe

PHONES = "127.0.0.2"
"""Stands in for the home network's address, so that nothing in a test leaves loopback."""


class Server:
    def __init__(self, data, *options, warm=True):
        self.data, self.options, self.port, self._warm = data, options, 0, warm
        self.errors = tempfile.TemporaryFile("w+")  # noqa: SIM115 (it outlives restarts)
        self.start()

    def start(self):
        command = ["serve", "--port", str(self.port), "--data", str(self.data), *self.options]
        self._output, stdout = pipe()
        with stdout, Path(os.devnull).open() as stdin:
            env = {**os.environ, "AFFRAY_LAN_ADDRESS": PHONES}
            self.process = launch(
                command, stdin=stdin, stdout=stdout, stderr=self.errors, env=env, warm=self._warm
            )
        printed = (re.search(r"http://\S+:(\d+)/#(\S+)", line) for line in self._output)
        found = next(filter(None, printed), None)
        assert found, self.complaints()
        self.link, self.port, self.token = found[0], int(found[1]), found[2]
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False, verify=False)
        assert self.http.get("/healthz").json()["status"] == "ok"

    def kill(self):
        self.http.close()
        self.process.kill()
        self.process.wait()
        self._output.close()

    def restart(self):
        self.kill()
        self.start()

    def complaints(self):
        self.errors.seek(0)
        return self.errors.read()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        complaints = self.complaints()
        self.errors.close()
        assert "Traceback" not in complaints, complaints

    @property
    def host(self):
        return Caller(self, self.token)

    def table(self, **source):
        """The GM of a new table, from `example=` or `game=`."""
        return Caller(self, self.host.post("/tables", source)["token"])


class Caller:
    """Someone with a link. Each call checks the status and gives the JSON."""

    def __init__(self, server, token):
        self.server, self.token = server, token

    def request(self, method, path, body=None, **options):
        headers = {"Authorization": f"Bearer {self.token}", **options.pop("headers", {})}
        return self.server.http.request(method, f"/api{path}", json=body, headers=headers, **options)

    def call(self, method, path, body=None, status=None):
        reply = self.request(method, path, body)
        assert reply.status_code == status if status else reply.is_success, reply.text
        return reply.json() if reply.content else None

    def get(self, path, status=None):
        return self.call("GET", path, status=status)

    def post(self, path, body=None, status=None):
        return self.call("POST", path, body, status)

    @property
    def view(self):
        return self.get("/table")

    def send(self, kind, status=None, **command):
        return self.post("/table/commands", {"type": kind, **command}, status)

    def move(self, verb, status=None, roll=False, faces=(), **values):
        return self.send(
            "move", status, verb=verb, values=values, roll=roll or bool(faces), faces=list(faces)
        )

    def link(self, purpose):
        return Caller(self.server, self.get("/table/links")[purpose]["token"])

    def invite(self, name, character=""):
        """As the GM, seat a player."""
        seated = self.link("invite").post("/seats", {"name": name, "character": character})
        return Caller(self.server, seated["token"])


@contextmanager
def listen(caller, **options):
    with connect(f"ws://127.0.0.1:{caller.server.port}/api/table/live", proxy=None, **options) as channel:
        channel.send(caller.token)
        yield channel


def hear(channel, kind):
    while (message := json.loads(channel.recv(60)))["type"] != kind:
        pass
    return message


def upload(name, data):
    return {"name": name, "content": base64.b64encode(data).decode()}
