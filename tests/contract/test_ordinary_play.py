"""No figure rests on a side that throws the fight: over random parties and lopsided foes, in every game."""

import random
import re
from functools import cache

import pytest

import affray
from affray.analysis import simulation
from affray.analysis.briefing import cautions
from affray.analysis.policies import ORDINARY, rule_of_thumb
from affray.analysis.solve import solve_position
from affray.games import TITLES
from affray.kit.solving import Policies
from affray.scenarios.encounters import for_a_new_table
from affray.scenarios.reading import examples
from affray.scenarios.scenario import check
from affray.web.routes.games import showcase
from tests.support import ROOT, run


def dawn(draw, size):
    def pool():
        return " ".join(draw.choice(["d6", "d8", "d8", "d10"]) for _ in range(draw.randint(2, 4)))

    party = [{"pool": pool(), "cp": draw.randint(0, 3)} for _ in range(size)]
    boss = {"kind": "boss", "dice": f"{min(6, size + 1)}d{draw.choice([8, 10])}"}
    mob = {"kind": "mob", "dice": f"{draw.randint(3, 5)}d6"}
    return "fight", party, draw.choice([[boss], [mob, {"pool": pool()}], [boss, mob]])


def dragons(draw, size):
    def dragon(soma):
        return {"spheres": {"Soma": soma}, "sources": ["Spell"] * draw.randint(0, 1)}

    boss, whelps = (
        [dragon(size * draw.randint(40, 80))],
        [dragon(draw.randint(20, 35)) for _ in range(size + 1)],
    )
    party = [dragon(draw.randint(40, 60)) for _ in range(size)]
    return "physical", party, draw.choice([boss, whelps, [dragon(size * 35), whelps[0]]])


def donjons(draw, size):
    return "tasks", [{"attributes": {"Thews": draw.randint(1, 6)}} for _ in range(size)], []


def medievalien(draw, size):
    party = [{"attributes": {name: draw.randint(1, 3) for name in ("Fervor", "Vigor")}} for _ in range(size)]
    return "showdown", party, [{"lethality": draw.randint(2, 4)}]


def skirmish(draw, size):
    party = [{"hp": draw.randint(2, 4), "damage": "d4"} for _ in range(min(size, 3))]
    return True, party, [{"hp": 3 * len(party), "armour": draw.randint(8, 16), "damage": "d4"}]


def fight(game, size):
    draw = random.Random(f"{game.__name__} {size}")
    conflict, party, foes = game(draw, size)
    keys = {
        side: [{"name": f"{side} {place}", **sheet} for place, sheet in enumerate(sheets)]
        for side, sheets in (("party", party), ("foes", foes))
    }
    more = {
        donjons: {
            "tasks": [{"who": each["name"], "attribute": "Thews", "level": 1} for each in keys["party"]]
        },
        medievalien: {"rulings": {"helpers": 1}, "clues": draw.randint(0, 3)},
    }
    data = {"game": game.__name__, "conflict": conflict, "tactics": "full", **keys, **more.get(game, {})}
    return check(data, "a random fight").position


@pytest.mark.parametrize("size", range(1, 6))
@pytest.mark.parametrize("game", [dawn, dragons, donjons, medievalien, skirmish])
def test_no_side_gains_by_its_rule_of_thumb_and_that_beats_chance(game, size, monkeypatch):
    monkeypatch.setenv("AFFRAY_PLUGINS", str(ROOT / "examples" / "games"))
    position = fight(game, size)
    monkeypatch.setattr(simulation, "Planner", cache(simulation.Planner))  # one plan serves every pairing

    @cache
    def solved(*policies):
        return solve_position(position, Policies(*policies), share=0.02 if "random" in policies else 0.1)

    def no_higher(one, other):
        slack = 1.5 * (solved(*one).error + solved(*other).error)
        return solved(*one).outcomes["win"] <= solved(*other).outcomes["win"] + slack

    assert no_higher(("simple", "best"), ("best", "best"))
    assert no_higher(("best", "best"), ("best", "simple"))
    if game is not skirmish:  # a plug-in's rule of thumb is only its first move
        assert no_higher(("random", "simple"), ("simple", "simple"))
        assert no_higher(("simple", "simple"), ("simple", "random"))
    assert solved("simple", "simple").outcomes["draw"] < 0.2
    assert len(rule_of_thumb(position)) <= 5


def test_a_plug_ins_first_move_is_owned_to_be_worse_than_chance(monkeypatch):
    monkeypatch.setenv("AFFRAY_PLUGINS", str(ROOT / "examples" / "games"))
    golem = {"name": "Golem", "hp": 30, "armour": 16, "bonus": 0, "damage": "d4"}
    mage = {"name": "Mage", "hp": 2, "armour": 5, "bonus": 8, "damage": "d10"}
    party = [{"name": name, "hp": 20, "damage": "d10"} for name in ("Ann", "Bo")]

    def told(*foes):
        position = check({"game": "skirmish", "conflict": True, "party": party, "foes": foes}, "it").position
        return " ".join(
            cautions(position, solve_position(position, ORDINARY, share=0.1), ORDINARY, unchosen=False)
        )

    assert "at random does better" in told(golem, mage)
    assert "at random" not in told(mage, golem)


def test_an_easy_fights_next_move_is_ordinary_plays(tmp_path):
    easy = affray.load("medievalien").vary({"foes.0.lethality": 2, "clues": 3, "tactics": "full"})
    (tmp_path / "easy.toml").write_text(easy.to_toml(), "utf-8")
    printed = run("solve", "easy.toml", cwd=tmp_path).stdout
    assert re.search(r"Next move: .* attacks .*\(in ordinary play\)", printed)


@pytest.mark.parametrize("game", TITLES)
def test_the_examples_on_the_home_page_are_fair_fights_at_a_new_table(game):
    for name in set(showcase(game)) & examples().keys():
        scenario = for_a_new_table(affray.load(name))
        solved = affray.solve(scenario, tactics=scenario.file.tactics or "full", policy="simple")
        assert 0.55 <= solved.outcomes["win"] <= 0.85, name
