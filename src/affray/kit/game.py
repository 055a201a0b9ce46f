"""What a game gives the referee."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from affray import limits, words
from affray.errors import Illegal, TooLarge, Unknown
from affray.kit.display import Panel
from affray.kit.events import Event
from affray.kit.moves import Exchange, Move, S, Step

if TYPE_CHECKING:
    from affray.kit.files import ScenarioFile
    from affray.kit.solving import Analyst

Outcome = Literal["win", "lose", "draw"]
OUTCOMES: tuple[Outcome, ...] = ("win", "lose", "draw")

Sheet = TypeVar("Sheet")


@dataclass(frozen=True)
class Member:
    """A character as seats and secrets see it. Players know of a `hidden` one only while it is `present`."""

    name: str
    party: bool
    hidden: bool = False
    present: bool = True


@dataclass(frozen=True)
class Game(Generic[S]):
    """Pure functions over `state`, a frozen dataclass whose defaults are a blank table.

    The state has `rulings` and `characters`, a mapping from names to sheets with `party` and `hidden` flags. It is
    saved as JSON under its fields' names, and their annotated bounds are checked after every command.
    """

    name: str
    state: type[S]
    moves: tuple[type[Move[S]], ...]
    exchanges: tuple[type[Exchange[S]], ...]

    scenario: "type[ScenarioFile]"
    enter: Callable[[S, Any], Step[S]]
    """Bring a scenario's characters to the table and start its conflict. Its rulings are already set."""

    settle: Callable[[S], Step[S]]
    """Draw what follows from the numbers alone, such as a conflict's end, after any exchange or overrule."""

    cast: Callable[[S], Sequence[Member]]

    outcome: Callable[[S], Outcome | None]
    """How the latest conflict ended for the party; None while it runs, or before the first."""

    candidates: Callable[[S], Sequence[Move[S]]]
    """Legal moves that carry the conflict on, the simple policy's first; none when there is no conflict."""

    panels: Callable[[S], Sequence[Panel]]
    """The state for the GM's terminal."""

    board: Callable[[S, bool], dict[str, Any]]
    """The state as JSON for the game's page: the GM's, or else the players', which holds no secret."""

    analyst: "Callable[[], Analyst[S]]"
    """Imports the solver, and with it NumPy, only when somebody asks."""


def sheet_of(characters: Mapping[str, Sheet], name: str) -> Sheet:
    if name not in characters:
        raise Unknown(f"{name} is not at the table.")
    return characters[name]


def with_sheet(state: S, name: str, sheet: object) -> S:
    """The state with one character's sheet added or replaced."""
    table: Any = state
    if name not in table.characters and len(table.characters) >= limits.CHARACTERS:
        raise TooLarge(f"A table holds at most {limits.CHARACTERS} characters. Remove some first.")
    changed: S = replace(table, characters={**table.characters, name: sheet})
    return changed


def require_new(characters: Mapping[str, object], name: str) -> None:
    if words.fresh_name(name, characters) != name:
        raise Illegal(f"The name {words.quoted(name)} is taken. Choose another.")


def admit(
    state: S, party: Mapping[str, object], foes: Mapping[str, object], *, conflict: bool
) -> tuple[Step[S], dict[str, str]]:
    """Seat a scenario's characters without overwriting anyone, and give the name that each ends up with.

    For a conflict, a party member who is already here plays on as they stand. Other namesakes are numbered.
    """
    names, events = {}, []
    for wanted, sheet in (*party.items(), *foes.items()):
        here: Mapping[str, object] = getattr(state, "characters")  # noqa: B009
        same = [name for name in here if words.fold(name) == words.fold(wanted)]
        if same and conflict and wanted in party:
            names[wanted] = same[0]
            events.append(Event("cast", f"{same[0]} is already at the table and keeps their sheet."))
            continue
        name = names[wanted] = words.fresh_name(wanted, here)
        state = with_sheet(state, name, sheet)
        if same:
            events.append(
                Event("cast", f"There is already a {wanted}, so this one is {name}.", about=(name,))
            )
    return Step(state, tuple(events)), names
