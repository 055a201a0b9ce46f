"""The odds of a list of tasks. They are independent, and the only choice is which dice to reroll."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from math import prod

import numpy as np
from numpy.typing import NDArray

from affray.errors import AffrayError
from affray.games.donjons.moves.attempt import task_terms
from affray.games.donjons.moves.tasks import NextTask
from affray.games.donjons.odds import Odds
from affray.games.donjons.resolution_table import result_name
from affray.games.donjons.rules.chances import mean_misfortunes
from affray.games.donjons.rules.task import Terms
from affray.games.donjons.scenario import DonjonsFile
from affray.games.donjons.state import DonjonsTable, Task
from affray.games.donjons.table_file import table_of
from affray.kit.full import Advice, Analyst, Batch, Exchange, Knob, Plan, Policies, Ranked, Runs, Solution

_FAILED, _MISFORTUNES = "Tasks failed", "Misfortunes"


@lru_cache(maxsize=1024)
def _odds_of(terms: Terms, table: str) -> Odds:
    return Odds(terms, table_of(table))


def _odds(table: DonjonsTable, task: Task) -> Odds:
    return _odds_of(task_terms(table, task), table.rulings.table)


def _unbroken(table: DonjonsTable) -> bool:
    return table.conflict is not None and all(done.passed for done in table.conflict.done)


def _through(table: DonjonsTable, tasks: Sequence[Task]) -> float:
    return prod((float(_odds(table, task).passes) for task in tasks), start=float(_unbroken(table)))


def _thrown(
    terms: Terms, runs: int, random: np.random.Generator
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Successes and Misfortunes. This restates the order of a Trade's rerolls: 1s first, then other misses."""
    hit = 7 - terms.success_on
    faces = [hit / 6, 1 / 6, (5 - hit) / 6]
    successes, ones, _ = random.multinomial(terms.dice, faces, runs).T
    if not terms.rerolls:
        return successes, ones
    again = np.minimum(terms.rerolls, terms.dice - successes)
    more, more_ones, _ = random.multinomial(again, faces).T
    return successes + more, np.maximum(0, ones - again) + more_ones


class Tasks(Analyst[DonjonsTable], Plan[DonjonsTable]):
    """Both the analyst and its plan, since there is nothing to work out ahead."""

    def plan(self, state: DonjonsTable) -> "Tasks":
        return self

    def covers(self, state: DonjonsTable) -> bool:
        return True

    def solution(self, state: DonjonsTable) -> Solution:
        odds = [_odds(state, task) for task in state.to_go]
        win, first = _through(state, state.to_go), state.to_go[0]
        done = len(state.conflict.done) if state.conflict else 0
        return Solution(
            {"win": win, "lose": 1 - win, "draw": 0.0},
            "exact",
            assumptions=self.assumptions(state, Policies("best", "best")),
            best={"who": first.who, "deed": first.deed, "attribute": first.attribute},
            best_text=f"{first.who}: {first.deed or first.attribute}",
            length=len(odds),
            toll={
                _FAILED: sum(1 - float(each.passes) for each in odds),
                _MISFORTUNES: sum(float(mean_misfortunes(task_terms(state, task))) for task in state.to_go),
            },
            details={
                f"{place}. {task.deed or task.attribute}": {
                    result_name(k): float(p) for k, p in each.outcomes.items()
                }
                for place, (task, each) in enumerate(zip(state.to_go, odds, strict=True), done + 1)
            },
        )

    def advice(self, state: DonjonsTable, exchange: Exchange[DonjonsTable] | None) -> Advice | None:
        if exchange:
            return None
        first, *rest = state.to_go
        win = _through(state, state.to_go)
        helped = replace(first, advantage=first.advantage + 1)
        worth = {}
        with suppress(AffrayError):  # The pool may be at its limit, or the Judge's table at its edge.
            worth["One more Advantage on this task"] = _through(state, [helped, *rest])
        return Advice(
            first.who, win, (Ranked(first.deed or first.attribute, win, NextTask()),), "exact", worth
        )

    def batch(self, state: DonjonsTable, policies: Policies, plan: Plan[DonjonsTable] | None) -> Batch:
        lookup, tasks = table_of(state.rulings.table), [task_terms(state, task) for task in state.to_go]
        fails = {
            terms: np.array(
                [lookup.result(n, terms.level) not in lookup.passing for n in range(terms.dice + 1)]
            )
            for terms in tasks
        }

        def play(runs: int, random: np.random.Generator) -> Runs:
            failed, misfortunes = np.zeros((2, runs), dtype=np.int64)
            for terms in tasks:
                successes, ones = _thrown(terms, runs, random)
                failed += fails[terms][successes]
                misfortunes += ones
            won = (failed == 0) & _unbroken(state)
            return Runs(won, ~won, np.full(runs, len(tasks)), {_FAILED: failed, _MISFORTUNES: misfortunes})

        return play

    def assumptions(self, state: DonjonsTable, policies: Policies) -> tuple[str, ...]:
        return (
            "Every task is tried as listed, in order, and the party wins when every one passes.",
            "A Trade rerolls 1s first, then other misses.",
            table_of(state.rulings.table).note,
        )

    def premise(self, state: DonjonsTable) -> str:
        return f"by {table_of(state.rulings.table).name}"

    def chooses(self, state: DonjonsTable, *, party: bool) -> bool:
        return False

    def rule_of_thumb(self, state: DonjonsTable) -> tuple[str, ...]:
        return ("There is nothing to choose, so ordinary play and best play are the same.",)

    def toll(self, start: DonjonsTable, end: DonjonsTable) -> Mapping[str, float]:
        done = end.conflict.done[len(start.conflict.done) :] if start.conflict and end.conflict else ()
        return {
            _FAILED: sum(not each.passed for each in done),
            _MISFORTUNES: sum(e.misfortunes for e in done),
        }

    def knobs(self, scenario: DonjonsFile) -> Sequence[Knob]:
        lookup = table_of(str(scenario.rulings.get("table", "")))
        levels = lookup.levels[:7] if lookup.stand_in else lookup.levels
        knobs = []
        for place, task in enumerate(map(scenario.task, scenario.tasks)):
            steps = {"level": levels}
            if len(scenario.tasks) <= 2:  # the Levels of a longer list give fine enough steps between them
                steps |= dict.fromkeys(("advantage", "disadvantage"), (0, 1, 2, 3))
            for key, values in steps.items():
                label = f"{key.title()} of {task.deed or f'task {place + 1}'}"
                knobs.append(Knob(f"tasks.{place}.{key}", label, tuple(sorted({*values, vars(task)[key]}))))
        return knobs
