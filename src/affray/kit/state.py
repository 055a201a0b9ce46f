"""What every game's table holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from affray import limits, words
from affray.errors import Illegal, TooLarge, Unknown
from affray.kit.rulings import Rules

Outcome = Literal["win", "lose", "draw"]
OUTCOMES: tuple[Outcome, ...] = ("win", "lose", "draw")


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """A character. Players know neither the name nor the numbers of a `hidden` one."""

    party: bool = True
    hidden: bool = False


@dataclass(frozen=True, kw_only=True)
class State:
    """A table, whose defaults are a blank one. A game narrows `rulings` and `characters` to its own kinds.

    It is saved as JSON under its fields' names, and their annotated bounds are checked after every command.
    """

    rulings: Rules = field(default_factory=Rules)
    characters: Mapping[str, Sheet] = field(default_factory=dict)
    tactics: tuple[str, ...] = ()


S = TypeVar("S", bound=State)
C = TypeVar("C", bound=Sheet)


def sheet_of(characters: Mapping[str, C], name: str) -> C:
    if name not in characters:
        raise Unknown(f"{name} is not at the table.")
    return characters[name]


def with_sheet(state: S, name: str, sheet: Sheet) -> S:
    """The state with one character's sheet added or replaced."""
    if name not in state.characters and len(state.characters) >= limits.CHARACTERS:
        raise TooLarge(f"A table holds at most {limits.CHARACTERS} characters. Remove some first.")
    return replace(state, characters={**state.characters, name: sheet})


def require_new(characters: Mapping[str, object], name: str) -> None:
    if words.fresh_name(name, characters) != name:
        raise Illegal(f"The name {words.quoted(name)} is taken. Choose another.")
