"""Tuning an encounter to a target."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import affray
from affray.analysis.balance import read_target
from affray.analysis.grid import Grid, knobs_of
from affray.analysis.knobs import knob_grid, standing
from affray.errors import Malformed
from affray.games import TITLES
from affray.games.dawn.notation import read_group_dice
from affray.scenarios.reading import examples
from tests.support import run

SMALL = {"tasks.0.level": "0..4", "party.1.attributes.Dexterity": "1..8"}


@pytest.mark.parametrize("typed", ["70%", " 70 % ", "70", "0.7", ".7", "70,0%", 0.7, 70, Fraction(7, 10)])
def test_a_target_is_a_percentage_or_a_share(typed):
    assert read_target(typed) == 0.7


@pytest.mark.parametrize("typed", ["101%", "-5", "most", "", "nan", float("nan"), 10**400, True, None])
def test_a_target_that_is_no_chance_is_refused(typed):
    with pytest.raises(Malformed, match="such as 70%"):
        read_target(typed)


def test_a_small_grid_is_solved_whole_and_gives_the_nearest_of_all(ford):
    found = affray.balance(ford, "40%", vary=SMALL)
    every = sorted({abs(cell.outcomes["win"] - 0.4) for cell in affray.sweep(ford, SMALL)})
    assert (found.tried, found.total, found.reached) == (40, 40, True)
    assert sorted(abs(each.outcomes["win"] - 0.4) for each in found.nearest) == pytest.approx(every[:5])


def test_the_smallest_change_that_reaches_the_target_comes_before_a_nearer_one(ford):
    first, *others = affray.balance(ford, "27.5%", workers=1).nearest
    assert first.changes == {"Level of Shoot the thing on the mill wheel": "3"}
    assert (
        min(abs(each.outcomes["win"] - 0.275) for each in others) < abs(first.outcomes["win"] - 0.275) <= 0.02
    )


def test_mobs_and_bosses_keep_to_the_books_shapes():
    boss = affray.load("dawn")
    assert set(knobs_of(boss)[0].values) > {f"{count}d{size}" for count in range(3, 7) for size in (6, 8, 10)}
    mob = boss.vary({"foes.0.kind": "mob"})
    assert {len(read_group_dice(value)) for value in knobs_of(mob)[0].values} == {3, 4, 5, 6}


def test_the_text_tunes_ordinary_play_and_json_the_best():
    asked = ("balance", "medievalien", "--target=76%", "--vary=clues=4..5")
    printed, listed = " ".join(run(*asked).stdout.split()), json.loads(run(*asked, "--json").stdout)
    assert "In ordinary play" in printed and "With full tactics" in printed
    assert "exchanges" in printed and "Likeliest to go out: " in printed
    assert (listed["nearest"][0]["policy"], listed["nearest"][0]["changes"]) == ("best", {})
    assert listed["nearest"][0]["outcomes"] == affray.solve("medievalien").outcomes
    tuned = affray.balance("medievalien", 1, vary={"clues": [5]}, tactics="full", workers=1)
    assert tuned.nearest[0].outcomes == affray.solve("medievalien", tactics="full").outcomes
    assert "tend" in tuned.to_json()["tactics"]


def test_a_long_knob_is_bisected_and_the_finalist_has_solves_own_figure():
    vary = {"foes.0.spheres.Soma": "1..400"}
    found = affray.balance("dragons", "15%", vary=vary, policy="simple", workers=1)
    assert found.reached and found.tried < 20
    assert found.nearest[0].outcomes == affray.solve(found.nearest[0].scenario, policy="simple").outcomes


def test_a_target_between_two_steps_gets_both():
    found = affray.balance("medievalien", "30%", vary={"clues": "0..8"})
    assert [each.values["clues"] for each in found.nearest[:2]] == [4, 5]
    assert "30% falls between two steps, 7% and 76%" in found.verdict


@pytest.mark.parametrize("policy", ["best", "simple"])
def test_it_can_aim_at_the_chance_that_somebody_goes_out(policy):
    vary = {"foes.0.spheres.Soma": "20..90"}
    found = affray.balance("dragons", "80%", vary=vary, aim="out", policy=policy, effort=100)
    below, above = sorted(found.nearest[:2], key=lambda each: each.chance)
    assert below.chance < 0.8 < above.chance == above.any_out
    assert 0 < above.values["foes.0.spheres.Soma"] - below.values["foes.0.spheres.Soma"] <= 2
    assert above.any_out == pytest.approx(above.outcomes["lose"], abs=0.01)  # in a duel, that is to lose
    with pytest.raises(Malformed, match="win, out"):
        affray.balance("dragons", "25%", aim="fun")


def test_the_search_does_not_suppose_that_more_is_harder(ford, monkeypatch):
    def valley(grid, number, solve):
        """Both ends of each knob are easy, and only the middle is hard."""
        win = sum((place - 17) ** 2 for place in grid.places(number)) / 2000 + 0.3
        return {"outcomes": {"win": win}, "length": 1, "toll": {}, "chance": win, "doubt": 0}

    monkeypatch.setattr(Grid, "figures", valley)
    vary = {f"party.0.attributes.{name}": "1..40" for name in ("Thews", "Saavy", "Dexterity")}
    found = affray.balance(ford, 0.3, vary=vary, workers=1)
    assert found.reached
    assert found.tried < found.total // 50


def test_a_large_grid_gets_a_bounded_search_that_is_the_same_on_any_workers(ford):
    march = ford.vary({"tasks": 9})
    alone, shared = (affray.balance(march, "30%", effort=100, workers=count) for count in (1, 2))
    assert alone == shared
    assert (alone.total, alone.reached) == (7**9, True)
    assert alone.tried <= 112
    assert f"Searched {alone.tried} of 40,353,607" in alone.verdict


def test_an_encounter_that_is_already_right_is_left_as_it_stands(ford):
    found = affray.balance(ford, affray.solve(ford).outcomes["win"], effort=60)
    assert found.nearest[0].changes == {}
    assert found.nearest[1].changes


def test_an_unreachable_target_says_so_and_gives_the_nearest():
    printed = run("balance", "donjons", "--target", "95%", "--vary", "tasks.0.level=0..4").stdout
    assert "95% is out of reach" in printed
    assert "59%" in printed.splitlines()[3]


def test_the_chosen_encounter_is_saved_as_a_scenario_with_the_listed_odds():
    vary = [f"--vary={key}={values}" for key, values in SMALL.items()]
    command = (
        "balance",
        "donjons",
        "--target=40%",
        *vary,
        "--rule=advantage=face",
        "--out=tuned.toml",
        "--pick=2",
    )
    listed = json.loads(run(*command, "--json").stdout)["nearest"][1]
    solved = affray.solve(affray.load("tuned.toml"))
    assert (solved.outcomes, solved.toll) == (listed["outcomes"], listed["toll"])
    saved = Path("tuned.toml").read_text()
    assert "already exists" in run(*command, status=2).stderr
    assert Path("tuned.toml").read_text() == saved


@pytest.mark.parametrize("example", examples())
def test_every_knob_of_an_example_turns_and_includes_its_present_value(example):
    scenario = affray.load(example)
    assert None not in standing(knob_grid(scenario))
    for knob in knobs_of(scenario):
        assert (
            scenario.vary({knob.key: knob.values[0]}).data != scenario.vary({knob.key: knob.values[-1]}).data
        )


def test_a_knob_that_the_file_leaves_at_its_default_still_turns():
    sheets = (
        'party = { name = "A", spheres = { Soma = 50 } }\nfoes = { name = "B", spheres = { Pneuma = 9 } }'
    )
    found = affray.balance(affray.loads(f'game = "dragons"\nconflict = "physical"\n{sheets}'), 1, effort=1)
    assert list(found.nearest[0].changes) == ["Soma of B"]


@pytest.mark.parametrize("game", TITLES)
def test_a_scenario_with_no_conflict_has_nothing_to_balance(game):
    with pytest.raises(affray.AffrayError, match="No conflict"):
        affray.balance(affray.loads(f'game = "{game}"'), 0.5)
