"""The three kinds of character: knights, ordinary opponents and the Xeno."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal

from annotated_types import Interval, Len

from affray import words
from affray.games.medievalien.rules.conflict import LEAST_LETHALITY, MOST_LETHALITY
from affray.kit.state import Sheet

ATTRIBUTES = ("Fervor", "Vigor", "Wits")
MOST_ATTRIBUTES = 12
MOST_RATING = 200
MOST_KNIGHTS = 5
FARTHEST = 2
BARE_HANDS = "Bare hands"

Distances = tuple[Annotated[int, Interval(ge=0, le=FARTHEST)], ...]


@dataclass(frozen=True, kw_only=True)
class Tag:
    """A Tag on a knight. One that came with Fatigue stands beside its `attribute`."""

    name: str
    attribute: str = ""


@dataclass(frozen=True, kw_only=True)
class Knight(Sheet):
    """`attributes` are the full ratings, and `fatigue` is what is marked on each."""

    party: ClassVar[bool] = True  # type: ignore[misc]
    hidden: ClassVar[bool] = False  # type: ignore[misc]

    kind: Literal["knight"] = "knight"
    attributes: Annotated[
        Mapping[str, Annotated[int, Interval(ge=1, le=MOST_RATING)]], Len(1, MOST_ATTRIBUTES)
    ]
    fatigue: Mapping[str, Annotated[int, Interval(ge=0, le=MOST_RATING)]]
    tags: tuple[Tag, ...] = ()
    weapons: Mapping[str, Distances] = field(default_factory=dict)
    fights_with: tuple[str, ...] = ()

    @property
    def ratings(self) -> dict[str, int]:
        """Each Attribute as it stands now."""
        return {name: max(0, full - self.fatigue.get(name, 0)) for name, full in self.attributes.items()}

    @property
    def ko(self) -> bool:
        return any(self.fatigue.get(name, 0) >= full for name, full in self.attributes.items())

    @property
    def fatigued(self) -> bool:
        return any(self.fatigue.values())

    @property
    def fighting(self) -> tuple[str, ...]:
        """The Attributes that the knight is taken to attack and defend with, in the sheet's order."""
        return tuple(name for name in self.attributes if name in self.fights_with) or tuple(self.attributes)

    @property
    def arms(self) -> dict[str, Distances]:
        return {**self.weapons, BARE_HANDS: self.weapons.get(BARE_HANDS, (0,))}

    def attribute(self, name: str) -> str:
        """The sheet's own spelling of an Attribute, or "" if it has none such."""
        return next(iter(words.matches(name, self.attributes)), "")


@dataclass(frozen=True, kw_only=True)
class Foe(Sheet):
    """`engaged_with` is the knight who holds a Chokepoint against it."""

    party: ClassVar[bool] = False  # type: ignore[misc]

    defeated: bool = False
    engaged_with: str = ""


@dataclass(frozen=True, kw_only=True)
class Opponent(Foe):
    kind: Literal["opponent"] = "opponent"


@dataclass(frozen=True, kw_only=True)
class XenoAttack:
    name: str
    distances: Distances = (0,)
    tag: str = ""
    revealed: bool = False


BASIC_ATTACK = XenoAttack(name="Basic Attack", distances=(0, 1, 2))


@dataclass(frozen=True, kw_only=True)
class Xeno(Foe):
    """The first of the `attacks` is the Basic one. `clues` are those prepared and not yet revealed."""

    kind: Literal["xeno"] = "xeno"
    lethality: Annotated[int, Interval(ge=LEAST_LETHALITY, le=MOST_LETHALITY)]
    hits: Annotated[int, Interval(ge=0, le=MOST_KNIGHTS + MOST_LETHALITY)] = 0
    archetype: str = ""
    attacks: Annotated[tuple[XenoAttack, ...], Len(1)] = (BASIC_ATTACK,)
    clues: tuple[str, ...] = ()


Character = Knight | Opponent | Xeno
