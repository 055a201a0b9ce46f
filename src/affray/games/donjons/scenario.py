"""A Donjons scenario file."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from affray import limits, words
from affray.errors import AffrayError, BadFile, Illegal
from affray.games.donjons.attempt import task_terms
from affray.games.donjons.cast_moves import require_one_way
from affray.games.donjons.resolution_table import HIGHEST_LEVEL
from affray.games.donjons.state import ATTRIBUTES, Character, Table, Task, TaskList
from affray.games.donjons.task import MOST_REROLLS
from affray.kit.events import Event
from affray.kit.files import (
    FileModel,
    Name,
    Problem,
    ScenarioFile,
    Switch,
    attempt,
    listed,
    named,
    namesakes,
    whole,
    word,
)
from affray.kit.game import admit
from affray.kit.moves import Step

Dice = Annotated[int, whole(0, limits.D6)]
Names = Annotated[tuple[Name, ...], listed]


class SheetFile(FileModel):
    loose_columns = "attributes"

    name: Name
    attributes: Annotated[dict[str, Dice], named(*ATTRIBUTES)]
    """Each Attribute's rating, in d6."""
    advantages: Names = ()
    """Standing Advantages, to be ticked when they apply."""
    disadvantages: Names = ()
    """Standing Disadvantages."""
    trades: Annotated[dict[str, Annotated[int, whole(0, MOST_REROLLS)]], named()] = Field(
        default_factory=dict
    )
    """Each Trade, with how many dice it rerolls."""

    def problems(self) -> Iterable[Problem]:
        if not self.attributes:
            yield ("attributes",), "A sheet needs at least one Attribute, such as Dexterity = 3."
        yield from attempt(("disadvantages",), lambda: require_one_way(self.advantages, self.disadvantages))


class FoeFile(SheetFile):
    hidden: Switch = False
    """Keep the name and the numbers from the players."""


class TaskFile(FileModel):
    spellings: ClassVar[Mapping[str, str]] = {"challenge level": "level"}

    who: Name
    deed: Name = ""
    attribute: Name
    level: Annotated[int, whole(0, HIGHEST_LEVEL)]
    """The Challenge Level."""
    advantage: Dice = 0
    disadvantage: Dice = 0
    circumstances: Names = ()
    """The standing Advantages and Disadvantages that apply."""
    trade: Name = ""
    """The Trade that fits."""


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

    def task(self, task: TaskFile) -> Task:
        sheets = {sheet.name: sheet for sheet in (*self.party, *self.foes)}
        sheet = sheets[words.match(task.who, sheets, "character")]
        standing = (*sheet.advantages, *sheet.disadvantages)
        return replace(
            Task(**task.model_dump()),
            who=sheet.name,
            attribute=words.match(task.attribute, sheet.attributes, f"Attribute of {sheet.name}"),
            circumstances=tuple(words.match(name, standing, "circumstance") for name in task.circumstances),
            trade=task.trade and words.match(task.trade, sheet.trades, f"Trade of {sheet.name}"),
        )


def enter(table: Table, file: DonjonsFile) -> Step[Table]:
    if file.conflict and table.to_go:
        raise Illegal("A list of tasks is under way. Finish it, or set it aside with end.")
    party = {sheet.name: Character(**sheet.model_dump(exclude={"name"})) for sheet in file.party}
    foes = {sheet.name: Character(party=False, **sheet.model_dump(exclude={"name"})) for sheet in file.foes}
    seated, names = admit(table, party, foes, conflict=bool(file.conflict))
    if not file.conflict:
        return seated
    tasks = tuple(replace(task, who=names[task.who]) for task in map(file.task, file.tasks))
    for place, task in enumerate(tasks):
        try:
            task_terms(seated.state, task)
        except AffrayError as error:
            raise BadFile([f"tasks.{place}: {error}"]) from None
    begun = Event("scene", f"A list of {words.count(len(tasks), 'task')} lies ahead.")
    return Step(replace(seated.state, conflict=TaskList(tasks=tasks)), (*seated.events, begun))
