"""Interval iteration for a melee with no Buffs, or a duel with Escapes: every set of Energies, from the lowest up.

Where play can come round again, the values are iterated from both sides until they meet. With two sides those
are bounds on best play. With more, each side makes the most of its own chance, and the values must settle.

`values` is [first dragon, second dragon, ..., column], with the dragons' axes flattened into a cell.
"""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import numpy as np

from affray.games.dragons.rules.conflict import gone, outcome_of, winner
from affray.games.dragons.solver.arena import ASSAULT, ESCAPE, Arena, Fight
from affray.games.dragons.solver.arrays import Flags, Floats, Ints
from affray.games.dragons.solver.monte_carlo import Chosen, Simple
from affray.games.dragons.solver.snapshot import Snapshot
from affray.games.dragons.state import Fate
from affray.games.dragons.tactics import Play
from affray.kit.solving import OutOfReach

LOWER, UPPER, LOSE, LENGTH, SPENT, FALLEN, WINS = range(7)
"""A row of values: bounds on the first side's score, the party's chance to lose, the actions to come, the
party's Energy and members still to be lost, and from `WINS` on each side's chance to win."""

MOST_CELLS = 1_500_000
MOST_WORK = 150_000_000
"""Results looked up, over all cells and sweeps."""

_USUAL_SWEEPS, _MOST_SWEEPS = 50, 300
_GAP, _ROUNDING = 1e-10, 1e-13
_CHUNK = 2_048


class _Aim(NamedTuple):
    """One deed and target from some cells: where each result leads, its chance, and what it costs on the way."""

    move: int
    among: Ints
    successors: Ints
    chances: Floats
    toll: Floats


class SmallMelee(Simple):
    """A cell numbers a set of Energies. Each dragon's digit in it is 0 when they are out, or their Energy and 1."""

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(arena := Arena(snapshot.lineup))
        self._snapshot, throws, aims = snapshot, arena.throws, np.flatnonzero(arena.possible)
        assaults = np.flatnonzero(arena.possible[: ASSAULT + 1])
        losses = (
            throws.cost(throws.every, arena.cost[aims]),
            throws.size(throws.every, arena.effect[assaults]),
        )
        self._bounce = max(int(each.max()) for each in losses)
        self.most = [max(energy, self._bounce) for energy in snapshot.energy.values()]
        self._shape = tuple(most + 2 for most in self.most)
        cells, cyclic = prod(self._shape), (self._bounce + 2) ** arena.count
        self._width = len(aims) * len(throws.every) // arena.count
        self.work = self._width * (cells + _USUAL_SWEEPS * cyclic)
        if cells > MOST_CELLS or self.work > MOST_WORK:
            raise OutOfReach("This conflict has too many sets of Energies to solve.")
        if len(arena.sides) > 2 and arena.possible[ESCAPE].any():
            raise OutOfReach("Escapes among more than two sides cannot be solved.")
        self._strides = np.array([prod(self._shape[place + 1 :]) for place in range(arena.count)])

    def solve(self) -> None:
        arena, cells = self.arena, prod(self._shape)
        # One more row for each side: the end in which its last member escapes.
        self.values = np.zeros((cells + len(arena.sides), WINS + len(arena.sides)))
        self.values[:, LOWER], self.values[:, UPPER] = -1, 1
        self._choices, self._done, self.error = np.zeros(cells, dtype=np.int16), 0, _GAP
        self._going = np.ones(self._shape, dtype=bool)
        for side in range(len(arena.sides)):
            alone = tuple(0 if other != side else slice(None) for other in arena.side)
            self._going[alone] = False
            self.values[:cells].reshape(*self._shape, -1)[alone] = self._ending(
                arena.side != side, "defeated"
            )
            self.values[cells + side] = self._ending(arena.side == side, "escaped")
        self._settle(
            [each for energy in range(self._bounce + 1) for each in self._layers(energy)], cyclic=True
        )
        for energy in range(self._bounce + 1, max(self.most) + 1):
            for layer in self._layers(energy):
                self._settle([layer], cyclic=False)

    def _ending(self, leaving: Flags, fate: Fate) -> Floats:
        arena, table, name = self.arena, self._snapshot.table, self._snapshot.name
        for place in np.flatnonzero(leaving):
            table = gone(table, name, arena.names[place], fate)
        row, outcome = np.zeros(self.values.shape[1]), outcome_of(table.conflicts[name])
        row[WINS:], row[LOSE] = (
            [side == winner(table.conflicts[name]) for side in arena.sides],
            outcome == "lose",
        )
        score = row[WINS] - row[WINS + 1]
        if arena.party.any():
            score = ((outcome == "win") - (outcome == "lose")) * (1 if arena.party[0] else -1)
        row[LOWER] = row[UPPER] = score
        return row

    def _layers(self, energy: int) -> Iterator[tuple[int, Ints]]:
        """The cells in which each dragon acts on so much Energy. Those later in a tie come first."""
        for actor in reversed(range(self.arena.count)):
            if energy <= self.most[actor]:
                cells = np.array([(energy + 1) * self._strides[actor]])
                for other, most in enumerate(self.most):
                    if other != actor:
                        digits = np.arange(min(most, energy - (other < actor)) + 2)
                        cells = (cells[:, None] + digits * self._strides[other]).ravel()
                yield actor, cells[self._going.take(cells)]

    def _settle(self, layers: list[tuple[int, Ints]], *, cyclic: bool) -> None:
        """Only where Energy can bounce, or an action can cost nothing, does this take more than one sweep."""
        parts = []
        for actor in dict(layers):
            own = np.concatenate([cells for each, cells in layers if each == actor])
            chunks = (own[start : start + _CHUNK] for start in range(0, len(own), _CHUNK))
            parts += [(actor, cells, list(self._aims(actor, cells))) for cells in chunks]
        self.error += _ROUNDING * 10
        for sweep in range(_MOST_SWEEPS):
            unsettled = 0.0
            for actor, cells, aims in parts:
                rows = self._rows(aims, len(cells))
                best = self._order(actor, rows)
                chosen = rows[best, np.arange(len(cells))]
                if len(self.arena.sides) == 2:
                    bounds = rows[:, :, : UPPER + 1]
                    chosen[:, : UPPER + 1] = (np.fmin if self.arena.side[actor] else np.fmax).reduce(bounds)
                elif cyclic or sweep:
                    unsettled = max(unsettled, np.abs(chosen - self.values[cells])[:, WINS:].max())
                unsettled = max(unsettled, (chosen[:, UPPER] - chosen[:, LOWER]).max())
                self.values[cells], self._choices[cells] = chosen, self._moves(aims)[best]
                self._done += len(cells) * self._width
            if unsettled <= self.error:
                return
            if self._done > 2 * MOST_WORK:
                break
        raise OutOfReach("Play can go round for too long in this conflict for the bounds to meet.")

    def _aims(self, actor: int, cells: Ints) -> Iterator[_Aim]:
        arena, throws = self.arena, self.arena.throws
        energy = np.array(np.unravel_index(cells, self._shape)) - 1
        fight, actors = Fight(energy, energy[:0, None], energy[:0, None]), np.full(len(cells), actor)
        aimed = arena.allowed(fight, actors, any_attack=True)[:, :, 0]
        for deed, target in np.argwhere(aimed.any(axis=2)):
            among, aim = np.flatnonzero(aimed[deed, target]), arena.aim(deed, actor, target)
            chances = throws.chances[throws.row(arena.lead[aim], arena.need[aim])]
            result = throws.every[chances.any(axis=0)]
            chances, own, theirs = chances[:, result[:, 0]], energy[actor, among], energy[target, among]
            _, paid, drained, felled = arena.effects(deed, aim, result, arena.effect[aim], own, theirs)
            toll = np.ones((len(chances), len(among), 3))
            toll[:, :, 1] = chances @ (
                arena.party[actor] * (own - paid) + arena.party[target] * (theirs - drained)
            )
            toll[:, :, 2] = chances @ (felled & arena.party[target])
            escaped = throws.success[result] & (deed == ESCAPE)
            moved = (np.where(escaped, -1, paid) - own) * self._strides[actor]
            successors = (
                cells[among] + moved + (np.where(felled, -1, drained) - theirs) * self._strides[target]
            )
            if deed == ESCAPE:
                last = escaped & ~self._going.take(successors)
                successors[last] = self._going.size + int(arena.side[actor])
            yield _Aim(int(deed * arena.count + target), among, successors.T.copy(), chances, toll)

    def _moves(self, aims: list[_Aim]) -> Ints:
        exertions = len(self.arena.throws.exertions)
        return np.array([aim.move * exertions + exertion for aim in aims for exertion in range(exertions)])

    def _rows(self, aims: list[_Aim], cells: int) -> Floats:
        """A row of values for each move and cell; not a number where the move cannot be made."""
        rows = np.full((len(aims), len(self.arena.throws.exertions), cells, self.values.shape[1]), np.nan)
        for place, aim in enumerate(aims):
            ahead = (aim.chances @ self.values.take(aim.successors, axis=0)).transpose(1, 0, 2)
            ahead[:, :, LENGTH:WINS] += aim.toll
            rows[place][:, aim.among] = ahead
        return rows.reshape(-1, *rows.shape[2:])

    def scores(self, actor: int, rows: Floats) -> Floats:
        """What the actor's side is sure of."""
        side = int(self.arena.side[actor])
        if len(self.arena.sides) > 2:
            return rows[..., WINS + side]
        return -rows[..., UPPER] if side else rows[..., LOWER]

    def _order(self, actor: int, rows: Floats) -> Ints:
        """Of the moves that are best to within rounding, the one that ends things soonest."""
        scores = self.scores(actor, rows)
        level = scores >= np.fmax.reduce(scores) - _ROUNDING
        return np.asarray(np.where(level, rows[:, :, LENGTH], np.inf).argmin(axis=0))

    def cells(self, fight: Fight) -> Ints:
        return np.asarray(self._strides @ np.maximum(fight.energy + 1, 0))

    def _decoded(self, moves: Ints) -> tuple[Ints, Ints, Ints]:
        aim, exertion = np.divmod(moves.astype(np.intp), len(self.arena.throws.exertions))
        return aim // self.arena.count, aim % self.arena.count, exertion

    def choose(self, fight: Fight, actor: Ints, random: np.random.Generator) -> Chosen:
        return Chosen(*self._decoded(self._choices.take(self.cells(fight))))

    def ranked(self, snapshot: Snapshot) -> list[tuple[Play, Floats]]:
        """Each move of whoever acts, with its row of values, best first."""
        actor = self.arena.names.index(snapshot.actor)
        aims = list(self._aims(actor, self.cells(self.arena.fight(snapshot))))
        rows, moves = self._rows(aims, 1), np.array(self._decoded(self._moves(aims))).T
        best, scores = self._order(actor, rows)[0], self.scores(actor, rows[:, 0])
        order = sorted(range(len(rows)), key=lambda move: (move != best, -scores[move]))
        return [(self.arena.play(*moves[move]), rows[move, 0]) for move in order]
