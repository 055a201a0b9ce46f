"""A conflict cut down to the numbers that change its future, with tables for the rules that change them."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from affray.games.dawn import tactics
from affray.games.dawn.moves import habits
from affray.games.dawn.moves.timed_tests import BuyBeats
from affray.games.dawn.rules.complications import steps_to, worsened
from affray.games.dawn.rules.conflicts import timed_outcome
from affray.games.dawn.rules.contest import Contest, Verdict, costs_the_loser
from affray.games.dawn.rules.difficulty import difficulty_dice
from affray.games.dawn.rules.ladder import LARGEST
from affray.games.dawn.rulings import MOST_BEATS, Rulings
from affray.games.dawn.sheet import Character, counted
from affray.games.dawn.solver.chances import (
    ONE_DIE,
    Ints,
    Matchups,
    Pool,
    Untabulated,
    judged,
    pool_chances,
    pool_of,
    verdicts_of,
)
from affray.games.dawn.solver.fighters import Fighter, gear_of, preps_of
from affray.games.dawn.state import DawnTable, changed
from affray.games.dawn.turns import acting
from affray.kit.solving import OutOfReach
from affray.kit.state import Outcome

Kind = Literal["attack", "defend", "next", "buy"]
CONTESTS: dict[Kind, Contest] = {"attack": "opposed", "defend": "opposed", "next": "timed", "buy": "test"}
WON, LOST = 0, 1
"""The first two obstacles, which are over."""
STEPS = "Complication steps"
_STEPS_TO = np.array([steps_to(die) for die in range(LARGEST + 1)])
STEPS_WORSE = np.maximum(_STEPS_TO - _STEPS_TO[:, None], 0)
"""That toll for one character, by their complication at the start (row) and at the end. Ending better off is none."""
_MOST_OBSTACLES = 100_000


class Foe(NamedTuple):
    name: str
    group: tuple[int, ...]
    complication: int


class Clock(NamedTuple):
    done: int
    beats: int


Obstacle = Foe | Clock | Outcome


class Turn(NamedTuple):
    """A place in the round: that of a fighter or, for "defend", of the opponent who strikes."""

    kind: Kind
    place: int


class Own(NamedTuple):
    """Each fighter has one complication, the largest."""

    gear: int
    complication: int
    cp: int


class Front(NamedTuple):
    """Each opponent's number as an obstacle, or the clock's; the CP that they can spend; and whose turn it is."""

    obstacles: tuple[int, ...]
    purses: tuple[int, ...]
    turn: int


class Standing(NamedTuple):
    party: tuple[Own, ...]
    bank: int
    front: Front


class Terms:
    """What stays the same all through a conflict, and every state that the opposition can reach."""

    def __init__(self, table: DawnTable) -> None:
        names = tactics.fighters_of(table)
        if any(table.characters[name].loses_dice or not table.characters[name].party for name in names):
            raise OutOfReach("The solver takes the party to be players' characters, and one of these is not.")
        self._table, self.rulings, self.timed = table, table.rulings, bool(table.timed)
        self.pool_chances = pool_chances(table.rulings)
        self.fighters = [Fighter(table, name) for name in names]
        gears = max(len(each.gears) for each in self.fighters)
        self.lends: Ints = np.array([np.resize(each.lends, gears) for each in self.fighters])
        """The die that each fighter lends, by their gear."""
        self.preps = list(preps_of(table, self.fighters))
        self.tactics = table.tactics
        self.banks = "opportunities" in table.tactics
        self.bystanders = pool_of(
            loan.die for loan in habits.loans(table, names[-1]) if loan.helper not in names
        )
        """The dice lent by those who make no roll of their own."""
        self.foes = [] if self.timed else table.standing(party=False)
        spenders = [habits.spender(table, name) for name in self.foes] or [""]
        self._spenders = list(dict.fromkeys(spenders))
        self.purse_of = [self._spenders.index(name) for name in spenders]
        if self.timed:
            self.round = [
                Turn("buy" if name != names[-1] else "next", place) for place, name in enumerate(names)
            ]
        else:
            strikes = self.foes if "foes_attack" in table.tactics else ()
            self.round = [Turn("attack", place) for place in range(len(names))]
            self.round += [Turn("defend", place) for place in range(len(strikes))]
        self._fixed = self._fixed_in(table)
        self._tabulate_rolls()
        self._tabulate_opposition()
        self.start = self._standing(table)
        if self.pool_chances.asks_keep:
            self.pool_chances.weigh_ahead(self._every_pool())

    def _every_pool(self) -> set[Pool]:
        if any(fighter.helpers for fighter in self.fighters) and len(self._table.side(party=True)) > 1:
            raise Untabulated("Helpers make too many pools to ask the house rule about each.")
        ours = np.concatenate([fighter.pools[fighter.pools > 0] for fighter in self.fighters])
        sums = [(ours, self.gifts)]
        sums += [(self.pools(kind)[LOST + 1 :], self.given[kind][:LARGEST]) for kind in self.matchups]
        return {pool for pair in sums for pool in np.add.outer(*map(np.unique, pair)).ravel().tolist()}

    def _tabulate_rolls(self) -> None:
        rulings, kinds = self.rulings, dict.fromkeys(turn.kind for turn in self.round)
        taken = [judged(rulings, CONTESTS[kind])[1] for kind in kinds]
        steps = range(min(each.min() for each in taken), max(each.max() for each in taken) + 1)
        self.verdicts = verdicts_of(steps)
        self.matchups = {
            kind: Matchups(rulings, CONTESTS[kind], steps, defends=kind == "defend") for kind in kinds
        }
        hitches = range(max(fighter.most_dice for fighter in self.fighters) + 1)
        self.earned: Ints = np.array([rulings.cp_for(number) for number in hitches])
        self.hitch_steps: Ints = np.array([rulings.steps_for(number) for number in hitches])
        ladder = np.array([[worsened(die, steps) for steps in range(5)] for die in range(LARGEST + 1)])
        self.worse: dict[Kind, Ints] = {}
        """A fighter's complication after a roll, by the one before, the hitches and the verdict."""
        self.given: dict[Kind, Ints] = {}
        """What a complication of each size adds to the other side's pool."""
        for kind in kinds:
            lost = [
                each.steps if not each.won and costs_the_loser(CONTESTS[kind]) else 0
                for each in self.verdicts
            ]
            self.worse[kind] = ladder[:, np.minimum(self.hitch_steps[:, None] + lost, 4)]
            rolled = (rulings.rolled_against({"": die}, CONTESTS[kind]) for die in range(LARGEST + 1))
            self.given[kind] = ONE_DIE[[sum(held.values()) for held in rolled]]

    def _tabulate_opposition(self) -> None:
        starts = self._obstacles_in(self._table)
        spare = [each._replace(beats=each.beats + 1) for each in starts if isinstance(each, Clock)]
        self.obstacles: list[Obstacle] = list(dict.fromkeys(["win", "lose", *starts, *spare]))
        self.numbers = {obstacle: number for number, obstacle in enumerate(self.obstacles)}
        following: dict[Kind, list[list[int]]] = {kind: [] for kind in self.matchups}
        for obstacle in self.obstacles:
            for kind, rows in following.items():
                rows.append([self._number(self._after(obstacle, kind, each)) for each in self.verdicts])
        self.after = {kind: np.array(rows) for kind, rows in following.items()}
        """The next obstacle, by this one and the verdict."""
        sheets = self._table.characters
        self.dearest = max(tactics.dearest(sheets[name]) if name else 0 for name in self._spenders)
        armed = [[self._armed(each, cp) for cp in range(self.dearest + 1)] for each in self.obstacles]
        self._pools, self.costs = np.moveaxis(np.array(armed, np.int64), 2, 0)
        """What an opponent spends on a roll, by obstacle and by its CP up to `dearest`."""
        held = [each.complication if isinstance(each, Foe) else 0 for each in self.obstacles]
        self.gifts: Ints = self.given[self.round[0].kind][held]
        """What each obstacle's complication adds to a fighter's pool."""

    def pools(self, kind: Kind) -> Ints:
        """The GM's dice before any complication, indexed as `costs` is."""
        if kind == "buy":
            pool = np.int64(pool_of(difficulty_dice(BuyBeats().difficulty)))
            return np.broadcast_to(pool, self._pools.shape)
        pools: Ints = self._pools
        return pools

    def _number(self, obstacle: Obstacle) -> int:
        if obstacle not in self.numbers:
            if len(self.obstacles) > _MOST_OBSTACLES:
                raise OutOfReach(f"The opposition has over {_MOST_OBSTACLES:,} states, past the budget.")
            self.numbers[obstacle] = len(self.obstacles)
            self.obstacles.append(obstacle)
        return self.numbers[obstacle]

    def _after(self, obstacle: Obstacle, kind: Kind, verdict: Verdict) -> Obstacle:
        rulings, timed = self.rulings, self._table.timed
        if kind == "next" and isinstance(obstacle, Clock) and timed:
            clock = Clock(
                obstacle.done + rulings.moves_on(verdict), obstacle.beats - rulings.beats_used(verdict)
            )
            return timed_outcome(len(timed.tests) - clock.done, clock.beats, out=False) or clock
        if isinstance(obstacle, str) or not verdict.won:
            return obstacle
        if isinstance(obstacle, Clock):
            return obstacle._replace(beats=min(obstacle.beats + rulings.beats_bought, MOST_BEATS))
        if obstacle.group:
            left = rulings.dice_left(obstacle.group, verdict._replace(won=kind == "attack"))
            return obstacle._replace(group=tuple(sorted(left, reverse=True))) if left else "win"
        die = worsened(obstacle.complication, verdict.steps)
        return "win" if die == LARGEST else obstacle._replace(complication=die)

    def _armed(self, obstacle: Obstacle, cp: int) -> tuple[Pool, int]:
        table = self._table
        if isinstance(obstacle, Clock) and table.timed:
            stage = table.timed.tests[obstacle.done]
            return pool_of((*difficulty_dice(stage.difficulty), *stage.dice)), 0
        if not isinstance(obstacle, Foe):
            return 0, 0
        table = changed(table, obstacle.name, dice=counted(obstacle.group), readied=())
        if spender := habits.spender(table, obstacle.name):
            table = changed(table, spender, cp=cp, readied=())
        bought = habits.foe_purchase(table, obstacle.name)
        return pool_of(bought.side.dice, bought.side.effect_steps), bought.cost

    @property
    def only_worsens(self) -> bool:
        """Whether every roll wears one side down for good, and CP come only with complications."""
        rules = (Rulings.judge, Rulings.cp_for, Rulings.steps_for, Rulings.dice_left, Rulings.beats_used)
        by_the_book = all(getattr(type(self.rulings), rule.__name__) is rule for rule in rules)
        return by_the_book and not self.preps and not any(fighter.pays.any() for fighter in self.fighters)

    def _obstacles_in(self, table: DawnTable) -> list[Obstacle]:
        if table.timed:
            return [Clock(table.timed.done, table.timed.beats)]
        sheets, standing = table.characters, table.standing(party=False)
        return [
            Foe(name, sheets[name].group_dice if sheets[name].loses_dice else (), sheets[name].worst_die)
            if name in standing
            else "win"
            for name in self.foes
        ]

    def _fixed_in(self, table: DawnTable) -> object:
        def lasting(sheet: Character) -> Character:
            bare = replace(sheet, cp=0, xp=0, complications={}, dice={}, magic_used={}, readied=())
            return replace(bare, scene_assets={}, asset_steps={}) if sheet.party else bare

        sheets = {
            name: lasting(sheet)
            for name, sheet in table.characters.items()
            if sheet.engaged or not sheet.party
        }
        names = tactics.fighters_of(table)
        lent = [loan for loan in habits.loans(table, names[-1]) if loan.helper not in names] if names else []
        return (
            table.rulings,
            table.tactics,
            list(sheets.items()),
            lent,
            table.timed and (names, table.timed.tests),
        )

    def locate(self, table: DawnTable) -> Standing | None:
        """Where a table stands in this conflict, if it is this conflict still."""
        if not table.in_conflict or self._fixed_in(table) != self._fixed:
            return None
        geared = all(gear_of(table.characters[each.name]) in each.gears for each in self.fighters)
        joined = not self.timed and set(table.standing(party=False)) - set(self.foes)
        met = all(each in self.numbers for each in self._obstacles_in(table))
        return self._standing(table) if geared and met and not joined else None

    def _standing(self, table: DawnTable) -> Standing:
        sheets = [(each, table.characters[each.name]) for each in self.fighters]
        party = tuple(Own(each.gears[gear_of(sheet)], sheet.worst_die, sheet.cp) for each, sheet in sheets)
        purses = tuple(table.characters[name].cp if name else 0 for name in self._spenders)
        who = next(iter(tactics.buyers(table)), acting(table)) if self.timed else acting(table)
        front = Front(
            tuple(self.numbers[each] for each in self._obstacles_in(table)), purses, self.turn_of(who)
        )
        return Standing(party, table.opportunities if self.banks else 0, front)

    def turn_of(self, who: str) -> int:
        return [*(fighter.name for fighter in self.fighters), *self.foes].index(who)

    def with_a_beat(self, obstacle: int) -> int:
        """The clock with one more, if that is in the tables, or else the same."""
        clock = self.obstacles[obstacle]
        return (
            self.numbers.get(clock._replace(beats=clock.beats + 1), obstacle)
            if isinstance(clock, Clock)
            else obstacle
        )

    def armed(self, front: Front, target: int) -> tuple[int, int]:
        """A target's place in `pools` and `costs`."""
        return front.obstacles[target], min(front.purses[self.purse_of[target]], self.dearest)

    def before_paying(self, front: Front) -> list[Front]:
        """The fronts from which the opponent whose turn it is would have spent its way to this one's CP."""
        kind, target = self.round[front.turn]
        if kind != "defend":
            return []
        purse, found = self.purse_of[target], []
        for cost in range(self.dearest + 1):
            richer = front._replace(
                purses=tuple(cp + cost * (at == purse) for at, cp in enumerate(front.purses))
            )
            found += [richer] if self.costs[self.armed(richer, target)] == cost else []
        return found

    def targets(self, front: Front) -> list[int]:
        """The places of the obstacles that this turn's roll may be against."""
        turn = self.round[front.turn]
        places = [turn.place] if turn.kind == "defend" else range(len(front.obstacles))
        return [place for place in places if front.obstacles[place] > LOST]


def goes_out(name: str) -> str:
    return f"{name} goes out"
