"""What each knight can do on a turn when the party works together, and where it leads."""

from typing import NamedTuple

import numpy as np

from affray.games.medievalien.solver.factors import (
    CLEAN,
    COST,
    FAILURE,
    LOST,
    Flags,
    Floats,
    Ints,
    merged,
    roll_chances,
)
from affray.games.medievalien.solver.solved_fight import ATTACK
from affray.games.medievalien.solver.team_states import BITS, Nodes, Rungs, require_room
from affray.games.medievalien.solver.terms import Terms

MOST_DEEDS, WORK_BUDGET = 1_500_000, 20_000_000


class Deeds(NamedTuple):
    """Things to do on a turn: in which `state`, by whom, for whom, and by which `way` of the actor's rung."""

    state: Ints
    actor: Ints
    patient: Ints
    way: Ints


def list_deeds(sheets: Rungs, rungs: Ints, actors: Flags, patients: Flags) -> Deeds:
    """State by state and actor by actor, with the attacks first, and of those the highest rating."""
    state, actor = np.nonzero(actors.T)
    aims = np.vstack([np.ones(len(state), bool), patients.take(state, axis=1)])
    rung = rungs[actor, state]
    rollable = np.arange(len(sheets.rating)) < (sheets.rating > 0).sum(axis=0).take(rung)[:, None]
    turn, aim, place = np.nonzero(aims.T[:, :, None] & rollable[:, None, :])
    return Deeds(state.take(turn), actor.take(turn), aim + ATTACK, sheets.rolling[place, rung.take(turn)])


class Turns:
    """What the rules make of a turn, for many at once. `rungs` has a column for each deed."""

    def __init__(self, terms: Terms, sheets: Rungs) -> None:
        self.sheets, self.scores = sheets, terms.scores
        self.assistance: Ints = np.array(terms.assistance)
        self.top = int(sheets.rating.max() + self.assistance.max())

    def chances(self, terms: Terms) -> Floats:
        """[result, roll]: the attacks by their dice, and then the tendings."""
        tending = roll_chances(terms.rulings, terms.tending_modifier, self.top).copy()
        if not terms.tending_rolled:
            tending[:] = (np.arange(len(tending)) == CLEAN)[:, None]
        chances = np.hstack([roll_chances(terms.rulings, terms.modifier, self.top), tending])
        return merged(chances, len(self.scores))

    def helping(self, rungs: Ints) -> Ints:
        """The dice that the others add to the roll of a knight who stands."""
        return np.asarray(self.assistance.take(self.sheets.standing.take(rungs).sum(axis=0) - 1))

    def roll(self, rungs: Ints, deeds: Deeds) -> Ints:
        rung, tends = rungs[deeds.actor, np.arange(len(deeds.actor))], deeds.patient != ATTACK
        dice = self.sheets.rating[deeds.way, rung] + self.helping(rungs) * (
            tends | self.sheets.helped.take(rung)
        )
        return np.asarray(dice + tends * (self.top + 1))

    def marked(self, rungs: Ints, seat: Ints | int, way: Ints | int, *, failed: bool = False) -> Ints:
        after, columns = rungs.copy(), np.arange(rungs.shape[1])
        after[seat, columns] = (self.sheets.fails if failed else self.sheets.marks)[way, rungs[seat, columns]]
        return after

    def tended(self, rungs: Ints, patient: Ints) -> Ints:
        return np.where(patient == np.arange(len(rungs))[:, None], self.sheets.tended.take(rungs), rungs)

    def links(self, nodes: Nodes, rungs: Ints, acted: Ints, deeds: Deeds) -> tuple[Ints, Ints]:
        """[link, deed]: the node after a failure, after each way to pay a cost and after each better result,
        and the Hits that are scored on the way."""
        acted, achieved = acted | 1 << deeds.actor, self.tended(rungs, deeds.patient)
        ways = range(len(self.sheets.marks))
        failed = nodes.node(self.marked(rungs, deeds.actor, deeds.way, failed=True), acted)
        paid = [nodes.node(self.marked(achieved, deeds.actor, way), acted) for way in ways]
        unhurt = [nodes.node(achieved, acted)] * len(self.scores[CLEAN:])
        hits = np.array([0, *(self.scores[COST] for _ in ways), *self.scores[CLEAN:]], np.int16)
        return np.array([failed, *paid, *unhurt]), hits[:, None] * (deeds.patient == ATTACK)


def weigh(chances: Floats, wins: Floats) -> Floats:
    """A deed's chance to win, from those after each of its links, with a cost paid in the best way."""
    better = len(chances) - CLEAN
    worth: Floats = chances[FAILURE] * wins[0] + chances[COST] * wins[1:-better].max(axis=0)
    for chance, win in zip(chances[CLEAN:], wins[-better:], strict=True):
        worth += chance * win
    return worth


class Graph:
    """Every node's deeds and where they lead. It serves for any pool, so for any number of Clues."""

    def __init__(self, terms: Terms, nodes: Nodes, tables: int) -> None:
        self.nodes, sheets = nodes, nodes.sheets
        self.turns = Turns(terms, sheets)
        nodes.actors[:, LOST] = False
        ways = (sheets.rating > 0).sum(axis=0).take(nodes.rungs)
        self.count = (ways * nodes.actors).sum(axis=0) * (1 + nodes.patients.sum(axis=0))
        require_room(int(self.count.sum()), min(MOST_DEEDS, WORK_BUDGET // (max(terms.need, 1) * tables)))
        self.first = np.cumsum(self.count) - self.count
        self.deeds = deeds = list_deeds(sheets, nodes.rungs, nodes.actors, nodes.patients)
        rungs = nodes.rungs.take(deeds.state, axis=1)
        self.roll = self.turns.roll(rungs, deeds)
        later, hits = self.turns.links(nodes, rungs, nodes.acted.take(deeds.state), deeds)
        height = nodes.height.take(deeds.state)
        self.cycling = np.where((nodes.height.take(later) == height) & (hits == 0), later, LOST)
        """[link, deed]: the node, where it is in the same wave."""
        self.links = later - (height + hits) * len(nodes)
        """[link, deed]: the place in the table of wins, less that of the wave."""
        self.group = nodes.node(sheets.tended.take(nodes.rungs), 0 * nodes.acted)
        self.stage = BITS.take(nodes.acted)
        # Every cycle passes through the start of a round, so those states are a group's only unknowns.
        starts = np.flatnonzero(self.stage == 0)[1:]
        starts = starts[np.argsort(self.group[starts], kind="stable")]
        self.slot = np.full(len(nodes), -1)
        self.slot[starts] = np.arange(len(starts)) - np.searchsorted(self.group[starts], self.group[starts])
