"""A fight under tactics: its solved play, a Surprise Attack before it, and many runs of it at once."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from numpy.random import Generator

from affray.games.medievalien.rules.turns import next_turn
from affray.games.medievalien.sheet import Knight
from affray.games.medievalien.solver.factors import COST, FAILURE, Floats, Ints, draw, roll_chances
from affray.games.medievalien.solver.solved_fight import ATTACK, LONGEST, Costs, Fought, Intent, SolvedFight
from affray.games.medievalien.solver.team_graph import Graph, weigh
from affray.games.medievalien.solver.team_policy_iteration import TeamValues
from affray.games.medievalien.solver.team_states import (
    MOST_SEATS,
    AnyOrder,
    InOrder,
    Rungs,
    require_room,
)
from affray.games.medievalien.solver.terms import Terms
from affray.kit.solving import OutOfReach

SAMPLE = 4_000
"""The runs that give the length and the toll. The chance to win is solved."""
_TIE = 1 - 1e-10


def team_fight(terms: Terms, tables: int, *, quick: bool = False) -> "TeamFight":
    """Where keeping to the order has too many states, the values are those of a party that may pass."""
    require_room(len(terms.knights), MOST_SEATS)
    sheets = Rungs(terms)
    if "pass" not in terms.tactics and not quick:
        with suppress(OutOfReach):
            return TeamFight(terms, Graph(terms, InOrder(sheets), tables))
    return TeamFight(terms, Graph(terms, AnyOrder(sheets), tables))


class TeamFight(SolvedFight):
    def __init__(self, terms: Terms, graph: Graph) -> None:
        self.terms, self.graph, self.values = terms, graph, TeamValues(graph, terms)
        self.nodes, self.sheets = graph.nodes, graph.nodes.sheets
        self.best = "pass" in terms.tactics or isinstance(self.nodes, InOrder)

    def with_clues(self, more: int, *, rough: bool = False) -> "TeamFight":
        return TeamFight(replace(self.terms, modifier=self.terms.modifier + more), self.graph)

    def number(self, seat: int, knight: Knight) -> int:
        return self.sheets.number(knight, self.terms.helped[seat])

    def covers(self, terms: Terms) -> bool:
        return super().covers(terms) and self.nodes.holds(self.rungs(terms)[:, 0])

    def wins(self, terms: Terms, rungs: Ints) -> Floats:
        if terms.defenders:
            return self.defend(terms, rungs)[0]
        nodes = self.nodes.node(rungs, np.full(rungs.shape[1], terms.acted))
        return np.asarray(self.values.win[self.values.spare + terms.need, nodes])

    def defend(self, terms: Terms, rungs: Ints) -> tuple[Floats, Ints, Ints, Floats]:
        """For the next defender: the chance to win, the ways to roll and to pay, and that roll's chances."""
        seat, turns, sheets = terms.defenders[0], self.graph.turns, self.sheets
        ways, kinds = len(sheets.marks), dict.fromkeys((False, sheets.failing != 1))
        after = np.hstack(
            [*(turns.marked(rungs, seat, way, failed=kind) for kind in kinds for way in range(ways)), rungs]
        )
        _, first, same = np.unique(sheets.key(after), return_index=True, return_inverse=True)
        later = self.wins(replace(terms, defenders=terms.defenders[1:]), after.take(first, axis=1))
        wins, rating = later.take(same).reshape(-1, rungs.shape[1]), sheets.rating.take(rungs[seat], axis=1)
        dice = (rating + turns.helping(rungs)) * (rating > 0)
        chances = roll_chances(terms.rulings, terms.defence_modifier, turns.top)[:, dice]
        marked, failed, unhurt = wins[:ways], wins[-1 - ways : -1], wins[-1]
        worth = unhurt + chances[FAILURE] * (failed - unhurt) + chances[COST] * (marked.max(axis=0) - unhurt)
        # Of two rolls that are as good, the higher is taken.
        way, each = np.where(rating > 0, worth + 1e-14 * rating, -1).argmax(axis=0), np.arange(len(unhurt))
        return worth[way, each], way, marked.argmax(axis=0), chances[:, way, each]

    @cached_property
    def _ready(self) -> Ints:
        """[need, seat, node]: what that knight does if the turn comes to them, or -1 if they pass.

        Nobody passes who has an attack that is as good as waiting and that can succeed. Where the values are only
        those of a party that may pass, every knight does the best that they can.
        """
        values, deeds = self.values, self.graph.deeds
        ready = np.full((self.terms.need + 1, *self.nodes.rungs.shape), -1, np.int32)
        chances, every = values.by_roll.take(self.graph.roll, axis=1), np.arange(len(deeds.state))
        turn = deeds.actor * len(self.nodes) + deeds.state
        for need, table in enumerate(ready[1:], 1):
            worth, bar = weigh(chances, values.after(every, need)), np.zeros(table.size)
            if self.best:
                worth[(deeds.patient != ATTACK) | (chances[FAILURE] == 1)] = -1
                bar[turn] = values.win[values.spare + need].take(deeds.state)
            else:
                np.maximum.at(bar, turn, worth)
            fit = np.flatnonzero(worth >= bar.take(turn) * _TIE)
            first = fit[np.diff(turn.take(fit), prepend=-1) != 0]
            table.ravel()[turn.take(first)] = first
            if self.best:
                solved = values.deed[values.spare + need, 1:]
                table.ravel()[turn.take(solved)] = solved
        return ready

    def choose(self, rungs: Ints, acted: Ints, need: Ints) -> tuple[Ints, Ints, Ints]:
        """Each run's next deed, with the seats of its actor and its patient."""
        deeds, node = self.graph.deeds, self.nodes.node(rungs, acted)
        if isinstance(self.nodes, InOrder):
            deed = self.values.deed.take((self.values.spare + need) * len(self.nodes) + node).astype(np.intp)
            return deed, deeds.actor.take(deed), deeds.patient.take(deed)
        # Of knights with like sheets, the node's first is the one whose turn comes soonest.
        seats = np.argsort(2 * rungs + (acted >> np.arange(len(rungs))[:, None] & 1), axis=0, kind="stable")
        ready, each = self._ready[need, :, node].T, np.arange(len(need))
        turn, _ = next_turn(((ready >= 0) << seats).sum(axis=0), acted)
        soonest = (1 << seats == turn).argmax(axis=0)
        deed = ready[soonest, each]
        patient = deeds.patient.take(deed)
        return deed, seats[soonest, each], np.where(patient == ATTACK, ATTACK, seats[patient, each])

    def intent(self, terms: Terms) -> Intent:
        rungs = self.rungs(terms)
        if terms.defenders:
            actor, patient, way = terms.defenders[0], ATTACK, self.defend(terms, rungs)[1][0]
        else:
            chosen = self.choose(rungs, np.array([terms.acted]), np.array([terms.need]))
            deed, actor, patient = (int(each[0]) for each in chosen)
            way = self.graph.deeds.way[deed]
        return Intent(actor, patient, int(self.sheets.rating[way, rungs[actor, 0]]))

    def follow(self, terms: Terms, rungs: Ints, mass: Floats, costs: Costs) -> None:
        share, random = float(mass.sum()), np.random.default_rng(0)
        runs = max(10, round(SAMPLE * share))
        parties = rungs.take(random.choice(len(mass), runs, p=mass / share), axis=1)
        fought = TeamPlayer(self, replace(terms, undeclared=False)).play(parties, random)
        costs.length += share * float(fought.length.mean())
        costs.fatigue += share * float(fought.fatigue.mean())
        costs.ko = costs.ko + share * fought.ko.mean(axis=1)
        costs.runs += runs


@cache
def _passing(seats: int) -> Ints:
    """[passes or acted, standing, acted, actor]: how many pass until that knight has had a turn, and who then has."""
    standing, acted, actor = np.indices((1 << seats, 1 << seats, seats))
    passes, waiting = np.zeros_like(acted), standing >> actor & 1 > 0
    while waiting.any():
        turn, before = next_turn(standing, acted)
        acted = np.where(waiting, before | turn, acted)
        waiting &= turn != 1 << actor
        passes += waiting
    return np.array([passes, acted])


@dataclass(frozen=True)
class TeamPlayer:
    fight: TeamFight
    terms: Terms

    def number(self, seat: int, knight: Knight) -> int:
        return self.fight.number(seat, knight)

    def play(self, rungs: Ints, random: Generator) -> Fought:
        terms, sheets, runs = self.terms, self.fight.sheets, rungs.shape[1]
        rungs, acted, need = rungs.copy(), np.full(runs, terms.acted), np.full(runs, terms.need)
        length, fatigue, luck = np.full(runs, int(terms.undeclared)), np.zeros(runs, int), np.zeros(runs)
        for done, seat in enumerate(terms.defenders):
            _, way, paid, chances = self.fight.defend(replace(terms, defenders=terms.defenders[done:]), rungs)
            result, up = draw(chances, random), sheets.standing.take(rungs[seat])
            rungs[seat], marks = sheets.rolled(rungs[seat], result, way, paid)
            length += up
            fatigue += up * marks
        live, unfallen = np.arange(runs), sheets.standing_seats(rungs)
        for _ in range(LONGEST):
            standing = sheets.standing_seats(rungs.take(live, axis=1))
            unfallen[live] &= standing
            live = live[(need.take(live) > 0) & (standing > 0)]
            if not len(live):
                break
            rungs[:, live], acted[live], need[live], *gains = self._turn(
                rungs.take(live, axis=1), acted.take(live), need.take(live), random
            )
            for total, gain in zip((length, fatigue, luck), gains, strict=True):
                total[live] += gain
        fell = unfallen >> np.arange(len(rungs))[:, None] & 1 == 0
        return Fought(
            need <= 0, length, fatigue, ~sheets.standing.take(rungs), fell, None if self.fight.best else luck
        )

    def _turn(
        self, rungs: Ints, acted: Ints, need: Ints, random: Generator
    ) -> tuple[Ints, Ints, Ints, Ints, Ints, Floats]:
        """Any passes and one deed. It gives the new state, and the exchanges, the Fatigue and the luck on the way."""
        fight, sheets, graph = self.fight, self.fight.sheets, self.fight.graph
        deed, actor, patient = fight.choose(rungs, acted, need)
        each = np.arange(len(need))
        passes, acted = _passing(len(rungs))[:, sheets.standing_seats(rungs), acted, actor]

        chances, wins = (
            fight.values.by_roll.take(graph.roll.take(deed), axis=1),
            fight.values.after(deed, need),
        )
        result, ways = draw(chances, random), len(sheets.marks)
        way, paid = graph.deeds.way.take(deed), wins[1 : 1 + ways].argmax(axis=0)
        rung, hurt, achieved = rungs[actor, each], result <= COST, result != FAILURE
        after = graph.turns.tended(rungs, np.where(achieved, patient, ATTACK))
        lifted = (achieved & (patient != ATTACK)).astype(int)
        after[actor, each], marks = sheets.rolled(rung, result, way, paid)
        hits = np.take(graph.turns.scores, result) * (patient == ATTACK)
        luck = np.zeros(len(need))
        if not fight.best:
            luck = wins[np.where(hurt, achieved * (1 + paid), result - COST + ways), each] - weigh(
                chances, wins
            )
        _, acted = next_turn(sheets.standing_seats(after), acted)
        return after, acted, need - hits, passes + 1, marks - lifted, luck
