"""What an open exchange needs next, and the answer that it gets."""

from dataclasses import dataclass

from affray.dice.faces import Faces

GM = ""
"""Stands in `who` for the game master, who may also answer for anyone."""


@dataclass(frozen=True)
class Option:
    """One thing to pick. `value` is what people type and the log keeps.

    `owner` is the character that it belongs to: a helper offers their own dice, and players are not shown
    a hidden character's. Only the GM is shown a `secret` one.
    """

    value: str
    label: str = ""
    hint: str = ""
    die: int = 0
    group: str = ""
    owner: str = ""
    secret: bool = False


@dataclass(frozen=True)
class Hand:
    """The dice that one side throws, with a name for each if they have them."""

    label: str
    who: str
    dice: tuple[int, ...]
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Roll:
    """Dice to throw. `who` may call for the throw; `text` holds no hidden character's numbers."""

    text: str
    who: str
    hands: tuple[Hand, ...]


@dataclass(frozen=True)
class Choice:
    """A decision for one seat: from `least` to `most` of the options or, with `write_in`, their own words.

    `default` is always a valid answer, and the sensible one, because unattended play takes it. A `tactical`
    choice is a single pick that policies differ on, such as where Fatigue goes.
    """

    text: str
    who: str
    options: tuple[Option, ...] = ()
    default: tuple[str, ...] = ()
    least: int = 1
    most: int = 1
    write_in: bool = False
    about: tuple[str, ...] = ()
    tactical: bool = False


Prompt = Roll | Choice


@dataclass(frozen=True)
class Answer:
    """A checked answer: the faces of each hand of a Roll, or the picks of a Choice."""

    faces: tuple[Faces, ...] = ()
    picks: tuple[str, ...] = ()

    @property
    def pick(self) -> str:
        return self.picks[0] if self.picks else ""
