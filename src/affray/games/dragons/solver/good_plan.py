"""Good play as a plan: its moves come from looking ahead, and its chances from a sample."""

from math import exp

import numpy as np

from affray.games.dragons.solver import reasons
from affray.games.dragons.solver.lookahead import Lookahead, log_odds
from affray.games.dragons.solver.monte_carlo import Sampler
from affray.games.dragons.solver.oversize import too_long
from affray.games.dragons.solver.snapshot import Snapshot, ignored, snapshot_of
from affray.games.dragons.state import DragonsTable
from affray.games.dragons.tactics import move_of
from affray.kit.moves import Exchange
from affray.kit.solving import Advice, OutOfReach, Plan, Ranked

# In pairs of dragons weighed: enough for a second or two, and for a third of one.
_SAMPLE, _ADVICE_SAMPLE = 700_000, 90_000
_FEWEST_RUNS, _MOST_RUNS = 12, 400
_ADVICE_ACTIONS = 300
_ESTIMATED = (
    "better play than this. The first move was played out many times, and the rest are judged from it"
)


class GoodPlan(Plan[DragonsTable]):
    best = False

    def __init__(self, snapshot: Snapshot) -> None:
        if reason := too_long(snapshot.table):
            raise OutOfReach(reason)
        self._lineup, self._player = snapshot.lineup, Lookahead(snapshot)
        self._effort = (len(snapshot.energy) ** 2 // 4 + 2) * (2 if snapshot.lineup.buffing else 1)
        self.sample = _SAMPLE // self._effort

    def snapshot(self, state: DragonsTable) -> Snapshot:
        return snapshot_of(state, self._lineup.buffing)

    def player(self) -> Lookahead:
        return self._player

    def covers(self, state: DragonsTable) -> bool:
        return len(state.conflicts) == 1 and self._lineup.covers(self.snapshot(state).lineup)

    def first(self, state: DragonsTable, exchange: Exchange[DragonsTable] | None) -> Ranked | None:
        if exchange:
            return None
        snapshot = self.snapshot(state)
        play, merit = self._player.ranked(snapshot)[0]
        label = f"{snapshot.actor}: {reasons.label(snapshot, play)}"
        return Ranked(label, 1 / (1 + exp(-merit)), move_of(state, snapshot.name, snapshot.actor, play))

    def advice(self, state: DragonsTable, exchange: Exchange[DragonsTable] | None) -> Advice | None:
        if exchange:
            return None
        snapshot = self.snapshot(state)
        moves, (win, error) = self._player.ranked(snapshot), self._sampled(snapshot)
        behind = np.array([merit for _, merit in moves]) - moves[0][1]
        estimated = 1 / (1 + np.exp(-log_odds(win) - behind))
        chances = np.minimum.accumulate([win, *estimated[1:]]).tolist()
        ranked = [
            reasons.explained(snapshot, play, each) for (play, _), each in zip(moves, chances, strict=True)
        ]
        left_out = (*ignored(snapshot.conflict), _ESTIMATED)
        return Advice(snapshot.actor, win, tuple(ranked), "sampled", ignored=left_out, error=error)

    def _sampled(self, snapshot: Snapshot) -> tuple[float, float]:
        """The chance that the actor's side wins by this play, and its error."""
        actions = 5 * max(
            len(snapshot.energy), sum(snapshot.energy.values()) // snapshot.lineup.rulings.average
        )
        runs = min(max(_FEWEST_RUNS, _ADVICE_SAMPLE // (self._effort * actions)), _MOST_RUNS)
        sampler = Sampler(snapshot, self._player, side=snapshot.lineup.sides[snapshot.actor])
        played = sampler(runs, np.random.default_rng(0), _ADVICE_ACTIONS)
        win, error = played.chance_to_win()
        # A run that was cut short might have gone either way.
        undecided = np.mean((np.asarray(played.length) == _ADVICE_ACTIONS) & ~np.asarray(played.won)) / 2
        return min(float(win + undecided), 1), min(float(error + undecided), 1)
