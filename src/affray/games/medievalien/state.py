"""What is on a MedievAlien table: the sheets, the Seals, the Liber Monstrorum, the field and the fight."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, ClassVar, Literal, Self

from annotated_types import Interval, Len

from affray import limits
from affray.errors import Illegal, Unknown
from affray.games.medievalien.notation import MOST_ZONES, Zone
from affray.games.medievalien.rulings import MOST_SEALS, Rulings
from affray.games.medievalien.sheet import MOST_HITS, Character, Foe, Knight, Xeno
from affray.kit.gauges import Gauge, Gauges, ailing, points
from affray.kit.params import Flag, Name, Number, Text
from affray.kit.references import Refers, Trait, Who, Words
from affray.kit.state import Outcome, State

MOST_CLUES = 50
MOST_MODIFIER = 20

Modifier = Annotated[int, Interval(ge=0, le=MOST_MODIFIER)]


OPEN_FIELD = (Zone(name="Field"),)


@dataclass(frozen=True, kw_only=True)
class Surprise:
    """A Surprise Attack under way. `attack` is empty until the GM declares it."""

    attack: Trait = ""
    defenders: tuple[Who, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Ground:
    """The Zones, and who stands where."""

    zones: Annotated[tuple[Zone, ...], Len(1, MOST_ZONES)]
    places: Mapping[Who, Words]


@dataclass(frozen=True, kw_only=True)
class Combat:
    """A fight: the Final Showdown if it has a `xeno`. `acted` are the knights who have had this round's turn.

    `tended` are those who have been brought back in it. After an ordinary combat the knights go `back_to` the
    ground that they were on, which may be where the Xeno waits.
    """

    order: tuple[Who, ...]
    foes: tuple[Who, ...]
    xeno: Who = ""
    round: Annotated[int, Interval(ge=1)] = 1
    acted: tuple[Who, ...] = ()
    tended: tuple[Who, ...] = ()
    surprise: Annotated[Surprise | None, Refers(of="xeno")] = None
    back_to: Ground | None = None


@dataclass(frozen=True, kw_only=True)
class Planned:
    """A Conflict on the way to the Xeno."""

    question: Annotated[Words, Text("What is at stake")] = ""
    attribute: Annotated[Trait, Name("The Attribute that it calls for")]
    who: Annotated[Who, Name("The knight who must take it. Any, if this is left out")] = ""
    advantage: Annotated[int, Number("Advantage", 0, MOST_MODIFIER)] = 0
    disadvantage: Annotated[int, Number("Disadvantage", 0, MOST_MODIFIER)] = 0
    clue: Annotated[bool, Flag("Whether the GM would accept a request to Discover a Clue here")] = True


@dataclass(frozen=True, kw_only=True)
class Hunt:
    """`knights` are those who ride out, if some stay at home. With no `xeno`, they hunt the latest."""

    conflicts: tuple[Planned, ...] = ()
    done: Annotated[int, Interval(ge=0, le=limits.ITEMS)] = 0
    knights: tuple[Who, ...] = ()
    xeno: Who = ""
    hits_taken: Annotated[int, Interval(ge=0, le=MOST_HITS)] = 0

    @property
    def to_go(self) -> tuple[Planned, ...]:
        return self.conflicts[self.done :]


@dataclass(frozen=True, kw_only=True)
class KnightsTable(State):
    """`clues` counts those found and `liber` holds their words. `places` has each Zone that someone moved to.

    `surprised` is set once the broken Seals have brought their Surprise Attack, so that it comes only once.
    `unwritten` counts the Clues that a Clue Die found and that still lack their words. `invoked` has the Tags
    that the GM invokes on every roll that they touch, each with the dice that it adds or takes. `spent` is
    whether the Clues and Seals are those of a Xeno that has fallen, and None where no Showdown has said.
    """

    captions: ClassVar[Mapping[str, str]] = {
        r"(.+) attributes (.+)": r"\1's full \2",
        r"(.+) fatigue (.+)": r"the Fatigue on \1's \2",
        r"(.+) hits": r"the Hits on \1",
        r"(.+) weapons (.+) (\d+)": r"distance \3 of \1's \2",
        r"(.+) attacks (\d+) distances (\d+)": r"distance \3 of \1's attack \2",
        r"(.+) attacks (\d+) revealed": r"whether the knights [know|do not know] \1's attack \2",
        r"invoked (.+)": r"the dice that \1 adds",
        "seals_broken": "the Seals broken",
        "clues": "the Clues found",
        "unwritten": "the Clues not yet written in",
        "spent": "whether the Clues [are|are not] about a fallen Xeno",
        "surprised": "whether the Surprise Attack [has|has not] come",
        "surprise_disadvantage": "whether a Surprise Attack [brings a|brings no] Disadvantage",
        "combat round": "the round",
        "hunt done": "the hunt's Conflicts played",
        "hunt hits_taken": "the Hits that the Xeno starts with",
        r"hunt conflicts (\d+) clue": r"whether Conflict \1 [can|cannot] yield a Clue",
        r"hunt conflicts (\d+) (\w+)": r"the \2 in Conflict \1",
    }

    rulings: Rulings = field(default_factory=Rulings)
    characters: Mapping[str, Character] = field(default_factory=dict)
    seals_broken: Annotated[int, Interval(ge=0, le=MOST_SEALS)] = 0
    clues: Annotated[int, Interval(ge=0, le=MOST_CLUES)] = 0
    liber: tuple[Words, ...] = ()
    unwritten: Annotated[int, Interval(ge=0, le=MOST_CLUES)] = 0
    season: tuple[Words, ...] = ()
    invoked: Mapping[Words, Literal[-1, 1]] = field(default_factory=dict)
    zones: Annotated[tuple[Zone, ...], Len(1, MOST_ZONES)] = OPEN_FIELD
    places: Mapping[Who, Words] = field(default_factory=dict)
    surprised: bool = False
    spent: bool | None = None
    surprise_disadvantage: bool = False
    hunt: Hunt | None = None
    combat: Combat | None = None
    outcome: Outcome | None = None

    @property
    def seals_left(self) -> int:
        return max(0, self.rulings.seals - self.seals_broken)

    @property
    def knights(self) -> dict[str, Knight]:
        return {name: sheet for name, sheet in self.characters.items() if isinstance(sheet, Knight)}

    @property
    def hunters(self) -> dict[str, Knight]:
        """The knights, but for any whom the hunt has left at home."""
        riding = self.hunt.knights if self.hunt else ()
        return {name: knight for name, knight in self.knights.items() if not riding or name in riding}

    @property
    def company(self) -> tuple[str, ...]:
        """The knights who take part in the fight or the hunt. With neither on, that is all of them."""
        return self.combat.order if self.combat else tuple(self.hunters)

    @property
    def standing_company(self) -> list[str]:
        return [name for name in self.company if not self.knight(name).ko]

    @property
    def standing(self) -> list[str]:
        return [name for name, knight in self.knights.items() if not knight.ko]

    @property
    def fallen(self) -> list[str]:
        return [name for name, knight in self.knights.items() if knight.ko]

    @property
    def quarry(self) -> str:
        """The Xeno of the Showdown or of the hunt, or else the latest that still lives; "" if there is none."""
        if self.combat and self.combat.xeno:
            return self.combat.xeno
        living = [name for name, c in self.characters.items() if isinstance(c, Xeno) and not c.defeated]
        return self.hunt.xeno if self.hunt and self.hunt.xeno in living else next(reversed(living), "")

    @property
    def fight(self) -> Combat:
        if self.combat is None:
            raise Illegal("There is no combat under way. Start one with `combat`, or with `showdown`.")
        return self.combat

    def overturned(self, outcome: Outcome) -> Self | None:
        return replace(self, outcome=outcome) if self.outcome else None

    def gauges_of(self, who: str) -> Gauges:
        sheet, zone = self.characters[who], {"Zone": Gauge(self.places[who])} if who in self.places else {}
        if isinstance(sheet, Knight):
            ratings = {name: points(rating) for name, rating in sheet.ratings.items()}
            tags = {tag.name: Gauge("yes", -bool(tag.attribute)) for tag in sheet.tags}
            return {**ratings, **tags, **zone, **ailing("KO", sheet.ko)}
        hits = {"Hits": points(sheet.hits, -1)} if isinstance(sheet, Xeno) else {}
        return {**hits, **zone, **ailing("Defeated", sheet.defeated)}

    def knight(self, name: str) -> Knight:
        if isinstance(sheet := self.characters.get(name), Knight):
            return sheet
        raise Unknown(f"{name} is not a knight at this table.")

    def foe(self, name: str) -> Foe:
        if isinstance(sheet := self.characters.get(name), Foe):
            return sheet
        raise Unknown(f"{name} is not an opponent at this table.")

    def xeno(self, name: str = "") -> Xeno:
        if isinstance(sheet := self.characters.get(name or self.quarry), Xeno):
            return sheet
        raise Illegal(
            f"{name} has left the table." if name else "There is no Xeno yet. Write one with `xeno`."
        )
