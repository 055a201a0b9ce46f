"""An additive heuristic for a conflict too large to solve: a sum of parts that are each solved alone.

In a fight, what counts of a fighter is the successes that they will have before going out. So each is solved
against a typical opponent that any success may finish, and their part is minus the log of the chance to lose.
Each state of an opponent costs what the party gives up, on average, to get past it. The taker of a timed test
is solved against the real clock instead, and the score is then a chance to win.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import log

import numpy as np

from affray.games.dawn.rules.ladder import LARGEST
from affray.games.dawn.solver.chances import Floats, Ints, Pool, dice_in, pool_of
from affray.games.dawn.solver.fighters import NO
from affray.games.dawn.solver.model import LOST, WON, Clock, Kind, Standing, Terms
from affray.games.dawn.solver.transitions import Opposition, Space, Track
from affray.games.dawn.solver.value_iteration import DELAY

SURVIVES = 0.45
"""The chance that the typical opponent outlasts a success."""
BANK = 2
_SPARE_CP, _MOST_CP, _SPARE_BEATS, _MOST_CLOCKS = 3, 24, 8, 300
_SWEEPS, _CLOSE_ENOUGH = 80, 1e-4
_HELPER_SCALE = 0.005
"""What a helper keeps in hand counts for little beside the chance to win a timed test."""


def largest_first(offered: Pool, most: int) -> list[Pool]:
    """No lent die, the largest, the two largest, and so on."""
    dice = dice_in(offered)[:most]
    return [pool_of(dice[:count]) for count in range(len(dice) + 1)]


class _Alone:
    """One fighter with a few opportunities of their own, and helpers who never go out."""

    def __init__(self, terms: Terms, start: Standing, place: int) -> None:
        self.track = Track.up_to(terms, place, min(start.party[place].cp + _SPARE_CP, _MOST_CP))
        own = (prep for prep in terms.preps if prep.on == place and prep.payer in (NO, place))
        preps = [replace(prep, on=0, payer=min(prep.payer, 0)) for prep in own]
        others = zip(terms.fighters, start.party, strict=True)
        offered = terms.bystanders + sum(
            int(other.lends[0])
            for other, own in others
            if other is not self.track.fighter and own.complication < LARGEST
        )
        self.space = Space([self.track], preps, BANK if terms.banks else 0, offered)
        self.space.loans = [largest_first(offered, self.track.fighter.helpers)]

    def rolled(self, against: Opposition, spread: Floats, later: Sequence[Floats]) -> Floats:
        """By the bank and the state, with the best purchase and loan."""
        matrices = zip(self.space.matrices(0, against, spread), later, strict=True)
        worths = np.sum([self.space.expected(0, matrix, values) for matrix, values in matrices], axis=0)
        return self.space.turned_back(0, worths.max(axis=1))

    def prepared(self, rolled: Floats) -> Floats:
        values, before = rolled.ravel(), -1.0
        while values.sum() > before:
            before = values.sum()
            for after in self.space.prepared:
                values = np.maximum(values, DELAY * values[after])
        return values.reshape(rolled.shape)


class Heuristic:
    """`own` is each fighter's part, by a row that `rows` gives for the clock, the bank and the state.

    `unprepared` is the same if they must roll at once. `ground` is each obstacle's part, and `price` an
    opportunity's.
    """

    def __init__(self, terms: Terms, start: Standing) -> None:
        self._terms, self._start = terms, start
        self.alone = [_Alone(terms, start, place) for place in range(len(terms.fighters))]
        self.tracks = [each.track for each in self.alone]
        self.rows: Ints = np.zeros(len(terms.obstacles), dtype=np.intp)
        self.ground: Floats = np.zeros(len(terms.obstacles))
        self.own: list[Floats] = []
        self.unprepared: list[Floats] = []
        self.price = 0.0
        if terms.timed:
            self._weigh_timed_test()
        else:
            self._weigh_fight()
        self.alike = self._alike()
        """For each place in the terms' flattened tables, the first whose rolls are worth the same."""

    def _alike(self) -> Ints:
        terms, first = self._terms, dict[object, int]()
        if terms.timed:
            return np.arange(terms.costs.size)
        steps = np.round(self.ground[terms.after["attack"]] - self.ground[:, None], 12)
        settings = (
            (pool, gift, step.tobytes())
            for pools, gift, step in zip(
                terms.pools("attack").tolist(), terms.gifts.tolist(), steps, strict=True
            )
            for pool in pools
        )
        return np.array([first.setdefault(setting, place) for place, setting in enumerate(settings)])

    def _against(self, kind: Kind, obstacle: int) -> Opposition:
        return Opposition(kind, int(self._terms.pools(kind)[obstacle, 0]), int(self._terms.gifts[obstacle]))

    def _outlast(self, alone: _Alone, against: Opposition, scale: float = 1) -> None:
        spread = np.array([(1 - SURVIVES, SURVIVES) if each.won else (0, 1) for each in self._terms.verdicts])
        won = np.ones(alone.space.shape)
        values = rolled = 0 * won
        for _ in range(_SWEEPS):
            before, rolled = values, alone.rolled(against, spread, (won, values))
            values = alone.prepared(rolled)
            if (values - before).max() < _CLOSE_ENOUGH:
                break
        self.own.append(-scale * np.log(np.maximum(1 - values, 1e-9))[None])
        self.unprepared.append(-scale * np.log(np.maximum(1 - rolled, 1e-9))[None])

    def _weigh_fight(self) -> None:
        terms = self._terms
        foes = range(LOST + 1, len(terms.obstacles))
        totals = np.array([result.total for result in terms.pool_chances.results])
        pools = {each: self._against("attack", each).pool for each in foes}
        strength = {each: terms.pool_chances.of(pool).sum(axis=0) @ totals for each, pool in pools.items()}
        typical = sorted(foes, key=strength.__getitem__)[len(foes) // 2]
        for alone in self.alone:
            self._outlast(alone, self._against("attack", typical))
        usual = [self._usual(place) for place in range(len(self.tracks))]
        if terms.banks:
            self.price = float(
                np.mean(
                    [np.mean(own[0, 1, at] - own[0, 0, at]) for own, at in zip(self.own, usual, strict=True)]
                )
            )
        won, unit = np.array([each.won for each in terms.verdicts]), -log(SURVIVES)
        costs, chances = np.zeros(len(terms.obstacles)), np.zeros(terms.after["attack"].shape)
        known: dict[Opposition, tuple[float, Floats]] = {}
        for each in foes:
            if (against := self._against("attack", each)) not in known:
                known[against] = self._usual_roll(against, unit * won, usual)
            costs[each], chances[each] = known[against]
        moves = terms.after["attack"] != np.arange(len(costs))[:, None]
        leaves = np.maximum((chances * moves).sum(axis=1), 1e-3)
        costs = np.where(np.arange(len(costs)) > LOST, np.maximum(costs / leaves, unit / 4), 0)
        for _ in range(min(len(costs), 100)):
            self.ground = (chances * moves * self.ground[terms.after["attack"]]).sum(axis=1) / leaves - costs

    def _usual(self, place: int) -> Ints:
        """A few states that a fighter is likely to pass through."""
        return self.tracks[place].state(0, np.array([0, 6, 8]), np.array([2, 1, 1]))

    def _usual_roll(self, against: Opposition, reward: Floats, usual: list[Ints]) -> tuple[float, Floats]:
        """What a roll costs the party on average, and the chance of each verdict."""
        costs, verdicts = [], []
        for alone, own, states in list(zip(self.alone, self.own, usual, strict=True))[:6]:
            later = own[0, 0, : alone.track.width] + reward[:, None]
            worths, chances = options(alone.track, 0, against, alone.space.loans[0], later)
            purchase, loan = np.divmod(
                worths.reshape(-1, worths.shape[2]).argmax(axis=0)[states], worths.shape[1]
            )
            verdicts.append(chances[purchase, loan, :, alone.track.row[states]].sum(axis=1))
            costs.append(own[0, 0, states] + verdicts[-1] @ reward - worths[purchase, loan, states])
        ones = self._terms.pool_chances.mean_ones(against.pool)
        return float(np.mean(costs)) - self.price * ones, np.mean(verdicts, axis=(0, 1))

    def _weigh_timed_test(self) -> None:
        terms, taker, (now,) = self._terms, self.alone[-1], self._start.front.obstacles
        clocks = {number: each for number, each in enumerate(terms.obstacles) if isinstance(each, Clock)}
        # The clocks nearest the end are solved, and each of the others stands for the nearest of those.
        tests = sorted({clock.done for clock in clocks.values()})[-_MOST_CLOCKS // 20 :]
        most = min(clocks[now].beats + _SPARE_BEATS, _MOST_CLOCKS // len(tests))
        solved = sorted(
            (number for number, clock in clocks.items() if clock.done in tests and clock.beats <= most),
            key=lambda number: (-clocks[number].done, clocks[number].beats),
        ) or [now]
        self.rows[LOST] = LOST
        spots = np.array([clocks[number] for number in solved])
        for number, clock in clocks.items():
            self.rows[number] = LOST + 1 + (np.abs(spots - clock) @ (1000, 1)).argmin()
        values = np.zeros((len(solved) + 2, *taker.space.shape))
        values[WON] = 1
        rolled = values.copy()
        for number in solved:
            row, after = self.rows[number], self.rows[terms.after["next"][number]]
            distinct = np.array(list(dict.fromkeys(after.tolist())))
            spread = (after[:, None] == distinct).astype(float)
            rolled[row] = taker.rolled(self._against("next", number), spread, list(values[distinct]))
            values[row] = taker.prepared(rolled[row])
        usual = values[:, :, self.tracks[-1].state(*self._start.party[-1])]
        self.ground = usual[self.rows, 0]
        self.price = float(usual[self.rows[now], -1] - usual[self.rows[now], 0]) / BANK
        for alone in self.alone[:-1]:
            self._outlast(alone, self._against("buy", now), _HELPER_SCALE)
        self.own.append(values - usual[:, :1, None])
        self.unprepared.append(rolled - usual[:, :1, None])

    def row(self, place: int, obstacle: Ints) -> Ints:
        return self.rows[obstacle] if len(self.own[place]) > 1 else obstacle * 0

    def later(self, place: int, gear: int, kind: Kind, obstacle: int) -> Floats:
        """A fighter's part and the change in the obstacle's, by the verdict and their state within the gear."""
        after, width = self._terms.after[kind][obstacle], self.tracks[place].width
        own = self.own[place][self.row(place, after), 0, gear * width : (gear + 1) * width]
        later: Floats = own + (self.ground[after] - self.ground[obstacle])[:, None]
        return later


def options(
    track: Track, gear: int, against: Opposition, loans: Sequence[Pool], later: Floats
) -> tuple[Floats, Floats]:
    """The mean of `later` by purchase, loan and state in the scene; and the chances that it was weighed with."""
    ours = track.fighter.pools[gear][:, None] + np.array(loans, np.int64) + against.gift
    chances = track.chances(against.kind, ours, against.pool, 0)[..., 0]
    reached = later[np.arange(len(later)), track.following(against.kind)]
    worths = np.einsum("plhsv,pshv->pls", chances[:, :, :, track.row], reached)
    return np.where(track.allowed[gear][:, None], worths, -np.inf), chances
