"""Best play over every position that the real rules can reach."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import inf
from typing import Any, Generic

import numpy as np
from numpy.random import Generator

from affray.analysis.default_analyst.chain import Chain
from affray.analysis.default_analyst.graph import Budget, Graph
from affray.analysis.default_analyst.toll import Reckoning, reckon, standing_party
from affray.analysis.default_analyst.values import Floats, Values
from affray.analysis.default_analyst.walk import (
    LONGEST,
    Point,
    answers,
    branches,
    party_picks,
    pick_label,
)
from affray.engine.position import Position
from affray.kit.game import Game
from affray.kit.move_fields import describe, move_to_json
from affray.kit.moves import Exchange
from affray.kit.prompts import Choice
from affray.kit.references import actor_of
from affray.kit.solving import Advice, Batch, Method, OutOfReach, Plan, Ranked, Runs, Solution
from affray.kit.state import S


def assumptions(two_sided: bool) -> tuple[str, ...]:
    played = (
        "Both sides play their best. Endless play is a draw, worth half a win to each."
        if two_sided
        else "The party plays its best."
    )
    return (
        played,
        "Every move that the game puts forward is tried, by its real rules. Other choices take their default.",
    )


class _Tree(Generic[S]):
    """A graph with its values."""

    def __init__(self, game: Game[S], start: Point[S], budget: Budget) -> None:
        self.graph = Graph(game, start, budget)
        self.values = Values(self.graph)

    def find(self, point: Point[S]) -> int | None:
        return self.graph.numbers.get(self.graph.walk.key(point))

    @cached_property
    def chain(self) -> Chain:
        return Chain(self.values, self.graph.between)

    @cached_property
    def chances(self) -> Mapping[str, Floats]:
        """Each point's chance of a win, and of a loss."""
        outcomes = {number: outcome for number, (outcome, _) in self.graph.endings.items()}
        if not self.values.endless and "draw" not in outcomes.values():
            return {"win": self.values.value, "lose": 1 - self.values.value}
        return {
            goal: self.chain.reaching([number for number in outcomes if outcomes[number] == goal])
            for goal in ("win", "lose")
        }

    @cached_property
    def trust(self) -> tuple[Method, float]:
        """A doubt about one roll counts again each time that dice are thrown."""
        error, doubtful = self.values.error, self.graph.doubtful
        if doubtful:
            return doubtful.method, min(1.0, error + self.graph.doubt * (1 + float(self.chain.steps().max())))
        return "bounded" if error else "exact", error

    def ranking(self, number: int, party: bool) -> list[tuple[int, float]]:
        """The place of each option among its point's, with the chooser's chance to win; best play's first."""
        values, chance = self.values, self.chances["win" if party else "lose"]
        options = range(values.first_option[number], values.first_option[number + 1])

        def rank(option: int) -> tuple[bool, float]:
            return option != values.choice[number], round(-values.sign[number] * values.worth[option], 12)

        def wins(option: int) -> float:
            links = slice(values.first_link[option], values.first_link[option + 1])
            return float(np.clip(chance[values.targets[links]] @ values.chances[links], 0, 1))

        return [(option - options.start, wins(option)) for option in sorted(options, key=rank)]


class BestPlay(Plan[S]):
    """Raises OutOfReach past its budget."""

    def __init__(self, game: Game[S], state: S, budget: Budget) -> None:
        self._game, self._terms, self._budget = game, (state.rulings, state.tactics), budget
        self._tree = _Tree(game, (state, None, None), budget)
        self.two_sided = self._tree.values.two_sided
        self.assumptions = assumptions(self.two_sided)
        if doubtful := self._tree.graph.doubtful:
            self.assumptions += (f"The odds of one roll are not exact. {doubtful.note}",)

    def covers(self, state: S) -> bool:
        return (state.rulings, state.tactics) == self._terms and self._tree.find(
            (state, None, None)
        ) is not None

    def knows(self, state: S, exchange: Exchange[S]) -> bool:
        """Like `covers`, for a state in the middle of an exchange."""
        known = self._tree.find((state, exchange, None)) is not None
        return known and (state.rulings, state.tactics) == self._terms

    def _at(self, point: Point[S]) -> tuple[_Tree[S], int]:
        """A point off the candidates' paths, such as after a move of the players' own, is solved afresh."""
        number = self._tree.find(point)
        return (_Tree(self._game, point, self._budget), 0) if number is None else (self._tree, number)

    def solution(self, state: S) -> Solution:
        tree, number = self._at((state, None, None))
        win, lose = (float(np.clip(tree.chances[goal][number], 0, 1)) for goal in ("win", "lose"))
        ended, lengths = tree.chain.flow(number)
        endings = [end for end in tree.graph.endings if ended[end]]
        reckoned = self._reckoned(tree, state, endings)
        toll, out = (
            {name: float(np.dot(amounts, ended[endings])) for name, amounts in each.items()}
            for each in (reckoned.toll, reckoned.out)
        )
        move = self._game.candidates(state)[tree.values.choice[number] - tree.values.first_option[number]]
        return Solution(
            {"win": win, "lose": lose, "draw": 1 - win - lose if 1 - win - lose > 1e-12 else 0.0},
            *tree.trust,
            self.assumptions,
            move_to_json(move),
            describe(move),
            None if lengths.get(LONGEST, 0) > 1e-9 else sum(n * chance for n, chance in lengths.items()),
            toll,
            tactics=state.tactics,
            lengths=lengths,
            out=out,
            any_out=min(1.0, float(tree.chain.reaching(self._falls(tree, state))[number])),
        )

    def _falls(self, tree: _Tree[S], start: S) -> list[int]:
        """The points where one of the party is out who was standing at the start."""
        standing = standing_party(self._game, start)
        return [number for number, out in enumerate(tree.graph.out) if not standing.isdisjoint(out)]

    def _reckoned(self, tree: _Tree[S], start: S, stops: Sequence[int]) -> Reckoning:
        """A run that is cut off has no last state to reckon by, and counts as costing nothing."""
        endings = tree.graph.endings
        return reckon(self._game, start, [endings[stop][1] if stop in endings else start for stop in stops])

    def advice(self, state: S, exchange: Exchange[S] | None) -> Advice | None:
        choice = exchange.ask(state) if exchange else None
        if exchange and not (isinstance(choice, Choice) and branches(choice)):
            return None
        try:
            tree, number = self._at((state, exchange, choice))
        except OutOfReach:
            return None
        if isinstance(choice, Choice):
            each, who = answers(choice), choice.who
            ranking = tree.ranking(number, party_picks(state, choice))
            ranked = [
                Ranked(pick_label(choice, each[place]), win, picks=each[place]) for place, win in ranking
            ]
        else:
            moves = [tree.graph.walk.filled(state, move) for move in self._game.candidates(state)]
            ranking = tree.ranking(number, self._game.party_moves(state))
            ranked = [Ranked(describe(moves[place]), win, moves[place]) for place, win in ranking]
            who = actor_of(moves[ranking[0][0]])
        return Advice(who, ranked[0].win, tuple(ranked), tree.trust[0], error=tree.trust[1])

    def batch(self, state: S) -> Batch:
        tree, number = self._at((state, None, None))

        falls = self._falls(tree, state)

        def play(runs: int, random: Generator) -> Runs:
            stops, length, fell = tree.chain.play(number, runs, random, falls)
            distinct, which = np.unique(stops, return_inverse=True)
            reckoned = self._reckoned(tree, state, distinct.tolist())
            outcomes = np.array([tree.graph.endings.get(stop, ("draw",))[0] for stop in distinct.tolist()])
            toll, out = (
                {name: np.array(amounts)[which] for name, amounts in each.items()}
                for each in (reckoned.toll, reckoned.out)
            )
            won, lost = (outcomes == "win")[which], (outcomes == "lose")[which]
            return Runs(won, lost, length, toll, out, any_out=fell > 0)

        return play


def solve_exactly(position: Position[Any]) -> Solution:
    """The default analyst's answer, however long it takes. Each fast solver is held to it on small cases."""
    return BestPlay(position.game, position.state, Budget(inf)).solution(position.state)
