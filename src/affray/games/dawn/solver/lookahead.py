"""One-ply expectimax, for good play where the best is out of reach: each roll is weighed by its exact chances.

A table of best rolls has a row for each gear, target and loan on offer, and in it [haste, complication and CP].
"""

import numpy as np

from affray.games.dawn.solver.chances import EFFECT_STEP, Floats, Ints, Pool
from affray.games.dawn.solver.fighters import NO, Prep
from affray.games.dawn.solver.heuristic import Heuristic, largest_first, options
from affray.games.dawn.solver.model import LOST, Kind, Standing, Terms
from affray.games.dawn.solver.monte_carlo import Batch, Choices, Field, Numbered, Player, Rows, Thrown
from affray.games.dawn.solver.transitions import Opposition, changed_by

MOST_TARGETS = 5
"""Of more opponents than this, only the first are looked at."""
_SMALL_PARTY = 8
_MOST_BYTES = 150_000_000
"""For all the tables of best rolls together. One that outgrows its share starts afresh."""
WORTH_PREPARING = 1e-7
HASTES = (0.0, 0.6, 2.0)
"""How much more progress may count than the score makes it. The score looks too far ahead for a short fight."""
_TRIAL_RUNS = 3_000
_SPREAD = 0.9


def trial_runs(terms: Terms) -> int:
    return max(_TRIAL_RUNS * 5 // max(len(terms.fighters) + len(terms.foes), 5), 200)


class _BestRolls:
    """One fighter's best roll of one kind from each of their states, worked out for each setting as it is met."""

    def __init__(self, terms: Terms, worth: Heuristic, place: int, kind: Kind) -> None:
        self._terms, self._worth, self._place, self._kind = terms, worth, place, kind
        self.track = worth.tracks[place]
        self.forget()

    def forget(self) -> None:
        self._numbered = Numbered(self._learn)
        # Each row has every state under every haste.
        width = len(HASTES) * (self.track.width - 1)
        self.appeal, self.expected = Rows(width, np.float64), Rows(width, np.float64)
        self.purchases, self.loans = Rows(width, np.int64), Rows(width, np.int64)

    def options(self, gear: int, armed: int, loans: list[Pool]) -> tuple[Floats, Floats]:
        """By purchase, loan and state: the score to expect, and the part of it that is progress."""
        terms, kind, obstacle = self._terms, self._kind, armed // (self._terms.dearest + 1)
        against = Opposition(kind, int(terms.pools(kind).flat[armed]), int(terms.gifts[obstacle]))
        worths, chances = options(
            self.track, gear, against, loans, self._worth.later(self._place, gear, kind, obstacle)
        )
        progress = chances.sum(axis=2) @ (
            self._worth.ground[terms.after[kind][obstacle]] - self._worth.ground[obstacle]
        )
        given = terms.given[kind][list(self.track.tops)].tolist()
        ones = np.array([terms.pool_chances.mean_ones(against.pool + die) for die in given])
        return worths + self._worth.price * ones[self.track.row], progress[:, :, self.track.row]

    def _learn(self, key: int) -> None:
        setting, offered = divmod(key, EFFECT_STEP)
        gear, armed = divmod(setting, self._terms.costs.size)
        loans = largest_first(offered, self.track.fighter.helpers)
        worths, progress = (each.reshape(-1, each.shape[2]) for each in self.options(gear, armed, loans))
        appeal = worths + np.reshape(HASTES, (-1, 1, 1)) * progress
        best = (appeal >= appeal.max(axis=1, keepdims=True) - 1e-12).argmax(axis=1)
        self.appeal.append(appeal.max(axis=1).ravel())
        self.expected.append(worths[best, np.arange(worths.shape[1])].ravel())
        self.purchases.append(best.ravel() // len(loans))
        self.loans.append(np.array(loans, np.int64)[best.ravel() % len(loans)])

    def places(self, gear: Ints, armed: Ints, offered: Ints, state: Ints, haste: int) -> Ints:
        """In the flattened tables."""
        setting = gear * self._terms.costs.size + self._worth.alike[armed]
        key = setting.astype(np.int64, copy=False) * EFFECT_STEP + offered
        return (self._numbered(key) * len(HASTES) + haste) * (self.track.width - 1) + state


class Lookahead(Player):
    """It plays a few thousand runs at each haste, and then with ordinary play's healing, and keeps what wins most."""

    def __init__(self, terms: Terms, start: Standing) -> None:
        self._terms, self.worth = terms, Heuristic(terms, start)
        self.best_rolls = {
            (place, kind): _BestRolls(terms, self.worth, place, kind)
            for place in range(len(terms.fighters))
            for kind in terms.matchups
        }
        self._gains = [
            {place: self._gain(prep, place) for place in {prep.on, prep.payer} - {NO}} for prep in terms.preps
        ]
        self._expected = np.zeros(0)
        self._heals, self.always_heals = [prep.heals for prep in terms.preps], False
        trials, batch = [], Batch(terms, start, self)
        runs = trial_runs(terms)
        for haste in range(len(HASTES) if len(terms.fighters) <= _SMALL_PARTY else 1):
            self.haste = haste
            trials.append(batch(runs, np.random.default_rng(0)).chance_to_win()[0])
        self.haste, self.win = trials.index(max(trials)), max(trials)
        if any(
            self._heals
        ):  # the score takes each fighter alone, and so makes too little of healing a friend
            self.always_heals = True
            win = batch(runs, np.random.default_rng(0)).chance_to_win()[0]
            self.always_heals, self.win = win > self.win, max(win, self.win)

    def _gain(self, prep: Prep, place: int) -> Floats:
        """What a prep adds to one fighter's part. One that they could make alone is set against rolling at once."""
        own, after = self.worth.own[place], changed_by(prep, place, self.worth.tracks[place])
        before = self.worth.unprepared[place] if prep.payer in (NO, prep.on) else own
        gain = np.where(after != NO, own[:, :, after], -np.inf)
        if prep.payer == NO:
            gain = np.concatenate([np.full_like(gain[:, :1], -np.inf), gain[:, :-1]], axis=1)
        return gain - before

    def gains(self, field: Field, runs: Ints, preps: list[int]) -> Floats:
        """By prep and run."""
        worth, at, (patient, hurt) = self.worth, {}, field.patient(runs)
        gains = np.zeros((len(preps), len(runs)))
        for row, number in zip(gains, preps, strict=True):
            for place, gain in self._gains[number].items():
                if place not in at:
                    _, banks, states = gain.shape
                    bank = worth.row(place, field.obstacles[0][runs]) * banks + np.minimum(
                        field.bank[runs], banks - 1
                    )
                    at[place] = bank * states + worth.tracks[place].state(*field.own(place, runs))
                row += gain.take(at[place])
            if self.always_heals and self._heals[number]:
                wanted = hurt & (patient == self._terms.preps[number].on) & (row > -np.inf)
                np.maximum(row, 2 * WORTH_PREPARING, out=row, where=wanted)
        return gains

    def considered(self, turn: int) -> list[int]:
        """In a large party, only those for whoever is about to roll."""
        terms = self._terms
        place, small = terms.round[turn].place, len(terms.fighters) <= _SMALL_PARTY
        return [number for number, prep in enumerate(terms.preps) if small or prep.on == place]

    def prepare(self, field: Field, turn: int, runs: Ints) -> Ints:
        preps = self.considered(turn)
        if not preps:
            return np.full(len(runs), NO)
        gains = self.gains(field, runs, preps)
        best = gains.argmax(axis=0)
        return np.where(gains[best, np.arange(len(runs))] > WORTH_PREPARING, np.array(preps)[best], NO)

    def choose(
        self, field: Field, turn: int, fighter: int, runs: Ints, random: np.random.Generator
    ) -> Choices:
        kind, striker = self._terms.round[turn]
        best_rolls, (gear, held, cp) = self.best_rolls[fighter, kind], field.own(fighter, runs)
        if 4 * best_rolls.appeal.table.nbytes > _MOST_BYTES / len(self.best_rolls):
            best_rolls.forget()
        state, offered = (
            best_rolls.track.state(0, held, cp),
            field.offered(fighter, runs, best_rolls.track.fighter.helpers),
        )
        best, (target, at, seen) = np.full(len(runs), -np.inf), np.zeros((3, len(runs)), dtype=np.intp)
        for place in [striker] if kind == "defend" else range(len(field.obstacles)):
            these = np.flatnonzero((field.obstacles[place][runs] > LOST) & (seen < MOST_TARGETS))
            seen[these] += 1
            places = best_rolls.places(
                gear[these], field.armed(place, runs[these]), offered[these], state[these], self.haste
            )
            worths = best_rolls.appeal.table.take(places)
            better = worths > best[these] + 1e-12
            these = these[better]
            best[these], target[these], at[these] = worths[better], place, places[better]
        if kind == "buy":
            target[best <= self.worth.own[fighter][0, 0, gear * best_rolls.track.width + state]] = NO
        self._expected = best_rolls.expected.table.take(at[target != NO])
        return Choices(target, best_rolls.purchases.table.take(at), best_rolls.loans.table.take(at))

    def luck(
        self, field: Field, turn: int, fighter: int, runs: Ints, chosen: Choices, thrown: Thrown
    ) -> Floats | float:
        if len(self._terms.fighters) > _SMALL_PARTY:
            return 0.0  # weighing everyone at every roll would cost more than the runs that it saves
        worth, track, kind = self.worth, self.worth.tracks[fighter], self._terms.round[turn].kind
        (gear, held, cp), obstacle = field.own(fighter, runs), field.obstacles[chosen.target, runs]
        state = track.following(kind)[
            chosen.purchase, track.state(0, held, cp), thrown.hitches, thrown.verdict
        ]
        after = self._terms.after[kind][obstacle, thrown.verdict]
        score = worth.own[fighter][worth.row(fighter, after), 0, gear * track.width + state]
        score += worth.ground[after] - worth.ground[obstacle] + worth.price * thrown.ones
        luck: Floats = (score - self._expected) * self.slope(field, runs)
        return luck

    def slope(self, field: Field, runs: Ints) -> Floats:
        """Roughly how much the chance to win rises with the score, which wanders until one side's part is gone."""
        if self._terms.timed:
            return np.ones(len(runs))
        lead, spread = self.lead(field, runs)
        slope: Floats = np.exp(-((lead / spread) ** 2) / 2) / spread / np.sqrt(2 * np.pi)
        return slope

    def lead(self, field: Field, runs: Ints) -> tuple[Floats, Floats]:
        """The score, and in a fight its standard deviation from here to the end."""
        worth = self.worth
        party = worth.price * field.bank[runs]
        for place, track in enumerate(worth.tracks):
            party += worth.own[place][
                worth.row(place, field.obstacles[0][runs]), 0, track.state(*field.own(place, runs))
            ]
        foes = worth.ground[field.obstacles.take(runs, axis=1)].sum(axis=0)
        return party + foes, _SPREAD * np.sqrt(np.abs(party - foes) / 2 + 1e-3)
