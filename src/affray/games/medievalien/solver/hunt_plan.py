"""A solved hunt: its odds and toll, and advice all the way to the last Hit."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from affray import words
from affray.games.medievalien.moves.aftermath import PlaceFatigue
from affray.games.medievalien.moves.clues import read_clue_die
from affray.games.medievalien.moves.fight import settle
from affray.games.medievalien.moves.hunt import NextConflict
from affray.games.medievalien.moves.recovery import Lull, Tend
from affray.games.medievalien.rules.clue_die import finds_a_clue
from affray.games.medievalien.rules.conflict import pool_of
from affray.games.medievalien.rules.seals import broken
from affray.games.medievalien.solver.assumptions import hunt_assumptions, sampled_toll
from affray.games.medievalien.solver.fight_plan import (
    MAY_NOT_PASS,
    ONE_MORE_CLUE,
    SUREST,
    FightPlan,
    best_first,
    best_json,
    rank_placements,
    written_tags,
)
from affray.games.medievalien.solver.hunt_forward_pass import ForwardPass, Spot
from affray.games.medievalien.solver.hunt_induction import HuntValues
from affray.games.medievalien.solver.hunt_states import FACE, LULL, HuntStates
from affray.games.medievalien.solver.reasons import why_face, why_rest, why_taken
from affray.games.medievalien.solver.solved_fight import Costs
from affray.games.medievalien.solver.terms import CLUES_FOUND, KNIGHTS_KO, SEALS_BROKEN, SURPRISES
from affray.games.medievalien.state import KnightsTable
from affray.games.medievalien.tactics import candidates
from affray.kit.moves import Exchange, Move
from affray.kit.solving import Advice, Habit, Plan, Ranked, Solution


class HuntPlan(Plan[KnightsTable]):
    def __init__(self, table: KnightsTable) -> None:
        self.states = HuntStates(table)
        self.values = HuntValues(self.states)
        self._fights = [FightPlan(each) for each in self.values.fights]
        self._terms, self.best = _terms(table), self._fights[0].best

    def covers(self, state: KnightsTable) -> bool:
        if state.combat:
            return self.fight(state) is not None
        if state.hunt is None or not state.quarry or _terms(state) != self._terms:
            return False
        place, left, found, party = self.spot(state)
        return (
            place >= 0
            and state.hunt.to_go == self.states.conflicts[place:]
            and left <= self.states.seals
            and 0 <= found < self.values.founds[place]
            and self.values.column[party] < self.values.win[place].shape[2]
        )

    def fight(self, table: KnightsTable) -> FightPlan | None:
        found = table.clues - self.states.start.clues
        return next((each for each in self._fights[max(found, 0) :][:1] if each.covers(table)), None)

    def spot(self, table: KnightsTable) -> Spot:
        place = len(self.states.conflicts) - len(table.hunt.to_go if table.hunt else ())
        return place, table.seals_left, table.clues - self.states.start.clues, self.states.party(table)

    def win(self, table: KnightsTable) -> float:
        if not table.standing_company:
            return 0.0
        if not self.covers(table):  # Fatigue from a Conflict that is not one of the hunt's
            return HuntPlan(table).win(table)
        place, left, found, party = self.spot(table)
        if not left:
            return min(SUREST, self._fights[found].win(_met(table)))
        return min(SUREST, float(self.values.win[place][left, found, self.values.column[party]]))

    def advice(self, state: KnightsTable, exchange: Exchange[KnightsTable] | None) -> Advice | None:
        if fight := state.combat and self.fight(state):
            return fight.advice(state, exchange)
        ignored = (*written_tags(state), *(() if self.best else (MAY_NOT_PASS,)))
        if exchange:
            return self._placement(state, exchange, ignored) if isinstance(exchange, PlaceFatigue) else None
        clued = replace(state, clues=state.clues + 1)
        worth = {ONE_MORE_CLUE: self.win(clued)} if self.covers(clued) else {}
        return Advice("", self.win(state), self._ranked_moves(state), "exact", worth, ignored)

    def habits(self, state: KnightsTable) -> Iterable[Habit]:
        met = _met(state)
        if fight := met.combat and self.fight(met):
            return fight.habits(met)
        course = ForwardPass(self.values, self.spot(state))
        found = int(course.ends.sum(axis=(0, 2)).argmax())
        clues = words.count(self.states.start.clues + found, "Clue")
        lulls = words.count(round(course.lulls), "Lull")
        showdown = self.states.meeting(found, surprise=False)
        return (
            Habit(f"Expect to take {lulls}, and to meet the Xeno with {clues}"),
            *self._fights[found].habits(showdown),
        )

    def first(self, state: KnightsTable, exchange: Exchange[KnightsTable] | None) -> Ranked | None:
        fight = state.combat and self.fight(state)
        return fight.first(state, exchange) if fight else super().first(state, exchange)

    def _placement(
        self, table: KnightsTable, exchange: PlaceFatigue, ignored: tuple[str, ...]
    ) -> Advice | None:
        if die := exchange.clue_die:
            table = read_clue_die(table, exchange.deed.who, replace(die, may_reroll=False)).state
            if die.may_reroll and not finds_a_clue(die.face, table.rulings):
                ignored += ("the Clue Die's reroll",)
        if not self.covers(table):
            return None
        ranked = rank_placements(table, exchange.deed.who, self.win)
        return Advice(exchange.deed.who, ranked[0].win, ranked, "exact", ignored=ignored)

    def _ranked_moves(self, table: KnightsTable) -> tuple[Ranked, ...]:
        moves = candidates(table)
        if not table.seals_left:
            return (Ranked("Meet the Surprise Attack", self.win(table), moves[0]),)
        if tends := [move for move in moves if isinstance(move, Tend)]:
            free = "outside combat it takes no roll"
            return tuple(Ranked(str(m), self.win(table), m, reason=free) for m in tends)
        spot = self.spot(table)
        chosen = self.values.action[spot[0]][spot[1], spot[2], self.values.column[spot[3]]]
        numbered = sorted(
            ((self._action(spot[0], move), move) for move in moves), key=lambda each: each[0] != chosen
        )
        return best_first([self._ranked(table, spot, action, move) for action, move in numbered])

    def _action(self, place: int, move: Move[KnightsTable]) -> int:
        if not isinstance(move, NextConflict):
            return LULL if isinstance(move, Lull) else FACE
        ways = [(self.states.names[way.knight], way.seek) for way in self.states.ways[place]]
        return LULL + 1 + ways.index((move.who, move.clue))

    def _ranked(self, table: KnightsTable, spot: Spot, action: int, move: Move[KnightsTable]) -> Ranked:
        values, (place, left, found, party) = self.values, spot
        if action == LULL:
            return Ranked(
                "Take a Lull", float(values.win[place][broken(left), found, 0]), move, reason=why_rest(table)
            )
        if not isinstance(move, NextConflict):
            return Ranked(
                "Face the Xeno",
                min(SUREST, float(values.faced[found, values.column[party]])),
                move,
                reason=why_face(table),
            )
        way = self.states.ways[place][action - LULL - 1]
        (win,) = values.worth(place, way, *(np.array([each]) for each in spot[1:]))
        rating = list(table.knight(move.who).ratings.values())[way.attribute]
        pool = pool_of(rating + way.modifier, table.rulings, clue_die=way.seek)
        return Ranked(str(move), min(SUREST, float(win)), move, reason=why_taken(table, pool))

    def solution(self, state: KnightsTable) -> Solution:
        met = _met(state)
        if fight := met.combat and self.fight(met):
            return fight.solution(met)
        spot, states, values = self.spot(state), self.states, self.values
        course, costs = ForwardPass(values, spot), Costs(ko=np.zeros(len(states.names)))
        ends, rows = course.ends, np.arange(len(course.ends))
        for found, solved in enumerate(values.fights):
            for surprise, which in ((True, states.surprised(rows)), (False, states.faced(rows))):
                mass, rungs = (
                    ends[which, found].ravel(),
                    values.endings[:, which].reshape(len(states.names), -1),
                )
                if mass.any():
                    solved.follow(
                        states.showdown(found, surprise=surprise), rungs[:, mass > 0], mass[mass > 0], costs
                    )
        by_row, by_clues = ends.sum(axis=(1, 2)), ends.sum(axis=(0, 2))
        surprised, faced = (
            float(by_row[states.surprised(rows)].sum()),
            float(by_row[states.faced(rows)].sum()),
        )
        opening = {"Surprised": surprised, "The knights choose to face it": faced}
        if states.lone:
            opening["The knight is KO first"] = float(by_row[states.down])
            costs.ko += by_row[states.down]
        win, best = self.win(state), self._ranked_moves(state)[0]
        out = dict(zip(states.names, np.minimum(costs.ko, 1).tolist(), strict=True))
        tendings = len(state.hunters) - len(state.standing_company)
        return Solution(
            {"win": win, "lose": 1 - win, "draw": 0.0},
            "exact",
            assumptions=(*hunt_assumptions(state, "best"), *sampled_toll(costs.runs)),
            best=best_json(best),
            best_text="\n".join((f"{best.label}.", *course.in_words())),
            length=tendings + course.exchanges + surprised + faced + costs.length,
            toll={
                CLUES_FOUND: float(by_clues @ np.arange(len(by_clues))) - spot[2],
                SEALS_BROKEN: course.seals,
                SURPRISES: surprised,
                KNIGHTS_KO: float(costs.ko.sum()),
            },
            details={
                "How the Showdown comes": {name: min(1.0, chance) for name, chance in opening.items()},
                "Clues by then": {str(states.start.clues + n): float(p) for n, p in enumerate(by_clues) if p},
                "Who ends up KO": out,
            },
            out={} if costs.runs else out,
        )


def _met(table: KnightsTable) -> KnightsTable:
    """With the Surprise Attack begun, if the last Seal has broken in an exchange that is still open."""
    return table if table.combat or table.seals_left else settle(table).state


def _terms(table: KnightsTable) -> object:
    """What must stay as it is for a hunt's solution to hold."""
    knights = [
        (name, list(k.attributes.items()), k.fights_with, k.weapons) for name, k in table.hunters.items()
    ]
    xeno = (
        table.xeno().lethality,
        table.hunt and table.hunt.hits_taken,
        table.surprised,
        table.surprise_disadvantage,
    )
    return table.rulings, table.tactics, knights, xeno, table.zones, table.season, table.invoked
