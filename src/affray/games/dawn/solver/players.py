"""The best, the simple and the random policy, for many runs at once."""

import numpy as np

from affray.games.dawn.solver.batches import Choices, Field, Player
from affray.games.dawn.solver.chances import Flags, Ints
from affray.games.dawn.solver.exact import Solved
from affray.games.dawn.solver.fighters import NO
from affray.games.dawn.solver.model import LOST


class Best(Player):
    def __init__(self, solved: Solved) -> None:
        self._solved = solved
        self._prep, self._target, self._purchase, self._lent = np.array(list(solved.actions)).T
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


class Simple(Player):
    """It makes the first of `tactics.candidates`, and defends with the usual pool."""

    def choose(
        self, field: Field, turn: int, fighter: int, runs: Ints, random: np.random.Generator
    ) -> Choices:
        kind, place = field.terms.round[turn]
        if kind in ("defend", "buy"):
            return Choices(place if kind == "defend" else NO, np.zeros(len(runs), dtype=np.intp), 0)
        own = field.terms.fighters[fighter]
        single = np.array([len(bought) == 1 for bought in own.purchases]) & (own.pays == 0)
        first = (_affordable(field, fighter, runs) & single).argmax(axis=1)
        return Choices(
            _standing(field, runs).argmax(axis=1), first, field.offered(fighter, runs, min(own.helpers, 1))
        )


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
