"""The party's states as one array, and a roll as a small matrix on the axis of whoever makes it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from affray import limits
from affray.dice.pools import SIZES
from affray.games.dawn import tactics
from affray.games.dawn.rules.complications import worsened
from affray.games.dawn.rules.ladder import GONE, LARGEST
from affray.games.dawn.solver.chances import ONE_DIE, Flags, Floats, Ints, Pool, count_of, dice_in
from affray.games.dawn.solver.fighters import NO, Fighter, Prep
from affray.games.dawn.solver.model import Kind, Own, Terms

T = TypeVar("T", bound=np.generic)


class Track:
    """One fighter's states, numbered by gear, complication and CP. Each gear's last is being out.

    `tops` has the most CP that are kept count of with each complication. Any more count as that many,
    which loses nothing if no more are `useful`.
    """

    def __init__(self, terms: Terms, fighter: Fighter, tops: dict[int, int], useful: int) -> None:
        self.terms, self.fighter, self.tops, self.useful = terms, fighter, tops, useful
        listed = [(die, cp) for die, top in {**tops, LARGEST: 0}.items() for cp in range(top + 1)]
        self.width, self.size = len(listed), len(listed) * len(fighter.gears)
        self._first, self._top = np.zeros((2, LARGEST + 1), dtype=np.intp)
        self._first[[*tops, LARGEST]] = [listed.index((die, 0)) for die in (*tops, LARGEST)]
        self._top[list(tops)] = list(tops.values())
        self.complication, self.cp = np.tile(np.array(listed).T, len(fighter.gears))
        self.gear: Ints = np.arange(self.size) // self.width
        self.row = np.searchsorted(list(tops), self.complication[: self.width - 1])
        """For each state in the scene, the place of its complication in `tops`."""
        self._following: dict[Kind, Ints] = {}

    @classmethod
    def downhill(cls, terms: Terms, fighter: Fighter, own: Own, rolls: int) -> "Track":
        """Every state ahead while nothing heals, with one CP to spare. `rolls` more can spend only so many."""
        useful, several = rolls * int(fighter.costs.max()), slice(1, fighter.most_dice + 1)
        cp_per_step = int(np.ceil(terms.earned[several] / terms.hitch_steps[several]).max())
        tops, die, cp = {}, own.complication, own.cp + 1
        while die < LARGEST:
            tops[die], die, cp = min(cp, useful), worsened(die, 1), cp + cp_per_step
        return cls(terms, fighter, tops, useful)

    @classmethod
    def up_to(cls, terms: Terms, place: int, cp: int) -> "Track":
        """Every complication, and so many CP if there is anything to spend them on."""
        fighter = terms.fighters[place]
        paid = [prep for prep in terms.preps if prep.payer == place]
        dearest = tactics.dearest(fighter.sheet) if paid or fighter.costs.any() else 0
        # An asset is made only once, so CP for nothing else are of no use beyond its cost.
        endless = fighter.costs.any() or any(prep.heals for prep in paid)
        tops = dict.fromkeys((GONE, *SIZES[:-1]), max(cp, dearest) if endless else dearest)
        return cls(terms, fighter, tops, limits.NUMBER if endless else dearest)

    @property
    def top(self) -> int | None:
        """The CP beyond which more would be of use, but are not counted."""
        top = max(self.tops.values(), default=0)
        return top if top < self.useful else None

    def holds(self, own: Own) -> bool:
        listed = own.complication in self.tops and min(own.cp, self.useful) <= self.tops[own.complication]
        return listed or own.complication == LARGEST

    def state(self, gear: Ints | int, complication: Ints | int, cp: Ints | int) -> Ints:
        state: Ints = gear * self.width + self._first[complication] + np.minimum(cp, self._top[complication])
        return state

    def following(self, kind: Kind) -> Ints:
        """The next state within a gear, by purchase, state in the scene, hitches and verdict."""
        if kind not in self._following:
            fighter, live, hitches = self.fighter, slice(self.width - 1), slice(self.fighter.most_dice + 1)
            cp = np.maximum(self.cp[live] - fighter.costs[:, None], 0) + fighter.pays[:, None]
            cp = cp[:, :, None, None] + self.terms.earned[hitches, None]
            self._following[kind] = self.state(
                0, self.terms.worse[kind][self.complication[live], hitches], cp
            )
        return self._following[kind]

    def chances(self, kind: Kind, ours: Ints, theirs: Pool, ones: int) -> Floats:
        """By each of `ours`, then hitches, place in `tops`, verdict, and the GM's 1s up to `ones`."""
        against = tuple((theirs + self.terms.given[kind][list(self.tops)]).tolist())
        found = self.terms.matchups[kind].chances(
            ours.ravel().tolist(), against, self.fighter.most_dice, ones
        )
        return found.reshape(*ours.shape, *found.shape[1:])

    @cached_property
    def allowed(self) -> Flags:
        """By gear, purchase and state in the scene."""
        affords = self.cp[: self.width - 1] >= self.fighter.costs[:, None]
        allowed: Flags = (self.fighter.pools > 0)[:, :, None] & affords
        return allowed


class Opposition(NamedTuple):
    """What a fighter rolls against, and the die that its complication gives them."""

    kind: Kind
    pool: Pool
    gift: Pool


class Space:
    """The first axis counts opportunities up to `bank`, and then each fighter has one."""

    def __init__(self, tracks: Sequence[Track], preps: Sequence[Prep], bank: int, bystanders: Pool) -> None:
        self.tracks, self.preps, self.bank, self._bystanders = tracks, preps, bank, bystanders
        self.shape = (bank + 1, *(track.size for track in tracks))
        self.size = prod(self.shape)
        every = range(len(self.shape))
        self._axes = [[own, *(axis for axis in every if axis != own)] for own in every[1:]]
        self._axes_back = [[axes.index(axis) for axis in every] for axes in self._axes]
        self._matrices: dict[object, Floats] = {}

    def along(self, place: int, values: Ints) -> Ints:
        """An entry for each state of one fighter, shaped to lie along their axis."""
        return values.reshape([-1 if axis == place + 1 else 1 for axis in range(len(self.shape))])

    def complication(self, place: int) -> Ints:
        return self.along(place, self.tracks[place].complication)

    def index(self, bank: Ints | int, states: Sequence[Ints]) -> Ints:
        index: Ints = np.minimum(bank, self.bank)
        for track, state in zip(self.tracks, states, strict=True):
            index = index * track.size + state
        return index

    @cached_property
    def loans(self) -> list[list[Pool]]:
        """For each fighter, every handful of dice that the others might lend, the fewest first."""
        found = []
        for track in self.tracks:
            others = [{0, *each.fighter.lends.tolist()} for each in self.tracks if each is not track]
            lent = {0}
            for offers in (*others, *({0, int(ONE_DIE[die])} for die in dice_in(self._bystanders))):
                lent = {sum(pair) for pair in product(lent, offers)}
                lent = {each for each in lent if len(dice_in(each)) <= track.fighter.helpers}
            found.append(sorted(lent, key=lambda each: (len(dice_in(each)), -each)))
        return found

    def can_lend(self, place: int, lent: Pool) -> Flags:
        offered: Ints = np.full([1] * len(self.shape), self._bystanders, np.int64)
        for other, track in enumerate(self.tracks):
            if other != place:
                offered = offered + self.along(
                    other, track.fighter.lends[track.gear] * (track.complication < LARGEST)
                )
        able: Flags = np.all([count_of(offered, size) >= count_of(lent, size) for size in SIZES], axis=0)
        return able

    @cached_property
    def worst_off(self) -> Ints:
        """Whom an opponent strikes at."""
        held = np.broadcast_arrays(*(self.complication(place) for place in range(len(self.tracks))))
        worst: Ints = np.argmax([np.where(dice < LARGEST, dice, NO) for dice in held], axis=0)
        return worst

    @cached_property
    def prepared(self) -> list[Ints]:
        """For each prep, the state that it leads to from each. Where it cannot be done, that is the same state."""
        here, found = np.arange(self.size).reshape(self.shape), []
        strides = [prod(self.shape[axis + 1 :]) for axis in range(len(self.shape))]
        for prep in self.preps:
            changes = {
                place: changed_by(prep, place, self.tracks[place]) for place in {prep.on, prep.payer} - {NO}
            }
            able: Flags = here >= (strides[0] if prep.payer == NO else 0)
            there: Ints = here - (strides[0] if prep.payer == NO else 0)
            for place, after in changes.items():
                able = able & (self.along(place, after) != NO)
                there = there + self.along(place, after - np.arange(len(after))) * strides[place + 1]
            found.append(np.where(able, there, here).ravel())
        return found

    def matrices(self, place: int, against: Opposition, spread: Floats) -> Floats:
        """A roll, for each column of `spread`, which shares each verdict (row) among what may follow.

        Each is by gear; by purchase, loan and state; and by the GM's 1s and the next state. The row of a purchase
        that cannot be made is empty.
        """
        key = (place, against, spread.tobytes())
        if key not in self._matrices:
            track, lent = self.tracks[place], np.array(self.loans[place], np.int64)
            gears, purchases = track.fighter.pools.shape
            ones = min(self.bank, len(dice_in(against.pool)) + 1)
            matrices = np.zeros(
                (spread.shape[1], gears, purchases, len(lent), track.width, ones + 1, track.width)
            )
            for purchase, following in enumerate(track.following(against.kind) if track.tops else ()):
                ours = track.fighter.pools[:, purchase, None] + lent + against.gift
                chances = track.chances(against.kind, ours, against.pool, ones)
                shared = np.einsum("glhcvo,vk->ckglohv", chances, spread)
                lands = (following.reshape(len(following), -1, 1) == np.arange(track.width)).astype(float)
                found = shared.reshape(len(shared), -1, lands.shape[1])[track.row] @ lands
                found = np.moveaxis(found.reshape(-1, *shared.shape[1:-2], track.width), 0, 3)
                matrices[:, :, purchase, :, :-1] = found * track.allowed[:, purchase, None, :, None, None]
            self._matrices[key] = matrices.reshape(len(matrices), gears, -1, (ones + 1) * track.width)
        return self._matrices[key]

    def turned(self, place: int, values: NDArray[T]) -> NDArray[T]:
        """By one fighter's gear and state, the bank, and everyone else's states."""
        whole = values if values.shape == self.shape else np.broadcast_to(values, self.shape)
        moved = whole.transpose(self._axes[place])
        return moved.reshape(-1, self.tracks[place].width, self.shape[0], prod(moved.shape[2:]))

    def turned_back(self, place: int, values: NDArray[T]) -> NDArray[T]:
        axes = self._axes[place]
        return values.reshape([self.shape[axis] for axis in axes]).transpose(self._axes_back[place])

    def expected(self, place: int, matrix: Floats, later: Floats) -> Floats:
        """The mean of `later` after a roll. As `turned`, with the purchase and the loan as a second axis."""
        turned = self.turned(place, later)
        gears, width, banks, rest = turned.shape
        ones = matrix.shape[2] // width
        if ones > 1:
            banked = np.minimum(np.arange(ones)[:, None] + np.arange(banks), self.bank)
            turned = turned[:, np.arange(width)[:, None], banked[:, None, :]]
        return (matrix @ turned.reshape(gears, ones * width, -1)).reshape(gears, -1, width, banks, rest)

    def carried(self, place: int, matrix: Floats, chances: Floats) -> Floats:
        """The other way: the chance of each state after a roll, from `chances` shaped as `expected` gives."""
        gears, _, width, banks, rest = chances.shape
        moved = matrix.swapaxes(1, 2) @ chances.reshape(gears, -1, banks * rest)
        first, *banked = moved.reshape(gears, -1, width, banks, rest).swapaxes(0, 1)
        for ones, each in enumerate(banked, 1):
            first[:, :, ones:] += each[:, :, : banks - ones]
            first[:, :, -1] += each[:, :, banks - ones :].sum(axis=2)
        return self.turned_back(place, first)


def changed_by(prep: Prep, place: int, track: Track) -> Ints:
    """What a prep makes of each state of one who has a part in it, or NO."""
    gear, complication, cp = track.gear, track.complication, track.cp
    able = complication < LARGEST
    if prep.payer == place:
        able, cp = able & (cp >= prep.cost) & (cp < prep.cp_below), cp - prep.cost
    if prep.on == place:
        gear, complication = prep.gears[gear], prep.complications[complication]
    return np.where(able & (gear != NO) & (complication != NO), track.state(gear, complication, cp), NO)
