"""Ordinary and random play: the arrays against the real rules, and both against knights scripted from the book."""

from random import Random

import numpy as np
import pytest

import affray
from affray.analysis.simulate import Simulation
from affray.games.medievalien.game import GAME
from affray.medievalien import Attack, Rescue, Tend
from affray.scenarios.scenario import check
from tests.medievalien.by_the_book import Knights
from tests.medievalien.tables import HUNTING, SHOWDOWN, play, state


def scenario(conflict, sheets, size, tactics="full", **keys):
    """`size` is the Lethality, or the number of opponents."""
    party = [{"name": f"K{n}", "attributes": dict(zip("ABC", s, strict=False))} for n, s in enumerate(sheets)]
    foes = (
        [{"name": f"Wolf {n}"} for n in range(size)]
        if conflict == "combat"
        else [{"name": "X", "lethality": size}]
    )
    data = {"game": "medievalien", "conflict": conflict, "party": party, "foes": foes, "tactics": tactics}
    return check(data | keys, "test")


def simulated(subject, policy="simple", runs=10_000):
    return affray.simulate(subject, policy=policy, runs=runs, seed=1, workers=1)


def near(sample, mean):
    return abs(np.mean(sample) - mean) <= 3.5 * np.std(sample) / len(sample) ** 0.5 + 0.02


@pytest.mark.parametrize("seed", range(12))
def test_ordinary_play_wins_and_falls_as_often_as_knights_scripted_from_the_book(seed):
    dice, conflict = Random(seed), ("showdown", "combat", "hunt")[seed % 3]
    sheets = [[dice.randint(1, 4) for _ in "ABC"] for _ in range(1 + seed % 5)]
    helpers, lethality, surprise = dice.choice([1, 4]), dice.randint(4, 7), dice.random() < 0.5
    clues = max(0, lethality - min(helpers, len(sheets) - 1) - dice.randint(0, 2))
    wolves, ahead = dice.randint(6, 9) * len(sheets), dice.choices("ABC", k=lethality)
    size, keys, script = {
        "showdown": (
            lethality,
            {"clues": clues, "surprise": surprise},
            lambda knights: knights.fight(len(sheets) + lethality, clues - lethality, surprise),
        ),
        "combat": (wolves, {}, lambda knights: knights.fight(wolves, 0)),
        "hunt": (
            lethality,
            {"conflicts": [{"attribute": name} for name in ahead], "seals_broken": 2},
            lambda knights: knights.hunt(ahead, lethality, 3),
        ),
    }[conflict]
    fight = scenario(conflict, sheets, size, rulings={"helpers": helpers}, **keys)
    parties = [Knights([dict(zip("ABC", s, strict=True)) for s in sheets], helpers, dice) for _ in range(700)]
    won, ordinary = [script(each) for each in parties], simulated(fight)
    assert near(won, ordinary.outcomes["win"])
    assert near([each.fell for each in parties], ordinary.any_out)
    assert ordinary.outcomes["win"] >= simulated(fight, "random", 1_000).outcomes["win"]


TRIO = [(2, 1), (2,), (1, 1)]
CASES = {
    "showdown": scenario("showdown", TRIO, 2, clues=1, surprise=True, rulings={"helpers": 1}),
    "tended-again": scenario("showdown", TRIO, 2, clues=1, rulings={"critical_hits": 2}),
    "tended-for-a-turn": scenario("showdown", TRIO, 2, "tend", clues=2, rulings={"tending": "turn"}),
    "chokepoint": scenario("showdown", TRIO, 2, clues=2, zones="Yard; Gate #Chokepoint"),
    "combat-at-a-chokepoint": scenario("combat", TRIO, 3, zones="Gate #Chokepoint"),
    "hunt": scenario("hunt", TRIO[::2], 3, conflicts=[{"attribute": "A"}] * 3, seals_broken=3),
}


def agree(position, policy):
    simulation = Simulation(position, policy)
    played, (_, arrays) = simulation.by_engine(120, 1), simulation.play(0, 10_000, 1, keep=True)
    assert simulation.on_arrays
    for part in ("won", "length", "any_out"):
        assert near(getattr(played, part), np.mean(getattr(arrays, part))), part
    for name, amounts in played.toll.items():
        assert near(amounts, np.mean(arrays.toll[name])), name


@pytest.mark.parametrize("case", CASES)
def test_ordinary_play_on_arrays_is_that_of_the_real_rules(case):
    agree(CASES[case].position, "simple")


@pytest.mark.parametrize("case", ["showdown", "chokepoint", "tended-for-a-turn"])
def test_random_play_on_arrays_is_that_of_the_real_rules(case):
    agree(CASES[case].position, "random")


def test_a_friend_is_tended_once_and_the_arrays_know_it_in_mid_fight(start):
    table = start(SHOWDOWN + 'tactics = "tend"', tending="turn")
    play(table, "pass", "attack Vigor", "1", ">")
    assert GAME.ordinary_move(state(table)) == Tend(who="Ada", patient="Bors")
    play(table, "tend", "attack Vigor", "1", ">")
    assert isinstance(GAME.ordinary_move(state(table)), Attack)
    agree(table.position, "simple")


def test_nobody_is_tended_when_the_xeno_is_a_hit_from_falling(start):
    table = start(SHOWDOWN + 'tactics = "full"')
    play(table, "pass", "attack Vigor", "1", ">", "overrule what='Moth hits' to=3")
    assert isinstance(GAME.ordinary_move(state(table)), Attack)


def test_ordinary_play_ends_a_fight_in_which_free_tending_could_go_on_for_ever():
    hopeless = scenario("showdown", [(2, 2)] * 5, 7, rulings={"empty_pool": "fail", "tending": "turn"})
    ordinary = simulated(hopeless, runs=100)
    assert (ordinary.outcomes["lose"], ordinary.lengths) == (1, {25: 1})


def test_frail_knights_with_dice_to_spare_do_better_than_at_random():
    horde = scenario("combat", [(1, 1, 1)] * 5, 20)
    assert simulated(horde, runs=500).outcomes["win"] > simulated(horde, "random", 500).outcomes["win"] + 0.3


@pytest.mark.parametrize("case", ["tended-again", "hunt"])
def test_best_play_counts_a_knight_who_fell_and_was_tended(case):
    simulation = Simulation(CASES[case].position, "best")
    _, arrays = simulation.play(0, 4_000, 1, keep=True)
    assert arrays.any_out.mean() > np.any(list(arrays.out.values()), axis=0).mean() + 0.005
    assert near(simulation.by_engine(40, 1).any_out, arrays.any_out.mean())


@pytest.mark.parametrize("case", CASES)
def test_the_rule_of_thumb_is_short_and_speaks_only_of_the_tactics_in_force(case):
    full, plain = (
        GAME.analyst().rule_of_thumb(CASES[case].position.with_tactics(each).state)
        for each in ("full", "plain")
    )
    assert len(plain) < len(full) <= 5
    assert not any(word in " ".join(plain) for word in ("assist", "tended"))


def test_between_conflicts_the_fallen_are_tended_and_no_seal_is_spent(start):
    table = start(HUNTING)
    play(table, "conflict Ada Fervor", "1 1 1", ">", "conflict Bors Vigor", "1", ">")
    assert GAME.respite(state(table)) == Tend(who="Ada", patient="Bors")
    play(table, "overrule what='Ada fatigue Vigor' to=2")
    assert GAME.respite(state(table)) == Rescue(patient="Ada")
    play(table, "rescue Ada", "tend")
    assert GAME.respite(state(table)) is None
    assert state(table).knight("Ada").fatigued


def test_ordinary_plays_next_move_is_a_sentence_with_its_actor():
    told = [affray.solve(CASES[case], policy="simple").best_text for case in ("tended-again", "hunt")]
    assert told[0].startswith("K0 attacks with A, assisted by K1 and K2")
    assert told[1].startswith("K0 takes the next Conflict and seeks a Clue, assisted by K1")
