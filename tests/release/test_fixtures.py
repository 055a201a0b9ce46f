"""Campaigns saved by a release open whole, and play on. The files in format-*/ are never edited."""

import json
import shutil
from pathlib import Path

import pytest

import affray
from affray.campaign.links import Links
from tests.web.server import Caller, Server

HERE = Path(__file__).parent
EXPORTS = sorted(HERE.glob("format-*/*.json"))


@pytest.mark.parametrize("export", EXPORTS, ids=lambda path: f"{path.parent.name} {path.stem}")
def test_a_saved_campaign_opens_whole_and_plays_to_its_end(reopen, export):
    campaign = reopen(export)
    assert campaign.waiting and campaign.outcome is None
    assert "~~" in campaign.recap(), "the undone exchange is struck through"

    waiting = campaign.waiting
    campaign.undo()
    campaign.redo()
    assert campaign.waiting == waiting
    affray.autoplay(campaign)
    assert campaign.outcome in ("win", "lose", "draw")


@pytest.mark.parametrize("released", ["format-1", "format-2", "format-3"])
def test_every_game_of_a_release_has_its_fixture(released):
    games = {json.loads(path.read_text("utf-8"))["game"] for path in HERE.glob(f"{released}/*.json")}
    assert games == {"dawn", "dragons", "donjons", "medievalien"}


def test_a_saved_seat_still_opens_its_table(data_folder):
    data_folder.mkdir()
    shutil.copyfile(HERE / "format-1" / "campaigns.sqlite3", data_folder / "campaigns.sqlite3")
    with affray.Campaigns(data_folder) as campaigns:
        (seat,) = Links(campaigns.database).players(campaigns.open("The Bell").id)
    with Server(data_folder) as server:
        view = Caller(server, seat.token).view
    assert view["seat"]["characters"] == ["Wren"] and view["log"]


def test_help_that_was_lent_is_still_there(data_folder):
    data_folder.mkdir()
    shutil.copyfile(HERE / "format-3" / "campaigns.sqlite3", data_folder / "campaigns.sqlite3")
    with affray.Campaigns(data_folder) as campaigns:
        ana, _ = Links(campaigns.database).players(campaigns.open("Help lent").id)
    with Server(data_folder) as server:
        form = Caller(server, ana.token).call("PUT", "/table/draft", {"verb": "attack"})
    assert [(each["by"], each["text"]) for each in form["held"]] == [("Ben", "Osric's Agility")]
