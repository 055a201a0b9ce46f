"""Best and good play from the rules alone."""

from dataclasses import replace

import pytest

import affray
from affray.analysis.default_analyst import good_play as good
from affray.analysis.default_analyst import solve_exactly
from affray.analysis.default_analyst.best_play import BestPlay
from affray.analysis.default_analyst.graph import Budget
from affray.analysis.planner import Planner
from affray.analysis.simulate import Simulation
from affray.analysis.subjects import Supposed
from affray.kit.essence import frozen
from affray.kit.solving import OutOfReach
from tests.default_analyst.race import Dash, Keep, Race, Runner, ahead, alone, race


def test_one_side_with_no_cycle_is_exact():
    solved = affray.solve(race(6))
    assert (solved.method, solved.outcomes["win"]) == ("exact", pytest.approx(alone(6), abs=1e-14))
    assert solved.out == {"Hare": pytest.approx(1 - alone(6))}


def test_the_spread_of_lengths_is_exact():
    assert affray.solve(race(1)).lengths == pytest.approx({1: 2 / 3, 2: 2 / 9, 3: 1 / 9})


@pytest.mark.parametrize(("hare", "hound"), [(1, 1), (7, 4), (5, 9)])
def test_two_sides_that_come_round_are_bounded(hare, hound):
    solved = solve_exactly(race(hare, hound).position)
    assert solved.method == "bounded"
    assert abs(solved.outcomes["win"] - ahead(hare, hound)) <= solved.error < 1e-10
    assert sum(solved.lengths.values()) == pytest.approx(1)


def test_a_party_that_may_wait_for_ever_still_plays_to_win():
    solved = affray.solve(race(12), tactics="full")
    assert solved.outcomes == pytest.approx({"win": alone(12), "lose": 1 - alone(12), "draw": 0})
    assert (alone(12) < 0.5, solved.best["verb"], solved.tactics) == (True, "dash", ("wait",))


def test_two_sides_that_each_do_better_to_wait_draw():
    class Backwards(Race):
        def outcome(self, track):
            return {"win": "lose", "lose": "win"}.get(super().outcome(track))

    solved = affray.solve(race(1, 1, Backwards()), tactics="wait")
    assert (solved.outcomes["draw"], solved.length, solved.best["verb"]) == (1, None, "wait")


def test_advice_is_each_side_s_own_and_reaches_into_an_exchange():
    position = race(7, 4).position
    theirs = affray.advise(Supposed(replace(position, state=replace(position.state, turn="Hound"))))
    assert (theirs.who, theirs.win, theirs.left_out) == ("Hound", pytest.approx(ahead(4, 7)), ("wait",))
    choosing = affray.advise(Supposed(replace(position, open={1: Keep(steps=1)})))
    assert [(each.picks, each.win) for each in choosing.ranked] == [
        (("two",), pytest.approx(1 - ahead(4, 5))),
        (("keep",), pytest.approx(1 - ahead(4, 6))),
    ]
    with pytest.raises(affray.AffrayError, match="not Hound's move"):
        affray.advise(race(7, 4), who="hound")


def test_one_solution_covers_later_states_and_no_other_sheet():
    position = race(7, 4).position
    planner, state = Planner(position.game), position.state
    plan = planner.plan(state)
    assert planner.plan(replace(state, characters={**state.characters, "Hare": Runner(to_go=2)})) is plan
    assert planner.plan(replace(state, characters={**state.characters, "Hare": Runner(to_go=8)})) is not plan


def test_array_play_agrees_with_the_solution():
    solved, played = affray.solve(race(7, 4)), affray.simulate(race(7, 4), runs=50_000, seed=1, workers=1)
    assert abs(played.outcomes["win"] - solved.outcomes["win"]) < 1.5 * played.error
    assert played.length == pytest.approx(solved.length, rel=0.01)


@pytest.mark.parametrize("budget", [Budget(500), Budget(points=50)])
def test_each_budget_stops_the_search(budget):
    position = race(9, 9).position
    with pytest.raises(OutOfReach):
        BestPlay(position.game, position.state, budget)


def test_past_its_budget_it_samples_good_play_and_says_so(monkeypatch):
    monkeypatch.setattr(Planner.__init__, "__defaults__", (0,))
    monkeypatch.setattr(good.GoodPlay, "runs", lambda *_: 400)
    solved = affray.solve(race(8))
    simple = affray.simulate(race(8), runs=400, seed=1, policy="simple", workers=1)
    assert (solved.method, solved.policy) == ("sampled", "good")
    assert "So this is a sample, of good play" in solved.assumptions[0]
    assert solved.outcomes["win"] - solved.error < alone(8)
    assert solved.outcomes["win"] > alone(8) - 0.06
    assert solved.error < simple.error * 0.8


def test_a_true_estimate_takes_the_luck_out_of_a_sample(monkeypatch):
    def true_value(track):
        return alone(track.characters["Hare"].to_go, track.falls)

    monkeypatch.setattr("affray.analysis.default_analyst.good_play.ValueRegression", lambda *_: true_value)
    position = race(8).position.with_tactics("wait")
    total = Simulation(position, "best", Planner(position.game, 0)).tally(100, 3)
    outcomes, error = total.less_luck()
    assert outcomes["win"] == pytest.approx(alone(8), abs=1e-9)
    assert error < total.counted()[1] / 4


def test_a_key_tells_apart_what_differs_and_only_that():
    assert frozen(race(3, 2).position.state) == frozen(race(3, 2).position.state)
    differing = [{"a": 1}, {"a": 2}, {"b": 1}, [[1], 2], [1, [2]], Keep(steps=3), Dash(who="", need=3), None]
    assert len({frozen(each) for each in differing}) == len(differing)
