"""What an open exchange needs next, and the answer that it gets."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from math import prod
from typing import Any

from affray.dice.faces import Faces
from affray.dice.weights import Distribution
from affray.kit.readings import Reading

GM = ""
"""Stands in `who` for the game master, who may also answer for anyone."""


@dataclass(frozen=True)
class Option:
    """One thing to pick. `value` is what people type and the log keeps.

    `owner` is the character that it belongs to: a helper offers their own dice, and players are not shown
    a hidden character's. Only the GM is shown a `secret` one. Where several can be picked, a tap on one that
    `swaps` takes the place of the others in its `group`, and a second button adds it.
    """

    value: str
    label: str = ""
    hint: str = ""
    die: int = 0
    group: str = ""
    owner: str = ""
    secret: bool = False
    swaps: bool = False
    face: int = 0
    """What its `die` shows, if that has been rolled."""


@dataclass(frozen=True)
class Hand:
    """The dice that one side throws, with a name for each if they have them.

    Throws with the same `reading` must lead to the same table. Without one, every throw counts as different.
    """

    label: str
    who: str
    dice: tuple[int, ...]
    names: tuple[str, ...] = ()
    reading: Reading[Any] | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Roll:
    """Dice to throw. `who` may call for the throw; `text` holds no hidden character's numbers.

    `together` takes each hand's reading and gives the little that matters of them all, such as who won.
    """

    text: str
    who: str
    hands: tuple[Hand, ...]
    together: Callable[..., Hashable] | None = field(default=None, compare=False, repr=False)

    def throws(self) -> "Distribution[Answer]":
        """One answer for each distinct reading, weighed by all the throws that it stands for."""
        return _throws(self.readings(), self.together)

    def readings(self) -> tuple[Reading[Any], ...]:
        return tuple(hand.reading or Reading(hand.dice, tuple) for hand in self.hands)


@dataclass(frozen=True)
class Choice:
    """A decision for one seat: from `least` to `most` of the options or, with `write_in`, their own words.

    `default` is always a valid answer, and the sensible one, because unattended play takes it. A `tactical`
    choice is a single pick that policies differ on, such as where Fatigue goes. Where they differ on several
    picks together, `answers` lists each such answer, the default first. The default of a `routine` choice is so
    nearly always wanted that a face may take it for someone who plays by one tap.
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
    answers: tuple[tuple[str, ...], ...] = ()
    routine: bool = field(default=False, kw_only=True)


Prompt = Roll | Choice


@dataclass(frozen=True)
class Answer:
    """A checked answer: the faces of each hand of a Roll, or the picks of a Choice."""

    faces: tuple[Faces, ...] = ()
    picks: tuple[str, ...] = ()

    @property
    def pick(self) -> str:
        return self.picks[0] if self.picks else ""


@lru_cache(maxsize=4096)
def _throws(
    readings: tuple[Reading[Any], ...], together: Callable[..., Hashable] | None
) -> Distribution[Answer]:
    found: dict[Hashable, tuple[tuple[Faces, ...], int]] = {}
    for hands in product(*(reading.throws().items() for reading in readings)):
        each = tuple(read for read, _ in hands)
        read = together(*each) if together else each
        first, so_far = found.get(read) or (tuple(faces for _, (faces, _) in hands), 0)
        found[read] = first, so_far + prod(ways for _, (_, ways) in hands)
    return Distribution({Answer(faces): ways for faces, ways in found.values()})
