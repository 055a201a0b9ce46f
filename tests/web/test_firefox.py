"""One roll in each game in a second engine. Playwright drives only its own Firefox, so this speaks WebDriver BiDi."""

import json
import re
import shutil
import subprocess
from itertools import count

import pytest
from websockets.sync.client import connect

from tests.web.browser import WAIT

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")

pytestmark = pytest.mark.skipif(not FIREFOX, reason="Firefox is not installed.")

# With no names to look up, Firefox reaches nothing but the server.
OFFLINE = {"network.proxy.type": 0, "network.dns.disabled": True, "network.trr.mode": 5}


class Tab:
    def __init__(self, channel):
        self._channel, self._ids = channel, count(1)
        self.call("session.new", capabilities={})
        self.id = self.call("browsingContext.create", type="tab")["context"]
        self.call("browsingContext.setViewport", context=self.id, viewport={"width": 360, "height": 640})

    def call(self, method, **params):
        self._channel.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        reply = json.loads(self._channel.recv(120))
        assert reply["type"] == "success", reply
        return reply["result"]

    def evaluate(self, script):
        done = self.call("script.evaluate", expression=script, target={"context": self.id}, awaitPromise=True)
        assert done["type"] == "success", done
        return done["result"].get("value")

    def until(self, selector):
        assert self.evaluate(f"({WAIT})({json.dumps(selector)})"), f"Nothing matches {selector}"

    def tap(self, selector):
        """With the pointer, at its middle, so that it has to be in sight and uncovered."""
        box = f"document.querySelector({json.dumps(selector)}).getBoundingClientRect()"
        x, y, width, height = (self.evaluate(f"{box}.{side}") for side in ("x", "y", "width", "height"))
        move = {"type": "pointerMove", "x": int(x + width / 2), "y": int(y + height / 2)}
        actions = [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        pointer = {"type": "pointer", "id": "mouse", "actions": actions}
        self.call("input.performActions", context=self.id, actions=[pointer])


@pytest.fixture
def tab(tmp_path):
    lines = (f"user_pref({json.dumps(key)}, {json.dumps(value)});\n" for key, value in OFFLINE.items())
    (tmp_path / "user.js").write_text("".join(lines))
    command = [FIREFOX, "--headless", "--no-remote", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as firefox:
        try:
            address = next(filter(None, (re.search(r"ws://\S+", line) for line in firefox.stderr)))[0]
            with connect(f"{address}/session", proxy=None, open_timeout=60) as channel:
                yield Tab(channel)
        finally:
            firefox.terminate()


def test_a_player_rolls_in_each_game(server, tab):
    for game, character in {
        "dawn": "Wren",
        "dragons": "Ysolde",
        "donjons": "Sergeant Maud",
        "medievalien": "Dame Isaut",
    }.items():
        gm = server.table(example=game)
        url = f"{server.url}/table?{game}#{gm.invite('Ana', character).token}"
        tab.call("browsingContext.navigate", context=tab.id, url=url, wait="complete")
        tab.until('.commit[aria-busy="false"] .primary')
        assert tab.evaluate("getComputedStyle(document.body).backgroundColor") != "rgba(0, 0, 0, 0)"
        tab.tap(".dock .primary")
        tab.until(".latest .throws .die")
        assert [entry["by"] for entry in gm.view["log"][1:3]] == ["Ana", "Ana"]
