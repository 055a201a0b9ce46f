"""What is on a Dawn table: the sheets, the banked opportunities, and the fight or the timed test."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from annotated_types import Interval, MultipleOf

from affray import limits
from affray.games.dawn.rules.ladder import LARGEST
from affray.games.dawn.rulings import MOST_BEATS, Rulings
from affray.kit.state import Outcome, Sheet, State, sheet_of, with_sheet

ATTRIBUTES = ("Agility", "Strength", "Vitality", "Alertness", "Intelligence", "Willpower")
STARTING_CP = 3
AVERAGE = 6
NEW_ABILITY = 8
TOP_RANK = 3
MOST_COST = 20

Die = Annotated[int, Interval(ge=4, le=LARGEST), MultipleOf(2)]
Count = Annotated[int, Interval(ge=0, le=limits.NUMBER)]
DieName = Literal["d4", "d6", "d8", "d10", "d12"]
DiceCount = Annotated[int, Interval(ge=0, le=limits.POOL_DICE)]
Kind = Literal["character", "mob", "boss", "faction"]
Effect = Literal[
    "double",
    "step_up",
    "step_up_effect",
    "create_asset",
    "step_down_complication",
    "step_down",
    "take_complication",
    "flaw",
]
Difficulty = Literal["very easy", "easy", "challenging", "hard", "very hard"]


@dataclass(frozen=True, kw_only=True)
class Sfx:
    """It acts on the die of `trait` and belongs to `source`, or else to that trait. XP raises its `rank`."""

    effect: Effect
    cost: Annotated[int, Interval(ge=0, le=MOST_COST)] = 1
    trait: str = ""
    source: str = ""
    rank: Annotated[int, Interval(ge=1, le=TOP_RANK)] = 1


@dataclass(frozen=True, kw_only=True)
class Character(Sheet):
    """`pool` and `pool_dice` are what they roll unless told otherwise. `dice` are a mob's, counted by size."""

    engaged: bool = False
    kind: Kind = "character"
    cp: Count = STARTING_CP
    xp: Count = 0
    attributes: Mapping[str, Die] = field(default_factory=dict)
    abilities: Mapping[str, Die] = field(default_factory=dict)
    assets: Mapping[str, Die] = field(default_factory=dict)
    distinctions: tuple[str, ...] = ()
    sfx: Mapping[str, Sfx] = field(default_factory=dict)
    magical: tuple[str, ...] = ()
    limits: Mapping[str, str] = field(default_factory=dict)
    pool: tuple[str, ...] = ()
    pool_dice: tuple[Die, ...] = ()
    complications: Mapping[str, Die] = field(default_factory=dict)
    dice: Mapping[DieName, DiceCount] = field(default_factory=dict)
    faction: str = ""
    # The rest lasts for the scene.
    scene_assets: Mapping[str, Die] = field(default_factory=dict)
    asset_steps: Mapping[str, Annotated[int, Interval(ge=0, le=4)]] = field(default_factory=dict)
    magic_used: Mapping[str, Count] = field(default_factory=dict)
    shut_down: tuple[str, ...] = ()
    readied: tuple[str, ...] = ()

    @property
    def loses_dice(self) -> bool:
        """Whether it has dice to lose in place of complications."""
        return self.kind != "character"

    @property
    def group_dice(self) -> tuple[int, ...]:
        """The dice of a mob, a boss or a faction, largest first."""
        sizes = (int(name[1:]) for name, count in self.dice.items() for _ in range(count))
        return tuple(sorted(sizes, reverse=True))

    @property
    def out(self) -> bool:
        return LARGEST in self.complications.values() or (self.loses_dice and not any(self.dice.values()))

    @property
    def can_roll(self) -> bool:
        """A faction acts only through the mobs that it sends."""
        return not self.out and self.kind != "faction"


@dataclass(frozen=True, kw_only=True)
class Fight:
    """The `engaged` party against the `engaged` opponents. `turn` says whom to offer the next attack."""

    turn: str = ""
    outcome: Outcome | None = None


@dataclass(frozen=True, kw_only=True)
class Stage:
    """One test of a timed test. `dice` are the GM's, beyond the difficulty's two."""

    difficulty: Difficulty
    dice: tuple[Die, ...] = ()
    deed: str = ""


@dataclass(frozen=True, kw_only=True)
class TimedTest:
    """`done` counts the tests that are behind `who`, and `tried` names the helpers since the last one."""

    who: str
    beats: Annotated[int, Interval(ge=-MOST_BEATS, le=MOST_BEATS)]
    tests: tuple[Stage, ...]
    done: Annotated[int, Interval(ge=0, le=limits.ITEMS)] = 0
    tried: tuple[str, ...] = ()
    outcome: Outcome | None = None


@dataclass(frozen=True, kw_only=True)
class Table(State):
    """The latest conflict is kept after it ends. It is in `fight` or in `timed`, never both."""

    rulings: Rulings = field(default_factory=Rulings)
    characters: Mapping[str, Character] = field(default_factory=dict)
    opportunities: Count = 0
    fight: Fight | None = None
    timed: TimedTest | None = None

    @property
    def live_fight(self) -> Fight | None:
        return self.fight if self.fight and not self.fight.outcome else None

    @property
    def live_timed(self) -> TimedTest | None:
        return self.timed if self.timed and not self.timed.outcome else None

    @property
    def in_conflict(self) -> bool:
        return bool(self.live_fight or self.live_timed)

    def side(self, *, party: bool) -> list[str]:
        """One side of the conflict, in listed order, with those who are out."""
        return [
            name
            for name, sheet in self.characters.items()
            if sheet.engaged and sheet.party == party and sheet.kind != "faction"
        ]

    def standing(self, *, party: bool) -> list[str]:
        return [name for name in self.side(party=party) if not self.characters[name].out]


def changed(table: Table, who: str, **parts: Any) -> Table:
    return with_sheet(table, who, replace(sheet_of(table.characters, who), **parts))


def with_cp(table: Table, who: str, change: int) -> Table:
    return changed(table, who, cp=min(sheet_of(table.characters, who).cp + change, limits.NUMBER))
