"""The values of an absorbing Markov chain, by its Neumann series or else by a linear solve."""

import numpy as np

from affray.games.dragons.solver.arrays import Floats, Ints

WIN, LOSE, LENGTH, LEFT = range(4)
"""The columns of a row of values: two chances, the actions to come, and the party's Energy at the end."""

ROUNDING = 1e-14
"""What one step of floating-point arithmetic may add to an error."""

_MOST_STEPS = 300


def fixed_point(known: Floats, origins: Ints, places: Ints, weights: Floats) -> Floats:
    """The rows that equal `known` plus the weighted rows of the places that each origin leads to.

    Play mostly ends within a few actions, and then adding up its paths takes a fraction of the time of a dense
    solve, which is kept for play that drags on. `origins` is sorted.
    """
    size = len(known)
    # One link of no weight from each state keeps every segment of the sums from being empty.
    order = np.argsort(np.append(origins, np.arange(size)), kind="stable")
    reached, chances = np.append(places, np.arange(size))[order], np.append(weights, np.zeros(size))[order]
    starts = np.searchsorted(origins, np.arange(size)) + np.arange(size)
    term, total = known.T.copy(), known.T.copy()
    for _ in range(_MOST_STEPS):
        term = np.add.reduceat(term.take(reached, axis=1) * chances, starts, axis=1)
        total += term
        if term[LENGTH].max() < ROUNDING / 2:  # the chance that play is still in the chain
            return total.T
    system = np.identity(size)
    np.subtract.at(system, (origins, places), weights)
    return np.asarray(np.linalg.solve(system, known), dtype=np.float64)
