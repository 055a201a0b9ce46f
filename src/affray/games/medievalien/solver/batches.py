"""Many fights or hunts at once, on arrays. `party[knight, run]` holds each knight's condition."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from affray.games.medievalien.rules.fatigue import tended
from affray.games.medievalien.rules.pools import xeno_modifier
from affray.games.medievalien.solver.factors import (
    CLEAN,
    COST,
    FAILURE,
    KO,
    RESTED,
    Conditions,
    Floats,
    Ints,
    roll_chances,
)
from affray.games.medievalien.solver.fight_plan import FightPlan
from affray.games.medievalien.solver.hunt_plan import HuntPlan
from affray.games.medievalien.solver.hunt_values import FACE, LULL, Trail, Way
from affray.games.medievalien.solver.terms import (
    CLUES_FOUND,
    FATIGUE,
    KNIGHTS_KO,
    SEALS_BROKEN,
    SURPRISES,
    Terms,
)
from affray.games.medievalien.state import Table
from affray.games.medievalien.tactics import presses_on
from affray.kit.solving import Policy, Tally


def _draw(chances: Floats, random: Generator) -> Ints:
    """A row for each column, by the chances in it."""
    drawn: Ints = (random.random(chances.shape[1]) >= chances[:-1].cumsum(axis=0)).sum(axis=0)
    return drawn


def _marked(
    conditions: Conditions, now: Ints, rolled: Ints | int, result: Ints, policy: Policy, random: Generator
) -> Ints:
    anywhere = policy == "random"
    paid = random.integers(len(conditions.attributes), size=len(now)) if anywhere else conditions.safest[now]
    return np.where(result <= COST, conditions.marked[np.where(result == FAILURE, rolled, paid), now], now)


class Fights:
    """Every run goes round the order in step, so one knight rolls in all of them at once."""

    def __init__(
        self, terms: Terms, conditions: Sequence[Conditions], policy: Policy, plan: FightPlan | None
    ) -> None:
        self._terms, self._conditions, self._policy, self._plan = terms, conditions, policy, plan
        self._attack = roll_chances(terms.rulings, terms.modifier, terms.top)
        self._defence = roll_chances(terms.rulings, terms.defence_modifier, terms.top)
        self._hits = np.array([0, 1, 1, terms.critical_hits])
        self._rollable = [each.rollable(plan.lattice.width if plan else 1) for each in conditions]
        if plan:
            places = zip(conditions, plan.lattice.ladders, plan.lattice.strides, strict=True)
            self._shares = [each.rungs(ladder) * stride for each, ladder, stride in places]

    def __call__(self, runs: int, random: Generator) -> Tally:
        start = [
            each.number(knight) for each, knight in zip(self._conditions, self._terms.knights, strict=True)
        ]
        return self.play(np.tile(np.array(start)[:, None], runs), random)

    def play(self, party: Ints, random: Generator) -> Tally:
        terms, runs = self._terms, party.shape[1]
        need, rolls, fatigue, wins, falls = np.full(runs, terms.need), runs * terms.undeclared, 0, 0, 0
        turn, defenders = terms.turn, list(terms.defenders)
        while party.size:
            knight = defenders[0] if defenders else turn
            up = np.flatnonzero((party[knight] != KO) & (need > 0))
            now, conditions = party[knight, up], self._conditions[knight]
            rolled = self._attribute(knight, party, up, need, len(defenders), random)
            result = _draw(
                (self._defence if defenders else self._attack)[:, conditions.rating[rolled, now]], random
            )
            party[knight, up] = _marked(conditions, now, rolled, result, self._policy, random)
            rolls, fatigue = rolls + len(up), fatigue + int((result <= COST).sum())
            if defenders:
                defenders.pop(0)
                continue
            need[up] -= self._hits[result]
            turn = (turn + 1) % len(party)
            if turn == 0:
                over = (need <= 0) | (party == KO).all(axis=0)
                wins, falls = wins + int((need <= 0).sum()), falls + int((party[:, over] == KO).sum())
                party, need = party[:, ~over], need[~over]
        return Tally(runs, {"win": wins, "lose": runs - wins}, rolls, {FATIGUE: fatigue, KNIGHTS_KO: falls})

    def _attribute(
        self, knight: int, party: Ints, up: Ints, need: Ints, defenders: int, random: Generator
    ) -> Ints:
        fighting, plan = self._conditions[knight].fighting, self._plan
        if self._policy == "random":
            return fighting[random.integers(len(fighting), size=len(up))]
        option = np.zeros(len(up), np.int8)
        if plan:
            parties = sum(shares[row[up]] for shares, row in zip(self._shares, party, strict=True))
            if defenders:
                option = plan.defence(self._terms)[0].option[-defenders, parties]
            else:
                option = plan.values.option[need[up], plan.lattice.node[knight, parties]]
        return np.asarray(self._rollable[knight][option, party[knight, up]])


@dataclass
class _Runs:
    party: Ints
    left: Ints
    found: Ints


class Hunts:
    def __init__(self, table: Table, policy: Policy, plan: HuntPlan | None) -> None:
        self._table, self._policy, self._plan = table, policy, plan
        self._trail = plan.trail if plan else Trail(table)
        self._place = plan.spot(table)[0] if plan else 0
        self._fights: dict[tuple[int, bool], Fights] = {}

    def __call__(self, runs: int, random: Generator) -> Tally:
        table, trail = self._table, self._trail
        knights = [tended(knight) if table.seals_left else knight for knight in table.hunters.values()]
        start = np.array(
            [each.number(knight) for each, knight in zip(trail.conditions, knights, strict=True)]
        )
        found = table.clues - trail.start.clues
        state = _Runs(np.tile(start[:, None], runs), np.full(runs, table.seals_left), np.full(runs, found))
        exchanges = runs * len(table.fallen) * bool(table.seals_left)
        hunting = np.flatnonzero(state.left)
        for place in range(self._place, len(trail.ways) + 1):
            ways = trail.ways[place] if place < len(trail.ways) else []
            actions = self._actions(place, ways, state, hunting, random)
            resting = hunting[actions == LULL]
            state.party[:, resting], state.left[resting] = RESTED, state.left[resting] - 1
            actions[actions == LULL] = self._actions(place, ways, state, resting, random)
            actions[state.left[hunting] == 0] = FACE
            exchanges += len(resting)
            for action, way in enumerate(ways, LULL + 1):
                exchanges += self._take(place, way, state, hunting[actions == action], random)
            hunting = hunting[
                (actions != FACE) & (state.left[hunting] > 0) & state.party[:, hunting].any(axis=0)
            ]
        met = state.party.sum(axis=0) > 0
        fought = self._showdowns(state, met, random)
        toll = {
            CLUES_FOUND: int((state.found - found).sum()),
            SEALS_BROKEN: int((table.seals_left - state.left).sum()),
            SURPRISES: int((met & (state.left == 0)).sum()),
            KNIGHTS_KO: fought.toll.get(KNIGHTS_KO, 0) + runs - fought.runs,
        }
        wins, faced = fought.outcomes.get("win", 0), fought.runs - toll[SURPRISES]
        return Tally(runs, {"win": wins, "lose": runs - wins}, exchanges + faced + fought.length, toll)

    def _actions(self, place: int, ways: Sequence[Way], state: _Runs, runs: Ints, random: Generator) -> Ints:
        party, left = state.party[:, runs], state.left[runs]
        if self._plan:
            values = self._plan.values
            return np.asarray(values.action[place][left, state.found[runs], np.array(values.strides) @ party])
        tired = (party != RESTED).any(axis=0)
        if self._policy == "random":
            drawn: Ints = random.integers(np.where(tired, len(ways) + 2, len(ways) + 1))
            return np.where(tired | (drawn == FACE), drawn, drawn + 1)
        stop: Ints = np.where(tired & (left > 1), LULL, FACE)
        if not ways:
            return stop
        # The ways that seek a Clue are listed first, so the first of the best is the simple policy's.
        ratings = [
            self._trail.conditions[way.knight].rating[way.attribute, party[way.knight]] for way in ways
        ]
        modifier = xeno_modifier(self._trail.start) + state.found[runs]
        going = presses_on(left, tired, modifier, np.max(ratings, axis=0), len(party))
        return np.where(going, LULL + 1 + np.argmax(ratings, axis=0), stop)

    def _take(self, place: int, way: Way, state: _Runs, runs: Ints, random: Generator) -> int:
        """Play one Conflict in some runs, and count the exchanges that it takes, tending included."""
        before = state.party[way.knight, runs]
        # The rows are in the order of `HuntValues.branches`: no Clue and then a Clue, each with its three results.
        chances = way.chances[: 1 + way.seek, :, before].reshape((1 + way.seek) * (CLEAN + 1), -1)
        reading = _draw(chances, random)
        clue, result = np.divmod(reading, CLEAN + 1)
        if self._plan:
            values = self._plan.values
            party = np.array(values.strides) @ state.party[:, runs]
            branches = values.branches(place, way, state.left[runs], state.found[runs], party)
            after = values.digits[way.knight, np.choose(reading, [branch.party for branch in branches])]
        else:
            after = _marked(
                self._trail.conditions[way.knight], before, way.attribute, result, self._policy, random
            )
        state.found[runs] += clue
        state.left[runs] -= way.seek * (1 - clue)
        nursed = (after == KO) & (state.left[runs] > 0) & (len(state.party) > 1)
        state.party[way.knight, runs] = np.where(nursed, before, after)
        return len(runs) + int(nursed.sum())

    def _showdowns(self, state: _Runs, met: NDArray[np.bool_], random: Generator) -> Tally:
        total = Tally()
        for found in np.unique(state.found).tolist():
            for surprise in (False, True):
                runs = met & (state.found == found) & ((state.left == 0) == surprise)
                if not runs.any():
                    continue
                if (found, surprise) not in self._fights:
                    terms, plan = self._trail.showdown(found, surprise=surprise), self._plan
                    solved = plan.values.fights[found] if plan else None
                    self._fights[found, surprise] = Fights(
                        terms, self._trail.conditions, self._policy, solved
                    )
                total += self._fights[found, surprise].play(state.party[:, runs], random)
        return total
