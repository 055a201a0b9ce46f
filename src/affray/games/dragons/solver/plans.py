"""Best play as a plan: a solved duel, or a solved small melee."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from affray.games.dragons.rules.exertion import Terms, results
from affray.games.dragons.solver import interval_iteration, markov_chain, reasons
from affray.games.dragons.solver.arena import Arena, Fight
from affray.games.dragons.solver.arrays import Finishes, Flags, Ints
from affray.games.dragons.solver.assumptions import assumptions
from affray.games.dragons.solver.backward_induction import FOE, PARTY, Duel
from affray.games.dragons.solver.monte_carlo import DEFEATED, ENERGY_LOST, Chosen, Simple
from affray.games.dragons.solver.snapshot import Snapshot, ignored, snapshot_of
from affray.games.dragons.state import DragonsTable
from affray.games.dragons.tactics import ATTACKS, Play, move_of
from affray.kit.moves import Exchange
from affray.kit.solving import Advice, Plan, Policies, Ranked, Solution


class Prospect(NamedTuple):
    """What a move leads to. `own` is the chance that the actor's side wins."""

    play: Play
    own: float
    outcomes: Mapping[str, float]
    length: float
    spent: float
    fallen: float
    sides: Mapping[str, float]


class _BestPlan(Plan[DragonsTable]):
    """It covers the same numbers at any Energies up to its `most`, and with anyone out."""

    most: Sequence[int]
    error: float

    def __init__(self, snapshot: Snapshot) -> None:
        self._lineup, self._fates = snapshot.lineup, snapshot.conflict.fates

    def prospects(self, snapshot: Snapshot) -> list[Prospect]:
        """Best first."""
        raise NotImplementedError

    def player(self) -> Simple:
        raise NotImplementedError

    def covers(self, state: DragonsTable) -> bool:
        return len(state.conflicts) == 1 and self._fits(snapshot_of(state))

    def _fits(self, snapshot: Snapshot) -> bool:
        most = dict(zip(self._lineup.sides, self.most, strict=True))
        gone = {*self._lineup.sides.values()} - {*snapshot.lineup.sides.values()}
        return (
            self._lineup.covers(snapshot.lineup)
            and all(energy <= most[who] for who, energy in snapshot.energy.items())
            and snapshot.conflict.fates == {**self._fates, **dict.fromkeys(gone, "defeated")}
        )

    def _outcomes(self, win: float, lose: float) -> dict[str, float]:
        """Rounding must not pass for a chance of a draw, nor spoil a certainty."""
        win, lose = max(0.0, float(win)), max(0.0, float(lose))
        if 1 - win - lose > self.error:
            return {"win": win, "lose": lose, "draw": 1 - win - lose}
        return {"win": win / (win + lose), "lose": lose / (win + lose), "draw": 0.0}

    def solution(self, state: DragonsTable) -> Solution:
        snapshot = snapshot_of(state)
        best, every_side = (
            self.prospects(snapshot)[0],
            (part.side for part in snapshot.conflict.participants.values()),
        )
        sides = {side: best.sides.get(side, 0.0) for side in every_side}
        aimed = {"target": best.play.target} if len(snapshot.energy) > 2 else {}
        return Solution(
            best.outcomes,
            "bounded",
            self.error,
            assumptions(state, Policies("best", "best")),
            best={"action": best.play.deed, "dice": best.play.dice, **aimed},
            best_text=f"{snapshot.actor}: {reasons.label(snapshot, best.play)}",
            length=best.length,
            toll={ENERGY_LOST: best.spent, DEFEATED: best.fallen},
            sides=sides if len(sides) > 2 else {},
        )

    def first(self, state: DragonsTable, exchange: Exchange[DragonsTable] | None) -> Ranked | None:
        if exchange:
            return None
        best = self.prospects(snapshot := snapshot_of(state))[0]
        return Ranked(
            reasons.label(snapshot, best.play),
            best.own,
            move_of(state, snapshot.name, snapshot.actor, best.play),
        )

    def advice(self, state: DragonsTable, exchange: Exchange[DragonsTable] | None) -> Advice | None:
        if exchange:
            return None
        snapshot = snapshot_of(state)
        ranked = [
            reasons.explained(snapshot, each.play, each.own, each.outcomes["draw"])
            for each in self.prospects(snapshot)
        ]
        fresher = replace(
            snapshot, energy={**snapshot.energy, snapshot.actor: snapshot.energy[snapshot.actor] + 1}
        )
        worth = {"One more Energy": self.prospects(fresher)[0].own} if self._fits(fresher) else {}
        return Advice(
            snapshot.actor,
            ranked[0].win,
            tuple(ranked),
            "bounded",
            worth,
            ignored(snapshot.conflict),
            self.error,
        )


class DuelPlan(_BestPlan):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        lineup, rulings = snapshot.lineup, snapshot.lineup.rulings
        self._moves = [(deed, dice) for dice in range(rulings.max_exertion, 0, -1) for deed in ATTACKS]
        self._names = ours, theirs = tuple(lineup.sides)

        def terms(deed: str, dice: int, who: str, target: str) -> Terms:
            lead, effect, cost, need = lineup.numbers[deed, who, target]
            return Terms(dice=dice, technique=lead, vs=0, effect=effect, cost=cost, need=need)

        party, foe = (
            [(deed, results(terms(deed, dice, *pair), rulings)) for deed, dice in self._moves]
            for pair in ((ours, theirs), (theirs, ours))
        )
        self.duel = Duel(
            party, foe, (snapshot.energy[ours] + 1, snapshot.energy[theirs] + 1), Finishes(rulings)
        )
        self.most, self.error = self.duel.most, self.duel.error

    def prospects(self, snapshot: Snapshot) -> list[Prospect]:
        """The plan's own move leads, since an equal one might only mark time."""
        actor, (ours, theirs) = self._names.index(snapshot.actor), snapshot.energy.values()
        rows = self.duel.prospects(actor, ours, theirs)
        scores = (rows[:, markov_chain.WIN] - rows[:, markov_chain.LOSE]) * (1 if actor == PARTY else -1)
        planned = self.duel.choices[self.duel.cell(ours, theirs)] if actor == (theirs > ours) else None
        found = []
        for move in sorted(range(len(rows)), key=lambda move: (move != planned, -scores[move])):
            (deed, dice), (win, lose, length, left) = self._moves[move], rows[move].tolist()
            outcomes = self._outcomes(win, lose)
            sides = dict(zip(self._lineup.sides.values(), (outcomes["win"], outcomes["lose"]), strict=True))
            play, own = Play(deed, self._names[1 - actor], dice), outcomes["lose" if actor == FOE else "win"]
            found.append(Prospect(play, own, outcomes, length, ours - left, outcomes["lose"], sides))
        return found

    def player(self) -> Simple:
        return _DuelPlayer(Arena(self._lineup), self.duel)


class _DuelPlayer(Simple):
    def __init__(self, arena: Arena, duel: Duel) -> None:
        super().__init__(arena)
        self._duel = duel

    def choose(self, fight: Fight, actor: Ints, random: np.random.Generator) -> Chosen:
        move = self._duel.choices.take(self._duel.cell(*fight.energy)).astype(np.int32)
        return Chosen(move & 1, 1 - actor, move >> 1)

    def endless(self, fight: Fight) -> Flags | None:
        if not self._duel.stalls:
            return None
        return np.asarray(
            self._duel.values[self._duel.cell(*np.maximum(fight.energy, 0)), markov_chain.LENGTH] == 0
        )


class MeleePlan(_BestPlan):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._melee = interval_iteration.SmallMelee(snapshot)
        self._melee.solve()
        self.most, self.error = self._melee.most, self._melee.error

    def prospects(self, snapshot: Snapshot) -> list[Prospect]:
        found = []
        for play, row in self._melee.ranked(snapshot):
            _, _, lose, length, spent, fallen, *wins = row.tolist()
            sides = dict(zip(self._melee.arena.sides, wins, strict=True))
            outcomes = self._outcomes(sides.get(self._lineup.party_side, 0), lose)
            own = sides[self._lineup.sides[snapshot.actor]]
            found.append(Prospect(play, own, outcomes, length, spent, fallen, sides))
        return found

    def player(self) -> Simple:
        return self._melee
