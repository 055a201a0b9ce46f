"""What is on a Donjons table: the sheets, and the list of tasks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

from annotated_types import Interval

from affray import limits
from affray.games.donjons.resolution_table import HIGHEST_LEVEL
from affray.games.donjons.rulings import Rulings
from affray.games.donjons.task import MOST_REROLLS
from affray.kit.state import Outcome, Sheet, State

ATTRIBUTES = ("Dexterity", "Saavy", "Thews")

Dice = Annotated[int, Interval(ge=0, le=limits.D6)]
Rerolls = Annotated[int, Interval(ge=0, le=MOST_REROLLS)]


@dataclass(frozen=True, kw_only=True)
class Character(Sheet):
    attributes: Mapping[str, Dice] = field(default_factory=dict)
    advantages: tuple[str, ...] = ()
    disadvantages: tuple[str, ...] = ()
    trades: Mapping[str, Rerolls] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Task:
    """A deed as the Judge sets it. `advantage` and `disadvantage` come on top of the sheet's `circumstances`."""

    who: str
    deed: str = ""
    attribute: str
    level: Annotated[int, Interval(ge=0, le=HIGHEST_LEVEL)]
    advantage: Dice = 0
    disadvantage: Dice = 0
    circumstances: tuple[str, ...] = ()
    trade: str = ""


@dataclass(frozen=True, kw_only=True)
class Done:
    result: str
    passed: bool
    misfortunes: Dice = 0


@dataclass(frozen=True, kw_only=True)
class TaskList:
    """Tasks to be taken in order; `done` has the results so far."""

    tasks: tuple[Task, ...] = ()
    done: tuple[Done, ...] = ()
    outcome: Outcome | None = None

    @property
    def to_go(self) -> tuple[Task, ...]:
        return () if self.outcome else self.tasks[len(self.done) :]


@dataclass(frozen=True, kw_only=True)
class Table(State):
    rulings: Rulings = field(default_factory=Rulings)
    characters: Mapping[str, Character] = field(default_factory=dict)
    conflict: TaskList | None = None

    @property
    def to_go(self) -> tuple[Task, ...]:
        return self.conflict.to_go if self.conflict else ()
