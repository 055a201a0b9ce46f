"""Two ways of playing, set against each other."""

import numpy as np

import affray
from affray.games.dragons.solver.sampler import Chosen, Sampler, Simple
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


class Match(Simple):
    def __init__(self, party, foes):
        self.arena, self._players = party.arena, (party, foes)

    def choose(self, fight, actor, random):
        chosen = np.zeros((3, len(fight)), dtype=int)
        for player, ours in zip(self._players, (True, False), strict=True):
            if len(runs := np.flatnonzero(self.arena.party[actor] == ours)):
                chosen[:, runs] = player.choose(fight.only(runs), actor[runs], random)[:3]
        return Chosen(*chosen)


def share_won(footing, one, other, runs):
    """By `one`, over both sides of the table."""
    first, second = (
        Sampler(footing, Match(*pair))(runs, np.random.default_rng(1))
        for pair in ((one, other), (other, one))
    )
    return (first.won.mean() + second.lost.mean()) / 2
