"""The forms that Prepare draws, for the built-in games and for plug-ins, which declare nothing for it."""

import json

import pytest

import affray
from affray.scenarios.encounters import party_keys
from affray.scenarios.outline import spelt_out
from affray.scenarios.reading import examples, loads_party
from affray.scenarios.scenario import check
from affray.scenarios.sheets import write_sheets
from affray.scenarios.starters import Starters
from affray.scenarios.updates import compare
from tests.prepare.tables import PARTIES, borrowed, odds
from tests.support import ROOT, scenarios_of


@pytest.fixture
def plugins(monkeypatch):
    monkeypatch.setenv("AFFRAY_PLUGINS", str(ROOT / "examples" / "games"))


@pytest.mark.parametrize("game", PARTIES)
def test_a_scenario_means_the_same_once_it_has_been_through_the_form(game):
    for scenario in scenarios_of(game):
        assert check(json.loads(json.dumps(spelt_out(scenario))), "the form").position == scenario.position


@pytest.mark.parametrize("game", PARTIES)
def test_every_blank_encounter_can_be_played_and_every_foe_borrowed(table, game):
    campaign = table(game)
    starters = Starters(campaign.position)
    for blank in starters.blanks():
        position = check(blank, "blank").at(campaign).position
        assert position.game.candidates(position.state)
    for foe in starters.foes():
        assert (
            foe["keys"]["name"] in check({"game": game, "foes": [foe["keys"]]}, "").position.state.characters
        )


def test_a_new_foe_is_on_the_scale_of_the_tables_own_rulings(table):
    (foe,) = Starters(table("dragons").position).blanks()[0]["foes"]
    assert max(foe["spheres"].values()) < 10


@pytest.mark.parametrize("game", ["score", "skirmish"])
def test_a_plug_in_has_encounters_a_shelf_and_sheets(plugins, campaigns, game):
    assert game in examples()
    whole = affray.load(game)
    campaign = campaigns.start(check(party_keys(whole.position), "the party"))
    assert all(check(blank, "blank").at(campaign).preview for blank in Starters(campaign.position).blanks())
    written = write_sheets(campaign.position, "csv")
    assert compare(campaign.position, loads_party(game, written, "party.csv")).changes == []

    shelved = campaign.shelf[campaign.shelf.add(borrowed(game, campaign))]
    assert shelved.at(campaign).position == whole.position
    alone = shelved.at(campaign, coming=list(campaign.position.state.characters)[:1])
    campaign.bring(alone)
    assert odds(campaign) == pytest.approx(odds(whole.vary({"party": 1})))
