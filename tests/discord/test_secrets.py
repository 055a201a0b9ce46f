"""The bot in the property test for secrets: two tables that differ only in one tell their channels the same."""

import json
import os
import random
import re
from types import SimpleNamespace

import pytest

from tests.support import ROOT
from tests.web import test_twins as twins
from tests.web.server import Caller

# A form's id is random, and a nonce is made from the channel's id.
_CHANCE = re.compile(r'(?<=:[0-9a-f]{8}:)[0-9a-f]{12}|"nonce": "\w+"')


def games(*usual):
    """Every game is tried if TWIN_SEEDS is set."""
    return list(twins.GAMES) if "TWIN_SEEDS" in os.environ else usual


class Ear:
    """Each side gets a channel, and Ana sits in it too. It hears all that Discord is sent for her or for everyone."""

    __name__ = "Discord"

    def __init__(self, club):
        self.club, self.gm, self.ana, self.sides = club, club.member("Gwen"), club.member("Ana"), {}

    def __call__(self, side):
        club = self.club
        if side not in self.sides:
            club.channel = club.call(club.guild.create_text_channel, side.name)
            self.sides[side] = SimpleNamespace(channel=club.channel, luck=random.Random(1), read=0)
            club.bot.tables.memory.seat(side.ids["table"], self.ana.actor.id, side.ids["Ana"])
            self.gm.slash("table resume", link=side.gm.token, mentions=True)
        own = self.sides[side]
        club.channel, start = own.channel, len(club.env.http_requests)
        self._pry(own.luck, side.ana.view["moves"])
        # A form left open would show that a private move holds the turn, which the manual lists.
        club.announcer.mirrors.clear()
        side.ana.call("PUT", "/table/draft", {})
        requests = club.env.http_requests
        public = [each for each in requests[own.read :] if f"/channels/{own.channel.id}/" in each.path]
        own.read = len(requests)
        private = [each for each in requests[start:] if "/channels/" not in each.path]
        return [_CHANCE.sub("", json.dumps(each.json)) for each in (*public, *private)]

    def _pry(self, luck, verbs):
        ana, guess, verb = self.ana, luck.choice(twins.GUESSES), luck.choice(verbs[:3])
        ana.complete("do", "line", f"{verb} ")
        ana.complete("do", "line", f'{verb} "{guess}" ')
        ana.complete("sheet", "character", "")
        ana.do(f"odds {verb} {guess}")
        ana.do(luck.choice(["log", "state", "load Moth", f"advise {guess}", f"hide {guess}", "rules"]))
        ana.slash("sheet", character=luck.choice([guess, "Ash"]))
        board = self.club.board
        ana.tap(board, luck.choice([b for b in board.buttons if b.startswith(("Play", "Help", "Loose"))]))


@pytest.fixture
def server(club, monkeypatch):
    """The club, as `Twins` takes a server. The channel is brought up to date after each request."""
    monkeypatch.setenv("AFFRAY_PLUGINS", str(ROOT / "examples" / "games"))
    monkeypatch.setattr(twins, "EARS", [Ear(club)])
    monkeypatch.setattr(twins, "STEPS", 7)
    club.http.event_hooks["response"].append(lambda _: club.settle())
    host = Caller(club, club.hosting.links.standing(None, "host").token)
    return SimpleNamespace(table=lambda **source: Caller(club, host.post("/tables", source)["token"]))


@pytest.mark.parametrize("seed", twins.SEEDS if "TWIN_SEEDS" in os.environ else twins.SEEDS[:1])
@pytest.mark.parametrize("game", games("dawn"))
def test_what_is_off_stage_private_or_prepared_never_reaches_discord(server, game, seed):
    twins.test_what_is_off_stage_private_or_prepared_changes_nothing_that_a_player_is_sent(server, game, seed)


@pytest.mark.parametrize("seed", twins.SEEDS if "TWIN_SEEDS" in os.environ else twins.SEEDS[:1])
@pytest.mark.parametrize("game", [game for game in games("dragons") if twins.GAMES[game].wolves])
def test_a_hidden_opponents_name_and_numbers_never_reach_discord(server, game, seed):
    twins.test_a_hidden_opponents_name_and_numbers_change_nothing_but_results(server, game, seed)


def test_the_gm_is_told_secrets_in_private_only(club):
    gm, ann = club.table("dawn", "Wren")
    told = gm.do('private foe "Pale Abbot" 3d12')
    assert "Pale Abbot" in told and told.message.flags.ephemeral
    assert "Pale Abbot" in gm.tap(club.board, "Sheet") and "Pale Abbot" in gm.tap(club.board, "Log")
    assert "Pale Abbot" in gm.complete("sheet", "character", "")
    ann.tap(club.board, "Log")
    ann.complete("do", "line", "attack ")
    assert not any("Abbot" in text for text in (*ann.heard, *(each.everything for each in club.messages())))


def test_the_gms_words_with_a_roll_lose_a_hidden_name_and_a_players_guess_does_not(club):
    gm, ann = club.table("dragons", "Ysolde")
    gm.do("hide Maugrim")
    assert "Hidden opponent sneaks" in gm.slash("roll", dice="1d20 ! Maugrim sneaks")
    assert "Maugrim sneaks" in ann.slash("roll", dice="1d20 ! Maugrim sneaks")
