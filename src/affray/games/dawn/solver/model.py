"""A conflict cut down to the numbers that change its future, under the solver's assumptions."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from affray.games.dawn.moves.pools import own_side, usual_side
from affray.games.dawn.rules.complications import worsened
from affray.games.dawn.rules.conflicts import acting, beats_used, moves_on, timed_outcome
from affray.games.dawn.rules.contest import HEROIC, Verdict, effect_breaks_ties
from affray.games.dawn.rules.difficulty import difficulty_dice
from affray.games.dawn.rules.hitches import hitch_steps
from affray.games.dawn.rules.ladder import GONE, LARGEST
from affray.games.dawn.rules.mobs import after_success
from affray.games.dawn.rules.traits import usual_dice, usual_traits
from affray.games.dawn.rulings import Rulings
from affray.games.dawn.state import Character, Table
from affray.games.dawn.tactics import purchases
from affray.kit.game import Outcome
from affray.kit.solving import OutOfReach

Dice = tuple[int, ...]
VERDICTS = tuple(
    Verdict(won, steps) for won in (False, True) for steps in range(1, 2 * LARGEST // HEROIC + 2)
)
STEPS = "Complication steps"


class Purchase(NamedTuple):
    """A way to roll: the usual pool, with no `sfx`, or the pool that an SFX makes of it."""

    sfx: str
    cost: int
    dice: Dice


@dataclass(frozen=True)
class Fighter:
    name: str
    purchases: tuple[Purchase, ...]


@dataclass(frozen=True)
class Foe:
    """`group` holds the dice that a mob or a boss has left, and `pool` those that stay."""

    pool: Dice
    group: Dice
    complication: int

    @property
    def dice(self) -> Dice:
        return self.group + self.pool

    def after(self, verdict: Verdict, rulings: Rulings) -> "Foe | Outcome":
        if not verdict.won:
            return self
        if self.group:
            return replace(self, group=left) if (left := after_success(self.group)) else "win"
        die = worsened(self.complication, verdict.steps)
        return "win" if die == LARGEST else replace(self, complication=die)


@dataclass(frozen=True)
class Clock:
    tests: tuple[Dice, ...] = field(hash=False)
    done: int
    beats: int
    complication = GONE

    @property
    def dice(self) -> Dice:
        return self.tests[self.done]

    def after(self, verdict: Verdict, rulings: Rulings) -> "Clock | Outcome":
        done, beats = self.done + moves_on(verdict, rulings), self.beats - beats_used(verdict)
        return timed_outcome(len(self.tests) - done, beats, out=False) or Clock(self.tests, done, beats)


Obstacle = Foe | Clock
Next = Obstacle | Outcome


@dataclass(frozen=True)
class Terms:
    """What stays the same all through a conflict."""

    rulings: Rulings
    timed: bool
    fighters: tuple[Fighter, ...]

    @property
    def by_effect(self) -> bool:
        return effect_breaks_ties("timed" if self.timed else "opposed", self.rulings)

    def against(self, dice: Dice, complication: int) -> Dice:
        """The defending pool, which a fighter's complication joins."""
        counts = complication and (not self.timed or self.rulings.complications_in_tests)
        return (*dice, complication) if counts else dice

    def complicated(self, complication: int, verdict: Verdict, hitches: int) -> int:
        lost = 0 if verdict.won or self.timed else verdict.steps
        return worsened(complication, lost + hitch_steps(hitches, self.rulings))


@dataclass(frozen=True)
class Model:
    """Each fighter has one complication, the largest, and some CP."""

    terms: Terms
    complications: tuple[int, ...]
    cp: tuple[int, ...]
    turn: int
    obstacles: tuple[Obstacle, ...]


def fighters_of(table: Table) -> list[str]:
    return [table.timed.who] if table.timed else table.side(party=True)


def complication_of(sheet: Character) -> int:
    return max(sheet.complications.values(), default=GONE)


def goes_out(name: str) -> str:
    return f"{name} goes out"


def model_of(table: Table) -> Model:
    names = fighters_of(table)
    sheets = [table.characters[name] for name in names]
    if any(sheet.loses_dice or not sheet.party for sheet in sheets):
        raise OutOfReach("The solver takes the party to be players' characters, and one of these is not.")
    obstacles: tuple[Obstacle, ...]
    if timed := table.live_timed:
        tests = tuple((*difficulty_dice(stage.difficulty), *stage.dice) for stage in timed.tests)
        obstacles = (Clock(tests, timed.done, timed.beats),)
    else:
        obstacles = tuple(_foe(table.characters[name]) for name in table.standing(party=False))
    return Model(
        Terms(table.rulings, bool(timed), tuple(map(_fighter, names, sheets))),
        tuple(map(complication_of, sheets)),
        tuple(sheet.cp for sheet in sheets),
        names.index(acting(table)),
        obstacles,
    )


def _fighter(name: str, sheet: Character) -> Fighter:
    bought = (Purchase(sfx, sheet.sfx[sfx].cost, side.dice) for sfx, side in purchases(name, sheet).items())
    return Fighter(name, (Purchase("", 0, usual_side(name, sheet).dice), *bought))


def _foe(sheet: Character) -> Foe:
    pool = own_side("", replace(sheet, dice={}), usual_traits(sheet), usual_dice(sheet)).dice
    return Foe(pool, sheet.group_dice if sheet.loses_dice else (), complication_of(sheet))


def course(
    starts: Iterable[Obstacle], rulings: Rulings, most: int | None = None
) -> dict[Obstacle, tuple[Next, ...]]:
    """Every state that the opposition can reach, with what follows each verdict. Later states come first."""
    found: dict[Obstacle, tuple[Next, ...]] = {}
    waiting = list(starts)
    while waiting:
        if (obstacle := waiting.pop()) not in found:
            found[obstacle] = tuple(obstacle.after(verdict, rulings) for verdict in VERDICTS)
            waiting += [each for each in dict.fromkeys(found[obstacle]) if not isinstance(each, str)]
        if most and len(found) > most:
            raise OutOfReach(f"The tests and beats make over {most:,} states, which is the solver's budget.")
    return dict(sorted(found.items(), key=lambda item: _distance(item[0])))


def _distance(obstacle: Obstacle) -> tuple[int, int]:
    """Something that every change to the opposition lowers."""
    if isinstance(obstacle, Clock):
        return -obstacle.done, obstacle.beats
    return len(obstacle.group), -obstacle.complication
