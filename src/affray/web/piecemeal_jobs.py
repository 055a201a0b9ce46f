"""Prepare's two long questions, tuning and an evening. Asked `piecemeal`, each reply is the answer so far.

The worker keeps the unfinished work for the next request, and the same question always takes the same course. So
cancelling is only not asking again, and a worker that has lost its place just starts afresh.
"""

import json
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from affray import limits, words
from affray.errors import Malformed
from affray.scenarios.scenario import Snapshot
from affray.table.bodies import Short
from affray.web.prepare_jobs import Bench, Played, Tonight, Variant, Written, ended, read

_PIECE_SECONDS = 0.4
_MOST_KEPT = 4

Steps = Iterator[Callable[[], dict[str, Any]]]
"""After each step of the work, a way to tell what has been found."""

_unfinished: dict[str, tuple[Steps, Callable[[], dict[str, Any]]]] = {}


class Long(Tonight, Played):
    piecemeal: bool = False
    """Reply within a moment, with `progress` from 0 to 1. Ask the same again until the reply is `done`."""


class Target(Variant, Long):
    target: float | Short
    """The chance to aim at, such as 0.7 or "70%"."""
    aim: Short = "win"
    """Whether that is the party's chance to "win", or the chance that somebody goes "out"."""
    keep: Annotated[list[str], Field(max_length=limits.ITEMS)] = []
    """The keys of knobs that must stay as they are in `values`."""


class Encounters(Long):
    scenarios: Annotated[list[Written], Field(min_length=1, max_length=limits.SHELF)]
    """In the order of play."""


def balanced(body: Target, table: Snapshot | None) -> dict[str, Any]:
    return _answer(body, table, _tuning(body, table))


def evening(body: Encounters, table: Snapshot | None) -> dict[str, Any]:
    return _answer(body, table, _playing(body, table))


def _answer(body: Long, table: Snapshot | None, afresh: Steps) -> dict[str, Any]:
    question = json.dumps([body.model_dump(), table and table.saved])
    steps, tell = _unfinished.pop(question) if question in _unfinished else (afresh, next(afresh))
    until = time.monotonic() + _PIECE_SECONDS
    for tell in steps:
        if body.piecemeal and time.monotonic() > until:
            _unfinished[question] = steps, tell
            for oldest in list(_unfinished)[:-_MOST_KEPT]:
                del _unfinished[oldest]
            return tell() | {"done": False}
    return tell() | {"done": True, "progress": 1}


def _tuning(body: Target, table: Snapshot | None) -> Steps:
    from affray.analysis.balance import balance_of, read_aim, read_target
    from affray.analysis.grid import Grid
    from affray.analysis.policies import read_policies
    from affray.analysis.tuning import EFFORT, Tuning

    bench = Bench.of(body, table)
    kept = {words.match(key, bench.knobs, "knob") for key in body.keep}
    if not (vary := {key: values for key, values in bench.knobs.items() if key not in kept}):
        raise Malformed("Everything is kept as it is, so there is nothing to tune. Let one thing change.")
    grid = Grid.of(bench.scenario, vary, read_policies(body.policy, body.foe_policy))
    tuning = Tuning(
        replace(grid, turned=bench.checked(body.values)), read_target(body.target), read_aim(body.aim), EFFORT
    )

    def tell() -> dict[str, Any]:
        return balance_of(tuning).to_json() | {"progress": tuning.progress / tuning.effort}

    yield from (tell for _ in tuning.steps() if tuning.chances)
    yield tell


def _playing(body: Encounters, table: Snapshot | None) -> Steps:
    from affray.analysis.evening import programme_of
    from affray.analysis.policies import read_policies
    from affray.analysis.subjects import under_way

    if table and under_way(table.position):
        table = ended(table.position) or table
    scenarios, policies = list(map(read, body.scenarios)), read_policies(body.policy, body.foe_policy)
    programme = programme_of(scenarios, table, body.coming, None, policies, 0)
    runs = programme.usual_runs()
    for so_far in programme.steps(runs):
        yield (so_far.to_json() | {"progress": so_far.runs / runs}).copy
