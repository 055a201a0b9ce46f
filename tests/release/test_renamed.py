"""Format 2's campaigns with a shelf, renames and an open roll. One is a plug-in's, kept as it was released."""

import json
import shutil
from pathlib import Path

import pytest

import affray
from tests.release.test_fixtures import holds

SAVED = Path(__file__).parent / "format-2" / "renamed"


@pytest.fixture(params=["database", "export"])
def reopen(request, data_folder, monkeypatch):
    monkeypatch.setenv("AFFRAY_PLUGINS", str(SAVED / "skirmish.py"))

    def opened(game):
        if request.param == "database":
            data_folder.mkdir()
            shutil.copyfile(SAVED / "campaigns.sqlite3", data_folder / "campaigns.sqlite3")
        campaigns = affray.Campaigns(data_folder)
        request.addfinalizer(campaigns.close)
        text = (SAVED / f"{game}.json").read_text("utf-8")
        saved = json.loads(text)
        if request.param == "export":
            campaigns.import_(text)
        campaign = campaigns.open(saved["name"], seed=1)
        again = json.loads(campaign.export())
        assert all(holds(again[key], saved[key]) for key in saved if key != "version")
        return campaign

    return opened


def test_the_open_roll_follows_both_of_its_renamed_characters(reopen):
    campaign = reopen("skirmish")
    assert [prompt.who for prompt in campaign.waiting.values()] == ["Holly"]
    campaign.roll("4")
    assert campaign.position.state.characters["Grendel"].hp == 24 - 5 - 4


@pytest.mark.parametrize(
    ("game", "cast"),
    [("dawn", ["Wren", "Osric", "The Drowned Sexton"]), ("skirmish", ["Hale", "Ivy", "Ogre"])],
)
def test_the_renames_can_be_undone(reopen, game, cast):
    campaign = reopen(game)
    renames = [e.exchange for e in campaign.entries() if any("now called" in told.text for told in e.events)]
    if game == "dawn":
        campaign.undo()
    for exchange in reversed(renames):
        campaign.undo(exchange)
    assert list(campaign.position.state.characters) == cast


@pytest.mark.parametrize(("game", "newcomer"), [("dawn", "Eel"), ("skirmish", "Rat")])
def test_an_encounter_shelved_before_the_renames_still_lands(reopen, game, newcomer):
    campaign = reopen(game)
    affray.autoplay(campaign)
    (encounter,) = campaign.shelf.values()
    campaign.bring(encounter)
    assert not campaign.position.state.characters[newcomer].party
