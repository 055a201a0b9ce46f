"""Every state of a party in a fight, as arrays: who stands on which rung, and whose turn it is."""

from collections.abc import Sequence
from itertools import pairwise
from math import prod

import numpy as np

from affray.core.solving import OutOfReach
from affray.games.medievalien.solver.factors import KO, Ints, Ladder

STATE_BUDGET = 48_000_000
LOST = 0

_LEAST_HITS = 8
"""A node's links weigh as much as this many of its values, so a short fight is budgeted as if it were that long."""


def require_budget(ladders: Sequence[Ladder], hits: int, tables: int = 1) -> None:
    parties = prod(len(ladder) for ladder in ladders)
    nodes = sum(parties // len(ladder) * (len(ladder) - 1) for ladder in ladders)
    if nodes * max(hits * tables, _LEAST_HITS) > STATE_BUDGET:
        raise OutOfReach(f"This fight is past the solver's budget of {STATE_BUDGET:,} states.")


def strides(sizes: Sequence[int]) -> list[int]:
    return [prod(sizes[place + 1 :]) for place in range(len(sizes))]


class Lattice:
    """A `party` is the knights' rungs as the digits of one number. A `node` is a party with a knight to act.

    Nodes are sorted by how much Fatigue the party can still take, so each of the `levels` is one slice that
    leads only to itself and to earlier ones. Node 0 is the lost fight. A `step` is one knight on one rung.
    """

    def __init__(self, ladders: Sequence[Ladder]) -> None:
        self.ladders = ladders
        sizes = [len(ladder) for ladder in ladders]
        self.strides, self.parties = strides(sizes), prod(sizes)
        self._tabulate_steps()
        digits = np.indices(sizes, dtype=np.int16).reshape(len(sizes), -1)
        self.steps = digits + np.cumsum([0, *sizes[:-1]], dtype=np.int16)[:, None]
        """[knight, party]"""
        heights = sum(
            np.array(ladder.height, np.int16)[row] for ladder, row in zip(ladders, digits, strict=True)
        )
        heights = np.asarray(heights)
        turn, party = np.nonzero(digits)
        height = heights[party]
        ranked = np.argsort(height, kind="stable")
        turn, party = turn[ranked], party[ranked]
        self.levels = [span for span in pairwise(1 + np.cumsum(np.bincount(height))) if span[0] < span[1]]
        self.nodes = len(party) + 1
        self.node = self._number_nodes(turn, party)
        """[turn, party]: where the turn passes over those who are KO."""
        step = self.steps[turn, party].astype(np.intp)
        onward = np.where(turn + 1 < len(sizes), turn + 1, 0) * self.parties + party
        self.step = np.concatenate(([0], step), dtype=np.int16, casting="unsafe")
        links = np.zeros((self.width + 2, self.nodes), np.int32)
        for row, shift in zip(links, (*self.failed_shift, self.paid_shift, None), strict=True):
            self.node.take(onward if shift is None else onward + shift[step], out=row[1:], mode="clip")
        self.failed, self.paid, self.unhurt = links[:-2], links[-2], links[-1]

    def _tabulate_steps(self) -> None:
        """For each option and step: the rating rolled, how Fatigue shifts the party, and whether it is a KO."""
        self.width = max(len(rolls) for ladder in self.ladders for rolls in ladder.rolls)
        steps = [(k, rung) for k, ladder in enumerate(self.ladders) for rung in range(len(ladder))]
        self.knight, rungs = np.array(steps).T
        padded = ((self.ladders[k].rolls[rung] * self.width)[: self.width] for k, rung in steps)
        self.rating, failed = np.array(list(padded)).T
        paid = np.array([self.ladders[k].paid[rung] for k, rung in steps])
        stride = np.array(self.strides)[self.knight]
        self.failed_shift, self.paid_shift = (failed - rungs) * stride, (paid - rungs) * stride
        self.failed_ko, self.paid_ko = failed == KO, paid == KO

    def _number_nodes(self, turn: Ints, party: Ints) -> Ints:
        knights = len(self.ladders)
        node = np.zeros((knights, self.parties), np.int32)
        node[turn, party] = np.arange(1, self.nodes, dtype=np.int32)
        for place in reversed(range(2 * knights - 1)):
            row = node[place % knights]
            np.copyto(row, node[(place + 1) % knights], where=row == LOST)
        return node
