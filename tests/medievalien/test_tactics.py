"""Fights and hunts under tactics, held to the default analyst, to a model checker's figures and to real play."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.random import default_rng

import affray
from affray.analysis.default_analyst import solve_exactly
from affray.analysis.simulate import Simulation
from affray.analysis.solve import solve_position
from affray.games.medievalien.game import MedievAlienGame
from affray.games.medievalien.rules.turns import next_turn
from affray.games.medievalien.solver.fight_plan import FightPlan, solve_fight
from affray.games.medievalien.solver.terms import terms_of
from affray.kit.solving import Policies
from affray.medievalien import Attack, NextConflict, Pass, Rulings, Tend
from affray.scenarios.scenario import check
from benchmarks.medievalien import showdown
from tests.medievalien.tables import HUNTING, SHOWDOWN, Perverse, play, state
from tests.support import by_engine

MIXES = [list(mix) for size in (1, 2, 3) for mix in combinations(("assist", "tend", "pass"), size)]
RULINGS = st.fixed_dictionaries(
    {
        "empty_pool": st.sampled_from(["lowest", "lower_of_two", "one_die", "fail"]),
        "critical_hits": st.integers(1, 2),
        "tending": st.sampled_from(["conflict", "turn"]),
        "helpers": st.integers(1, 2),
    }
)
TRIO = showdown(knights=3, lethality=4, clues=2)
HUNT = HUNTING + 'conflict = "hunt"\nconflicts = [{ attribute = "Fervor" }, { attribute = "Vigor" }]'


def small(*sheets, conflict="showdown", **keys):
    party = [
        {"name": f"K{seat}", "attributes": dict(zip("AB", s, strict=False))} for seat, s in enumerate(sheets)
    ]
    foes = (
        [{"name": "Wolf"}, {"name": "Boar"}] if conflict == "combat" else [{"name": "Xeno", "lethality": 2}]
    )
    return check({"game": "medievalien", "conflict": conflict, "party": party, "foes": foes, **keys}, "test")


def agrees(position):
    """The solution and the first advice are the default analyst's, which knows only the real rules."""
    win = solve_exactly(position).outcomes["win"]
    plan = position.game.analyst().plan(position.state)
    assert plan.solution(position.state).outcomes["win"] == pytest.approx(win, abs=1e-8)
    assert plan.advice(position.state, None).ranked[0].win == pytest.approx(win, abs=1e-8)


@pytest.mark.parametrize("tactics", MIXES, ids="+".join)
@settings(max_examples=2)
@given(rulings=RULINGS.filter(lambda each: each["empty_pool"] != "lowest" or each["tending"] == "turn"))
def test_every_mix_equals_the_default_analyst(tactics, rulings):
    agrees(small((2, 1), (1,), clues=1, rulings=rulings, tactics=tactics).position)


@pytest.mark.parametrize(
    "scenario",
    [
        small((1,), (1,), (1,), conflict="combat", tactics="assist,tend"),
        small((2,), (1, 1), surprise=True, surprise_disadvantage=True, clues=1, tactics="assist,tend"),
        small((2,), (1, 1), surprise=True, clues=1, tactics="full"),
        small((2,), (1,), tactics="full", rulings={"empty_pool": "fail", "tending": "turn", "helpers": 0}),
        small((2,), (1,), clues=1, tactics="assist", zones=["Stair #Chokepoint", "Roof"]),
        small(
            (2,), (1,), conflict="hunt", conflicts=[{"attribute": "A"}], rulings={"seals": 1}, tactics="tend"
        ),
        small(
            (2,), (1,), conflict="hunt", conflicts=[{"attribute": "A"}], rulings={"seals": 2}, tactics="full"
        ),
    ],
    ids=["combat", "surprise", "surprise-full", "endless", "chokepoint", "hunt-ko-at-last-seal", "hunt"],
)
def test_each_kind_of_conflict_equals_the_default_analyst(scenario):
    agrees(scenario.position)


def test_a_knight_who_starts_ko_or_fights_with_one_attribute_equals_the_default_analyst():
    changes = {"party.0.fights_with": ["B"], "party.1.fatigue": {"A": 1}}
    agrees(small((2, 2), (1,), clues=1, tactics="tend").vary(changes).position)


def test_a_tag_that_stays_invoked_on_the_whole_field_counts_in_the_odds(start):
    table = start(SHOWDOWN.replace("Fervor = 3, Vigor = 2", "Fervor = 2"))
    before = affray.solve(table).outcomes["win"]
    play(table, "tag Winter", "invoke #Winter")
    assert affray.solve(table).outcomes["win"] < before - 0.1
    agrees(table.position)


def test_the_fast_solver_follows_a_house_rule_under_which_more_dice_are_not_better():
    class Game(MedievAlienGame):
        rulings = Perverse

    position = small((2, 2), (1,), clues=1).position
    agrees(replace(position, game=Game(), state=replace(position.state, rulings=Perverse())))


def house(failure=1, **hits):
    class House(Rulings):
        def fatigue_for_failure(self):
            return failure

        def hits_for(self, result):
            return hits.get(result, super().hits_for(result))

    return House


def under(rules, position):
    game = type("House", (MedievAlienGame,), {"rulings": rules})()
    rulings = rules(**vars(position.state.rulings))
    return replace(position, game=game, state=replace(position.state, rulings=rulings))


HOUSES = {
    "clean 2": house(clean=2),
    "clean 2, critical 9": house(clean=2, critical=9),
    "cost 0": house(cost=0),
    "cost 2": house(cost=2),
    "failure 2": house(failure=2),
}
ONE_CONFLICT = {"conflict": "hunt", "conflicts": [{"attribute": "A"}], "rulings": {"seals": 1}}
CONFLICTS = {
    "plain": small((3, 2), (1,), clues=2),
    "many dice": small((2, 2), clues=9),
    "surprise": small((3,), (2,), surprise=True, clues=1, tactics="assist,tend"),
    "full": small((2,), (2,), clues=1, tactics="full"),
    "hunt": small((2,), (3,), clues=1, **ONE_CONFLICT),
}


@pytest.mark.parametrize("rules", HOUSES)
@pytest.mark.parametrize("conflict", CONFLICTS)
def test_a_house_rule_on_hits_or_on_a_failure_is_solved(rules, conflict):
    position = under(HOUSES[rules], CONFLICTS[conflict].position)
    agrees(position)
    solved, runs = solve_position(position), 20_000
    assert solved.method == "exact"
    assert solved.outcomes != affray.solve(CONFLICTS[conflict]).outcomes
    played = Simulation(position).play(0, runs, 1)[0]
    assert played.outcomes["win"] / runs == pytest.approx(solved.outcomes["win"], abs=0.015)
    assert played.length == pytest.approx(solved.length, rel=0.05)


@pytest.mark.parametrize("tactics", ["plain", "tend"])
def test_ordinary_play_on_arrays_marks_and_scores_as_the_house_rule_says(tactics):
    position = under(house(failure=2, clean=2), small((3, 2), (2,), clues=1, tactics=tactics).position)
    simulation = Simulation(position, "simple")
    fast, slow = simulation.play(0, 20_000, 1, keep=True)[1], simulation.by_engine(300, 1)
    assert simulation.on_arrays
    for ours, theirs in ((fast.won, slow.won), (fast.toll["Fatigue"], slow.toll["Fatigue"])):
        assert np.mean(ours) == pytest.approx(np.mean(theirs), abs=4 * np.std(ours) / 300**0.5)


@pytest.mark.parametrize("rules", [house(failure=0), house(clean=0)])
def test_a_rule_that_lets_an_attack_change_nothing_is_left_to_the_default_analyst(rules):
    position = under(rules, small((2,), clues=3).position)
    assert position.game.analyst().plan(position.state) is None
    assert solve_position(position).outcomes == pytest.approx(solve_exactly(position).outcomes)


@pytest.mark.parametrize(
    ("marks", "told", "where"), [(2, "2 Fatigue on", "rolled"), (0, "No Fatigue on", "none")]
)
def test_one_roll_tells_what_the_house_rule_makes_a_failure_cost(marks, told, where):
    rolled = affray.medievalien.roll(1, faces="2", rulings=house(failure=marks)())
    assert (told in rolled.events[-1].text, rolled.fatigue) == (True, where)


@pytest.mark.parametrize(
    ("standing", "acted", "turn", "before"),
    [(0b111, 0b001, 0b010, 0b001), (0b101, 0b001, 0b100, 0b001), (0b011, 0b111, 0b001, 0)],
)
def test_the_turn_passes_over_the_fallen_and_comes_round(standing, acted, turn, before):
    assert next_turn(standing, acted) == (turn, before)


@pytest.mark.parametrize("knights", [7, 8, 63, 70])
def test_ordinary_play_on_arrays_gives_a_company_of_any_size_its_turns(knights):
    company = small(*[(1,)] * knights, conflict="combat", tactics="pass", rulings={"empty_pool": "fail"})
    table = company.position.state
    doomed = replace(table, season=("#Storm",), invoked={"#Storm": -1})
    played = Simulation(replace(company.position, state=doomed), "simple").play(0, 5, 1)[0]
    assert (played.length, played.outcomes["lose"]) == (knights, 5)


@pytest.mark.parametrize(
    ("tactics", "rulings", "win"),
    [
        ("assist", {}, 0.99853184614),
        ("assist", {"helpers": 1}, 0.90809957439),
        ("assist", {"assist": "narration"}, 0.24865087448),
        ("tend", {}, 0.2800754),
        ("full", {}, 0.9997191),
    ],
)
def test_three_knights_win_as_often_as_the_model_checker_storm_says(tactics, rulings, win):
    solved = affray.solve(TRIO.vary(rulings), tactics=tactics)
    assert (solved.method, solved.outcomes["win"]) == ("exact", pytest.approx(win, abs=1e-6))


def test_more_tactics_never_lower_the_chance():
    scenario = TRIO.vary({"clues": 1, "helpers": 1})
    wins = {frozenset(m): affray.solve(scenario, tactics=m or "plain").outcomes["win"] for m in [[], *MIXES]}
    assert all(wins[fewer] <= wins[more] + 1e-9 for fewer in wins for more in wins if fewer < more)


def test_the_largest_showdown_is_exact_under_full_tactics():
    solved = affray.solve(showdown(clues=0), tactics="full")
    assert solved.method == "exact"
    assert 0 < affray.solve(showdown(clues=0)).outcomes["win"] < solved.outcomes["win"] < 1


def test_good_play_past_the_budget_is_near_the_best_and_below_its_own_bound():
    table = TRIO.position.with_tactics("tend").state
    analyst, relaxed = TRIO.position.game.analyst(), solve_fight(terms_of(table), quick=True)
    runs = analyst.batch(table, Policies("good", "good"), FightPlan(relaxed))(4_000, default_rng(1))
    assert not relaxed.best
    assert 0.277 < (runs.won - runs.luck).mean() < 0.2805 < relaxed.win(terms_of(table))


@pytest.mark.parametrize(("text", "tactics"), [(SHOWDOWN, "full"), (SHOWDOWN, "tend"), (HUNT, "full")])
def test_the_real_rules_played_by_advice_win_as_often_and_last_as_long_as_solved(text, tactics):
    scenario = affray.loads(text).vary({"clues": 1, "foes.0.lethality": 3, "seals": 2})
    solved = affray.solve(scenario, tactics=tactics)
    played = by_engine(scenario.position.with_tactics(tactics), "best", 100, 1)
    win = solved.outcomes["win"]
    assert sum(played.won) / 100 == pytest.approx(win, abs=3 * (win * (1 - win) / 100) ** 0.5 + 0.01)
    assert sum(played.length) / 100 == pytest.approx(solved.length, rel=0.15)
    sampled = affray.simulate(scenario, tactics=tactics, runs=20_000, seed=1)
    assert sampled.outcomes["win"] == pytest.approx(win, abs=2 * sampled.error)
    assert sampled.toll == pytest.approx(solved.toll, rel=0.05, abs=0.04)


def test_advice_ranks_every_move_that_the_tactics_allow_with_helpers_and_reasons(start):
    table = start(SHOWDOWN)
    play(table, "join Cei", "pass", "attack Vigor", "1", ">")
    advice = affray.advise(table, tactics="full")
    assert {type(each.move) for each in advice.ranked} == {Attack, Tend, Pass}
    tending = next(each for each in advice.ranked if isinstance(each.move, Tend))
    assert (tending.label, tending.move.helpers) == (
        "Cei tends Bors with Fervor 3, assisted by Ada",
        ("Ada",),
    )
    assert tending.reason.startswith("4d6: Bors is back up to fight and assist 93.8% of the time")
    assert all(each.reason for each in advice.ranked)
    assert "tending those who are KO" not in advice.ignored


def test_best_play_is_told_in_a_few_sentences():
    plain, team = (affray.solve(TRIO.vary({"clues": 0}), tactics=t, detail=True) for t in ("plain", "full"))
    assert "tending" not in " ".join(plain.strategy)
    assert team.strategy[0] == "Assist every roll: the others add up to 2 Advantages."
    assert "on a 1, since tending undoes a KO" in team.strategy[2]


def test_advice_does_not_pass_for_ever_at_a_chokepoint(start):
    table = start(SHOWDOWN + 'zones = ["Stair #Chokepoint"]\ntactics = "full"')
    play(table, "pass", "attack", "1 1", ">")
    played = Simulation(table.position, "best").by_engine(10, 1)
    assert max(played.length) < 100


def test_each_player_in_a_hunt_gets_advice_for_their_own_knight(start):
    table = start(HUNT)
    for who, other in (("Ada", "Bors"), ("Bors", "Ada")):
        moves = [each.move for each in affray.advise(table, tactics="full", who=who).ranked]
        assert NextConflict(who=who, clue=True, helpers=(other,)) in moves


def test_a_hunt_leaves_those_at_home_out_of_its_odds_and_its_showdown(start):
    table, alone = start(HUNT), affray.solve(affray.loads(HUNT)).outcomes["win"]
    play(table, "join Cei")
    riding = replace(state(table), hunt=replace(state(table).hunt, knights=("Ada", "Bors")))
    position = replace(table.position, state=riding)
    assert position.game.analyst().plan(riding).solution(riding).outcomes["win"] == pytest.approx(alone)
    assert position.begin(position.bind("showdown", {}), 1)[0].state.combat.order == ("Ada", "Bors")


def test_a_renamed_knight_keeps_their_turn_their_place_and_their_open_roll(start):
    table = start(SHOWDOWN)
    play(table, "zones 2", "move Ada Far", "attack", "rename Ada to=Adela", "6 6 6")
    assert (state(table).combat.acted, state(table).places) == (("Adela",), {"Adela": "Far"})
