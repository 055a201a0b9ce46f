"""Playing a conflict many times, and counting how it ends."""

import os
import secrets
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from affray import limits, words
from affray.analysis.policies import ORDINARY, read_policies
from affray.analysis.run_rows import run_rows
from affray.analysis.simulation import Simulation
from affray.analysis.subjects import Named, Subject, Tactics, conflicts_of, position_of, require_conflict
from affray.dice.sources import read_seed
from affray.engine.position import Position
from affray.kit.solving import Policies, Policy, Runs, Solution

_MOST_BY_DEFAULT = 100_000
_ORDINARY_SHARE = 20
"""Ordinary play's usual sample is a small one, for the sake of a first figure."""


def simulate(
    subject: Subject | Named,
    *,
    runs: int | None = None,
    seed: int | None = None,
    policy: Policy = "best",
    foe_policy: Policy | None = None,
    tactics: Tactics = None,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int], object] | None = None,
) -> Solution:
    """Play a scenario, or the rest of a campaign's conflict, `runs` times. `progress` hears the runs done.

    Without `runs` it plays 100,000, or fewer where those would take long. `out` names a .csv for a row for each.
    Long work takes every core, or so many `workers`, or the Dask cluster at `scheduler`; the result is the same.
    """
    position, policies = position_of(subject, tactics), read_policies(policy, foe_policy)
    heard = progress or (lambda done: None)
    return simulate_position(
        position, policies, runs, seed, out, workers, scheduler, lambda done, _: heard(done)
    )


def simulate_position(
    position: Position[Any],
    policies: Policies,
    runs: int | None,
    seed: int | None,
    out: str | os.PathLike[str] | None,
    workers: int | None,
    scheduler: str | None,
    progress: Callable[[int, int], object],
) -> Solution:
    """`progress` hears the runs done, and how many there will be."""
    asked, drawn = read_runs(runs, seed)
    require_conflict(position)
    *older, (name, newest) = conflicts_of(position).items()

    def played(conflict: Position[Any], keep: Callable[[Runs], object] | None = None) -> Solution:
        simulation = Simulation(conflict, policies)
        count = asked or _fitting(simulation)
        total = simulation.tally(count, drawn, lambda done: progress(done, count), workers, scheduler, keep)
        return simulation.solution(total, drawn)

    with nullcontext() if out is None else run_rows(out) as keep:
        result = played(newest, keep)
    return among(result, name, {title: played(each) for title, each in older})


def _fitting(simulation: Simulation) -> int:
    share = _ORDINARY_SHARE if simulation.policies == ORDINARY and simulation.on_arrays else 1
    return round_down(min(_MOST_BY_DEFAULT, simulation.usual_runs(share)))


def round_down(runs: int) -> int:
    """To two figures."""
    return runs - runs % int(10 ** max(0, len(str(runs)) - 2))


def among(newest: Solution, name: str, others: dict[str, Solution]) -> Solution:
    """The newest conflict's solution, with the outcomes of each of the `others`."""
    if not others:
        return newest
    note = f"Each conflict is taken alone, and the figures that name none are for the newest, {name}."
    each = {**others, name: newest}
    return replace(
        newest,
        conflicts={title: solved.outcomes for title, solved in each.items()},
        methods={title: solved.method_text for title, solved in each.items()},
        assumptions=(note, *newest.assumptions),
    )


def read_runs(runs: object, seed: object) -> tuple[int | None, int]:
    """Any runs and the seed, checked. With no seed a fresh one is drawn, so that the result can name it."""
    checked = None if runs is None else words.whole(runs, "Runs", 1, limits.RUNS)
    return checked, secrets.randbelow(10**9) if seed is None else read_seed(seed)
