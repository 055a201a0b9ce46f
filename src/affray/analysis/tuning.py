"""The search behind `balance`, a step at a time, so that whoever waits can see the best so far and stop."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from math import hypot
from typing import Any, Literal

from affray import limits, words
from affray.analysis.briefing import feel
from affray.analysis.grid import Figures, Grid, figures_of
from affray.analysis.grid_search import NEAR, Search
from affray.analysis.journal import Journal
from affray.analysis.knobs import standing, steps_away
from affray.analysis.solve import solve_position
from affray.analysis.workers import Workers, hire
from affray.dice.weights import half_width
from affray.engine.position import Position
from affray.errors import Illegal
from affray.kit.game import Game
from affray.scenarios.landing import party_of

Aim = Literal["win", "out"]
AIMS: tuple[Aim, ...] = ("win", "out")

EFFORT = 1000
LISTED = 5

_GLANCE, _CLOSER, _FINAL = range(3)
_SHARES = (0.025, 0.2, 1)
"""Of the sample that `solve` takes, for each of those three looks."""
# Effort is counted and not timed, so that every machine gives the same answer.
_SAMPLE_COST = 8
_PATIENCE = 10
_EFFORT_A_ROUND = 500
"""Where cells are sampled, each so much effort buys a round that finds nothing better."""
_CLOSER_A_ROUND = 2
_FOLLOWED = 3
_WORTH_CONFIRMING = 0.05


@dataclass(frozen=True)
class _Looks:
    """Task n is one look at one cell. `chance` is the one that is aimed at, and `doubt` how far it may be out."""

    grid: Grid
    aim: Aim

    def __call__(self, task: int) -> Figures:
        look, number = divmod(task, self.grid.size)
        return self.grid.figures(number, partial(self._figures, look))

    def _figures(self, look: int, position: Position[Any]) -> Figures:
        detail = look == _FINAL or self.aim == "out"
        solved = solve_position(position, self.grid.policies, detail=detail, share=_SHARES[look])
        chance, doubt = solved.outcomes["win"], solved.error if solved.runs else 0
        if self.aim == "out":
            chance, runs = (
                solved.any_out or 0,
                solved.runs or solved.spread_runs * ("any_out" in solved.spread_of),
            )
            doubt = half_width(chance * runs, runs) if runs else 0
        felt = {"feel": feel(solved, party_of(position)), "any_out": solved.any_out}
        return figures_of(solved) | felt | {"chance": float(chance), "doubt": float(doubt)}


class Tuning:
    """A sampled cell gets a glance, then a closer look if it may be near the target, then all of `solve`'s runs."""

    def __init__(
        self, grid: Grid, target: float, aim: Aim, effort: int, journal: Journal | None = None
    ) -> None:
        if aim == "out" and type(grid.scenario.position.game).out is Game.out:
            raise Illegal("Nobody goes out in this game. Aim at the chance to win.")
        self.grid, self.target, self.aim, self.now = grid, target, aim, standing(grid)
        self.effort, self._spent = words.whole(effort, "The effort", 1, limits.BALANCE_EFFORT), 0
        self._search, self._journal = (
            Search(grid, steps_away(grid, self.now), target),
            journal or Journal(grid, None),
        )
        self._glances: dict[int, Figures] = {}
        self._looks: dict[int, int] = {}
        self._leaders: list[list[int]] = []
        self.figures: dict[int, Figures] = {}
        """The closest look at each cell that was tried."""

    @property
    def chances(self) -> dict[int, float]:
        return {number: each["chance"] for number, each in self.figures.items() if "chance" in each}

    @property
    def progress(self) -> int:
        """Out of `effort`. A search may end well before that."""
        return min(self.effort, max(self._spent, self.effort * len(self.figures) // self.grid.size))

    def listed(self) -> list[int]:
        """Those that reach the target, smallest change first. Without any, the nearest on either side lead."""
        chances = self.chances
        ranked = self._ranked()
        if ranked and not self._search.reaches(first := chances[ranked[0]]):
            across = (each for each in ranked if (chances[each] < self.target) != (first < self.target))
            ranked = list(dict.fromkeys([ranked[0], next(across, ranked[0]), *ranked]))
        return ranked[:LISTED]

    def steps(self, workers: int | None = 1) -> Iterator[None]:
        """Yields after each look, until the grid or the effort runs out or the search yields nothing better."""
        self._glances = dict(self._journal.replay())
        tasks = min(self.grid.size, self.effort // _SAMPLE_COST)
        with hire(_Looks(self.grid, self.aim), tasks, workers, None) as hired:
            # A finalist may turn out to miss, and then the search goes on.
            while numbers := self._next_round():
                while numbers:
                    yield from self._round(hired, numbers)
                    numbers = self._next_round()
                for _ in range(LISTED):
                    yield from self._look(hired, _FINAL, self._unconfirmed())

    def _next_round(self) -> list[int]:
        if self._spent >= self.effort:
            return []
        if bisecting := self._search.bisecting(self.chances, self._misses()):
            return bisecting
        self._leaders.append(self.listed())
        return [] if self._settled() else self._search.next_round(self.chances)

    def _round(self, hired: Workers[Figures], numbers: list[int]) -> Iterator[None]:
        self.figures |= {number: self._glances[number] for number in numbers if number in self._glances}
        yield from self._look(hired, _GLANCE, (number for number in numbers if number not in self.figures))
        closer = self._in_doubt()
        yield from self._look(hired, _CLOSER, closer)
        self._spent += sum(_SAMPLE_COST if self.figures[n].get("doubt") else 1 for n in (*numbers, *closer))

    def _ranked(self) -> list[int]:
        return self._unlike(
            number for number in self._search.ranked(self.chances) if not self._padded(number)
        )

    def _padded(self, number: int) -> bool:
        """Whether, as far as its sample can tell, the cell would do as well without one of its changes."""
        figures, reaches = self.figures[number], self._search.reaches
        return any(
            abs(figures["chance"] - other["chance"]) < hypot(figures["doubt"], other["doubt"])
            and (reaches(other["chance"]) or not reaches(figures["chance"]))
            for simpler in self._search.simpler(number)
            if "chance" in (other := self.figures.get(simpler, {}))
        )

    def _misses(self) -> list[int]:
        """The nearest to the target of those that change one thing, and then of them all."""
        ranked = self._ranked()
        return [*[number for number in ranked if self._search.size(number)[1] == 1][:_FOLLOWED], *ranked[:2]]

    def _look(self, hired: Workers[Figures], look: int, numbers: Iterable[int]) -> Iterator[None]:
        for task, figures in hired.results([look * self.grid.size + number for number in numbers]):
            number = task % self.grid.size
            self.figures[number], self._looks[number] = figures, look
            if look == _GLANCE:
                self._glances[number] = figures
                self._journal.add(number, figures)
            yield

    def _in_doubt(self) -> list[int]:
        """Cells with only a glance that may reach the target, smallest change first."""
        near = [
            number
            for number, chance in self.chances.items()
            if (doubt := self.figures[number]["doubt"]) and abs(chance - self.target) <= NEAR + doubt
        ]
        unlike = self._unlike(sorted(near, key=lambda number: (self._search.size(number), number)))
        return [number for number in unlike if not self._looks.get(number)][:_CLOSER_A_ROUND]

    def _unconfirmed(self) -> list[int]:
        """A sampled runner-up that is far from the target is not worth a long look."""
        return [
            number
            for place, number in enumerate(self.listed())
            if self._looks.get(number) != _FINAL
            and (
                place < 2
                or not self.figures[number]["doubt"]
                or abs(self.chances[number] - self.target) < _WORTH_CONFIRMING
            )
        ]

    def _settled(self) -> bool:
        chances, leaders, listed = self.chances, self._leaders, self._leaders[-1]
        reaching = sum(self._search.reaches(chances[number]) for number in listed)
        if any(each.get("doubt") for each in self.figures.values()):
            rounds = 1 + self.effort // _EFFORT_A_ROUND
            firsts = [each[:1] for each in leaders[-rounds:]]
            return bool(reaching and self.effort <= EFFORT) or firsts == [listed[:1]] * rounds
        stood = reaching == LISTED and leaders[-_PATIENCE:].count(listed) == _PATIENCE
        return stood and self.grid.size * self._spent > self.effort * len(self.figures)

    def _unlike(self, numbers: Iterable[int]) -> list[int]:
        """Only the first of those with the same odds, length and toll, as where Technique stays within a step."""
        firsts: dict[tuple[float, ...], int] = {}
        for number in numbers:
            glance = self._glances[number]
            figures = (*glance["outcomes"].values(), glance["length"] or 0, *glance["toll"].values())
            firsts.setdefault(tuple(round(figure, 6) for figure in figures), number)
        return list(firsts.values())
