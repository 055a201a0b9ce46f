"""Format 2's campaigns with a shelf, renames and an open roll. One is a plug-in's, kept as it was released."""

from pathlib import Path

import pytest

import affray

SAVED = Path(__file__).parent / "format-2" / "renamed"


@pytest.fixture(autouse=True)
def released_plugin(monkeypatch):
    monkeypatch.setenv("AFFRAY_PLUGINS", str(SAVED / "skirmish.py"))


def test_the_open_roll_follows_both_of_its_renamed_characters(reopen):
    campaign = reopen(SAVED / "skirmish.json")
    assert [prompt.who for prompt in campaign.waiting.values()] == ["Holly"]
    campaign.roll("4")
    assert campaign.position.state.characters["Grendel"].hp == 24 - 5 - 4


@pytest.mark.parametrize(
    ("game", "cast"),
    [("dawn", ["Wren", "Osric", "The Drowned Sexton"]), ("skirmish", ["Hale", "Ivy", "Ogre"])],
)
def test_the_renames_can_be_undone(reopen, game, cast):
    campaign = reopen(SAVED / f"{game}.json")
    renames = [e.exchange for e in campaign.entries() if any("now called" in told.text for told in e.events)]
    if game == "dawn":
        campaign.undo()
    for exchange in reversed(renames):
        campaign.undo(exchange)
    assert list(campaign.position.state.characters) == cast


@pytest.mark.parametrize(("game", "newcomer"), [("dawn", "Eel"), ("skirmish", "Rat")])
def test_an_encounter_shelved_before_the_renames_still_lands(reopen, game, newcomer):
    campaign = reopen(SAVED / f"{game}.json")
    affray.autoplay(campaign)
    (encounter,) = campaign.shelf.values()
    campaign.bring(encounter)
    assert not campaign.position.state.characters[newcomer].party
