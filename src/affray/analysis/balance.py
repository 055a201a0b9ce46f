"""Tuning the opposition until the party's chance to win is near a target."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, cast

from affray import limits, words
from affray.analysis.feel import feel
from affray.analysis.grid import Cell, Figures, Grid, Varied, shown
from affray.analysis.journal import Journal
from affray.analysis.knobs import knob_grid, standing, steps_away
from affray.analysis.search import NEAR, Search
from affray.analysis.solve import solve
from affray.analysis.subjects import Named, Tactics, scenario_of
from affray.analysis.workers import hire
from affray.errors import Malformed
from affray.scenarios.landing import party_of
from affray.scenarios.scenario import Scenario

EFFORT = 1000
LISTED = 5

# Effort is counted and not timed, so that every machine gives the same answer.
_SAMPLE_COST = 20
_PATIENCE = 10


@dataclass(frozen=True, kw_only=True)
class Encounter(Cell):
    """A cell with its `scenario`. `changes` has the values that differ from the original's, under their labels.

    `feel` says in words how long it lasts and who is likely to fall.
    """

    scenario: Scenario
    changes: Mapping[str, str]
    feel: str = ""


@dataclass(frozen=True)
class Balance:
    """`nearest` has those that reach the target, smallest change first, and then the nearest misses.

    Of `total` encounters `tried` were solved, and their chances lie in `span`.
    """

    target: float
    nearest: tuple[Encounter, ...]
    tried: int
    total: int
    span: tuple[float, float]
    tactics: tuple[str, ...] = ()

    @property
    def reached(self) -> bool:
        """Whether the first is within two points of the target."""
        return _reaches(self.nearest[0].outcomes["win"], self.target)

    @property
    def verdict(self) -> str:
        """What was searched and what came of it, in words."""
        (low, high), whole = map(words.percent, self.span), self.tried == self.total
        total = f"{self.total:,}" if self.total <= 10**12 else "over a trillion"
        searched = (
            f"Solved all {total} encounters" if whole else f"Searched {self.tried:,} of {total} encounters"
        )
        searched += f"; the party's chance runs from {low} to {high}."
        if self.reached:
            return searched
        between = "it falls between the steps, and " if self.span[0] < self.target < self.span[1] else ""
        none = f"is out of reach: {between}none" if whole else "was not reached: none of those tried"
        return f"{searched} {100 * self.target:g}% {none} comes within {100 * NEAR:g} points of it."

    def to_json(self) -> dict[str, Any]:
        nearest = [
            {key: v for key, v in vars(each).items() if key not in ("scenario", "problem")}
            for each in self.nearest
        ]
        told = {"reached": self.reached, "verdict": self.verdict, "tactics": list(self.tactics)}
        return vars(self) | {"nearest": nearest, **told}


def balance(
    scenario: Scenario | Named,
    target: float | str,
    *,
    vary: Varied | None = None,
    tactics: Tactics = None,
    effort: int = EFFORT,
    workers: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> Balance:
    """The smallest changes that bring the party's chance to win within two points of `target`: 0.7 or "70%".

    It turns the game's own knobs, or the keys in `vary`. `effort` bounds the search, at 1 for a solution
    and 20 for a sample. `progress` hears the effort spent.
    """
    grid = knob_grid(scenario_of(scenario, tactics), vary)
    return balance_grid(grid, read_target(target), effort, Journal(grid, None), workers, progress)


def read_target(typed: object) -> float:
    """A chance from 0.7, "70%" or 70. A bare 1 is certainty."""
    text = words.plain_keys(typed) if isinstance(typed, str) else ""
    if isinstance(typed, Real) and not isinstance(typed, bool) and 0 <= cast(float, typed) <= 100:
        text = f"{float(typed):.15f}"
    found = re.fullmatch(r"(\d{1,3}[.,]?\d{0,20}|[.,]\d{1,20}) ?(%?)", text.strip(), re.ASCII)
    value = float(found[1].replace(",", ".")) if found else -1
    if not found or value > 100:
        raise Malformed(
            f"The target must be a chance from 0% to 100%, such as 70%, not {words.quoted(typed)}."
        )
    return value / 100 if found[2] or value > 1 else value


def balance_grid(
    grid: Grid,
    target: float,
    effort: int,
    journal: Journal,
    workers: int | None,
    progress: Callable[[int], object] | None = None,
) -> Balance:
    now = standing(grid)
    search = Search(grid, steps_away(grid, now), target)
    effort = words.whole(effort, "The effort", 1, limits.BALANCE_EFFORT)
    solved = _explore(grid, search, target, effort, journal, workers, progress or (lambda spent: None))
    wins = _wins(solved)
    if not wins:
        raise Malformed(f"Every encounter tried is impossible. The first: {solved[min(solved)]['problem']}")

    def encounter(number: int) -> Encounter:
        chosen = zip(grid.axes, grid.places(number), now, strict=True)
        changes = {axis.label: shown(axis.values[place]) for axis, place, at in chosen if place != at}
        cell, variant = grid.cell(number, solved[number]), grid.variant(number)
        felt = feel(solve(variant, detail=True), party_of(variant.position))
        return Encounter(**vars(cell), scenario=variant, changes=changes, feel=felt)

    nearest = tuple(map(encounter, _unlike(search.ranked(wins), solved)[:LISTED]))
    span = min(wins.values()), max(wins.values())
    return Balance(target, nearest, len(solved), grid.size, span, grid.scenario.position.state.tactics)


def _explore(
    grid: Grid,
    search: Search,
    target: float,
    effort: int,
    journal: Journal,
    workers: int | None,
    progress: Callable[[int], object],
) -> dict[int, Figures]:
    """Solve round after round, until the grid or the effort runs out or a large grid yields nothing better."""
    kept, spent = dict(journal.replay()), 0
    leaders: list[list[int]] = []
    solved: dict[int, Figures] = {}
    with hire(grid.solve, min(grid.size, effort), workers, None) as hired:
        while spent < effort and (numbers := search.next_round(_wins(solved))):
            for number, figures in hired.results(number for number in numbers if number not in kept):
                journal.add(number, figures)
                kept[number] = figures
            solved |= {number: kept[number] for number in numbers}
            spent += sum(_SAMPLE_COST if kept[number].get("method") == "sampled" else 1 for number in numbers)
            progress(min(effort, max(spent, effort * len(solved) // grid.size)))
            wins = _wins(solved)
            leaders.append([n for n in search.ranked(wins)[:LISTED] if _reaches(wins[n], target)])
            settled = len(leaders[-1]) == LISTED and leaders[-_PATIENCE:].count(leaders[-1]) == _PATIENCE
            if settled and grid.size * spent > effort * len(solved):
                break
    return solved


def _reaches(win: float, target: float) -> bool:
    return round(abs(win - target), 9) <= NEAR


def _unlike(numbers: Iterable[int], solved: Mapping[int, Figures]) -> list[int]:
    """Only the first of those with the same odds, length and toll, as where Technique stays within a step."""
    firsts: dict[tuple[float, ...], int] = {}
    for number in numbers:
        cell = Cell({}, **solved[number])
        figures = (*cell.outcomes.values(), cell.length or 0, *cell.toll.values())
        firsts.setdefault(tuple(round(figure, 6) for figure in figures), number)
    return list(firsts.values())


def _wins(solved: Mapping[int, Figures]) -> dict[int, float]:
    return {number: figures["outcomes"]["win"] for number, figures in solved.items() if "outcomes" in figures}
