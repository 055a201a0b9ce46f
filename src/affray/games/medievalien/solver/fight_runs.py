"""Monte Carlo for fights, on arrays: who plays them, and the player for plain play."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.random import Generator

from affray.games.medievalien.sheet import Knight
from affray.games.medievalien.solver.factors import (
    COST,
    FAILURE,
    KO,
    Conditions,
    Ints,
    conditions_of,
    draw,
    roll_chances,
    seat_after,
)
from affray.games.medievalien.solver.plain_fight import PlainFight
from affray.games.medievalien.solver.solved_fight import Fought, Player, SolvedFight
from affray.games.medievalien.solver.team_fight import TeamFight, TeamPlayer
from affray.games.medievalien.solver.team_runs import TeamRuns
from affray.games.medievalien.solver.terms import FATIGUE, KNIGHTS_KO, Terms
from affray.games.medievalien.state import KnightsTable
from affray.kit.solving import Batch, Policy, Runs


def player_of(terms: Terms, policy: Policy, solved: SolvedFight | None) -> Player:
    if isinstance(solved, TeamFight):
        return TeamPlayer(solved, terms)
    return TeamRuns([terms], policy) if terms.tactics else InStep(terms, policy, solved)


def fight_batch(table: KnightsTable, player: Player) -> Batch:
    order = table.fight.order
    start = np.array([[player.number(seat, table.knight(name))] for seat, name in enumerate(order)])

    def batch(runs: int, random: Generator) -> Runs:
        fought = player.play(np.tile(start, runs), random)
        return runs_of(table, order, fought, {FATIGUE: fought.fatigue})

    return batch


def runs_of(start: KnightsTable, knights: Sequence[str], fought: Fought, toll: Mapping[str, Ints]) -> Runs:
    """A knight who is KO at the start does not count as going out."""
    won, length, _, ko, fell, luck = fought
    return Runs(
        won,
        ~won & ko.all(axis=0),
        length,
        {**toll, KNIGHTS_KO: ko.sum(axis=0)},
        dict(zip(knights, ko, strict=True)),
        luck=luck,
        any_out=fell[[not start.knight(name).ko for name in knights]].any(axis=0),
    )


def paying(conditions: Conditions, now: Ints, policy: Policy, random: Generator) -> Ints:
    """Where a cost's Fatigue goes, if no solver says."""
    if policy == "random":
        return random.integers(len(conditions.attributes), size=len(now))
    return conditions.safest.take(now)


class InStep:
    """Every run goes round the order in step, so one knight rolls in all of them at once.

    `party[seat, run]` holds each knight's condition.
    """

    def __init__(self, terms: Terms, policy: Policy, solved: SolvedFight | None) -> None:
        self._terms, self._policy = terms, policy
        self._solved = solved = solved if isinstance(solved, PlainFight) else None
        self._conditions = conditions = [conditions_of(knight, terms.rulings) for knight in terms.knights]
        self._attack = roll_chances(terms.rulings, terms.modifier, terms.top)
        self._defence = roll_chances(terms.rulings, terms.defence_modifier, terms.top)
        self._hits = np.array(terms.hits)
        self._rollable = [each.rollable(solved.lattice.width if solved else 1) for each in conditions]
        if solved:
            places = zip(conditions, solved.lattice.ladders, solved.lattice.strides, strict=True)
            self._shares = [each.rungs(ladder) * stride for each, ladder, stride in places]

    def number(self, seat: int, knight: Knight) -> int:
        return self._conditions[seat].number(knight)

    def play(self, rungs: Ints, random: Generator) -> Fought:
        terms, runs, party = self._terms, rungs.shape[1], rungs.copy()
        fought = Fought.none(*rungs.shape)
        live, need = np.arange(runs), np.full(runs, terms.need)
        length, fatigue = np.full(runs, int(terms.undeclared)), np.zeros(runs, int)
        turn, defenders = terms.turn, list(terms.defenders)
        while party.size:
            seat = defenders[0] if defenders else turn
            rolling = (party[seat] != KO) & (need > 0)
            up, conditions = np.flatnonzero(rolling), self._conditions[seat]
            now, rolled = party[seat].take(up), self._attribute(seat, party, up, need, len(defenders), random)
            dice = conditions.rating[rolled, now]
            result = draw((self._defence if defenders else self._attack).take(dice, axis=1), random)
            marks = np.where(result == FAILURE, rolled, paying(conditions, now, self._policy, random))
            hurt = result <= COST
            at = (np.minimum(result, COST) * len(conditions.attributes) + marks) * len(conditions) + now
            party[seat, up] = np.where(hurt, conditions.marked.take(at), now)
            length += rolling
            fatigue[up] += hurt * conditions.fatigue.take(at)
            if defenders:
                defenders.pop(0)
                continue
            need[up] -= self._hits.take(result)
            turn = int(seat_after((1 << len(party)) - 1, turn))
            if turn == 0:
                ko = party == KO
                over = (need <= 0) | ko.all(axis=0)
                ended, going = np.flatnonzero(over), np.flatnonzero(~over)
                for total, part in zip(fought[:4], (need <= 0, length, fatigue, ko), strict=True):
                    np.asarray(total)[..., live.take(ended)] = part.take(ended, axis=-1)
                party, need, live, length, fatigue = (
                    each.take(going, axis=-1) for each in (party, need, live, length, fatigue)
                )
        return fought._replace(fell=fought.ko)

    def _attribute(
        self, seat: int, party: Ints, up: Ints, need: Ints, defenders: int, random: Generator
    ) -> Ints:
        fighting, solved = self._conditions[seat].fighting, self._solved
        if self._policy == "random":
            return fighting[random.integers(len(fighting), size=len(up))]
        option = np.zeros(len(up), np.int8)
        if solved:
            parties = sum(shares[row[up]] for shares, row in zip(self._shares, party, strict=True))
            if defenders:
                option = solved.defence(self._terms)[0].option[-defenders, parties]
            else:
                option = solved.values.option[need[up], solved.lattice.node[seat, parties]]
        return np.asarray(self._rollable[seat][option, party[seat, up]])
