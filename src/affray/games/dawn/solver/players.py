"""Best, ordinary and random play, for many runs at once."""

from collections import defaultdict

import numpy as np

from affray.games.dawn import ordinary
from affray.games.dawn.rules import sfx
from affray.games.dawn.rules.ladder import LARGEST
from affray.games.dawn.solver.chances import Flags, Ints
from affray.games.dawn.solver.fighters import NO
from affray.games.dawn.solver.model import LOST, Foe, Obstacle, Terms
from affray.games.dawn.solver.monte_carlo import Choices, Field, Player
from affray.games.dawn.solver.value_iteration import ValueIteration
from affray.games.dawn.state import DawnTable


class Best(Player):
    def __init__(self, solved: ValueIteration) -> None:
        self._solved = solved
        self._prep, self._target, self._purchase, self._lent = np.array(list(solved.actions), np.int64).T
        # Fronts are looked up one number at a time, so that the tables stay as small as the fronts are few.
        fronts = np.array([(front.turn, *front.obstacles, *front.purses) for front in solved.places])
        self._steps, so_far = [], np.zeros(len(fronts), dtype=np.intp)
        for column in fronts.T:
            table = np.zeros((so_far.max() + 1, column.max() + 1), dtype=np.intp)
            table[so_far, column] = np.unique(so_far * table.shape[1] + column, return_inverse=True)[1]
            self._steps.append(table)
            so_far = table[so_far, column]
        self._places = np.argsort(so_far)

    def _actions(self, field: Field, turn: int, runs: Ints) -> Ints:
        space, front = self._solved.space, self._steps[0][0, turn]
        for table, numbers in zip(self._steps[1:], (*field.obstacles, *field.purses), strict=True):
            front = table.take(front * table.shape[1] + numbers[runs]) if table.shape[1] > 1 else front
        states = [track.state(*field.own(place, runs)) for place, track in enumerate(space.tracks)]
        index = space.index(field.bank[runs] if space.bank else 0, states)
        actions: Ints = self._solved.choices.take(self._places[front] * space.size + index).astype(np.intp)
        return actions

    def prepare(self, field: Field, turn: int, runs: Ints) -> Ints:
        preps: Ints = self._prep[self._actions(field, turn, runs)]
        return preps

    def choose(
        self, field: Field, turn: int, fighter: int, runs: Ints, random: np.random.Generator
    ) -> Choices:
        actions = self._actions(field, turn, runs)
        alone = len(field.obstacles) == 1 and not field.terms.timed
        return Choices(0 if alone else self._target[actions], self._purchase[actions], self._lent[actions])


class Ordinary(Player):
    """It plays as `ordinary.move` does."""

    def __init__(self, terms: Terms, table: DawnTable) -> None:
        self._terms, self._table = terms, table
        self._left = np.array([_left_in(each, ranked=bool(table.tactics)) for each in terms.obstacles])
        self._wanted = [
            [number for number, each in enumerate(own.purchases) if ordinary.worth_buying(own.sheet, each)]
            for own in terms.fighters
        ]
        healing = defaultdict[tuple[int, str], list[int]](list)
        self._outfits: list[list[int]] = [[] for _ in terms.fighters]
        """The preps that change each fighter's gear: by an SFX, and then by an opportunity."""
        for number, prep in sorted(enumerate(terms.preps), key=lambda item: item[1].payer == NO):
            if prep.heals:
                healing[prep.payer, prep.name].append(number)
            elif prep.cost >= 0:
                self._outfits[prep.on].append(number)
        self._healing = [np.array(healing[way]) for way in sorted(healing, key=lambda way: way[0])]
        """For each way to heal, an opportunity first, its prep for each patient."""

    def prepare(self, field: Field, turn: int, runs: Ints) -> Ints:
        terms, preps = self._terms, np.full(len(runs), NO)
        patient, hurt = field.patient(runs)
        for numbers in self._healing:
            prep = terms.preps[numbers[0]]
            paid = self._use(field, runs, hurt & (preps == NO), prep.payer, prep.name, prep.cost)
            preps = np.where(paid, numbers[patient], preps)
        roller = len(terms.fighters) - 1 if terms.timed else terms.round[turn].place
        for number in self._outfits[roller]:
            prep = terms.preps[number]
            fits = prep.gears[field.gear[roller][runs]] != NO
            preps[self._use(field, runs, fits & (preps == NO), prep.payer, prep.name, prep.cost)] = number
        return preps

    def _use(self, field: Field, runs: Ints, wanted: Flags, payer: int, name: str, cost: int) -> Flags:
        """Where it is wanted and an opportunity, or this SFX, can be paid for. That counts as a use of its magic."""
        if payer == NO:
            return wanted & (field.bank[runs] >= cost)
        sheet = self._terms.fighters[payer].sheet
        used: Flags = wanted & (field.cp[payer][runs] >= cost) & (field.complication[payer][runs] < LARGEST)
        if (left := ordinary.uses_left(self._table, sheet, name)) < sfx.EXHAUSTED_AT:
            so_far = field.magic_used[payer, sfx.belongs_to(sheet.sfx[name])]
            used &= so_far[runs] < left
            so_far[runs] += used
        return used

    def choose(
        self, field: Field, turn: int, fighter: int, runs: Ints, random: np.random.Generator
    ) -> Choices:
        (kind, place), own = self._terms.round[turn], self._terms.fighters[fighter]
        target: Ints | int = place if kind == "defend" else 0
        if kind == "buy":
            target = np.where(field.complication[fighter][runs] < ordinary.TOO_HURT_TO_BUY_TIME, 0, NO)
        elif kind == "attack" and len(field.obstacles) > 1:
            target = self._left[field.obstacles.take(runs, axis=1)].argmin(axis=0)
        purchase = np.zeros(len(runs), dtype=np.intp)
        for number in self._wanted[fighter]:
            fits = (own.pools[field.gear[fighter][runs], number] > 0) & (purchase == 0) & (target != NO)
            (name,), cost = own.purchases[number], own.costs[number]
            purchase[self._use(field, runs, fits, fighter, name, cost)] = number
        most = min(own.helpers, ordinary.HELPERS)
        return Choices(target, purchase, field.offered(fighter, runs, most, ordinary.SMALLEST_LOAN))


def _left_in(obstacle: Obstacle, *, ranked: bool) -> float:
    if not isinstance(obstacle, Foe):
        return np.inf
    return ordinary.left_in(obstacle.group, obstacle.complication) if ranked else 0


class Random(Player):
    """For plain play, whose only choices are the target and one SFX."""

    def choose(
        self, field: Field, turn: int, fighter: int, runs: Ints, random: np.random.Generator
    ) -> Choices:
        target = _any_of(_standing(field, runs), random)
        return Choices(target, _any_of(_affordable(field, fighter, runs), random), 0)


def _standing(field: Field, runs: Ints) -> Flags:
    return field.obstacles.take(runs, axis=1).T > LOST


def _affordable(field: Field, fighter: int, runs: Ints) -> Flags:
    own, (gear, _, cp) = field.terms.fighters[fighter], field.own(fighter, runs)
    affordable: Flags = (own.costs <= cp[:, None]) & (own.pools > 0)[gear]
    return affordable


def _any_of(allowed: Flags, random: np.random.Generator) -> Ints:
    """In each row, one of the columns that are true, each as likely as the others."""
    if allowed.shape[1] == 1:
        return np.zeros(len(allowed), dtype=np.intp)
    so_far = allowed.cumsum(axis=1, dtype=np.int16)
    picked: Ints = (so_far > random.integers(so_far[:, -1])[:, None]).argmax(axis=1)
    return picked
