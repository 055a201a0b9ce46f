"""What is on a Donjons table: the sheets, and the list of tasks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, ClassVar

from annotated_types import Interval

from affray import limits
from affray.games.donjons.resolution_table import HIGHEST_LEVEL
from affray.games.donjons.rulings import Rulings
from affray.games.donjons.sheet import Character
from affray.kit import Key, Name, Number, Outcome, Some, Trait, Who, Words
from affray.kit.full import Gauge, Gauges, State, points


@dataclass(frozen=True, kw_only=True)
class Task:
    """A deed as the Judge sets it. `advantage` and `disadvantage` come on top of the sheet's `circumstances`."""

    who: Annotated[Who, Name("Who tries it")]
    deed: Annotated[Words, Name("The deed")] = ""
    attribute: Annotated[Trait, Name("The Attribute that it calls for")]
    level: Annotated[int, Number("Challenge Level", 0, HIGHEST_LEVEL)]
    advantage: Annotated[int, Number("Other Advantage", 0, limits.D6)] = 0
    disadvantage: Annotated[int, Number("Other Disadvantage", 0, limits.D6)] = 0
    circumstances: Annotated[
        tuple[Trait, ...], Some("The standing Advantages and Disadvantages that apply")
    ] = ()
    trade: Annotated[Trait, Name("The Trade that fits")] = ""


@dataclass(frozen=True, kw_only=True)
class Done:
    result: Key
    passed: bool
    misfortunes: Annotated[int, Interval(ge=0, le=limits.D6)] = 0


@dataclass(frozen=True, kw_only=True)
class TaskList:
    """Tasks to be taken in order; `done` has the results so far. Those who are `away` sit the list out."""

    tasks: tuple[Task, ...] = ()
    done: tuple[Done, ...] = ()
    outcome: Outcome | None = None
    away: tuple[Who, ...] = ()

    @property
    def to_go(self) -> tuple[Task, ...]:
        return () if self.outcome else self.tasks[len(self.done) :]


@dataclass(frozen=True, kw_only=True)
class DonjonsTable(State):
    captions: ClassVar[Mapping[str, str]] = {
        r"(.+) attributes (.+)": r"\1's \2",
        r"(.+) trades (.+)": r"\1's rerolls as \2",
        r"conflict done (\d+) passed": r"whether task \1 [passed|did not pass]",
        r"conflict done (\d+) misfortunes": r"the Misfortunes of task \1",
        r"conflict \w+ (\d+) (.+)": r"the \2 of task \1",
    }

    rulings: Rulings = field(default_factory=Rulings)
    characters: Mapping[str, Character] = field(default_factory=dict)
    conflict: TaskList | None = None

    @property
    def to_go(self) -> tuple[Task, ...]:
        return self.conflict.to_go if self.conflict else ()

    @property
    def away(self) -> tuple[str, ...]:
        return self.conflict.away if self.conflict and self.to_go else ()

    def gauges_of(self, who: str) -> Gauges:
        sheet = self.characters[who]
        return {
            **{name: points(number) for name, number in (*sheet.attributes.items(), *sheet.trades.items())},
            **dict.fromkeys(sheet.advantages, Gauge("yes", 1)),
            **dict.fromkeys(sheet.disadvantages, Gauge("yes", -1)),
        }
