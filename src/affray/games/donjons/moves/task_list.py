"""A list of tasks, which is won when every one passes."""

from dataclasses import dataclass, replace
from typing import Annotated

from affray.errors import Illegal
from affray.games.donjons.resolution_table import result_name
from affray.games.donjons.state import DonjonsTable, TaskList
from affray.games.donjons.table_file import table_of
from affray.kit import Event, Given, Move, One, Option, Outcome, Step, Text
from affray.kit.full import PickedExchange


def settle(table: DonjonsTable) -> Step[DonjonsTable]:
    """Close the list after its last task. One that fails does not stop the rest from being tried."""
    tasks = table.conflict
    if tasks is None or tasks.to_go or tasks.outcome == "draw":
        return Step(table)
    passed = sum(done.passed for done in tasks.done)
    outcome: Outcome = "draw" if not tasks.done else "win" if passed == len(tasks.done) else "lose"
    if outcome == tasks.outcome:
        return Step(table)
    verdict = {"win": "The party is through", "lose": "The party falls short", "draw": "The list is empty"}
    ended = Event(
        "end", f"{verdict[outcome]}: {passed} of {len(tasks.done)} passed.", data={"result": outcome}
    )
    again = (Event("reopened", "The outcome of the list is corrected."),) if tasks.outcome else ()
    return Step(replace(table, conflict=replace(tasks, outcome=outcome)), (*again, ended))


def _tried(table: DonjonsTable, given: Given) -> list[Option]:
    tasks = table.conflict or TaskList()
    return [
        Option(str(place), f"{place}. {task.deed or task.attribute}", result_name(done.result))
        for place, (task, done) in enumerate(zip(tasks.tasks, tasks.done, strict=False), 1)
    ]


def _results(table: DonjonsTable, given: Given) -> list[Option]:
    return [Option(key, result_name(key)) for key in table_of(table.rulings.table).results]


@dataclass(frozen=True, kw_only=True)
class Correct(Move[DonjonsTable]):
    """Give a task on the list another result, on the record."""

    verb = "correct"
    corrects = True
    title = "Correct a result"
    group = "record"

    task: Annotated[
        str, One("Task", _tried, required=True, fill=lambda table, given: _tried(table, given)[-1].value)
    ] = ""
    result: Annotated[str, One("Result", _results, required=True)]
    why: Annotated[str, Text("Why")] = ""
    exchange: PickedExchange = None

    def corrected(self) -> int:
        return self.exchange or 0

    @classmethod
    def allow(cls, state: DonjonsTable) -> None:
        if not _tried(state, {}):
            raise Illegal("No task on the list has a result yet.")

    def begin(self, state: DonjonsTable) -> Step[DonjonsTable]:
        tasks, place = state.conflict or TaskList(), int(self.task) - 1
        old, task = tasks.done[place], tasks.tasks[place]
        new = replace(old, result=self.result, passed=self.result in table_of(state.rulings.table).passing)
        said = (
            f"The Judge corrects task {self.task}, {task.deed or task.attribute}: "
            f"{result_name(old.result)} becomes {result_name(new.result)}. {self.why}"
        )
        corrected = replace(tasks, done=(*tasks.done[:place], new, *tasks.done[place + 1 :]))
        return Step(
            replace(state, conflict=corrected),
            (Event("overrule", said.strip(), about=(task.who,), target=task.who),),
        )
