"""The moves that bring characters to the table, change their sheets and take them away."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated

from affray import limits, words
from affray.errors import Malformed
from affray.games.donjons.state import ATTRIBUTES, Character, Table
from affray.games.donjons.task import MOST_REROLLS
from affray.games.donjons.task_moves import everyone, require_somebody
from affray.kit.events import Event
from affray.kit.game import require_new, sheet_of, with_sheet
from affray.kit.moves import Move, Step
from affray.kit.params import Flag, Given, Name, One, Ratings, Some

_ATTRIBUTES = Ratings("Attributes", 0, limits.D6, names=ATTRIBUTES, required=True)
_ADVANTAGES = Some("Standing Advantages", write_in=True)
_DISADVANTAGES = Some("Standing Disadvantages", write_in=True)
_TRADES = Ratings("Trades, with their rerolls", 0, MOST_REROLLS)


def require_one_way(advantages: tuple[str, ...], disadvantages: tuple[str, ...]) -> None:
    for name in advantages:
        if words.matches(name, disadvantages):
            raise Malformed(f"{words.quoted(name)} is both an Advantage and a Disadvantage. Rename one.")


@dataclass(frozen=True, kw_only=True)
class Join(Move[Table]):
    """Bring a character to the table."""

    verb = "join"
    title = "Add a character"
    group = "cast"
    open_to = "players"

    name: Annotated[str, Name("Name", required=True)]
    attributes: Annotated[
        Mapping[str, int], replace(_ATTRIBUTES, fill=lambda table, given: dict.fromkeys(ATTRIBUTES, 3))
    ] = field(default_factory=dict)
    advantages: Annotated[tuple[str, ...], _ADVANTAGES] = ()
    disadvantages: Annotated[tuple[str, ...], _DISADVANTAGES] = ()
    trades: Annotated[Mapping[str, int], _TRADES] = field(default_factory=dict)
    npc: Annotated[bool, Flag("The Judge plays this one", gm=True)] = False
    hidden: Annotated[bool, Flag("Hidden from the players", gm=True, when=lambda _, given: given["npc"])] = (
        False
    )

    def begin(self, state: Table) -> Step[Table]:
        require_new(state.characters, self.name)
        require_one_way(self.advantages, self.disadvantages)
        sheet = Character(
            party=not self.npc,
            hidden=self.hidden,
            attributes=self.attributes,
            advantages=self.advantages,
            disadvantages=self.disadvantages,
            trades=self.trades,
        )
        joined = Event("cast", f"{self.name} joins the table.", about=(self.name,))
        return Step(with_sheet(state, self.name, sheet), (joined,))


def _as_written(key: str) -> Callable[[Table, Given], object]:
    return lambda table, given: getattr(sheet_of(table.characters, given["who"]), key)


@dataclass(frozen=True, kw_only=True)
class EditSheet(Move[Table]):
    """Rewrite parts of a sheet: shed a Disadvantage after a rest, learn a Trade. A part given is replaced."""

    verb = "edit"
    title = "Edit a sheet"
    group = "cast"
    open_to = "actor"

    who: Annotated[str, One("Who", everyone, noun="character", required=True)] = ""
    attributes: Annotated[Mapping[str, int], replace(_ATTRIBUTES, fill=_as_written("attributes"))] = field(
        default_factory=dict
    )
    advantages: Annotated[tuple[str, ...], replace(_ADVANTAGES, fill=_as_written("advantages"))] = ()
    disadvantages: Annotated[tuple[str, ...], replace(_DISADVANTAGES, fill=_as_written("disadvantages"))] = ()
    trades: Annotated[Mapping[str, int], replace(_TRADES, fill=_as_written("trades"))] = field(
        default_factory=dict
    )

    @classmethod
    def allow(cls, state: Table) -> None:
        require_somebody(state)

    def begin(self, state: Table) -> Step[Table]:
        require_one_way(self.advantages, self.disadvantages)
        parts = {key: value for key, value in vars(self).items() if key != "who"}
        sheet = replace(sheet_of(state.characters, self.who), **parts)
        edited = Event("cast", f"The sheet of {self.who} now reads: {describe(sheet)}.", about=(self.who,))
        return Step(with_sheet(state, self.who, sheet), (edited,))


@dataclass(frozen=True, kw_only=True)
class Remove(Move[Table]):
    """Take a character away from the table, with any tasks that still wait for them."""

    verb = "remove"
    title = "Remove a character"
    group = "cast"

    who: Annotated[str, One("Who", everyone, noun="character", required=True)]

    @classmethod
    def allow(cls, state: Table) -> None:
        require_somebody(state)

    def begin(self, state: Table) -> Step[Table]:
        tasks = state.conflict
        if tasks:
            # Their finished tasks stay in the result, under no name, which keeps a hidden one's secret.
            past = (replace(t, who="") if t.who == self.who else t for t in tasks.tasks[: len(tasks.done)])
            tasks = replace(tasks, tasks=(*past, *(task for task in tasks.to_go if task.who != self.who)))
        characters = {name: sheet for name, sheet in state.characters.items() if name != self.who}
        left = Event("cast", f"{self.who} leaves the table.", about=(self.who,))
        return Step(replace(state, characters=characters, conflict=tasks), (left,))


def describe(sheet: Character) -> str:
    parts = [
        ", ".join(f"{name} {rating}" for name, rating in sheet.attributes.items()),
        ", ".join(
            [*(f"+{name}" for name in sheet.advantages), *(f"-{name}" for name in sheet.disadvantages)]
        ),
        ", ".join(f"{name} ({words.count(rerolls, 'reroll')})" for name, rerolls in sheet.trades.items()),
    ]
    return "; ".join(filter(None, parts))
