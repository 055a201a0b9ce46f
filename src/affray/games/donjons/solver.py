"""The odds of a list of tasks. They are independent, and the only choice is which dice to reroll."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from math import prod

import numpy as np
from numpy.typing import NDArray

from affray.games.donjons.attempt import task_terms
from affray.games.donjons.resolution_table import result_name
from affray.games.donjons.scenario import DonjonsFile
from affray.games.donjons.single_roll import Odds
from affray.games.donjons.state import Table, Task
from affray.games.donjons.table_file import table_of
from affray.games.donjons.task_moves import NextTask
from affray.kit.moves import Exchange
from affray.kit.solving import Advice, Analyst, Batch, Knob, Plan, Policy, Ranked, Solution, Tally

_FAILED, _MISFORTUNES = "Tasks failed", "Misfortunes"


def _odds(table: Table, task: Task) -> Odds:
    return Odds(task_terms(table, task), table_of(table.rulings.table))


def _unbroken(table: Table) -> bool:
    return table.conflict is not None and all(done.passed for done in table.conflict.done)


def _through(table: Table, tasks: Sequence[Task]) -> float:
    return float(prod((_odds(table, task).passes for task in tasks), start=Fraction(_unbroken(table))))


def _readings(table: Table, task: Task) -> tuple[NDArray[np.int64], list[float]]:
    """Each pair of (passed, Misfortunes), and its chance."""
    lookup, level = table_of(table.rulings.table), task_terms(table, task).level
    read = _odds(table, task).joint.map(lambda n: (lookup.result(n[0], level) in lookup.passing, n[1]))
    return np.array(list(read), dtype=np.int64), [float(chance) for chance in read.values()]


class Tasks(Analyst[Table], Plan[Table]):
    """Both the analyst and its plan, since there is nothing to work out ahead."""

    def plan(self, state: Table) -> "Tasks":
        return self

    def covers(self, state: Table) -> bool:
        return True

    def solution(self, state: Table) -> Solution:
        odds = [_odds(state, task) for task in state.to_go]
        win, first = _through(state, state.to_go), state.to_go[0]
        done = len(state.conflict.done) if state.conflict else 0
        return Solution(
            {"win": win, "lose": 1 - win, "draw": 0.0},
            "exact",
            assumptions=self.assumptions(state, "best"),
            best={"who": first.who, "deed": first.deed, "attribute": first.attribute},
            best_text=f"{first.who}: {first.deed or first.attribute}",
            length=len(odds),
            toll={
                _FAILED: float(sum(1 - each.passes for each in odds)),
                _MISFORTUNES: float(sum(n * p for each in odds for n, p in each.misfortunes.items())),
            },
            details={
                f"{place}. {task.deed or task.attribute}": {
                    result_name(k): float(p) for k, p in each.outcomes.items()
                }
                for place, (task, each) in enumerate(zip(state.to_go, odds, strict=True), done + 1)
            },
        )

    def advice(self, state: Table, exchange: Exchange[Table] | None) -> Advice | None:
        if exchange:
            return None
        first, *rest = state.to_go
        win = _through(state, state.to_go)
        helped = replace(first, advantage=first.advantage + 1)
        can_move = state.rulings.advantage != "level" or table_of(state.rulings.table).stand_in
        worth = {"One more Advantage on this task": _through(state, [helped, *rest])} if can_move else {}
        return Advice(
            first.who, win, (Ranked(first.deed or first.attribute, win, NextTask()),), "exact", worth
        )

    def batch(self, state: Table, policy: Policy, plan: Plan[Table] | None) -> Batch:
        tables = [_readings(state, task) for task in state.to_go]

        def play(runs: int, random: np.random.Generator) -> Tally:
            failed, misfortunes = np.zeros(runs, dtype=np.int64), 0
            for readings, chances in tables:
                drawn = readings[random.choice(len(readings), size=runs, p=chances)]
                failed += 1 - drawn[:, 0]
                misfortunes += int(drawn[:, 1].sum())
            wins = int((failed == 0).sum()) if _unbroken(state) else 0
            toll = {_FAILED: int(failed.sum()), _MISFORTUNES: misfortunes}
            return Tally(runs, {"win": wins, "lose": runs - wins}, runs * len(tables), toll)

        return play

    def assumptions(self, state: Table, policy: Policy) -> tuple[str, ...]:
        return (
            "Every task is tried as listed, in order, and the party wins when every one passes.",
            "A Trade rerolls 1s first, then other misses. No other choice is left, so all policies play alike.",
            table_of(state.rulings.table).note,
        )

    def toll(self, start: Table, end: Table) -> Mapping[str, float]:
        done = end.conflict.done[len(start.conflict.done) :] if start.conflict and end.conflict else ()
        return {
            _FAILED: sum(not each.passed for each in done),
            _MISFORTUNES: sum(e.misfortunes for e in done),
        }

    def knobs(self, scenario: DonjonsFile) -> Sequence[Knob]:
        lookup = table_of(str(scenario.rulings.get("table", "")))
        levels = lookup.levels[:7] if lookup.stand_in else lookup.levels
        return [
            Knob(
                f"tasks.{place}.level",
                f"Level of {task.deed or f'task {place + 1}'}",
                tuple(sorted({*levels, task.level})),
            )
            for place, task in enumerate(map(scenario.task, scenario.tasks))
        ]
