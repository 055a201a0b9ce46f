"""What every game's table holds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, Self, TypeVar

from affray import limits, words
from affray.errors import Illegal, TooLarge, Unknown
from affray.kit.events import Changed
from affray.kit.gauges import Gauges, compared
from affray.kit.parts import declared
from affray.kit.references import Key
from affray.kit.rulings import Rules

Outcome = Literal["win", "lose", "draw"]
OUTCOMES: tuple[Outcome, ...] = ("win", "lose", "draw")


@dataclass(frozen=True)
class Member:
    """A character as seats and secrets see it. Players know of a `hidden` one only while it is `present`."""

    name: str
    party: bool
    hidden: bool = False
    present: bool = True


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """A character. Players know neither the name nor the numbers of a `hidden` one.

    Seats know a character by name, so the `former` names are kept, and stay taken.
    """

    keeps_secrets: ClassVar[bool] = False
    """Whether it has parts that players do not know even when it is in view, so that they hear of no edit."""

    party: bool = True
    hidden: bool = False
    former: tuple[Key, ...] = ()
    former_traits: Mapping[Key, Key] = field(default_factory=dict, compare=False)
    """What each renamed trait is called now, for the encounters on the shelf."""

    def checked(self) -> Self:
        """Refuse parts that do not go together, whether they come from a form or a file."""
        checks = {name: each.part.check for name, each in declared(type(self)).items()}
        proper: dict[str, Any] = {name: check(self) for name, check in checks.items() if check}
        return replace(self, **proper)

    def checked_after(self, old: Self) -> Self:
        """As `checked`, after an edit. This is the place to drop whatever hung on a part that has gone."""
        return self.checked()

    def names(self) -> list[str]:
        """What can be renamed on this sheet."""
        own_words = (name for name, each in declared(type(self)).items() if each.names_things)
        return [str(name) for key in own_words for name in vars(self)[key]]

    def phrases(self, name: str) -> tuple[str, ...]:
        """Each way in which the table refers to one of `names`."""
        return (name,)


@dataclass(frozen=True, kw_only=True)
class State:
    """A table, whose defaults are a blank one. A game narrows `rulings` and `characters` to its own kinds.

    It is saved as JSON under its fields' names, and their annotated bounds are checked after every command.
    """

    captions: ClassVar[Mapping[str, str]] = {}
    """What people call the numbers that the GM can overrule: a pattern for the typed name, and its caption.

    A switch's caption gives both ways, as in "whether the gate [is|is not] shut".
    """

    rulings: Rules = field(default_factory=Rules)
    characters: Mapping[str, Sheet] = field(default_factory=dict)
    tactics: tuple[Key, ...] = ()
    unseen: tuple[Key, ...] = field(default=(), compare=False)
    """The names of hidden characters who have left, for as long as something on the table mentions them."""
    open_words: tuple[Key, ...] = field(default=(), compare=False)
    """Phrases with a hidden name in them that players wrote or already knew. To mask those would give it away."""

    def gauges_of(self, who: str) -> Gauges:
        """What play can change about a character, as far as players may know it of one who is in view."""
        return {}

    def changes_to(self, who: str, since: "State") -> tuple[Changed, ...]:
        """For an event's `changes`."""
        return compared(who, since.gauges_of(who), self.gauges_of(who))

    def overturned(self, outcome: Outcome) -> Self | None:
        """The table on which the latest conflict ended otherwise. None if there is none to correct."""
        return None

    def names_taken(self, but: str = "") -> list[str]:
        return [name for who, sheet in self.characters.items() if who != but for name in (who, *sheet.former)]

    def now_called(self, names: Iterable[str]) -> tuple[str, ...]:
        """The names that these characters go by, if they have been renamed since."""
        since = {old: name for name, sheet in self.characters.items() for old in sheet.former}
        return tuple(
            dict.fromkeys(name if name in self.characters else since.get(name, name) for name in names)
        )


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


def require_somebody(state: State) -> None:
    if not state.characters:
        raise Illegal("Nobody is at the table yet. Add a character with `join`.")


def require_new(state: State, name: str, but: str = "") -> None:
    for who, sheet in state.characters.items():
        if who != but and sheet.party and words.matches(name, sheet.former):
            raise Illegal(
                f"{who} was called {words.quoted(name)}, and their seat still knows them by it. Choose another."
            )
    if words.fresh_name(name, state.names_taken(but)) != name:
        raise Illegal(f"The name {words.quoted(name)} is taken. Choose another.")
