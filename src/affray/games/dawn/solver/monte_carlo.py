"""Monte Carlo on arrays, with throws drawn by inverse transform. Arrays are [fighter or opponent, run]."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from affray import limits
from affray.dice.pools import SIZES
from affray.games.dawn.ordinary import HURT
from affray.games.dawn.rules.ladder import LARGEST, SMALLEST
from affray.games.dawn.solver.chances import ONE_DIE, Flags, Floats, Ints, PoolChances, count_of
from affray.games.dawn.solver.fighters import NO
from affray.games.dawn.solver.model import LOST, STEPS, STEPS_WORSE, WON, Kind, Standing, Terms, goes_out
from affray.kit.solving import Runs

_SLICES = 2048


class Numbered:
    """Gives keys the numbers from 0 up as they first appear, and tells `on_new` of each."""

    def __init__(self, on_new: Callable[[int], None]) -> None:
        self._on_new = on_new
        self._keys, self._numbers = np.array([np.iinfo(np.int64).max], np.int64), np.array([NO])

    def __call__(self, keys: Ints) -> Ints:
        places = np.searchsorted(self._keys, keys)
        if len(new := np.unique(keys[self._keys[places] != keys])):
            for key in new.tolist():
                self._on_new(key)
            at = np.searchsorted(self._keys, new)
            self._numbers = np.insert(self._numbers, at, len(self._keys) - 1 + np.arange(len(new)))
            self._keys = np.insert(self._keys, at, new)
            places = np.searchsorted(self._keys, keys)
        numbers: Ints = self._numbers[places]
        return numbers


class Rows:
    """A table that grows by a row at a time, and is only copied when it has doubled."""

    def __init__(self, width: int, kind: type[np.generic]) -> None:
        self.table, self._used = np.zeros((16, width), dtype=kind), 0

    def append(self, row: Floats | Ints) -> None:
        if self._used == len(self.table):
            self.table = np.concatenate([self.table, self.table])
        self.table[self._used] = row
        self._used += 1


@lru_cache(maxsize=2048)
def _inverse_cdf(pools: PoolChances, pool: int, ones_first: bool) -> tuple[Ints, Ints, Ints]:
    """A pool's throws; where each begins among 2**40 lots; and each slice's throw, or NO if it has several."""
    chances = pools.of(pool)
    numbers = np.arange(chances.size).reshape(chances.shape)
    chances, numbers = (chances, numbers) if ones_first else (chances.T, numbers.T)
    throws, likely = numbers[chances > 0], chances[chances > 0]
    bounds = (np.minimum(np.cumsum(likely) - likely, 1 - 1e-12) * 2**40).astype(np.int64)
    lots = np.arange(_SLICES + 1, dtype=np.int64) * (2**40 // _SLICES)
    edges = np.searchsorted(bounds, lots, side="right") - 1
    return throws, bounds, np.where(edges[:-1] == edges[1:], throws[edges[:-1]], NO).astype(np.int16)


class _Thrower:
    """Throws any pools. Most throws are read off a table of equal slices, and the rest are searched for."""

    def __init__(self, pools: PoolChances, *, ones_first: bool) -> None:
        self._pools, self._ones_first, self._numbered = pools, ones_first, Numbered(self._learn)
        self._slices = Rows(_SLICES, np.int16)
        self._bounds: list[Ints] = []
        self._throws: list[Ints] = []
        self._searched = np.zeros((2, 0), dtype=np.int64), 0

    def _learn(self, pool: int) -> None:
        throws, bounds, slices = _inverse_cdf(self._pools, pool, self._ones_first)
        self._slices.append(slices)
        self._bounds.append(bounds + (len(self._bounds) << 40))
        self._throws.append(throws)

    def __call__(self, pools: Ints, random: np.random.Generator) -> tuple[Ints, Ints]:
        """The 1s and the place in the results."""
        numbers, at = self._numbered(pools), random.random(len(pools))
        throws = self._slices.table.take(numbers * _SLICES + (at * _SLICES).astype(np.intp))
        if self._searched[1] != len(self._bounds):
            self._searched = (
                np.array([np.concatenate(self._bounds), np.concatenate(self._throws)]),
                len(self._bounds),
            )
        (bounds, listed), between = self._searched[0], np.flatnonzero(throws == NO)
        exactly = (numbers[between].astype(np.int64) << 40) + (at[between] * 2**40).astype(np.int64)
        throws[between] = listed[np.searchsorted(bounds, exactly, side="right") - 1]
        results = len(self._pools.results)
        ones = throws // results
        return ones.astype(np.intp), (throws - ones * results).astype(np.intp)


class Field:
    """Where many runs stand. The last axis of every array is the run."""

    def __init__(self, terms: Terms, start: Standing, runs: int) -> None:
        def each(numbers: object) -> Ints:
            return np.repeat(np.array(numbers, dtype=np.intp)[..., None], runs, axis=-1)

        self.terms = terms
        self.gear, self.complication, self.cp = each(list(zip(*start.party, strict=True)))
        self.bank, self.obstacles, self.purses = map(each, (start.bank, *start.front[:2]))
        self.magic_used = defaultdict[tuple[int, str], Ints](lambda: each(0))
        """By fighter and ability, since the start. Only a player who minds exhaustion keeps count."""

    def own(self, fighter: int, runs: Ints) -> tuple[Ints, Ints, Ints]:
        return self.gear[fighter][runs], self.complication[fighter][runs], self.cp[fighter][runs]

    def armed(self, target: Ints | int, runs: Ints) -> Ints:
        """Each target's place in the terms' flattened tables of pools and costs."""
        terms = self.terms
        obstacle: Ints = self.obstacles[target, runs]
        if not terms.dearest:
            return obstacle
        purse: Ints = self.purses[np.array(terms.purse_of)[target], runs]
        return obstacle * (terms.dearest + 1) + np.minimum(purse, terms.dearest)

    def worst_off(self, runs: Ints) -> Ints:
        """The first of those standing with the largest complication."""
        held = self.complication.take(runs, axis=1)
        worst: Ints = np.where(held < LARGEST, held, NO).argmax(axis=0)
        return worst

    def patient(self, runs: Ints) -> tuple[Ints, Flags]:
        """Whom ordinary play tends, and whether they need it."""
        who = np.full(len(runs), len(self.cp) - 1) if self.terms.timed else self.worst_off(runs)
        return who, self.complication[who, runs] >= HURT

    def offered(self, fighter: int, runs: Ints, most: int, smallest: int = SMALLEST) -> Ints:
        """The largest dice that the others would lend, up to so many."""
        lent = np.zeros(len(runs), dtype=np.int64)
        if not most:
            return lent
        gear, held = self.gear.take(runs, axis=1), self.complication.take(runs, axis=1)
        each = np.take_along_axis(self.terms.lends, gear, axis=1) * (held < LARGEST)
        offered = each.sum(axis=0) - each[fighter] + self.terms.bystanders
        room = np.full(len(runs), most)
        for size in reversed(SIZES[SIZES.index(smallest) :]):
            taken = np.minimum(count_of(offered, size), room)
            lent, room = lent + taken * ONE_DIE[size], room - taken
        return lent


class Choices(NamedTuple):
    """For each run. A target of NO makes no roll."""

    target: Ints | int
    purchase: Ints
    lent: Ints | int


class Thrown(NamedTuple):
    hitches: Ints
    verdict: Ints
    ones: Ints


class Player:
    """The party's choices in some of a field's runs."""

    def prepare(self, field: Field, turn: int, runs: Ints) -> Ints:
        """The prep that each makes now, or NO."""
        return np.full(len(runs), NO)

    def choose(
        self, field: Field, turn: int, fighter: int, runs: Ints, random: np.random.Generator
    ) -> Choices:
        raise NotImplementedError

    def luck(
        self, field: Field, turn: int, fighter: int, runs: Ints, chosen: Choices, thrown: Thrown
    ) -> Floats | float:
        """How much better a roll went than was to be expected. The field is still as it was before."""
        return 0.0


class Batch:
    """All runs go round in step. In each, a fighter who is out or an opponent who is beaten lets the turn pass."""

    def __init__(self, terms: Terms, start: Standing, player: Player) -> None:
        self._terms, self.start, self._player = terms, start, player
        self._ours, self._theirs = (_Thrower(terms.pool_chances, ones_first=first) for first in (True, False))

    def __call__(self, runs: int, random: np.random.Generator) -> Runs:
        terms, field, turn = self._terms, Field(self._terms, self.start, runs), self.start.front.turn
        live, length, luck = np.arange(runs), np.zeros(runs, dtype=np.intp), np.zeros(runs)
        going = np.ones(runs, dtype=bool)
        while len(live):
            for fighter, rolling in self._rollers(field, turn, live):
                rolled = self._roll(field, turn, fighter, rolling, random, luck)
                length[rolled] += 1
                going[rolled] = self._goes_on(field, rolled) & (length[rolled] < limits.EXCHANGES)
            live, turn = live[going[live]], (turn + 1) % len(terms.round)
        out = {
            each.name: dice == LARGEST for each, dice in zip(terms.fighters, field.complication, strict=True)
        }
        beaten, all_out = (field.obstacles == WON).all(axis=0), (field.complication == LARGEST).all(axis=0)
        before = np.array([own.complication for own in self.start.party])
        toll = {STEPS: STEPS_WORSE[before[:, None], field.complication].sum(axis=0)}
        toll |= {
            goes_out(name): gone & (die < LARGEST)
            for (name, gone), die in zip(out.items(), before, strict=True)
        }
        won = beaten if terms.timed else beaten & ~all_out
        return Runs(
            won, ~beaten & (length < limits.EXCHANGES), length, toll, out, luck=luck if luck.any() else None
        )

    def _goes_on(self, field: Field, runs: Ints) -> Ints:
        needed = field.complication[-1:] if self._terms.timed else field.complication
        standing = needed.take(runs, axis=1).min(axis=0) < LARGEST
        goes_on: Ints = standing & (field.obstacles.take(runs, axis=1).max(axis=0) > LOST)
        return goes_on

    def _rollers(self, field: Field, turn: int, live: Ints) -> list[tuple[int, Ints]]:
        kind, place = self._terms.round[turn]
        if kind == "defend":
            struck = live[field.obstacles[place][live] > LOST]
            worst = field.worst_off(struck)
            return [(fighter, struck[worst == fighter]) for fighter in np.unique(worst).tolist()]
        rolling = live[field.complication[place][live] < LARGEST]
        preparing = rolling if self._terms.preps else rolling[:0]
        for _ in range(limits.EXCHANGES):
            if not len(preparing):
                break
            preps = self._player.prepare(field, turn, preparing)
            preparing, preps = preparing[preps != NO], preps[preps != NO]
            for number in np.unique(preps).tolist():
                prep, these = self._terms.preps[number], preparing[preps == number]
                (field.bank if prep.payer == NO else field.cp[prep.payer])[these] -= prep.cost
                field.gear[prep.on, these] = prep.gears[field.gear[prep.on, these]]
                field.complication[prep.on, these] = prep.complications[field.complication[prep.on, these]]
        return [(place, rolling)] if len(rolling) else []

    def _roll(
        self, field: Field, turn: int, place: int, runs: Ints, random: np.random.Generator, luck: Floats
    ) -> Ints:
        terms, fighter = self._terms, self._terms.fighters[place]
        kind: Kind = terms.round[turn].kind
        chosen = self._player.choose(field, turn, place, runs, random)
        if kind == "buy":
            rolls: Flags = np.broadcast_to(chosen.target, runs.shape) != NO
            runs, chosen = (
                runs[rolls],
                Choices(*(np.broadcast_to(each, rolls.shape)[rolls] for each in chosen)),
            )
            if not len(runs):
                return runs
        (target, purchase, lent), (gear, held, cp) = chosen, field.own(place, runs)
        obstacle, armed = field.obstacles[target, runs], field.armed(target, runs)
        ours = fighter.pools.take(gear * len(fighter.purchases) + purchase) + terms.gifts[obstacle] + lent
        hitches, our_result = self._ours(ours, random)
        ones, their_result = self._theirs(terms.pools(kind).take(armed) + terms.given[kind][held], random)
        verdicts = terms.matchups[kind].verdict
        verdict = verdicts.take(our_result * len(verdicts) + their_result)
        if isinstance(
            lucky := self._player.luck(field, turn, place, runs, chosen, Thrown(hitches, verdict, ones)),
            np.ndarray,
        ):
            luck[runs] += lucky
        field.cp[place][runs] = cp + terms.earned[hitches] + (fighter.pays - fighter.costs)[purchase]
        field.complication[place][runs] = terms.worse[kind][held, hitches, verdict]
        field.obstacles[target, runs] = terms.after[kind].take(obstacle * len(terms.verdicts) + verdict)
        if terms.banks:
            field.bank[runs] += ones
        if terms.dearest:
            field.purses[np.array(terms.purse_of)[target], runs] -= terms.costs.take(armed)
        return runs
