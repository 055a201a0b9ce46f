"""Fit the three weights of the dragons' melee heuristic, and play them against those in use.

    python -m scripts.fit_dragons_heuristic

The fit is a logistic regression of the party's chance to win, in solved melees, on the heuristic's three terms.
Nothing with Buffs can be solved, so it does not fit those weights.
"""

from collections.abc import Iterator

import numpy as np

from affray.games.dragons.solver.arena import Arena, Fight
from affray.games.dragons.solver.arrays import Floats
from affray.games.dragons.solver.duels_within import DuelsWithin
from affray.games.dragons.solver.heuristic import WITHOUT_BUFFS, Heuristic, Weights
from affray.games.dragons.solver.interval_iteration import WINS, SmallMelee
from affray.games.dragons.solver.lookahead import Lookahead
from affray.games.dragons.solver.snapshot import Snapshot, snapshot_of
from tests.dragons.matches import share_won, teams

SOLVED = [
    ((40, 35), (70,), "effect"),
    ((6, 5), (9,), "power"),
    ((7, 6), (7, 6), "power"),
    ((6, 5, 7), (7, 6, 5), "power"),
]
MATCHES = [
    ((55, 50, 47), (54, 52, 46), "effect"),
    ((40, 35), (70,), "effect"),
    ((6, 5, 7), (7, 6, 5), "power"),
]
STATES, MATCH_RUNS = 3_000, 2_000
_SLIGHT = 0.01
"""A weight this small keeps a term's chance far from 0 and 1, so that the term can be read back from it."""


def melee(party: tuple[int, ...], foes: tuple[int, ...], edition: str) -> Snapshot:
    return snapshot_of(teams(party, foes, edition=edition).position.with_tactics("full").state)


def terms(arena: Arena, snapshot: Snapshot, fight: Fight) -> Floats:
    """[state, term], from the party's side."""
    duels, party = DuelsWithin(arena, snapshot), np.zeros(len(fight), dtype=np.intp)
    chances = [Heuristic(arena, duels, fight, party, Weights(*each)).now() for each in _SLIGHT * np.eye(3)]
    return np.arctanh(2 * np.array(chances, dtype=float).T - 1) / _SLIGHT


def solved(random: np.random.Generator) -> Iterator[tuple[Floats, Floats]]:
    for each in SOLVED:
        best = SmallMelee(snapshot := melee(*each))
        best.solve()
        fight = best.arena.fight(snapshot, STATES)
        fight.energy[:] = random.integers(fight.energy + 1)
        yield terms(best.arena, snapshot, fight), best.values[best.cells(fight), WINS]


def fit(rows: Floats, wins: Floats) -> Weights:
    """By Newton's method. The heuristic is half the log of the odds."""
    weights = np.zeros(3)
    for _ in range(30):
        chances = (1 + np.tanh(rows @ weights)) / 2
        curvature = 2 * rows.T @ (rows * (chances * (1 - chances))[:, None])
        weights += np.linalg.solve(curvature, rows.T @ (wins - chances))
    return Weights(*weights.round(2).tolist())


if __name__ == "__main__":
    fitted = fit(*map(np.concatenate, zip(*solved(np.random.default_rng(0)), strict=True)))
    print(f"Fitted: {fitted}\nIn use: {WITHOUT_BUFFS}")
    for each in MATCHES:
        snapshot = melee(*each)
        won = share_won(snapshot, Lookahead(snapshot, fitted), Lookahead(snapshot), MATCH_RUNS)
        print(f"{each}: the fitted weights win {won:.1%} of {2 * MATCH_RUNS:,} matches", flush=True)
