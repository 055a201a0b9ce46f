"""One-ply expectimax, for good play where the best is out of reach. Arrays are [deed, target, exertion, run].

The rule of thumb's move stands unless the estimates can judge another, and find it clearly better.
"""

from typing import NamedTuple

import numpy as np

from affray.games.dragons.solver.arena import ASSAULT, DEEDS, TECHNIQUE, Arena, Fight
from affray.games.dragons.solver.arrays import Flags, Floats, Ints
from affray.games.dragons.solver.duels_within import MOST_ENERGY, DuelsWithin
from affray.games.dragons.solver.heuristic import WITH_BUFFS, WITHOUT_BUFFS, Heuristic, Weights
from affray.games.dragons.solver.monte_carlo import Chosen, Simple
from affray.games.dragons.solver.snapshot import Snapshot
from affray.games.dragons.tactics import Play

_AT_ONCE = 3_000
"""Runs, times the dragons in each: few enough for the arrays to stay in the cache."""
_SLIGHT = 1e-6
_LEAST_GAIN, _LEAST_MERIT = 0.002, 0.02
"""A move that adds less than this to the chance, or to the log of the odds, is no better than the usual one."""
_SPREADING = 0.3
"""What an Assault on any but the weakest takes from the log of the odds. Estimates made of duels miss that."""


class _Prospects(NamedTuple):
    """The first three are by deed, target, exertion and run, and `choice` is a place on the first three axes.

    `after` has each deed's runs, targets and results.
    """

    chance: Floats
    merit: Floats
    useful: Flags
    choice: tuple[Ints, ...]
    after: dict[int, tuple[Ints, Ints, Floats]]


def log_odds(chance: Floats | float) -> Floats:
    chance = np.minimum(np.maximum(chance, _SLIGHT), 1 - _SLIGHT)
    return np.asarray(np.log(chance / (1 - chance)))


class Lookahead(Simple):
    costly = True

    def __init__(self, snapshot: Snapshot, weights: Weights | None = None) -> None:
        super().__init__(arena := Arena(snapshot.lineup))
        self._duels = DuelsWithin(arena, snapshot)
        self._weights = weights or (WITH_BUFFS if arena.lineup.buffing else WITHOUT_BUFFS)

    def choose(self, fight: Fight, actor: Ints, random: np.random.Generator) -> Chosen:
        moves, stride = np.zeros((3, len(fight)), dtype=np.intp), _AT_ONCE // self.arena.count
        luck = np.zeros((len(self.arena.throws.every), len(fight)), dtype=np.float32)
        for start in range(0, len(fight), stride):
            runs = np.arange(start, min(start + stride, len(fight)))
            chance, _, _, choice, after = self._prospects(fight.only(runs), actor[runs])
            deed, target, _ = moves[:, runs] = choice
            for each, (tried, targets, worth) in after.items():
                taken = (deed[tried] == each) & (target[tried] == targets)
                luck[:, start + tried[taken]] = worth[:, taken]
            luck[:, runs] -= chance[*choice, runs - start]
        return Chosen(moves[0], moves[1], moves[2], luck)

    def ranked(self, snapshot: Snapshot) -> list[tuple[Play, float]]:
        """Each move of whoever acts, with the estimated log of their side's odds.

        The chosen one is first, and those that can do nothing are last.
        """
        actor = np.array([self.arena.names.index(snapshot.actor)])
        _, merit, useful, choice, _ = self._prospects(self.arena.fight(snapshot), actor)
        moves, chosen = (
            [tuple(each) for each in np.argwhere(np.isfinite(merit)).tolist()],
            (*np.ravel(choice), 0),
        )
        moves.sort(key=lambda move: (move != chosen, not useful[move], -merit[move]))
        return [(self.arena.play(*move[:3]), float(merit[move])) for move in moves]

    def _prospects(self, fight: Fight, actor: Ints) -> _Prospects:
        arena, allowed = self.arena, self.arena.allowed(fight, actor)
        heuristic, chance, after = (
            Heuristic(arena, self._duels, fight, actor, self._weights),
            np.zeros(allowed.shape),
            {},
        )
        useful = np.zeros_like(allowed)
        for deed in range(len(DEEDS)):
            target, run = np.nonzero(allowed[deed, :, 0])
            if len(run):
                aim = arena.aim(deed, actor[run], target)
                row, effect = arena.terms(fight, run, aim, actor[run], target)
                worth = heuristic.after(deed, run, aim, target, effect)
                chances = arena.throws.chances.take(row, axis=0)
                chance[deed, target, :, run] = np.einsum(
                    "mxr,mr->mx", chances, worth.T.astype(float, order="C")
                )
                useful[deed, target, :, run] = arena.useful(deed, row, effect, fight.energy[target, run])
                after[deed] = run, target, worth
        merit = np.where(allowed, log_odds(chance), -np.inf)
        if arena.count > 2:
            # The estimate is too kind to the outnumbered: every move can seem to lose ground, and a mild one
            # least. Putting the loss off saves nothing, so each move is let off what the best loses for a die.
            dice = np.array(arena.throws.exertions)[:, None]
            drift = ((merit - log_odds(heuristic.now())) / dice).max(axis=(0, 1, 2))
            merit -= np.minimum(drift, 0) * dice * heuristic.outnumbered
            merit[ASSAULT] -= _SPREADING * (arena.places != arena.weakest(fight, actor))[:, None]
        useful &= allowed
        return _Prospects(chance, merit, useful, self._choice(fight, actor, chance, merit, useful), after)

    def _choice(
        self, fight: Fight, actor: Ints, chance: Floats, merit: Floats, useful: Flags
    ) -> tuple[Ints, ...]:
        arena, run = self.arena, np.arange(len(fight))
        usual = *arena.ordinary(fight, actor), 0 * run
        # Above the table the estimates see no cost, so there they judge only Buffs and Debuffs.
        judged = useful.copy()
        judged[:TECHNIQUE] &= (fight.energy[actor, run] <= MOST_ENERGY) | ~useful[*usual, run]
        merits = np.where(judged, merit, -np.inf).reshape(-1, len(run))
        clearly = (merits.max(axis=0) > merit[*usual, run] + _LEAST_MERIT) & (
            (chance * judged).max(axis=(0, 1, 2)) > chance[*usual, run] + _LEAST_GAIN
        )
        better = np.where(useful[*usual, run], clearly, judged.any(axis=(0, 1, 2)))
        return tuple(np.where(better, np.unravel_index(merits.argmax(axis=0), merit.shape[:3]), usual))
