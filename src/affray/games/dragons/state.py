"""What is on a Dragons table: the sheets, and the conflicts that they are in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

from annotated_types import Interval

from affray import limits
from affray.games.dragons.rules.exertion import MOST_NEEDED
from affray.games.dragons.rulings import Rulings
from affray.kit.state import Outcome, Sheet, State

ConflictType = Literal["physical", "mental", "soul"]
Stat = Literal["technique", "effect", "cost", "need", "arete", "energy"]
On = Literal["outgoing", "incoming", "always"]
Fate = Literal["defeated", "escaped"]

SPHERE_OF: Mapping[ConflictType, str] = {"physical": "Soma", "mental": "Sophia", "soul": "Pneuma"}
SPHERES = tuple(SPHERE_OF.values())
ACTIONS = {
    "assault": "Assault",
    "finisher": "Finisher",
    "escape": "Escape",
    "buff": "Buff",
    "debuff": "Debuff",
    "alter": "Alter Situation",
}

Rating = Annotated[int, Interval(ge=0, le=limits.ENERGY)]
Amount = Annotated[int, Interval(ge=-limits.ENERGY, le=limits.ENERGY)]
Count = Annotated[int, Interval(ge=0)]


@dataclass(frozen=True, kw_only=True)
class Modifier:
    """A Birthright, a piece of equipment, the situation, a buff or a debuff.

    It changes the actions that its holder makes ("outgoing") or faces ("incoming"). One that is on "always"
    changes the holder's own Technique in defence too. `action`, `theme` and `conflict` narrow it, and `skill`
    names the Edge whose Arete it moves.
    """

    stat: Stat
    amount: Amount
    on: On = "outgoing"
    action: str = ""
    theme: str = ""
    conflict: ConflictType | Literal[""] = ""
    skill: str = ""
    actions_left: Count | None = None


Modifiers = Mapping[str, Modifier]


@dataclass(frozen=True, kw_only=True)
class Character(Sheet):
    """`attack`, `themes` and `defence` are what they use unless an action says otherwise.

    `energy` has the pools that a conflict has opened, and `conditions` the Defeat Conditions suffered.
    """

    spheres: Mapping[str, Rating]
    lifepaths: Mapping[str, Rating] = field(default_factory=dict)
    skills: Mapping[str, str] = field(default_factory=dict)
    sources: tuple[str, ...] = ()
    attack: str = ""
    themes: tuple[str, ...] = ()
    defence: str = ""
    defeat: str = ""
    side: str = ""
    modifiers: Modifiers = field(default_factory=dict)
    energy: Mapping[ConflictType, Rating] = field(default_factory=dict)
    conditions: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Participant:
    side: str
    defeat: str
    fate: Fate | None = None
    buffs: Modifiers = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """What the GM has ruled about the next action."""

    quality: Amount = 0
    need: Annotated[int, Interval(ge=0, le=MOST_NEEDED)] = 1
    difficulty: Rating | None = None
    automatic: bool = False
    waive: bool = False


@dataclass(frozen=True, kw_only=True)
class Conflict:
    """`fates` says how each side that is out lost its last member. `favoured` wins a tie for the next action."""

    type: ConflictType
    party_side: str
    participants: Mapping[str, Participant] = field(default_factory=dict)
    situation: Modifiers = field(default_factory=dict)
    fates: Mapping[str, Fate] = field(default_factory=dict)
    favoured: str = ""
    judgement: Judgement | None = None
    refusals: Count = 0


@dataclass(frozen=True, kw_only=True)
class Ended:
    name: str
    conflict: Conflict
    outcome: Outcome


@dataclass(frozen=True, kw_only=True)
class Table(State):
    rulings: Rulings = field(default_factory=Rulings)
    characters: Mapping[str, Character] = field(default_factory=dict)
    conflicts: Mapping[str, Conflict] = field(default_factory=dict)
    last: Ended | None = None

    def __post_init__(self) -> None:
        for conflict in (*self.conflicts.values(), *([self.last.conflict] if self.last else ())):
            if not conflict.participants.keys() <= self.characters.keys():
                raise ValueError("everyone in a conflict must be at the table")
