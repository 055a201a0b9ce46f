"""What is on a Dawn table: the sheets, the banked opportunities, and the fight or the timed test."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, ClassVar, Literal, Self

from annotated_types import Interval

from affray import limits
from affray.dice.pools import show_pool
from affray.games.dawn.rules.sfx import Sfx
from affray.games.dawn.rulings import MOST_BEATS, Rulings
from affray.games.dawn.sheet import Character, Count, Die, assets
from affray.kit.gauges import Gauge, Gauges, ailing, points
from affray.kit.references import Who, Words
from affray.kit.state import Outcome, State, sheet_of, with_sheet

Difficulty = Literal["very easy", "easy", "challenging", "hard", "very hard"]


@dataclass(frozen=True, kw_only=True)
class Fight:
    """The `engaged` party against the `engaged` opponents. `turn` says whom to offer the next attack.

    Once the party has been round, `to_strike` lists the opponents who have not yet answered.
    """

    turn: Who = ""
    to_strike: tuple[Who, ...] = ()
    outcome: Outcome | None = None


@dataclass(frozen=True, kw_only=True)
class Stage:
    """One test of a timed test. `dice` are the GM's, beyond the difficulty's two."""

    difficulty: Difficulty
    dice: tuple[Die, ...] = ()
    deed: Words = ""


@dataclass(frozen=True, kw_only=True)
class TimedTest:
    """`done` counts the tests that are behind `who`, and `tried` names the helpers since the last one."""

    who: Who
    beats: Annotated[int, Interval(ge=-MOST_BEATS, le=MOST_BEATS)]
    tests: tuple[Stage, ...]
    done: Annotated[int, Interval(ge=0, le=limits.ITEMS)] = 0
    tried: tuple[Who, ...] = ()
    outcome: Outcome | None = None


@dataclass(frozen=True, kw_only=True)
class DawnTable(State):
    """The latest conflict is kept after it ends. It is in `fight` or in `timed`, never both."""

    captions: ClassVar[Mapping[str, str]] = {
        r"(.+) (?:attributes|abilities|assets|complications) (.+)": r"\1's \2",
        r"(.+) engaged": r"whether \1 [is|is not] in the conflict",
        r"(.+) sfx (.+) (cost|rank)": r"the \3 of \1's \2",
        r"(.+) dice (d\d+)": r"how many \2 \1 has left",
        r"(.+) pool_dice (\d+)": r"plain die \2 of \1's usual pool",
        r"(.+) scene_assets (.+)": r"the size of \1's \2, for this scene",
        r"(.+) asset_steps (.+)": r"the steps up on \1's \2",
        r"(.+) magic_used (.+)": r"how often \1 has drawn on \2",
        "opportunities": "the opportunities banked",
        "timed beats": "the beats left",
        "timed done": "the tests that are behind the taker",
        r"timed tests (\d+) dice (\d+)": r"the size of extra die \2 against test \1",
    }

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

    def overturned(self, outcome: Outcome) -> Self | None:
        return self.closed(outcome) if (self.fight or self.timed) and not self.in_conflict else None

    def closed(self, outcome: Outcome) -> Self:
        fight, timed = self.fight, self.timed
        return replace(
            self,
            fight=fight and replace(fight, outcome=outcome),
            timed=timed and replace(timed, outcome=outcome),
        )

    def gauges_of(self, who: str) -> Gauges:
        sheet = self.characters[who]
        traits = {**sheet.attributes, **sheet.abilities, **assets(sheet)}
        dice = {"Dice": Gauge(show_pool(sheet.group_dice), sum(sheet.group_dice))} if sheet.loses_dice else {}
        return {
            **{name: Gauge(f"d{die}", die) for name, die in traits.items() if name not in sheet.shut_down},
            **{name: Gauge(f"d{die}", -die) for name, die in sheet.complications.items()},
            **({"CP": points(sheet.cp)} if sheet.party or sheet.sfx else {}),
            **({"XP": points(sheet.xp)} if sheet.party else {}),
            **dice,
            **ailing("Out", sheet.out),
        }

    def side(self, *, party: bool) -> list[str]:
        """One side of the conflict, in listed order, with those who are out."""
        return [
            name
            for name, sheet in self.characters.items()
            if sheet.engaged and sheet.party == party and sheet.kind != "faction"
        ]

    def standing(self, *, party: bool) -> list[str]:
        return [name for name in self.side(party=party) if not self.characters[name].out]

    def treatable(self, who: str) -> dict[str, int]:
        """What can be stepped down. Nothing brings someone who is out back into a conflict."""
        sheet = sheet_of(self.characters, who)
        return {} if sheet.out and self.in_conflict else dict(sheet.complications)

    def sfx_at_hand(self, who: str) -> dict[str, tuple[str, Sfx]]:
        """The usable SFX for a roll of this character, each with who pays: their own, and their faction's."""
        payers = [name for name in (sheet_of(self.characters, who).faction, who) if name in self.characters]
        return {
            name: (payer, sfx) for payer in payers for name, sfx in self.characters[payer].usable_sfx.items()
        }


def changed(table: DawnTable, who: str, **parts: Any) -> DawnTable:
    return with_sheet(table, who, replace(sheet_of(table.characters, who), **parts))


def with_cp(table: DawnTable, who: str, change: int) -> DawnTable:
    return changed(table, who, cp=min(sheet_of(table.characters, who).cp + change, limits.NUMBER))
