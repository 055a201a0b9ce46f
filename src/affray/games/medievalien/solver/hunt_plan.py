"""A solved hunt: its odds and toll, its plan in words, and advice all the way to the last Hit."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np

from affray import words
from affray.games.medievalien.moves.aftermath import PlaceFatigue
from affray.games.medievalien.moves.hunt import NextConflict
from affray.games.medievalien.moves.recovery import Lull, Tend
from affray.games.medievalien.rules.clue_die import finds_a_clue
from affray.games.medievalien.rules.fatigue import tended
from affray.games.medievalien.solver.factors import KO, Floats, Ints
from affray.games.medievalien.solver.fight_plan import (
    ONE_MORE_CLUE,
    SUREST,
    FightPlan,
    best_first,
    best_json,
    rank_placements,
    written_tags,
)
from affray.games.medievalien.solver.fight_values import Costs
from affray.games.medievalien.solver.hunt_values import FACE, LULL, HuntValues, Trail
from affray.games.medievalien.solver.terms import (
    CLUES_FOUND,
    KNIGHTS_KO,
    SEALS_BROKEN,
    SURPRISES,
    hunt_assumptions,
)
from affray.games.medievalien.state import Table
from affray.games.medievalien.tactics import candidates
from affray.kit.moves import Exchange, Move
from affray.kit.solving import Advice, Plan, Ranked, Solution

_FACE, _REST, _SEEK, _GO_ON = "face the Xeno", "take a Lull", "seek a Clue", "go on without seeking a Clue"
_RARE = 0.001

Spot = tuple[int, int, int, int]
"""A Conflict's place, the Seals left, the Clues found and the party."""


@dataclass
class Course:
    """Where best play leads. `ends[left, found, party]` is the chance that the Showdown opens so."""

    ends: Floats
    exchanges: float = 0.0
    choices: defaultdict[tuple[int, int], defaultdict[str, float]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(float))
    )
    """For each place and number of Seals, the chance of doing each kind of thing there."""


class HuntPlan(Plan[Table]):
    def __init__(self, table: Table) -> None:
        self.trail = Trail(table)
        self.values = HuntValues(self.trail)
        self._terms = _terms(table)

    def covers(self, state: Table) -> bool:
        if state.combat:
            return self.fight(state) is not None
        if state.hunt is None or not state.quarry or _terms(state) != self._terms:
            return False
        place, found = len(self.trail.conflicts) - len(state.hunt.to_go), state.clues - self.trail.start.clues
        return (
            place >= 0
            and state.hunt.to_go == self.trail.conflicts[place:]
            and state.seals_left <= self.values.seals
            and 0 <= found < self.values.founds[place]
        )

    def fight(self, table: Table) -> FightPlan | None:
        found = table.clues - self.trail.start.clues
        return next((each for each in self.values.fights[max(found, 0) :][:1] if each.covers(table)), None)

    def spot(self, table: Table) -> Spot:
        """Those who are KO are taken as tended, if there is someone to do it and time for it."""
        knights = [
            tended(k) if table.seals_left and table.standing_hunters else k for k in table.hunters.values()
        ]
        digits = [each.number(knight) for each, knight in zip(self.trail.conditions, knights, strict=True)]
        place = len(self.trail.conflicts) - len(table.hunt.to_go if table.hunt else ())
        return (
            place,
            table.seals_left,
            table.clues - self.trail.start.clues,
            int(np.dot(digits, self.values.strides)),
        )

    def win(self, table: Table) -> float:
        place, *state = self.spot(table)
        return min(SUREST, float(self.values.win[place][tuple(state)]))

    def advice(self, state: Table, exchange: Exchange[Table] | None) -> Advice | None:
        if fight := state.combat and self.fight(state):
            return fight.advice(state, exchange)
        if exchange:
            return self._placement(state, exchange) if isinstance(exchange, PlaceFatigue) else None
        clued = replace(state, clues=state.clues + 1)
        worth = {ONE_MORE_CLUE: self.win(clued)} if self.covers(clued) else {}
        return Advice(
            "", self.win(state), self._ranked_moves(state), "exact", worth, tuple(written_tags(state))
        )

    def _placement(self, table: Table, exchange: PlaceFatigue) -> Advice | None:
        die, ignored = exchange.clue_die, tuple(written_tags(table))
        if die and not finds_a_clue(die.face, table.rulings):
            table = replace(table, seals_broken=table.seals_broken + 1)
            ignored += ("the Clue Die's reroll",) * die.may_reroll
        elif die:
            table = replace(table, clues=table.clues + 1)
        if not self.covers(table):
            return None
        ranked = rank_placements(table, exchange.deed.who, self.win)
        return Advice(exchange.deed.who, ranked[0].win, ranked, "exact", ignored=ignored)

    def _ranked_moves(self, table: Table) -> tuple[Ranked, ...]:
        moves = candidates(table)
        if isinstance(moves[0], Tend):
            return (Ranked(f"Tend {table.fallen[0]}", self.win(table), moves[0]),)
        if not table.seals_left:
            return (Ranked("Meet the Surprise Attack", self.win(table), moves[0]),)
        spot = self.spot(table)
        chosen = self.values.action[spot[0]][spot[1:]]
        numbered = sorted(
            ((self._action(spot[0], move), move) for move in moves), key=lambda each: each[0] != chosen
        )
        return best_first([self._ranked(spot, action, move) for action, move in numbered])

    def _action(self, place: int, move: Move[Table]) -> int:
        if not isinstance(move, NextConflict):
            return LULL if isinstance(move, Lull) else FACE
        ways = [(self.trail.names[way.knight], way.seek) for way in self.values.ways(place)]
        return LULL + 1 + ways.index((move.who, move.clue))

    def _ranked(self, spot: Spot, action: int, move: Move[Table]) -> Ranked:
        values, (place, left, found, party) = self.values, spot
        if action == FACE:
            return Ranked("Face the Xeno", float(values.faced[found, party]), move)
        if action == LULL:
            return Ranked("Take a Lull", float(values.win[place][left - 1, found, values.rested]), move)
        way = values.ways(place)[action - LULL - 1]
        (win,) = values.worth(place, way, *(np.array([each]) for each in spot[1:]))
        seeking = "and seeks a Clue" if way.seek else "without seeking a Clue"
        return Ranked(f"{self.trail.names[way.knight]} takes the next Conflict {seeking}", float(win), move)

    def solution(self, state: Table) -> Solution:
        if fight := state.combat and self.fight(state):
            return fight.solution(state)
        _, seals, clues, _ = spot = self.spot(state)
        course, costs, values = self._follow(spot), Costs(), self.values
        ends = course.ends
        # Party 0 is a lone knight who is KO, and so meets no Xeno.
        met = ends[:, :, 1:]
        for found, fight in enumerate(values.fights):
            for surprise, mass in ((True, met[0, found]), (False, met[1:, found].sum(axis=0))):
                if mass.any():
                    parties = np.bincount(values.fighting_party[1:], mass, fight.lattice.parties).astype(
                        float
                    )
                    fight.follow(self.trail.showdown(found, surprise=surprise), parties, costs)
        falls = costs.ko + (values.digits == KO) @ ends.sum(axis=(0, 1))
        win, best, by_clues = self.win(state), self._ranked_moves(state)[0], ends.sum(axis=(0, 2))
        opening = {"Surprised": met[0].sum(), "The knights choose to face it": met[1:].sum()}
        opening |= {"The knight is KO first": ends[:, :, KO].sum()} if len(values.strides) == 1 else {}
        return Solution(
            {"win": win, "lose": 1 - win, "draw": 0.0},
            "exact",
            assumptions=hunt_assumptions(state, "best"),
            best=best_json(best),
            best_text="\n".join((f"{best.label}.", *self._in_words(course))),
            length=course.exchanges + len(state.fallen) * bool(seals) + float(met.sum()) + costs.rolls,
            toll={
                CLUES_FOUND: float(by_clues @ np.arange(len(by_clues))) - clues,
                SEALS_BROKEN: seals - float(ends.sum(axis=(1, 2)) @ np.arange(len(ends))),
                SURPRISES: float(met[0].sum()),
                KNIGHTS_KO: float(falls.sum()),
            },
            details={
                "How the Showdown comes": {name: min(1.0, float(chance)) for name, chance in opening.items()},
                "Clues by then": {
                    str(self.trail.start.clues + n): float(p) for n, p in enumerate(by_clues) if p
                },
                "Who ends up KO": dict(zip(self.trail.names, np.minimum(falls, 1).tolist(), strict=True)),
            },
        )

    def _follow(self, spot: Spot) -> Course:
        values = self.values
        course, mass = Course(np.zeros_like(values.win[-1])), np.zeros_like(values.win[spot[0]])
        mass[spot[1:]] = 1
        for place in range(spot[0], len(values.win)):
            actions = values.action[place]
            resting = np.where(actions == LULL, mass, 0)
            mass -= resting
            mass[:-1, :, values.rested] += resting[1:].sum(axis=2)
            stopping = np.where(actions == FACE, mass, 0)
            course.ends[:, : mass.shape[1]] += stopping
            course.exchanges += float(resting.sum())
            for left in range(1, len(mass)):
                course.choices[place, left][_REST] = float(resting[left].sum())
                course.choices[place, left][_FACE] = float(stopping[left, :, 1:].sum())
            mass = self._go_on(place, mass - stopping, course)
        return course

    def _go_on(self, place: int, mass: Floats, course: Course) -> Floats:
        values = self.values
        later = np.zeros_like(values.win[min(place + 1, len(values.win) - 1)])
        for action, way in enumerate(values.ways(place), LULL + 1):
            left, found, party = np.nonzero((values.action[place] == action) & (mass > 0))
            here = mass[left, found, party]
            for seals, chance in enumerate(np.bincount(left, here)):
                course.choices[place, seals][_SEEK if way.seek else _GO_ON] += float(chance)
            for branch in values.branches(place, way, left, found, party):
                standing: Ints = values.tended(branch.party, party, way, branch.left)
                np.add.at(later, (branch.left, branch.found, standing), here * branch.chance)
                course.exchanges += float(here * branch.chance @ (1 + (standing != branch.party)))
        return later

    def _in_words(self, course: Course) -> list[str]:
        """What is done at each Conflict, by the Seals left. Where it also turns on Clues or Fatigue, "mostly"."""
        done, lines = self.trail.start.hunt.done if self.trail.start.hunt else 0, []
        for place in range(len(self.values.win)):
            usual = {}
            for left in range(self.values.seals, 0, -1):
                chances = course.choices[place, left]
                if (total := sum(chances.values())) >= _RARE:
                    most = max(chances, key=chances.__getitem__)
                    usual[left] = most if chances[most] > 0.99 * total else f"mostly {most}"
            runs = [(deed, list(seals)) for deed, seals in groupby(usual, key=usual.__getitem__)]
            parts = [deed if len(runs) == 1 else f"with {_span(seals)} {deed}" for deed, seals in runs]
            when = (
                f"At Conflict {done + place + 1}" if place < len(self.trail.conflicts) else "After the last"
            )
            lines += [f"{when}: {'; '.join(parts)}."] if parts else []
        return lines


def _span(seals: list[int]) -> str:
    return words.count(seals[0], "Seal") if len(seals) == 1 else f"{seals[-1]} to {seals[0]} Seals"


def _terms(table: Table) -> object:
    """What must stay as it is for a hunt's solution to hold."""
    knights = [(name, list(k.attributes.items()), k.fights_with) for name, k in table.hunters.items()]
    return table.rulings, knights, table.xeno().lethality, table.surprised, table.surprise_disadvantage
