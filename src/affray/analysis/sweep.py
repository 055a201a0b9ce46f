"""Solving every cell of a grid."""

import json
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from affray import limits, words
from affray.analysis.grid import Cell, Figures, Grid, Varied, shown
from affray.analysis.journal import Folder, Journal
from affray.analysis.pictures import Picture, Scale, rulings_line
from affray.analysis.policies import BEST, play_text, read_policies
from affray.analysis.subjects import Named, Tactics, scenario_of
from affray.analysis.tables import Tabular
from affray.analysis.workers import hire
from affray.errors import Malformed, TooLarge
from affray.games import TITLES
from affray.kit.solving import Policies, Policy
from affray.kit.state import OUTCOMES
from affray.scenarios.scenario import Scenario

Progress = Callable[[int], object]


class Sweep(Tabular):
    """The solved cells, in order, with the last key running fastest. They wait on disk, so memory stays flat."""

    def __init__(self, grid: Grid) -> None:
        self._grid, self._lock = grid, threading.Lock()
        self._spool = tempfile.SpooledTemporaryFile(2**18)  # noqa: SIM115 (closed with this object)
        weakref.finalize(self, self._spool.close)
        self._offsets = np.full(grid.size, -1, np.int64)
        self._wins = np.full(grid.size, np.nan)
        self._sampled = np.zeros(grid.size, dtype=bool)
        self._errors: dict[str, float] = {}
        self._policies: set[Policy] = set()
        self._tolls: dict[str, tuple[int, int]] = {}

    def __len__(self) -> int:
        return len(self._offsets)

    def __getitem__(self, number: int) -> Cell:
        number = range(len(self))[number]
        with self._lock:
            self._spool.seek(self._offsets[number])
            return Cell(self._grid.values(number), **json.loads(self._spool.readline()))

    def __iter__(self) -> Iterator[Cell]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return (
            f"<Sweep of {words.count(len(self), 'cell')}: {', '.join(axis.key for axis in self._grid.axes)}>"
        )

    def rows(self) -> Iterator[dict[str, Any]]:
        tolls = sorted(self._tolls, key=self._tolls.__getitem__)
        for cell in self:
            yield {
                **cell.values,
                **{outcome: cell.outcomes.get(outcome) for outcome in OUTCOMES},
                **{name: getattr(cell, name) for name in ("method", "error", "policy", "length")},
                **{f"toll.{name}": cell.toll.get(name) for name in tolls},
                "problem": cell.problem or None,
            }

    def _add(self, number: int, figures: Figures) -> None:
        self._offsets[number] = self._spool.seek(0, 2)
        self._spool.write(json.dumps(figures).encode() + b"\n")
        cell = Cell({}, **figures)
        self._errors[cell.method] = max(cell.error or 0, self._errors.get(cell.method, 0))
        self._wins[number], self._sampled[number] = cell.outcomes.get("win", np.nan), cell.method == "sampled"
        if cell.method == "sampled" and cell.policy:
            self._policies.add(cell.policy)
        for place, name in enumerate(cell.toll):
            # Columns follow the order of the cells, not the order in which they finish.
            self._tolls[name] = min((number, place), self._tolls.get(name, (number, place)))

    def _about(self) -> dict[str, Any]:
        scenario, varied = self._grid.scenario, {axis.key: axis.values for axis in self._grid.axes}
        about = {"game": scenario.game, "title": scenario.title}
        assumed = {"tactics": list(scenario.position.state.tactics), "cautions": list(self._grid.cautions())}
        return about | {"rulings": self._grid.fixed_rulings(), "varied": varied} | assumed

    def _picture(self) -> Picture:
        grid = self._grid
        scales = tuple(Scale(words.plain(axis.label), tuple(map(shown, axis.values))) for axis in grid.axes)
        shape = [len(scale.labels) for scale in scales]
        method = f"{TITLES[grid.scenario.game]}. {self._methods()} {grid.tactics_line()}".strip()
        caption = (method, *grid.cautions(), rulings_line(grid.fixed_rulings()))
        wins, sampled = self._wins.reshape(shape), self._sampled.reshape(shape)
        return Picture(grid.scenario.title, "Chance that the party wins", scales, wins, sampled, caption)

    def _methods(self) -> str:
        errors, (party, foes) = self._errors, self._grid.policies
        played = (play_text(each, None if foes == party else foes) for each in sorted(self._policies))
        told = {
            "exact": "Exact, under best play.",
            "bounded": f"Bounded to within {max(errors.get('bounded', 0), 1e-15):.0e}, under best play.",
            "sampled": f"~ is sampled under {words.series(played)}, "
            f"within {100 * errors.get('sampled', 0):.2g} points at 95%.",
            "impossible": "n/a is impossible.",
        }
        return " ".join(text for method, text in told.items() if method in errors)


def sweep(
    scenario: Scenario | Named,
    vary: Varied,
    *,
    tactics: Tactics = None,
    policy: Policy = "best",
    foe_policy: Policy | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    resume: Folder | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """Solve a scenario for every mix of the values in `vary`, such as {"clues": range(7), "party": "1..5"}.

    Long work takes every core, or so many `workers`, or the Dask cluster at `scheduler`; the result is the
    same. Finished cells are kept in the folder `resume`, and not solved again. `progress` hears the cells done.
    """
    grid = sweep_grid(scenario_of(scenario, tactics), vary, read_policies(policy, foe_policy))
    return solve_grid(grid, Journal(grid, resume), workers, scheduler, progress)


def sweep_grid(scenario: Scenario, vary: Varied, policies: Policies = BEST) -> Grid:
    if len(vary) > limits.SWEEP_KEYS:
        raise TooLarge(f"{len(vary):,} keys are varied; the limit is {limits.SWEEP_KEYS}. Vary fewer.")
    grid = Grid.of(scenario, vary, policies)
    if grid.size > limits.SWEEP_CELLS:
        sides = " x ".join(f"{len(axis.values):,}" for axis in grid.axes)
        raise TooLarge(
            f"This grid has {grid.size:,} cells ({sides}); the limit is {limits.SWEEP_CELLS:,}. "
            "Narrow a range, or give it a step: 0..100:5."
        )
    return grid


def solve_grid(
    grid: Grid, journal: Journal, workers: int | None, scheduler: str | None, progress: Progress | None
) -> Sweep:
    swept, progress = Sweep(grid), progress or (lambda done: None)
    for number, figures in journal.replay():
        swept._add(number, figures)
    left = np.flatnonzero(swept._offsets < 0)
    progress(done := grid.size - len(left))
    with hire(grid.solve, len(left), workers, scheduler) as hired:
        for number, figures in hired.results(map(int, left)):
            journal.add(number, figures)
            swept._add(number, figures)
            progress(done := done + 1)
    if np.isnan(swept._wins).all():
        raise Malformed(f"Every cell is impossible. The first: {swept[0].problem}")
    return swept
