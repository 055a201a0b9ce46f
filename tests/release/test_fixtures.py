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


def holds(now, then):
    """Everything that was saved is there, in its order. A later release may have added keys."""
    if isinstance(then, dict):
        kept = [key for key in now if key in then]
        return kept == list(then) and all(holds(now[key], then[key]) for key in then)
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.fixture(params=["database", "export"])
def reopen(request, data_folder):
    def opened(export):
        if request.param == "database":
            data_folder.mkdir()
            shutil.copyfile(export.with_name("campaigns.sqlite3"), data_folder / "campaigns.sqlite3")
        campaigns = affray.Campaigns(data_folder)
        request.addfinalizer(campaigns.close)
        text = export.read_text("utf-8")
        return campaigns.open(json.loads(text)["name"]) if campaigns.list() else campaigns.import_(text)

    return opened


@pytest.mark.parametrize("export", EXPORTS, ids=lambda path: f"{path.parent.name} {path.stem}")
def test_a_saved_campaign_opens_whole_and_plays_to_its_end(reopen, export):
    campaign, saved = reopen(export), json.loads(export.read_text("utf-8"))
    again = json.loads(campaign.export())
    assert all(holds(again[key], saved[key]) for key in saved if key != "version")
    assert campaign.waiting and campaign.outcome is None
    assert "~~" in campaign.recap(), "the undone exchange is struck through"

    waiting = campaign.waiting
    campaign.undo()
    campaign.redo()
    assert campaign.waiting == waiting
    affray.autoplay(campaign)
    assert campaign.outcome in ("win", "lose", "draw")


@pytest.mark.parametrize("released", ["format-1", "format-2"])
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
