"""Every state of a party in a fight, as arrays: who stands on which rung, and whose turn it is."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from affray.games.medievalien.solver.factors import KO, LOST, Ladder, seat_after, strides
from affray.kit.solving import OutOfReach

STATE_BUDGET = 48_000_000

_LEAST_HITS = 8
"""A node's links weigh as much as this many of its values, so a short fight is budgeted as if it were that long."""


def _nodes(ladders: Sequence[Ladder]) -> int:
    parties = prod(len(ladder) for ladder in ladders)
    return sum(parties // len(ladder) * (len(ladder) - 1) for ladder in ladders)


def require_budget(ladders: Sequence[Ladder], hits: int, tables: int = 1) -> None:
    if _nodes(ladders) * max(hits * tables, _LEAST_HITS) > STATE_BUDGET:
        raise OutOfReach(f"This fight is past the solver's budget of {STATE_BUDGET:,} states.")


class Level(NamedTuple):
    """The nodes from `start` to `ends[0]`. Those with the most options come first: option n runs to `ends[n]`."""

    start: int
    ends: tuple[int, ...]


class Lattice:
    """A `party` is the knights' rungs as the digits of one number. A node is a party with a knight to act.

    Nodes are sorted by how much Fatigue the party can still take, so each of the `levels` is one slice that
    leads only to itself and to earlier ones. Node 0 is the lost fight. A `step` is one knight on one rung.
    """

    def __init__(self, ladders: Sequence[Ladder]) -> None:
        self.ladders = ladders
        sizes = [len(ladder) for ladder in ladders]
        self.strides, self.parties, self.nodes = strides(sizes), prod(sizes), 1 + _nodes(ladders)
        self._tabulate_steps()
        self.steps = np.indices(sizes, dtype=np.int16).reshape(len(sizes), -1)
        """[knight, party]"""
        self.steps += np.cumsum([0, *sizes[:-1]], dtype=np.int16)[:, None]
        self.node = np.zeros((len(sizes), self.parties), np.int32)
        """[turn, party]: where the turn passes over those who are KO."""
        self.step = np.zeros(self.nodes, np.int16)
        self._place = np.zeros(self.nodes, np.int32)
        """Each node's own place in `node`, taken flat."""
        self.levels = list(self._number_nodes())
        self._pass_over_the_fallen()
        self._link_nodes()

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

    def _number_nodes(self) -> Iterator[Level]:
        heights = np.zeros(1, np.int16)
        for ladder in self.ladders:
            heights = np.add.outer(heights, np.array(ladder.height, np.int16)).ravel()
        options = np.array(
            [len(rolls) * (rung != KO) for each in self.ladders for rung, rolls in enumerate(each.rolls)]
        )
        by_height = np.split(np.argsort(heights, kind="stable"), np.cumsum(np.bincount(heights))[:-1])
        end = 1
        for parties in filter(len, by_height[1:]):
            steps = self.steps.take(parties, axis=1)
            widths, start = options.take(steps), end
            ends: list[int] = []
            places = np.arange(0, self.node.size, self.parties)[:, None] + parties
            for width in range(widths.max(), 0, -1):
                picked = np.flatnonzero(widths == width)
                nodes, place = slice(end, end + len(picked)), places.take(picked)
                self.node.ravel()[place] = np.arange(nodes.start, nodes.stop, dtype=np.int32)
                self.step[nodes], self._place[nodes] = steps.take(picked), place
                end = nodes.stop
                ends.insert(0, end)
            yield Level(start, tuple(ends))

    def _pass_over_the_fallen(self) -> None:
        standing, seats = np.zeros(1, np.intp), len(self.ladders)
        for seat, ladder in enumerate(self.ladders):
            standing = np.add.outer(standing, (np.arange(len(ladder)) != KO) << seat).ravel()
        for seat, row in enumerate(self.node):
            parties = np.flatnonzero(row == LOST)
            following = seat_after(np.arange(1 << seats), seat).take(standing.take(parties))
            row[parties] = self.node[following, parties]

    def _link_nodes(self) -> None:
        """Where each node leads. It goes a level at a time, so that no large array is made only to be dropped."""
        links = np.zeros((self.width + 2, self.nodes), np.int32)
        self.failed, self.paid, self.unhurt = links[:-2], links[-2], links[-1]
        next_turn = (seat_after((1 << len(self.ladders)) - 1, self.knight) - self.knight) * self.parties
        shifts = np.array([*self.failed_shift, self.paid_shift, 0 * self.paid_shift]) + next_turn
        for start, ends in self.levels:
            nodes = slice(start, ends[0])
            step, place = self.step[nodes].astype(np.intp), self._place[nodes].astype(np.intp)
            for row, shift in zip(links, shifts, strict=True):
                row[nodes] = self.node.take(place + shift.take(step))
