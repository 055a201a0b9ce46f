"""Playing a conflict many times. Runs come in chunks, so memory is flat and any worker can take any chunk."""

import secrets
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import sqrt
from typing import Any

import numpy as np

from affray import limits, words
from affray.analysis.planner import Planner
from affray.analysis.playout import LONGEST, Playout
from affray.analysis.subjects import Subject, require_conflict
from affray.analysis.threads import one_thread
from affray.analysis.workers import hire
from affray.dice.sources import read_seed
from affray.games import find_game
from affray.kit.game import OUTCOMES
from affray.kit.position import Position
from affray.kit.solving import POLICIES, Policy, Solution, Tally

_ARRAY_CHUNK = 50_000
_ENGINE_CHUNK = 100
_Z = 1.959963984540054


class Simulation:
    """One conflict under one policy. "best" falls back on "simple" where the solver cannot reach."""

    @one_thread()
    def __init__(
        self, position: Position[Any], policy: Policy = "best", planner: Planner | None = None
    ) -> None:
        require_conflict(position)
        began = time.monotonic()
        self._notes = open_exchange_notes(position)
        self._position, self._planner = replace(position, open={}), planner or Planner()
        self.policy = read_policy(policy)
        self._plan = self._planner.plan(position) if self.policy == "best" else None
        if self.policy == "best" and self._plan is None:
            self.policy = "simple"
            self._notes += (f"{self._planner.reason} So this is a sample, under the simple policy.",)
        self._batch = position.game.analyst().batch(position.state, self.policy, self._plan)
        self.on_arrays = self._batch is not None
        self.chunk_runs = _ARRAY_CHUNK if self.on_arrays else _ENGINE_CHUNK
        self._setup_seconds = time.monotonic() - began

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker solves the conflict for itself, since a plan can be far larger than its terms."""
        return _rebuilt, (self._position.game.name, self._position.state, self.policy)

    def chunks(self, runs: int) -> range:
        return range(-(-runs // self.chunk_runs))

    @one_thread()
    def play(self, chunk: int, runs: int, seed: int) -> Tally:
        """One chunk of a simulation of `runs`. Its dice depend on the seed and its number alone."""
        size = min(self.chunk_runs, runs - chunk * self.chunk_runs)
        random = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(chunk,)))
        if self._batch:
            return self._batch(size, random)
        return Playout(self.policy, int(random.integers(10**18)), self._planner).tally(self._position, size)

    def run(
        self,
        runs: int,
        seed: int,
        progress: Callable[[int], object] | None = None,
        workers: int | None = 1,
        scheduler: str | None = None,
    ) -> Solution:
        chunks, play = self.chunks(runs), partial(self.play, runs=runs, seed=seed)
        total, added, early = Tally(), 0, {}
        with hire(play, len(chunks), workers, scheduler, self._setup_seconds) as hired:
            for chunk, tally in hired.results(chunks):
                early[chunk] = tally
                # Floats are added in the chunks' order, so that the sums never depend on who finished first.
                while added in early:
                    total += early.pop(added)
                    added += 1
                if progress:
                    progress(total.runs)
        return self.solution(total, seed)

    def solution(self, total: Tally, seed: int) -> Solution:
        position, counts = self._position, {outcome: total.outcomes.get(outcome, 0) for outcome in OUTCOMES}
        assumptions = (*self._notes, *position.game.analyst().assumptions(position.state, self.policy))
        if not self.on_arrays and counts["draw"]:
            assumptions += (f"A run that passes {LONGEST:,} exchanges counts as a draw.",)
        return Solution(
            {outcome: count / total.runs for outcome, count in counts.items()},
            "sampled",
            max(half_width(count, total.runs) for count in counts.values()),
            assumptions,
            length=total.length / total.runs,
            toll={name: value / total.runs for name, value in total.toll.items()},
            runs=total.runs,
            policy=self.policy,
            seed=seed,
        )


def _rebuilt(game: str, state: object, policy: Policy) -> Simulation:
    return Simulation(Position(find_game(game), state), policy)


def simulate(
    subject: Subject,
    *,
    runs: int = 100_000,
    seed: int | None = None,
    policy: Policy = "best",
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int], object] | None = None,
) -> Solution:
    """Play a scenario, or the rest of a campaign's conflict, `runs` times. `progress` hears the runs done.

    Long work takes every core, or so many `workers`, or the Dask cluster at `scheduler`; the result is the same.
    """
    runs, seed = read_runs(runs, seed)
    return Simulation(subject.position, policy).run(runs, seed, progress, workers, scheduler)


def read_policy(typed: str) -> Policy:
    return POLICIES[POLICIES.index(words.match(typed, POLICIES, "policy"))]


def read_runs(runs: object, seed: object) -> tuple[int, int]:
    """The runs and the seed, checked. With no seed a fresh one is drawn, so that the result can name it."""
    checked = words.whole(runs, "Runs", 1, limits.RUNS)
    return checked, secrets.randbelow(10**9) if seed is None else read_seed(seed)


def half_width(count: int, runs: int) -> float:
    """Half of Wilson's 95% interval, which is never zero, even for what did not happen."""
    return _Z * sqrt(count * (runs - count) / runs + _Z**2 / 4) / (runs + _Z**2)


def open_exchange_notes(position: Position[Any]) -> tuple[str, ...]:
    unfinished = "An exchange is still open. It is left out, and the numbers are taken as they stand now."
    return (unfinished,) if position.open else ()
