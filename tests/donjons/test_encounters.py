"""Lists of tasks brought to a table, and what the odds say of them."""

from random import Random

import pytest

import affray
from affray.games.donjons.game import GAME
from affray.scenarios.scenario import check
from tests.support import said

CLIMB = """
game = "donjons"
conflict = "tasks"
coming = ["Rifleman Tobit"]
tasks = [{ who = "Rifleman Tobit", deed = "Climb", attribute = "Thews", level = 1 }]
"""


def test_one_who_sits_a_list_out_acts_only_on_the_record(start):
    table = start("donjons")
    table.do("end")
    table.bring(affray.loads(CLIMB))
    assert table.position.bind("task", {}).who == "Rifleman Tobit"
    assert "Sergeant Maud is sitting out this list." in said(table.do("task Maud Thews"))
    assert "Sergeant Maud no longer sits it out." in said(table.do("plan Maud Thews"))
    assert not table.position.state.away


def test_a_game_with_no_choices_tells_of_no_play():
    solved = affray.solve(affray.load("donjons"), detail=True)
    assert solved.strategy == ()


def test_the_example_on_the_home_page_is_a_fair_trial():
    (stem,) = GAME.showcase
    assert 0.55 < affray.solve(affray.load(stem.replace("example", "donjons"))).outcomes["win"] < 0.85


@pytest.mark.parametrize("seed", range(4))
def test_a_list_is_passed_as_often_as_by_dice_thrown_from_the_book(seed):
    dice = Random(seed)
    tasks = [(dice.randint(2, 8), dice.randint(1, 2), dice.randint(1, 3)) for _ in range(1 + seed)]

    def passes(rating, level, rerolls):
        successes = sum(dice.randint(1, 6) >= 5 for _ in range(rating))
        return (
            successes + sum(dice.randint(1, 6) >= 5 for _ in range(min(rerolls, rating - successes))) >= level
        )

    party, listed = [], []
    for n, (rating, level, rerolls) in enumerate(tasks):
        party.append({"name": f"P{n}", "attributes": {"Thews": rating}, "trades": {"Smith": rerolls}})
        listed.append({"who": f"P{n}", "attribute": "Thews", "level": level, "trade": "Smith"})
    solved = affray.solve(
        check({"game": "donjons", "conflict": "tasks", "party": party, "tasks": listed}, "test")
    )
    thrown = sum(all(passes(*task) for task in tasks) for _ in range(4_000)) / 4_000
    assert solved.outcomes["win"] == pytest.approx(thrown, abs=0.025)
