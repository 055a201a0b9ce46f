"""Playing a conflict many times. Runs come in chunks, so memory is flat and any worker can take any chunk."""

import os
import secrets
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from affray import limits, words
from affray.analysis.planner import Planner
from affray.analysis.run_rows import run_rows
from affray.analysis.subjects import Named, Subject, Tactics, conflicts_of, position_of, require_conflict
from affray.analysis.threads import one_thread
from affray.analysis.workers import hire
from affray.dice.sources import read_seed
from affray.games import find_game
from affray.kit.position import Position
from affray.kit.saving import restore, save
from affray.kit.solving import POLICIES, Batch, Policies, Policy, Runs, Solution
from affray.search.good import GoodPlay
from affray.search.playout import Player, Playout, RandomPlayer, Sides
from affray.search.reckoning import standing_party
from affray.search.solved import Solved
from affray.search.tally import Tally
from affray.search.walk import LONGEST

_ARRAY_CHUNK = 50_000
_ENGINE_CHUNK = 100
_PLAYED: dict[Policy, str] = {
    "simple": "The simple policy makes the first move that the game puts forward, and takes each default.",
    "random": "The random policy makes any move that the game puts forward, each as likely.",
}


class Simulation:
    """One conflict under one policy. "best" becomes "good" or "simple" where the best is out of reach."""

    @one_thread()
    def __init__(
        self,
        position: Position[Any],
        policy: str = "best",
        planner: Planner | None = None,
        foe_policy: str | None = None,
    ) -> None:
        began, game, state = time.monotonic(), position.game, position.state
        self._notes = open_exchange_notes(position)
        self.position, self.planner = replace(position, open={}), planner or Planner(game)
        asked, analyst = read_policies(policy, foe_policy), game.analyst()
        if analyst and not analyst.chooses(state, party=False):
            asked = asked._replace(foes=asked.party)
        self.plan = self.planner.plan(state) if asked.planned else None
        if asked.planned and not (self.plan and self.plan.best):
            instead: Policy = "good" if self.plan else "simple"
            asked = Policies(*(instead if each == "best" else each for each in asked))
            played = "of good play" if self.plan else "under the simple policy"
            self._notes += (
                (f"{self.planner.reason} So this is a sample, {played}.",) if self.planner.reason else ()
            )
        self.policies = asked
        self._batch = self._batch_for(position)
        self.on_arrays = self._batch is not None
        self.chunk_runs = _ARRAY_CHUNK if self.on_arrays else _ENGINE_CHUNK
        self._setup_seconds = time.monotonic() - began

    def _batch_for(self, position: Position[Any]) -> Batch | None:
        if isinstance(self.plan, Solved):
            return self.plan.batch(position.state) if self.policies.party == self.policies.foes else None
        analyst = None if isinstance(self.plan, GoodPlay) else position.game.analyst()
        return analyst.batch(position.state, self.policies, self.plan) if analyst else None

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker solves the conflict for itself, since a plan can be far larger than its terms."""
        return _rebuilt, (self.position.game.name, save(self.position), self.policies)

    def chunks(self, runs: int) -> range:
        return range(-(-runs // self.chunk_runs))

    @one_thread()
    def play(self, chunk: int, runs: int, seed: int, *, keep: bool = False) -> tuple[Tally, Runs | None]:
        """One chunk of a simulation of `runs`. Its dice depend on the seed and its number alone."""
        size = min(self.chunk_runs, runs - chunk * self.chunk_runs)
        random = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(chunk,)))
        batch = self._batch
        played = batch(size, random) if batch else self.by_engine(size, int(random.integers(10**18)))
        if played.any_out is None:
            party = standing_party(self.position.game, self.position.state)
            falls = np.array([out for name, out in played.out.items() if name in party], dtype=bool)
            played = replace(played, any_out=falls.reshape(-1, size).any(axis=0))
        return Tally.of(played), played if keep else None

    def by_engine(self, runs: int, seed: int) -> Runs:
        """Step by step through the real rules, as a game with no array play must be."""
        party, foes = (self._player(policy, seed) for policy in self.policies)
        player = party if self.policies.party == self.policies.foes else Sides(party, foes)
        return Playout(player, seed).runs((self.position.state, None, None), runs)

    def _player(self, policy: Policy, seed: int) -> Player[Any]:
        if policy in ("best", "good"):
            return self.plan if isinstance(self.plan, GoodPlay) else self.planner
        return RandomPlayer(self.position.game, seed) if policy == "random" else Player(self.position.game)

    def tally(
        self,
        runs: int,
        seed: int,
        progress: Callable[[int], object] | None = None,
        workers: int | None = 1,
        scheduler: str | None = None,
        keep: Callable[[Runs], object] | None = None,
    ) -> Tally:
        chunks, play = self.chunks(runs), partial(self.play, runs=runs, seed=seed, keep=keep is not None)
        total, added, early = Tally(), 0, {}
        with hire(play, len(chunks), workers, scheduler, self._setup_seconds) as hired:
            for chunk, result in hired.results(chunks):
                early[chunk] = result
                # Floats are added in the chunks' order, so that the sums never depend on who finished first.
                while added in early:
                    tally, played = early.pop(added)
                    total, added = total + tally, added + 1
                    if keep and played:
                        keep(played)
                if progress:
                    progress(total.runs)
        return total

    def solution(self, total: Tally, seed: int) -> Solution:
        """The outcomes as they were counted."""
        outcomes, error = total.counted()
        assumptions = (*self._notes, *self._assumptions())
        if not self.on_arrays and outcomes["draw"]:
            assumptions += (f"A run that passes {LONGEST:,} exchanges counts as a draw.",)
        return Solution(
            outcomes,
            "sampled",
            error,
            assumptions,
            length=total.length,
            toll=total.each(total.toll),
            runs=total.runs,
            policy=self.policies.party,
            foe_policy=None if self.policies.foes == self.policies.party else self.policies.foes,
            any_out=total.any_out / total.runs,
            seed=seed,
            tactics=self.position.state.tactics,
            lengths=total.each(dict(sorted(total.lengths.items()))),
            out=total.each(total.out),
            sides=total.each(total.sides),
        )

    def _assumptions(self) -> tuple[str, ...]:
        if isinstance(self.plan, (Solved, GoodPlay)):
            return self.plan.assumptions
        analyst = self.position.game.analyst()
        own = analyst.assumptions(self.position.state, self.policies) if analyst else ()
        return own or tuple(_PLAYED[each] for each in dict.fromkeys(self.policies) if each in _PLAYED)


def _rebuilt(name: str, saved: dict[str, Any], policies: Policies) -> Simulation:
    game = find_game(name)
    party, foes = ("best" if each == "good" else each for each in policies)
    return Simulation(restore(game, saved), party, Planner.resuming(game, best="best" in policies), foes)


def simulate(
    subject: Subject | Named,
    *,
    runs: int = 100_000,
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

    `out` names a .csv for a row for each run. Long work takes every core, or so many `workers`, or the Dask
    cluster at `scheduler`; the result is the same.
    """
    runs, seed = read_runs(runs, seed)
    position, policy = position_of(subject, tactics), read_policy(policy)
    require_conflict(position)
    *older, (name, newest) = conflicts_of(position).items()

    def played(conflict: Position[Any], keep: Callable[[Runs], object] | None = None) -> Solution:
        simulation = Simulation(conflict, policy, None, foe_policy)
        return simulation.solution(simulation.tally(runs, seed, progress, workers, scheduler, keep), seed)

    with nullcontext() if out is None else run_rows(out) as keep:
        result = played(newest, keep)
    return among(result, name, {title: played(each) for title, each in older})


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


def read_policy(typed: object) -> Policy:
    return POLICIES[POLICIES.index(words.match(words.name(typed, "The policy"), POLICIES, "policy"))]


def read_policies(policy: object, foe_policy: object = None) -> Policies:
    return Policies(read_policy(policy), read_policy(policy if foe_policy is None else foe_policy))


def read_runs(runs: object, seed: object) -> tuple[int, int]:
    """The runs and the seed, checked. With no seed a fresh one is drawn, so that the result can name it."""
    checked = words.whole(runs, "Runs", 1, limits.RUNS)
    return checked, secrets.randbelow(10**9) if seed is None else read_seed(seed)


def open_exchange_notes(position: Position[Any]) -> tuple[str, ...]:
    unfinished = "An exchange is still open. It is left out, and the numbers are taken as they stand now."
    return (unfinished,) if position.open else ()
