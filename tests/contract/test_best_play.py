"""What `solve` promises is what following the advice brings, in every game."""

from itertools import combinations

import pytest

import affray
from affray.analysis.subjects import Supposed, under_way
from affray.dice.sources import Dice
from affray.dice.weights import half_width
from affray.games import TITLES
from affray.kit.essence import frozen
from affray.kit.prompts import Answer, Roll
from tests.support import TESTS

pytestmark = pytest.mark.parametrize("game", TITLES)

RUNS = 120


def teamwork(game):
    """Small, and far from certain either way. Where the game has tactics, they move it a long way."""
    return affray.load(TESTS / "contract" / "teamwork" / f"{game}.toml")


class Advised:
    """Asks once for each position, since the same ones come up in run after run."""

    def __init__(self):
        self._advisor, self._given = affray.Advisor(), {}

    def first(self, position):
        key = frozen((position.state, position.open))
        if key not in self._given:
            self._given[key] = self._advisor.advise(Supposed(position)).ranked[0]
        return self._given[key]


def played_by_advice(position, advisor, dice):
    """The referee's own steps, with every move and choice as the advice ranks it first."""
    while position.open or under_way(position):
        asked = position.ask(1) if position.open else None
        if isinstance(asked, Roll):
            position, _ = position.answer(1, Answer(tuple(dice.roll(hand.dice) for hand in asked.hands)))
        elif asked:
            tactical = (asked.tactical or asked.answers) and under_way(position)
            first = advisor.first(position) if tactical else None
            position, _ = position.answer(
                1, Answer(picks=first.picks if first and not first.move else asked.default)
            )
        else:
            position, _ = position.begin(position.check(advisor.first(position).move), 1)
    return position.outcome


def test_play_by_the_advice_wins_as_often_as_solve_said(game):
    position = teamwork(game).position.with_tactics("full")
    solved, advisor, dice = affray.solve(Supposed(position)), Advised(), Dice(1)
    wins = sum(played_by_advice(position, advisor, dice) == "win" for _ in range(RUNS))
    slack = 1.5 * half_width(wins, RUNS) + solved.error
    assert wins / RUNS == pytest.approx(solved.outcomes["win"], abs=slack)
    if position.game.tactics:
        assert abs(wins / RUNS - affray.solve(teamwork(game)).outcomes["win"]) > slack


def test_what_affray_plays_is_what_advice_ranked_first(game, campaigns):
    campaign = campaigns.start(teamwork(game).vary({"tactics": "full"}), seed=1)
    position, first = campaign.position, affray.advise(campaign).ranked[0].move
    told = position.begin(position.check(first), 1)[1]
    assert [event.text for event in affray.autoplay(campaign, exchanges=1)][: len(told)] == [
        e.text for e in told
    ]
    assert campaign.entries(50)[1].command["verb"] == first.verb


def test_more_tactics_for_the_party_never_lower_its_chance(game):
    scenario = teamwork(game)
    own = [tactic.name for tactic in scenario.position.game.tactics if not tactic.foes]
    mixes = [mix for size in range(len(own) + 1) for mix in combinations(own, size)]
    solved = {mix: affray.solve(scenario, tactics=mix) for mix in mixes}
    assert [each.tactics for each in solved.values()] == mixes
    for fewer, more in combinations(mixes, 2):
        if set(fewer) < set(more):
            slack = solved[fewer].error + solved[more].error + 1e-12
            assert solved[more].outcomes["win"] >= solved[fewer].outcomes["win"] - slack, (fewer, more)
