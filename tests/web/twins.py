"""Two tables on a real server that are played alike and differ only in secrets, and all that outsiders are sent."""

import json
import re
import secrets
from contextlib import ExitStack

import affray
from affray.campaign.seats import ONLOOKER
from affray.games.built_in import BUILT_IN
from tests.web.server import listen

_CLOCK = re.compile(r"\d{4}-\d\d-\d\dT[\d:]+\+00:00|(?<=## Session 1: ).*")
_FETCHED = ("/table", "/table/log", "/table/export", "/table/shelf", "/table/sheets", "/table/links")


class Side:
    """One of the tables. Ana and the screen are the outsiders; Ben may have secrets of his own."""

    def __init__(self, server, game, stack):
        self.name, self.game = f"twin{secrets.token_hex(4)}", game
        self.gm = server.table(game=game)
        self.gm.call("PATCH", "/table/settings", {"name": self.name, "show_advice": True})
        self.invitation, self.screen = self.gm.link("invite"), self.gm.link("screen")
        self.ana, self.ben = self.gm.invite("Ana"), self.gm.invite("Ben")
        view = self.gm.view
        self.ids = {seat["name"]: seat["id"] for seat in view["seats"]} | {"table": view["table"]["id"]}
        self._channels = [stack.enter_context(listen(caller)) for caller in (self.ana, self.screen)]

    def plain(self, text):
        """Without what tells any two tables apart: their ids, their names and the clock."""
        for name, id in (*self.ids.items(), ("name", self.name)):
            text = text.replace(id, f"<{name}>")
        return _CLOCK.sub("<time>", text)

    def heard(self):
        """What has come on the live channels since the last call."""
        messages = []
        for channel in self._channels:
            channel.send("ping")
            while (message := channel.recv(60)) != '{"type":"pong"}':
                messages.append(message)
        return messages

    def panels(self):
        """The board as chat shows it. A plug-in's panels are its board already."""
        if self.game not in BUILT_IN:
            return []
        with affray.Campaigns(self.gm.server.data) as campaigns:
            position = campaigns.open(self.ids["table"]).position
        return [ONLOOKER.sight(position).mask(repr(position.game.panels(position.state, gm=False)))]


def _answer(reply):
    return f"{reply.status_code} {reply.text}"


class Twins(ExitStack):
    """`ears` are other faces. Each is a function of a Side that gives the texts that it has shown outsiders."""

    def __init__(self, server, game, ears=()):
        super().__init__()
        self.sides = [Side(server, game, self) for _ in range(2)]
        self._ears = (Side.heard, *ears)

    def alike(self, what, texts):
        one, other = ([side.plain(text) for text in texts(side)] for side in self.sides)
        for first, second in zip(one, other, strict=False):
            at = next((n for n, pair in enumerate(zip(first, second, strict=False)) if len(set(pair)) > 1), 0)
            assert first == second, f"{what}:\n" + "\n".join(
                t[max(0, at - 250) : at + 250] for t in (first, second)
            )
        assert len(one) == len(other), what
        return one

    def asks(self, who, method, path, body=None):
        """An outsider's request, which both tables must answer alike. Gives the status and the JSON."""
        (text,) = self.alike(
            f"{who}: {method} {path} {body}",
            lambda side: [_answer(vars(side)[who].request(method, path, body))],
        )
        return int(text[:3]), json.loads(text[4:]) if text[4:5] == "{" else None

    def both(self, command):
        """The GM's command at each table."""
        return [side.gm.request("POST", "/table/commands", command) for side in self.sides]

    def in_secret(self, side, command, who="gm"):
        """A command at one table. The other gets a private note, since the manual says that an entry's number shows."""
        reply = vars(side)[who].request("POST", "/table/commands", command)
        if reply.is_success:
            (other,) = (each for each in self.sides if each is not side)
            vars(other)[who].send("move", verb="note", values={"text": "Nothing"}, private=True)
        return reply

    def listen(self):
        for ear in self._ears:
            self.alike(ear.__name__, ear)

    def look_everywhere(self):
        self.listen()
        self.alike("panels", Side.panels)
        for path in (*_FETCHED, "/table/recap"):
            self.asks("ana", "GET", path)
        self.asks("screen", "GET", "/table")
        self.asks("invitation", "GET", "/invitation")
        self.alike(
            "the players' recap", lambda side: [side.gm.request("GET", "/table/recap?players=true").text]
        )
