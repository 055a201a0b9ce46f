"""Who can make a move, as the forms list them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from affray.errors import Illegal
from affray.games.dawn.sheet import Character
from affray.games.dawn.state import Table
from affray.games.dawn.turns import strikers, up_next
from affray.kit.forms import params
from affray.kit.moves import Move, OpenTo
from affray.kit.params import Given, One


def those(table: Table, able: Callable[[Character], object]) -> list[str]:
    """The characters who pass a test, the party first."""
    names = [name for name, sheet in table.characters.items() if able(sheet)]
    return sorted(names, key=lambda name: not table.characters[name].party)


def known(table: Table, name: str) -> bool:
    """Whether the players know that this one is here, if only as a hidden opponent."""
    return not table.characters[name].hidden or table.characters[name].engaged


def on_stage(table: Table, name: str) -> str:
    """What a roll calls this one. To name someone off stage, even by an alias, would say that they are there."""
    return name if known(table, name) else "The GM"


def who_field(names: Callable[[Table], list[str]], *, guess: bool = True) -> One:
    """The field `who`. Left out, it is the one whose turn it is, or else the first."""

    def likeliest(table: Table, given: Given) -> str:
        able = names(table)
        return next(
            (name for name in (up_next(table), *strikers(table)) if name in able), next(iter(able), "")
        )

    return One(
        "Who",
        lambda table, _: names(table),
        noun="character",
        required=True,
        fill=likeliest if guess else None,
    )


def everyone(table: Table) -> list[str]:
    return those(table, lambda sheet: True)


def rollers(table: Table) -> list[str]:
    return those(table, lambda sheet: sheet.can_roll)


@dataclass(frozen=True, kw_only=True)
class CharacterMove(Move[Table]):
    """A move that is on offer while its `who` has somebody to offer. If not, `nobody` says why."""

    open_to: ClassVar[OpenTo] = "actor"
    nobody: ClassVar[str] = "Nobody is at the table yet. Add a character with `join`."

    @classmethod
    def allow(cls, state: Table) -> None:
        if not params(cls)["who"][0].values(state, {}):
            raise Illegal(cls.nobody)
