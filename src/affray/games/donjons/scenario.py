"""A Donjons scenario file."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated, ClassVar, Literal

from affray import words
from affray.errors import AffrayError, BadFile, Illegal, Malformed
from affray.games.donjons.moves.attempt import task_terms
from affray.games.donjons.sheet import Character
from affray.games.donjons.state import DonjonsTable, Task, TaskList
from affray.kit import Event, Step
from affray.kit.full import (
    Hidden,
    Keys,
    Problem,
    ScenarioFile,
    SheetKeys,
    admit,
    attempt,
    listed,
    namesakes,
    with_keys,
    word,
)


@with_keys(Character)
class SheetFile(SheetKeys):
    loose_columns = "attributes"


class FoeFile(SheetFile):
    hidden: Hidden = False


@with_keys(Task)
class TaskFile(Keys):
    spellings: ClassVar[Mapping[str, str]] = {"challenge level": "level"}


class DonjonsFile(ScenarioFile):
    conflict: Annotated[Literal["tasks"] | None, word("tasks", what="conflict", also={"task": "tasks"})] = (
        None
    )
    tasks: Annotated[tuple[TaskFile, ...], listed] = ()
    party: Annotated[tuple[SheetFile, ...], listed] = ()
    foes: Annotated[tuple[FoeFile, ...], listed] = ()
    """Characters whom the Judge plays."""

    def problems(self) -> Iterable[Problem]:
        yield from namesakes(party=self.party, foes=self.foes)
        if bool(self.conflict) != bool(self.tasks):
            yield ("conflict",), 'conflict = "tasks" and a list of tasks go together. Give both or neither.'
        for place, task in enumerate(self.tasks):
            yield from attempt(("tasks", place), partial(self.task, task))

    def task(self, written: TaskFile) -> Task:
        task, sheets = Task(**written.parts()), {each.name: each for each in (*self.party, *self.foes)}
        try:
            who = words.match(task.who, sheets, "character")
        except Malformed as error:
            absent = f"{words.quoted(task.who)} is not here. {words.choices(sheets)}"
            said = absent if self.coming else error
            raise Malformed(f"{said} A task must go to someone who is coming.") from None
        sheet = Character(**sheets[who].parts())
        standing = (*sheet.advantages, *sheet.disadvantages)
        return replace(
            task,
            who=who,
            attribute=words.match(task.attribute, sheet.attributes, f"Attribute of {who}"),
            circumstances=tuple(words.match(name, standing, "circumstance") for name in task.circumstances),
            trade=task.trade and words.match(task.trade, sheet.trades, f"Trade of {who}"),
        )


def enter(table: DonjonsTable, file: DonjonsFile) -> Step[DonjonsTable]:
    if file.conflict and table.to_go:
        raise Illegal("A list of tasks is under way. Finish it, or set it aside with `end`.")
    seated, names = admit(table, file.party, file.foes, conflict=bool(file.conflict))
    if not file.conflict:
        return seated
    tasks = tuple(replace(task, who=names[task.who]) for task in map(file.task, file.tasks))
    for place, task in enumerate(tasks):
        try:
            task_terms(seated.state, task)
        except AffrayError as error:
            raise BadFile([f"tasks.{place}: {error}"]) from None
    begun = Event(
        "scene", f"A list of {words.count(len(tasks), 'task')} lies ahead.", data={"title": "A list of tasks"}
    )
    party = (name for name, sheet in table.characters.items() if sheet.party)
    away = tuple(name for name in party if file.coming and name not in file.coming)
    return Step(replace(seated.state, conflict=TaskList(tasks=tasks, away=away)), (*seated.events, begun))
