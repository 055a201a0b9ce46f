"""Several encounters in a row, for one party."""

import json
from pathlib import Path

import pytest

import affray
from affray.errors import AffrayError
from tests.prepare.tables import PARTIES, encounter, encounter_text, odds, party_text
from tests.support import run


def party(game):
    return affray.loads(party_text(game))


@pytest.mark.parametrize("game", PARTIES)
def test_an_evenings_first_encounter_has_its_own_odds_and_the_rest_add_up(game, table):
    campaign = table(game, 'tactics = "full"')
    played = affray.evening([encounter(game)] * 2, campaign, runs=150, seed=1, policy="simple", workers=1)
    first, second = played.encounters
    alone = odds(encounter(game).at(campaign), policy="simple")["win"]
    assert first.outcomes["win"] == pytest.approx(alone, abs=1.5 * first.error)
    assert second.runs == round(first.outcomes["win"] * 150)
    assert played.outcomes["win"] == pytest.approx(first.outcomes["win"] * second.outcomes["win"])
    assert played.outcomes["win"] + first.stops + second.stops == pytest.approx(1)
    assert len(campaign.entries()) == 1


def test_tasks_leave_no_wounds_so_two_lists_multiply():
    one = odds(affray.loads(encounter_text("donjons") + "\n" + PARTIES["donjons"]))["win"]
    played = affray.evening([encounter("donjons")] * 3, party("donjons"), runs=600, seed=2, workers=1)
    assert played.outcomes["win"] == pytest.approx(one**3, abs=1.5 * played.error)


def test_wounds_carry_over_and_the_place_to_break_is_named():
    rats = 'game = "medievalien"\ntitle = "Rats"\nconflict = "combat"\nfoes = [{ name = "Rat" }]'
    swarm, gloam = (
        affray.loads(rats).vary({"foes": 11}),
        encounter("medievalien").vary({"foes.0.lethality": 3}),
    )
    fresh, worn = (
        affray.evening(each, party("medievalien"), runs=200, seed=1, policy="simple", workers=1)
        for each in ([gloam], [swarm, gloam])
    )
    assert worn.encounters[1].outcomes["win"] < fresh.outcomes["win"] - 0.2
    assert "likeliest to break at 2, Under the weir" in worn.verdict


def test_the_command_gives_the_librarys_figures_on_any_workers():
    Path("party.toml").write_text(party_text("dawn"), "utf-8")
    Path("eels.toml").write_text(encounter_text("dawn"))
    asked = (
        "simulate",
        "eels.toml",
        "eels.toml",
        "--party=party.toml",
        "--runs=30",
        "--seed=4",
        "--coming=Mags,Tam",
    )
    told = json.loads(run(*asked, "--policy=simple", "--workers=2", "--json").stdout)
    played = affray.evening(
        ["eels.toml"] * 2, "party.toml", coming=["Mags", "Tam"], runs=30, seed=4, policy="simple"
    )
    assert told == json.loads(json.dumps(played.to_json()))
    assert played.verdict in run(*asked).stdout
    assert json.loads(run(*asked[:4], "--runs=2", "--json").stdout)["policy"] == "best"


def test_borrowed_tasks_go_only_to_those_who_come(table):
    table("donjons")
    Path("party.toml").write_text(party_text("donjons"), "utf-8")
    for given in (("--campaign=Tuesdays", "--foes-only"), ("--party=party.toml",)):
        told = json.loads(run("solve", "donjons", *given, "--coming=Mags", "--json").stdout)
        assert told["best"]["who"] == "Mags"
    assert affray.evening(["donjons"] * 2, "party.toml", coming="Mags", runs=5).runs == 5


def test_an_evening_that_cannot_be_played_names_the_cause():
    for encounters, given, cause in (
        ([encounter("dawn")] * 2, None, "no party of its own"),
        ([party("dawn"), encounter("dawn")], None, "has no conflict"),
        ([encounter("dawn"), encounter("dragons")], party("dawn"), "is for dragons"),
        ("dawn", None, "a list of encounters"),
    ):
        with pytest.raises(AffrayError, match=cause):
            affray.evening(encounters, given, runs=1)


def test_a_ruling_that_outlasts_its_encounter_is_named_and_an_unreached_one_has_no_runs():
    deadly = encounter("medievalien").vary({"foes.0.lethality": 7, "rulings.helpers": 0, "title": "Doom"})
    later = encounter("medievalien")
    played = affray.evening([deadly, later, later], party("medievalien"), runs=10, seed=1, policy="simple")
    assert [stage.runs for stage in played.encounters] == [10, 0, 0]
    assert played.cautions == (
        "Doom sets the ruling helpers, which still holds for Under the weir, as at the table.",
    )
