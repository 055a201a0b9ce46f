"""Monte Carlo for hunts, on arrays, each to the end of its Showdown."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from affray.games.medievalien.rules.pools import xeno_modifier
from affray.games.medievalien.rules.seals import after_clue_die, broken
from affray.games.medievalien.solver.factors import CLEAN, COST, FAILURE, Flags, Ints, draw
from affray.games.medievalien.solver.fight_runs import paying, player_of, runs_of
from affray.games.medievalien.solver.hunt_plan import HuntPlan
from affray.games.medievalien.solver.hunt_states import FACE, LULL, HuntStates, Way
from affray.games.medievalien.solver.solved_fight import Fought, Player
from affray.games.medievalien.solver.team_runs import TeamRuns
from affray.games.medievalien.solver.terms import CLUES_FOUND, SEALS_BROKEN, SURPRISES
from affray.games.medievalien.state import KnightsTable
from affray.games.medievalien.tactics import presses_on
from affray.kit.solving import Policy, Runs


@dataclass
class _Hunts:
    """Each run's state, as `HuntStates` describes it, with its exchanges, its broken Seals and who `fell` so far."""

    row: Ints
    found: Ints
    party: Ints
    length: Ints
    seals: Ints
    fell: Flags


class HuntRuns:
    def __init__(self, table: KnightsTable, policy: Policy, plan: HuntPlan | None) -> None:
        self._table, self._policy, self._values = table, policy, plan.values if plan else None
        self._states = plan.states if plan else HuntStates(table)
        self._spot = plan.spot(table) if plan else (0, table.seals_left, 0, self._states.party(table))
        self._players: dict[tuple[int, bool], Player] = {}
        self._team: TeamRuns | None = None
        if not plan and self._states.showdown(0, surprise=False).tactics:
            founds = range(1 + sum(planned.clue for planned in self._states.conflicts))
            openings = [self._states.showdown(n, surprise=late) for n in founds for late in (False, True)]
            self._team = TeamRuns(openings, policy)

    def __call__(self, runs: int, random: Generator) -> Runs:
        table, states, (first, *start) = self._table, self._states, self._spot
        tendings = len(table.hunters) - len(table.standing_company)
        row, found, party, length, seals = (np.full(runs, each, np.int64) for each in (*start, tendings, 0))
        state = _Hunts(row, found, party, length, seals, np.zeros((len(states.names), runs), bool))
        hunting = np.flatnonzero(state.row)
        for place in range(first, len(states.ways)):
            actions = self._actions(place, state, hunting, random)
            resting = hunting[actions == LULL]
            state.party[resting], state.row[resting] = 0, broken(state.row[resting])
            state.length[resting] += 1
            state.seals[resting] += 1
            actions[actions == LULL] = self._actions(place, state, resting, random)
            actions[state.row[hunting] == 0] = FACE
            for action, way in enumerate(states.ways[place], LULL + 1):
                self._take(place, way, state, hunting[actions == action], random)
            hunting = hunting[(actions != FACE) & states.faced(state.row[hunting])]
        return self._showdowns(state, random)

    def _actions(self, place: int, state: _Hunts, runs: Ints, random: Generator) -> Ints:
        states, party, left = self._states, state.party[runs], state.row[runs]
        if self._values:
            return np.asarray(
                self._values.action[place][left, state.found[runs], self._values.column.take(party)]
            )
        ways, tired = states.ways[place], party > 0
        if self._policy == "random":
            drawn: Ints = random.integers(np.where(tired, len(ways) + 2, len(ways) + 1))
            return np.where(tired | (drawn == FACE), drawn, drawn + 1)
        stop: Ints = np.where(tired & (left > 1), LULL, FACE)
        if not ways:
            return stop
        # The ways that seek a Clue are listed first, so the first of the best is the simple policy's.
        ratings = [
            states.conditions[w.knight].rating[w.attribute, states.condition(party, w.knight)] for w in ways
        ]
        modifier = xeno_modifier(states.start) + state.found[runs]
        going = presses_on(left, tired, modifier, np.max(ratings, axis=0), len(states.names))
        return np.where(going, LULL + 1 + np.argmax(ratings, axis=0), stop)

    def _take(self, place: int, way: Way, state: _Hunts, runs: Ints, random: Generator) -> None:
        states, seat = self._states, way.knight
        left, found, party = state.row[runs], state.found[runs], state.party[runs]
        now = states.condition(party, seat)
        clue, result = np.divmod(draw(way.chances[:, :, now].reshape(2 * (CLEAN + 1), -1), random), CLEAN + 1)
        seals = left
        if way.seek:
            seals, found = np.where(
                clue, *(after_clue_die(left, found, found=each) for each in (True, False))
            )
        if self._values:
            paid = self._values.placing(place, seat, seals, found, party)
        else:
            paid = paying(states.conditions[seat], now, self._policy, random)
        row, marked, nursed = states.marked(
            seat, np.minimum(result, COST), np.where(result == FAILURE, way.attribute, paid), seals, party
        )
        hurt = result != CLEAN
        state.row[runs], state.party[runs] = np.where(hurt, row, seals), np.where(hurt, marked, party)
        state.found[runs] = found
        state.length[runs] += 1 + (hurt & nursed)
        state.seals[runs] += left - seals
        state.fell[seat, runs] |= hurt & nursed

    def _player(self, found: int, *, surprise: bool) -> Player:
        if (found, surprise) not in self._players:
            terms, solved = (
                self._states.showdown(found, surprise=surprise),
                self._values.fights[found] if self._values else None,
            )
            self._players[found, surprise] = player_of(terms, self._policy, solved)
        return self._players[found, surprise]

    def _showdowns(self, state: _Hunts, random: Generator) -> Runs:
        states, surprised, faced = (
            self._states,
            self._states.surprised(state.row),
            self._states.faced(state.row),
        )
        if self._team:
            rungs = states.rungs(self._team.number, state.row, state.party)
            fought = self._team.play(rungs, random, 2 * state.found + surprised)
        else:
            fought = self._opening_by_opening(state, surprised, faced, random)
        toll = {
            CLUES_FOUND: state.found - self._spot[2],
            SEALS_BROKEN: state.seals,
            SURPRISES: surprised.astype(int),
        }
        whole = fought._replace(length=state.length + faced + fought.length, fell=state.fell | fought.fell)
        return runs_of(self._table, states.names, whole, toll)

    def _opening_by_opening(self, state: _Hunts, surprised: Flags, faced: Flags, random: Generator) -> Fought:
        states, every = self._states, Fought.none(*state.fell.shape)
        every.ko[:] = every.fell[:] = True  # as a knight alone is, who meets no Xeno
        for found in np.unique(state.found).tolist():
            for surprise, met in ((False, faced), (True, surprised)):
                if len(runs := np.flatnonzero(met & (state.found == found))):
                    player = self._player(found, surprise=surprise)
                    fought = player.play(
                        states.rungs(player.number, state.row[runs], state.party[runs]), random
                    )
                    every.won[runs], every.length[runs] = fought.won, fought.length
                    every.ko[:, runs], every.fell[:, runs] = fought.ko, fought.fell
        return every
