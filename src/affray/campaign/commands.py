"""What a seat can ask of a campaign."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from affray.scenarios.scenario import Scenario

Typed = Sequence[str | Sequence[int] | None]
"""Real dice for each hand of a roll, in order. Affray rolls any hand that is None or left off the end."""


@dataclass(frozen=True)
class Narrated:
    """A command that may carry its sender's own words."""

    # Buttons that are posted hold a digest of the repr.
    narration: str = field(default="", kw_only=True, repr=False)


@dataclass(frozen=True)
class Narrate(Narrated):
    """Add words to an exchange, even one that is over; with None, to the latest that the seat knows of."""

    exchange: int | None = None


@dataclass(frozen=True)
class Make(Narrated):
    """Make a move and, with `roll`, throw the dice that it calls for, all or nothing."""

    verb: str
    values: Mapping[str, Any] = field(default_factory=dict)
    private: bool = False
    roll: bool = False
    faces: Typed = ()


@dataclass(frozen=True)
class ThrowDice(Narrated):
    exchange: int
    faces: Typed = ()


@dataclass(frozen=True)
class Choose(Narrated):
    """Answer a choice; with None, by its default."""

    exchange: int
    picks: Sequence[str] | None = None


@dataclass(frozen=True)
class Bring:
    """With `updating`, only its party is brought, and those who are at the table take its sheets.

    In `private`, players are not told of it, and its foes arrive hidden.
    """

    scenario: Scenario
    updating: bool = False
    private: bool = False


@dataclass(frozen=True)
class Undo:
    """Take back an exchange; with None, the latest."""

    exchange: int | None = None


@dataclass(frozen=True)
class Redo:
    pass


Command = Make | ThrowDice | Choose | Narrate | Bring | Undo | Redo
