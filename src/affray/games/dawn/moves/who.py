"""Who can make a move, as the forms list them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

from affray.errors import Illegal
from affray.games.dawn.sheet import Character
from affray.games.dawn.state import DawnTable
from affray.games.dawn.turns import strikers, up_next
from affray.kit.events import Event
from affray.kit.move_fields import params
from affray.kit.moves import Move, OpenTo
from affray.kit.params import Given, One
from affray.kit.prompts import Option


def those(table: DawnTable, able: Callable[[Character], object]) -> list[str]:
    """The characters who pass a test, the party first."""
    names = [name for name, sheet in table.characters.items() if able(sheet)]
    return sorted(names, key=lambda name: not table.characters[name].party)


def known(table: DawnTable, name: str) -> bool:
    """Whether the players know that this one is here, if only as a hidden opponent."""
    return not table.characters[name].hidden or table.characters[name].engaged


def on_stage(table: DawnTable, name: str) -> str:
    """What a roll calls this one. To name someone off stage, even by an alias, would say that they are there."""
    return name if known(table, name) else "The GM"


def sits_out(table: DawnTable, name: str) -> bool:
    sheet = table.characters[name]
    return table.in_conflict and sheet.party and not sheet.engaged and name != up_next(table)


def for_the_gm(option: Option) -> Option:
    """Players are not offered someone who sits a conflict out. The GM may still have them act."""
    return replace(option, hint="sitting out", secret=True)


def called_on(table: DawnTable, *names: str) -> tuple[Event, ...]:
    sitting = (name for name in names if sits_out(table, name))
    return tuple(Event("cast", f"{name} was to sit this conflict out, but takes part.") for name in sitting)


@dataclass(frozen=True)
class _Actor(One):
    def offered(self, state: DawnTable, given: Given) -> tuple[Option, ...]:
        listed = super().offered(state, given)
        sitting = [each for each in listed if sits_out(state, each.value)]
        return *(each for each in listed if each not in sitting), *map(for_the_gm, sitting)

    def values(self, state: DawnTable, given: Given) -> list[str]:
        return [name for name in super().values(state, given) if not sits_out(state, name)]


def who_field(names: Callable[[DawnTable], list[str]], *, guess: bool = True, acts: bool = False) -> One:
    """The field `who`. Left out, it is the one whose turn it is, or else the first.

    A move that `acts` in the conflict is not offered to those who sit it out.
    """

    def likeliest(table: DawnTable, given: Given) -> str:
        able = sorted(names(table), key=lambda name: sits_out(table, name))
        return next(
            (name for name in (up_next(table), *strikers(table)) if name in able), next(iter(able), "")
        )

    return (_Actor if acts else One)(
        "Who",
        lambda table, _: names(table),
        noun="character",
        required=True,
        fill=likeliest if guess else None,
    )


def everyone(table: DawnTable) -> list[str]:
    return those(table, lambda sheet: True)


def rollers(table: DawnTable) -> list[str]:
    return those(table, lambda sheet: sheet.can_roll)


@dataclass(frozen=True, kw_only=True)
class CharacterMove(Move[DawnTable]):
    """A move that is on offer while its `who` has somebody to offer. If not, `nobody` says why."""

    open_to: ClassVar[OpenTo] = "actor"
    nobody: ClassVar[str] = "Nobody is at the table yet. Add a character with `join`."

    @classmethod
    def allow(cls, state: DawnTable) -> None:
        who = params(cls)["who"][0]
        if not who.values(state, {}):
            fix = " Someone who is sitting out comes in by `overrule NAME engaged yes`."
            raise Illegal(cls.nobody + fix * bool(who.offered(state, {})))
