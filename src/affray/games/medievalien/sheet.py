"""The three kinds of character: knights, ordinary opponents and the Xeno."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, ClassVar, Literal, Self

from annotated_types import Interval, Len

from affray import words
from affray.errors import Illegal, Malformed
from affray.games.medievalien import notation
from affray.games.medievalien.notation import BASIC_ATTACK, Distances, XenoAttack
from affray.games.medievalien.rulings import LEAST_LETHALITY, MOST_LETHALITY
from affray.kit.params import Name, Number, Ratings, Some
from affray.kit.parts import Part
from affray.kit.references import Trait, Who, Words
from affray.kit.state import Sheet

ATTRIBUTES = ("Fervor", "Vigor", "Wits")
MOST_ATTRIBUTES = 12
MOST_RATING = 200
MOST_KNIGHTS = 5
MOST_HITS = 100
"""The book needs 12 at most. A house rule may ask for more."""
BARE_HANDS = "Bare hands"


@dataclass(frozen=True, kw_only=True)
class Tag:
    """A Tag on a knight. One that came with Fatigue stands beside its `attribute`."""

    name: Words
    attribute: Trait = ""


def _attributes(knight: "Knight") -> Mapping[str, int]:
    if not 1 <= len(knight.attributes) <= MOST_ATTRIBUTES:
        raise Malformed(
            f"A knight has 1 to {MOST_ATTRIBUTES} Attributes, such as Fervor = 3, not {len(knight.attributes)}."
        )
    return knight.attributes


def _fatigue(knight: "Knight") -> dict[str, int]:
    marked = {words.match(name, knight.attributes, "Attribute"): n for name, n in knight.fatigue.items()}
    return {
        name: words.whole(marked.get(name, 0), f"Fatigue on {name}", 0, full)
        for name, full in knight.attributes.items()
    }


@dataclass(frozen=True, kw_only=True)
class Knight(Sheet):
    """`attributes` are the full ratings, and `fatigue` is what is marked on each."""

    party: ClassVar[bool] = True  # type: ignore[misc]
    hidden: ClassVar[bool] = False  # type: ignore[misc]

    kind: Literal["knight"] = "knight"
    attributes: Annotated[
        Mapping[Trait, int],
        Ratings(
            "Attributes",
            1,
            MOST_RATING,
            names=ATTRIBUTES,
            fill=lambda *_: dict(zip(ATTRIBUTES, (3, 2, 2), strict=True)),
        ),
        Part(about="Each Attribute's full rating, in d6.", check=_attributes),
    ]
    fatigue: Annotated[
        Mapping[Trait, int],
        Ratings("Fatigue that is marked already, by Attribute", 0, MOST_RATING),
        Part(forms=(), check=_fatigue),
    ] = field(default_factory=dict)
    tags: tuple[Tag, ...] = ()
    weapons: Annotated[
        Mapping[Trait, Distances],
        Some("Weapons, such as Bow 1-2", write_in=True),
        Part(store=notation.read_weapons, show=notation.show_weapons),
    ] = field(default_factory=dict)
    fights_with: Annotated[
        tuple[Trait, ...],
        Some("Fights only with", lambda _, given: list(given["attributes"]), noun="Attribute", more=True),
        Part(
            about="The Attributes that solve, advice and unattended play attack with. Any, if this is left out."
        ),
    ] = ()

    def checked_after(self, old: Self) -> Self:
        """Fatigue stays where it is. Unless that is what changed, an edit neither fells a knight nor raises one."""
        if self.fatigue != old.fatigue:
            return self.checked()
        fatigue = {name: min(old.fatigue.get(name, 0), full - 1) for name, full in self.attributes.items()}
        for name in (name for name, left in old.ratings.items() if not left):
            if name not in self.attributes:
                raise Illegal(
                    f"The knight is KO by the Fatigue on {name}. Lift that before taking {name} off."
                )
            fatigue[name] = self.attributes[name]
        tags = tuple(tag for tag in self.tags if not tag.attribute or tag.attribute in self.attributes)
        return replace(self, fatigue=fatigue, tags=tags).checked()

    def names(self) -> list[str]:
        return [*self.attributes, *self.weapons]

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
    engaged_with: Who = ""


@dataclass(frozen=True, kw_only=True)
class Opponent(Foe):
    kind: Literal["opponent"] = "opponent"


@dataclass(frozen=True, kw_only=True)
class Xeno(Foe):
    """The first of the `attacks` is the Basic one. `clues` are those prepared and not yet revealed."""

    keeps_secrets = True

    kind: Literal["xeno"] = "xeno"
    lethality: Annotated[int, Number("Lethality", LEAST_LETHALITY, MOST_LETHALITY, gm=True)] = 3
    hits: Annotated[int, Interval(ge=0, le=MOST_HITS)] = 0
    archetype: Annotated[Words, Name("Archetype", gm=True)] = ""
    attacks: Annotated[
        tuple[XenoAttack, ...],
        Len(1),
        Some("Attacks, the Basic one first, such as Crook 0-1 #Hooked", write_in=True, gm=True),
        Part(store=notation.read_attacks, show=notation.show_attacks),
    ] = (BASIC_ATTACK,)
    clues: tuple[Words, ...] = ()

    def checked(self) -> Self:
        notation.require_distinct(self.names(), "attacks")
        return self

    def checked_after(self, old: Self) -> Self:
        known = {attack.name for attack in old.attacks if attack.revealed}
        attacks = tuple(replace(attack, revealed=attack.name in known) for attack in self.attacks)
        return replace(self, attacks=attacks).checked()

    def names(self) -> list[str]:
        return [attack.name for attack in self.attacks]


Character = Knight | Opponent | Xeno
