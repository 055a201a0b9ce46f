"""Two ways of playing, set against each other."""

import numpy as np

import affray
from affray.games.dragons.solver.monte_carlo import Sampler, Sides
from tests.dragons.tables import fight, sheet


def dragon(group, name, energy, *modifiers, **keys):
    return sheet(group, name, 5, {"stat": "energy", "amount": energy - 5}, *modifiers, **keys)


def scenario(*sheets, **rulings):
    return affray.loads(fight(*sheets)).vary(rulings)


def teams(party, foes, sources=(), **rulings):
    sides = (("party", party), ("foes", foes))
    sheets = (
        dragon(g, f"{g} {n}", energy, sources=sources) for g, each in sides for n, energy in enumerate(each)
    )
    return scenario(*sheets, **rulings)


def share_won(snapshot, one, other, runs):
    """By `one`, over both sides of the table."""
    first, second = (
        Sampler(snapshot, Sides(*pair))(runs, np.random.default_rng(1))
        for pair in ((one, other), (other, one))
    )
    return (first.won.mean() + second.lost.mean()) / 2
