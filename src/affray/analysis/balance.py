"""Tuning the opposition until the party's chance to win, or to lose somebody, is near a target."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, cast

from affray import words
from affray.analysis.briefing import rounded
from affray.analysis.grid import Cell, Varied, shown
from affray.analysis.grid_search import NEAR
from affray.analysis.knobs import knob_grid
from affray.analysis.policies import read_policies
from affray.analysis.subjects import Named, Tactics, scenario_of
from affray.analysis.tuning import AIMS, EFFORT, Aim, Tuning
from affray.errors import Malformed
from affray.kit.solving import Policy
from affray.scenarios.scenario import Scenario

CHANCE_OF: Mapping[Aim, str] = {"win": "chance to win", "out": "chance that somebody goes out"}


@dataclass(frozen=True, kw_only=True)
class Encounter(Cell):
    """A cell with its `scenario`. `changes` has the values that differ from the original's, under their labels.

    `feel` says in words how long it lasts and who is likely to fall. `chance` is the one that was aimed at, and
    `doubt` half of its 95% interval if it was sampled.
    """

    scenario: Scenario
    changes: Mapping[str, str]
    feel: str = ""
    any_out: float | None = None
    chance: float = 0
    doubt: float = 0


@dataclass(frozen=True)
class Balance:
    """`nearest` has those that reach the target, smallest change first, and then the nearest misses.

    If the target falls between two steps, those are the first two. Of `total` encounters `tried` were solved, and
    their chances lie in `span`.
    """

    target: float
    nearest: tuple[Encounter, ...]
    tried: int
    total: int
    span: tuple[float, float]
    tactics: tuple[str, ...] = ()
    aim: Aim = "win"

    @property
    def reached(self) -> bool:
        """Whether the first is within two points of the target."""
        return round(abs(self.nearest[0].chance - self.target), 9) <= NEAR

    @property
    def verdict(self) -> str:
        """What was searched and what came of it, in words."""
        (low, high), whole, target = (
            map(rounded, self.span),
            self.tried == self.total,
            f"{100 * self.target:g}%",
        )
        total = f"{self.total:,}" if self.total <= 10**12 else "over a trillion"
        searched = (
            f"Tried all {total} encounters" if whole else f"Searched {self.tried:,} of {total} encounters"
        )
        searched += f"; the {CHANCE_OF[self.aim]} runs from {low} to {high}."
        chances = sorted(each.chance for each in self.nearest[:2])
        if self.reached:
            return searched
        if chances[0] < self.target < chances[-1]:
            steps = words.series(map(rounded, chances))
            return f"{searched} {target} falls between two steps, {steps}, which are listed first."
        none = "is out of reach: none" if whole else "was not reached: none of those tried"
        return f"{searched} {target} {none} comes within {100 * NEAR:g} points of it."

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
    policy: Policy = "best",
    foe_policy: Policy | None = None,
    aim: Aim = "win",
    effort: int = EFFORT,
    workers: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> Balance:
    """The smallest changes that bring the party's chance to win within two points of `target`: 0.7 or "70%".

    With the `aim` "out" it is the chance that somebody goes out. It turns the game's own knobs, or the keys in
    `vary`. `effort` bounds the search, at 1 for a solution and 8 for a sample. `progress` hears the effort spent.
    """
    grid = knob_grid(scenario_of(scenario, tactics), vary, read_policies(policy, foe_policy))
    tuning = Tuning(grid, read_target(target), read_aim(aim), effort)
    for _ in tuning.steps(workers):
        if progress:
            progress(tuning.progress)
    return balance_of(tuning)


def read_aim(typed: object) -> Aim:
    return AIMS[AIMS.index(words.match(words.name(typed, "The aim"), AIMS, "aim"))]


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


def changes_of(tuning: Tuning, number: int) -> dict[str, str]:
    chosen = zip(tuning.grid.axes, tuning.grid.places(number), tuning.now, strict=True)
    return {axis.label: shown(axis.values[place]) for axis, place, at in chosen if place != at}


def balance_of(tuning: Tuning) -> Balance:
    """What a search has found so far."""
    grid, chances, figures = tuning.grid, tuning.chances.values(), tuning.figures
    if not chances:
        raise Malformed(f"Every encounter tried is impossible. The first: {figures[min(figures)]['problem']}")
    nearest = tuple(
        Encounter(grid.values(n), **figures[n], scenario=grid.variant(n), changes=changes_of(tuning, n))
        for n in tuning.listed()
    )
    span, tactics = (min(chances), max(chances)), grid.scenario.position.state.tactics
    return Balance(tuning.target, nearest, len(figures), grid.size, span, tactics, tuning.aim)
