"""The moves that set and attempt tasks."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from affray import limits
from affray.errors import Illegal, TooLarge
from affray.games.donjons.moves.attempt import TaskThrow, task_terms
from affray.games.donjons.moves.task_list import settle
from affray.games.donjons.resolution_table import HIGHEST_LEVEL
from affray.games.donjons.rules.task import terms_of
from affray.games.donjons.state import DonjonsTable, Task, TaskList
from affray.games.donjons.table_file import table_of
from affray.kit import Actor, Event, Given, Move, Name, Number, One, Option, Some, Step
from affray.kit.full import GM, OpenTo, require_somebody, sheet_of
from affray.words import count


def _actors(table: DonjonsTable, given: Given) -> list[Option]:
    """Those who sit the list out come last. The Judge may still give them a task."""
    options = (Option(name, hint="sits out" if name in table.away else "") for name in table.characters)
    return sorted(options, key=lambda option: bool(option.hint))


def _sitting_out(table: DonjonsTable, who: str) -> str:
    return f" {who} is sitting out this list." if who in table.away else ""


def _attributes(table: DonjonsTable, given: Given) -> list[Option]:
    sheet = sheet_of(table.characters, given["who"])
    return [Option(name, hint=f"{rating}d6") for name, rating in sheet.attributes.items()]


def _circumstances(table: DonjonsTable, given: Given) -> list[Option]:
    sheet = sheet_of(table.characters, given["who"])
    helping = [Option(name, hint="Advantage") for name in sheet.advantages]
    return helping + [Option(name, hint="Disadvantage") for name in sheet.disadvantages]


def _trades(table: DonjonsTable, given: Given) -> list[Option]:
    sheet = sheet_of(table.characters, given["who"])
    return [Option(name, hint=count(rerolls, "reroll")) for name, rerolls in sheet.trades.items()]


def _usual_level(table: DonjonsTable, given: Given) -> int:
    levels = table_of(table.rulings.table).levels
    return 1 if 1 in levels else levels[0]


def _as_listed(key: str) -> Callable[[DonjonsTable, Given], object]:
    """A value of the next task, unless it names something that has since left the sheet."""

    def fill(table: DonjonsTable, given: Given) -> object:
        value = vars(table.to_go[0])[key]
        still = {"attribute": _attributes, "circumstances": _circumstances, "trade": _trades}.get(key)
        if still is None:
            return value
        names = [option.value for option in still(table, given)]
        if isinstance(value, tuple):
            return tuple(name for name in value if name in names)
        return value if value in names else names[0] if key == "attribute" else ""

    return fill


_WHO = One(
    "Who", _actors, noun="character", required=True, fill=lambda table, given: _actors(table, given)[0].value
)
_ATTRIBUTE = One(
    "Attribute", _attributes, required=True, fill=lambda t, given: _attributes(t, given)[0].value
)
_LEVEL = Number("Challenge Level", 0, HIGHEST_LEVEL, fill=_usual_level)
_CIRCUMSTANCES = Some("Circumstances", _circumstances, noun="circumstance")
_TRADE = One("Trade", _trades)
_ADVANTAGE = Number("Other Advantage", 0, limits.D6, more=True)
_DISADVANTAGE = Number("Other Disadvantage", 0, limits.D6, more=True)
_DEED = Name("The deed", more=True)


@dataclass(frozen=True, kw_only=True)
class TryTask(Move[DonjonsTable]):
    """Attempt a deed that is not on the list: a quick roll from a sheet."""

    has_dice = True
    verb = "task"
    title = "Try a task"
    open_to: ClassVar[OpenTo] = "actor"

    who: Annotated[Actor, _WHO] = ""
    attribute: Annotated[str, _ATTRIBUTE] = ""
    level: Annotated[int | None, _LEVEL] = None
    circumstances: Annotated[tuple[str, ...], _CIRCUMSTANCES] = ()
    trade: Annotated[str, _TRADE] = ""
    advantage: Annotated[int | None, _ADVANTAGE] = 0
    disadvantage: Annotated[int | None, _DISADVANTAGE] = 0
    deed: Annotated[str, _DEED] = ""

    @classmethod
    def allow(cls, state: DonjonsTable) -> None:
        require_somebody(state)

    def begin(self, state: DonjonsTable) -> Step[DonjonsTable]:
        return _attempt(state, Task(**vars(self)), None)


@dataclass(frozen=True, kw_only=True)
class NextTask(TryTask):
    """Attempt the next task on the list. The Judge has the last word on its Attribute and Level."""

    verb = "next"
    title = "Next task"

    who: Annotated[Actor, replace(_WHO, options=lambda table, _: [table.to_go[0].who], fill=None)] = ""
    attribute: Annotated[str, replace(_ATTRIBUTE, fill=_as_listed("attribute"), gm=True, more=True)] = ""
    level: Annotated[int | None, replace(_LEVEL, fill=_as_listed("level"), gm=True, more=True)] = None
    circumstances: Annotated[tuple[str, ...], replace(_CIRCUMSTANCES, fill=_as_listed("circumstances"))] = ()
    trade: Annotated[str, replace(_TRADE, fill=_as_listed("trade"))] = ""
    advantage: Annotated[int | None, replace(_ADVANTAGE, fill=_as_listed("advantage"), gm=True)] = None
    disadvantage: Annotated[int | None, replace(_DISADVANTAGE, fill=_as_listed("disadvantage"), gm=True)] = (
        None
    )
    deed: Annotated[str, replace(_DEED, fill=_as_listed("deed"), gm=True)] = ""

    @classmethod
    def allow(cls, state: DonjonsTable) -> None:
        if not state.to_go:
            raise Illegal("No task is waiting on the list. Add one with `plan`, or roll one with `task`.")

    def begin(self, state: DonjonsTable) -> Step[DonjonsTable]:
        # The list shows the task as it was rolled, which may not be as it was planned.
        task, tasks = Task(**vars(self)), state.conflict or TaskList()
        listed = replace(tasks, tasks=(*tasks.tasks[: len(tasks.done)], task, *tasks.to_go[1:]))
        return _attempt(replace(state, conflict=listed), task, len(tasks.done))


def _attempt(table: DonjonsTable, task: Task, listed: int | None) -> Step[DonjonsTable]:
    points = {"Advantage": task.advantage, "Disadvantage": task.disadvantage}
    other = (f"{name} {number}" for name, number in points.items() if number)
    using = ", ".join(filter(None, (task.attribute, *task.circumstances, task.trade, *other)))
    said = Event(
        "action",
        f"{task.who}: {task.deed or 'a task'} ({using}).{_sitting_out(table, task.who)}",
        about=(task.who,),
    )
    return Step(table, (said,), TaskThrow(who=task.who, terms=task_terms(table, task), listed=listed))


@dataclass(frozen=True, kw_only=True)
class PlanTask(TryTask):
    """Put a task at the end of the list, or start a new list with it."""

    verb = "plan"
    title = "Add to the list"
    group = "scene"
    open_to = "gm"

    deed: Annotated[str, replace(_DEED, more=False)] = ""

    def begin(self, state: DonjonsTable) -> Step[DonjonsTable]:
        task = Task(**vars(self))
        task_terms(state, task)
        tasks = state.conflict if state.conflict and state.to_go else TaskList()
        if len(tasks.tasks) >= limits.ITEMS:
            raise TooLarge(f"A list holds at most {limits.ITEMS} tasks. Play some first.")
        place = f"Task {len(tasks.tasks) + 1}"
        said = f"{place}: {task.deed or task.attribute}, for {task.who}, at Challenge Level {task.level}."
        said += f" {task.who} no longer sits it out." if task.who in tasks.away else ""
        away = tuple(name for name in tasks.away if name != task.who)
        planned = replace(state, conflict=replace(tasks, tasks=(*tasks.tasks, task), away=away))
        title = {} if state.to_go else {"title": "A list of tasks"}
        return Step(planned, (Event("scene", said, about=(task.who,), data=title),))


@dataclass(frozen=True, kw_only=True)
class QuickRoll(Move[DonjonsTable]):
    """Roll some dice for someone who has no sheet."""

    has_dice = True
    verb = "quick"
    title = "Roll without a sheet"

    rating: Annotated[int, Number("Attribute rating", 0, limits.D6)] = 3
    level: Annotated[int | None, _LEVEL] = None
    advantage: Annotated[int, _ADVANTAGE] = 0
    disadvantage: Annotated[int, _DISADVANTAGE] = 0

    def begin(self, state: DonjonsTable) -> Step[DonjonsTable]:
        terms = terms_of(self.rating, self.level or 0, self.advantage, self.disadvantage, 0, state.rulings)
        return Step(state, (Event("action", "The Judge calls for a roll."),), TaskThrow(who=GM, terms=terms))


@dataclass(frozen=True, kw_only=True)
class EndList(Move[DonjonsTable]):
    """Set the rest of the list aside. It is lost if a task has failed, and otherwise a draw."""

    verb = "end"
    title = "End the list"
    group = "scene"
    interrupts = True

    @classmethod
    def allow(cls, state: DonjonsTable) -> None:
        NextTask.allow(state)

    def begin(self, state: DonjonsTable) -> Step[DonjonsTable]:
        tasks = state.conflict or TaskList()
        cut = replace(tasks, tasks=tasks.tasks[: len(tasks.done)])
        if not all(done.passed for done in tasks.done):
            return settle(replace(state, conflict=cut))
        ended = Event("end", "The Judge sets the rest of the list aside.", data={"result": "draw"})
        return Step(replace(state, conflict=replace(cut, outcome="draw")), (ended,))
