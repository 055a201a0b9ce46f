"""What is on a Dragons table: the sheets, and the conflicts that they are in."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, ClassVar, Literal, Self

from annotated_types import Interval

from affray.games.dragons.rulings import MOST_NEEDED, Rulings
from affray.games.dragons.sheet import (
    Amount,
    Character,
    ConflictType,
    Count,
    Modifier,
    Rating,
)
from affray.kit.gauges import Gauge, Gauges, points
from affray.kit.references import Who, Words
from affray.kit.state import Outcome, State

Fate = Literal["defeated", "escaped"]

ACTIONS = {
    "assault": "Assault",
    "finisher": "Finisher",
    "escape": "Escape",
    "buff": "Buff",
    "debuff": "Debuff",
    "alter": "Alter Situation",
}


@dataclass(frozen=True, kw_only=True)
class Participant:
    side: Words
    defeat: Words
    fate: Fate | None = None
    buffs: Mapping[Words, Modifier] = field(default_factory=dict)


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
    party_side: Words
    participants: Mapping[Who, Participant] = field(default_factory=dict)
    situation: Mapping[Words, Modifier] = field(default_factory=dict)
    fates: Mapping[Words, Fate] = field(default_factory=dict)
    favoured: Who = ""
    judgement: Judgement | None = None
    refusals: Count = 0


@dataclass(frozen=True, kw_only=True)
class Ended:
    name: Words
    conflict: Conflict
    outcome: Outcome
    in_play: Conflict | None = field(default=None, metadata={"figures": False})
    """With the buffs and the situation that ended with it, if any, in case a correction takes it up again."""


@dataclass(frozen=True, kw_only=True)
class DragonsTable(State):
    captions: ClassVar[Mapping[str, str]] = {
        r"(.+) energy (physical|mental|soul)": r"\1's \2 Energy",
        r"(.+) spheres (Soma|Sophia|Pneuma)": r"\1's \2",
        r"(.+) lifepaths (.+)": r"\1's Arete as \2",
        r"(.+) modifiers (.+) amount": r"the size of \1's \2",
        r".+ (?:modifiers|buffs|situation) (.+) actions_left": r"the actions that \1 still lasts for",
        r"conflicts (.+) judgement (quality|difficulty)": r"the \2 of the next action in the \1 conflict",
        r"conflicts (.+) judgement need": r"the dice that the next action needs in the \1 conflict",
        r"conflicts (.+) judgement automatic": r"whether the next action in the \1 conflict [can|cannot] go unrolled",
        r"conflicts (.+) judgement waive": r"whether the next action in the \1 conflict needs [no|a] source",
        r"conflicts (.+) situation (.+) amount": r"the size of \2, in the \1 conflict",
        r"conflicts (.+) participants (.+) buffs (.+) amount": r"the size of \2's \3, in the \1 conflict",
        "last conflict refusals": "the actions refused in the last conflict",
        r"conflicts (.+) refusals": r"the actions refused in the \1 conflict",
    }

    rulings: Rulings = field(default_factory=Rulings)
    characters: Mapping[str, Character] = field(default_factory=dict)
    conflicts: Mapping[Words, Conflict] = field(default_factory=dict)
    last: Ended | None = None

    def __post_init__(self) -> None:
        for conflict in (*self.conflicts.values(), *([self.last.conflict] if self.last else ())):
            if not conflict.participants.keys() <= self.characters.keys():
                raise ValueError("everyone in a conflict must be at the table")

    def overturned(self, outcome: Outcome) -> Self | None:
        return replace(self, last=replace(self.last, outcome=outcome)) if self.last else None

    def gauges_of(self, who: str) -> Gauges:
        sheet = self.characters[who]
        gauges = {f"{pool} Energy": points(energy) for pool, energy in sheet.energy.items()}
        parts = (each.participants[who] for each in self.conflicts.values() if who in each.participants)
        for name, each in (
            *sheet.modifiers.items(),
            *(buff for part in parts for buff in part.buffs.items()),
        ):
            gauges[name] = Gauge(f"{each.amount:+}", each.worth)
        return gauges | {condition: Gauge("yes", -1) for condition in sheet.conditions}
