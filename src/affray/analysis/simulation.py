"""Monte Carlo for one conflict. Runs come in chunks, so memory is flat and any worker can take any."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from affray.analysis.default_analyst import opposition
from affray.analysis.default_analyst.best_play import BestPlay
from affray.analysis.default_analyst.good_play import GoodPlay
from affray.analysis.default_analyst.playout import Player, Playout, RandomPlayer, Sides
from affray.analysis.default_analyst.tally import Tally
from affray.analysis.default_analyst.toll import standing_party
from affray.analysis.default_analyst.walk import LONGEST
from affray.analysis.planner import Planner
from affray.analysis.policies import BEST, ORDINARY, chooses, rule_of_thumb
from affray.analysis.threads import one_thread
from affray.analysis.workers import hire
from affray.engine.position import Position
from affray.engine.saving import restore, save
from affray.games import find_game
from affray.kit.solving import Batch, Policies, Policy, Runs, Solution

_ARRAY_CHUNK = 50_000
_ENGINE_CHUNK = 100
# The usual sample: the most runs, the most exchanges in all, and the runs that show how long one is.
# Work is counted and not timed, so that every machine gives the same answer.
_ON_ARRAYS = (200_000, 10_000_000, 50)
_ORDINARY_ON_ARRAYS = (20_000, 500_000, 50)
_BY_ENGINE = (4_000, 30_000, 2)
_TRIAL_SHARE = 0.25
_AT_RANDOM = "At random, any move that the game puts forward is as likely as another."


class Simulation:
    """Where the best is out of reach, a side plays "good" or "simple" in its place: whichever does better."""

    @one_thread()
    def __init__(
        self, position: Position[Any], asked: Policies | Policy = BEST, planner: Planner | None = None
    ) -> None:
        began, self._notes = time.monotonic(), open_exchange_notes(position)
        self.position, self.planner = replace(position, open={}), planner or Planner(position.game)
        self._batches: dict[Policies, Batch | None] = {}
        asked, foes_choose = (
            Policies(asked, asked) if isinstance(asked, str) else asked,
            chooses(position, party=False),
        )
        planned = asked.planned if foes_choose else asked.party in ("best", "good")
        self.plan = plan = self.planner.plan(position.state) if planned else None
        foes_choose = plan.two_sided if isinstance(plan, BestPlay) else foes_choose
        self._asked = self.policies = asked if foes_choose else asked._replace(foes=asked.party)
        if "best" in self.policies and not (plan and plan.best):
            instead: Policy = "good" if plan else "simple"
            self.policies = good = Policies(*(instead if each == "best" else each for each in self.policies))
            if self.planner.reason:
                played = "of good play" if plan else "under the simple policy"
                self._notes += (f"{self.planner.reason} So this is a sample, {played}.",)
            if plan and not isinstance(plan, GoodPlay):  # which has held its own trial
                runs = min(self.usual_runs(_TRIAL_SHARE), _ARRAY_CHUNK)
                self.policies = opposition.strongest(good, self._trial, runs, foes_choose=foes_choose)
                self._notes += opposition.told(good, self.policies, foes_choose=foes_choose)
        self.plan = plan if self.policies.planned else None
        self._setup_seconds = time.monotonic() - began

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker solves the conflict for itself, since a plan can be far larger than its terms."""
        return _rebuilt, (self.position.game.name, save(self.position), self.policies)

    def _batch(self, policies: Policies) -> Batch | None:
        if policies not in self._batches:
            plan, state = self.plan if policies.planned else None, self.position.state
            analyst = None if isinstance(plan, (BestPlay, GoodPlay)) else self.position.game.analyst()
            if isinstance(plan, BestPlay) and policies == BEST:
                self._batches[policies] = plan.batch(state)
            else:
                self._batches[policies] = analyst.batch(state, policies, plan) if analyst else None
        return self._batches[policies]

    @property
    def on_arrays(self) -> bool:
        return self._batch(self.policies) is not None

    @property
    def chunk_runs(self) -> int:
        return _ARRAY_CHUNK if self.on_arrays else _ENGINE_CHUNK

    def usual_runs(self, share: float = 1) -> int:
        """As many runs as take some seconds at most, at any size; or a share of those."""
        plan, position = self.plan, self.position
        if isinstance(plan, GoodPlay):
            return max(4, int(share * plan.runs((position.state, None, None))))
        # Plain play keeps its larger sample where the simple policy only stands in for the best.
        ordinary = (self.policies if position.state.tactics else self._asked) == ORDINARY
        on_arrays = _ORDINARY_ON_ARRAYS if ordinary else _ON_ARRAYS
        most, exchanges, pilot = on_arrays if self.on_arrays else _BY_ENGINE
        length = max(1.0, self.play(0, pilot, 0)[0].length)
        crowd = max(1.0, sum(member.present for member in position.game.cast(position.state)) / 5)
        fitting = (plan.sample if plan and plan.sample else exchanges / crowd) / length
        return max(pilot, int(share * min(most, fitting)))

    def chunks(self, runs: int) -> range:
        return range(-(-runs // self.chunk_runs))

    @one_thread()
    def play(self, chunk: int, runs: int, seed: int, *, keep: bool = False) -> tuple[Tally, Runs | None]:
        """One chunk of a simulation of `runs`. Its dice depend on the seed and its number alone."""
        played = self._played(
            self.policies, min(self.chunk_runs, runs - chunk * self.chunk_runs), seed, chunk
        )
        return Tally.of(played), played if keep else None

    def _trial(self, policies: Policies, runs: int, seed: int) -> Tally:
        return Tally.of(self._played(policies, runs, seed, 0))

    def _played(self, policies: Policies, runs: int, seed: int, chunk: int) -> Runs:
        random, batch = (
            np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(chunk,))),
            self._batch(policies),
        )
        played = (
            batch(runs, random) if batch else self.by_engine(runs, int(random.integers(10**18)), policies)
        )
        if played.any_out is not None:
            return played
        party = standing_party(self.position.game, self.position.state)
        falls = np.array([out for name, out in played.out.items() if name in party], dtype=bool)
        return replace(played, any_out=falls.reshape(-1, runs).any(axis=0))

    def by_engine(self, runs: int, seed: int, policies: Policies | None = None) -> Runs:
        """Step by step through the real rules, as a game with no array play must be."""
        planned = self.plan if isinstance(self.plan, GoodPlay) else self.planner
        player = player_of(policies or self.policies, planned, seed)
        return Playout(player, seed).runs((self.position.state, None, None), runs)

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
        (outcomes, error), (party, foes) = total.counted(), self.policies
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
            policy=party,
            seed=seed,
            tactics=self.position.state.tactics,
            lengths=total.each(dict(sorted(total.lengths.items()))),
            out=total.each(total.out),
            sides=total.each(total.sides),
            strategy=rule_of_thumb(self.position) if party == "simple" else (),
            any_out=total.any_out / total.runs,
            foe_policy=None if foes == party else foes,
        )

    def _assumptions(self) -> tuple[str, ...]:
        policies, analyst = self.policies, self.position.game.analyst()
        if isinstance(self.plan, (BestPlay, GoodPlay)):
            own = self.plan.assumptions if policies.party == policies.foes else ()
        else:
            own = analyst.assumptions(self.position.state, policies) if analyst else ()
        told = own or (_AT_RANDOM,) * ("random" in policies)
        if policies.planned and policies.party != policies.foes:
            told += ("The side that plans does so for a strong opponent, and does not exploit a weak one.",)
        return told


def player_of(policies: Policies, planned: Player[Any], seed: int) -> Player[Any]:
    """`planned` plays for a side whose policy is "best" or "good"."""
    others = {"simple": Player(planned.game), "random": RandomPlayer(planned.game, seed)}
    party, foes = (others.get(policy, planned) for policy in policies)
    return party if party is foes else Sides(party, foes)


def _rebuilt(name: str, saved: dict[str, Any], policies: Policies) -> Simulation:
    game = find_game(name)
    return Simulation(restore(game, saved), policies, Planner.resuming(game, best="best" in policies))


def open_exchange_notes(position: Position[Any]) -> tuple[str, ...]:
    unfinished = "An exchange is still open. It is left out, and the numbers are taken as they stand now."
    return (unfinished,) if position.open else ()
