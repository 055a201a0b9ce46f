"""Good play as a plan: its moves come from looking ahead, and its chances from a sample."""

from math import exp, sqrt

import numpy as np

from affray.games.dragons.solver import reasons
from affray.games.dragons.solver.footing import Footing, footing_of
from affray.games.dragons.solver.lookahead import Lookahead, log_odds
from affray.games.dragons.solver.sampler import Sampler
from affray.games.dragons.state import Table
from affray.kit.moves import Exchange
from affray.kit.solving import Advice, OutOfReach, Plan, Ranked

_MOST_PAIRS = 64
# In pairs of enemies weighed: enough for a second or two, and for a tenth of one.
_SAMPLE, _ADVICE_SAMPLE = 700_000, 45_000
_FEWEST_RUNS, _MOST_RUNS, _Z = 50, 400, 1.96
_ESTIMATED = "samples of any move but the first, from which the others' chances are estimated"


class GoodPlan(Plan[Table]):
    best = False

    def __init__(self, footing: Footing) -> None:
        sides = list(footing.lineup.sides.values())
        pairs = sum(side != other for side in sides for other in sides) // 2
        if pairs > _MOST_PAIRS:
            raise OutOfReach(
                f"Looking ahead stops at {_MOST_PAIRS} pairs of enemies, and this melee has {pairs}."
            )
        self._lineup, self._player = footing.lineup, Lookahead(footing)
        self._effort = (pairs + 2) * (2 if footing.lineup.buffing else 1)
        self.sample = _SAMPLE // self._effort

    def _footing(self, state: Table) -> Footing:
        return footing_of(state, self._lineup.buffing)

    def covers(self, state: Table) -> bool:
        return len(state.conflicts) == 1 and self._lineup.covers(self._footing(state).lineup)

    def sampler(self, footing: Footing) -> Sampler:
        return Sampler(self._footing(footing.table), self._player)

    def first(self, state: Table, exchange: Exchange[Table] | None) -> Ranked | None:
        if exchange:
            return None
        footing = self._footing(state)
        play, merit = self._player.ranked(footing)[0]
        return reasons.unexplained(footing, play, 1 / (1 + exp(-merit)))

    def advice(self, state: Table, exchange: Exchange[Table] | None) -> Advice | None:
        if exchange:
            return None
        footing = self._footing(state)
        moves, (win, error) = self._player.ranked(footing), self._sampled(footing)
        behind = np.array([merit for _, merit in moves]) - moves[0][1]
        chances = np.minimum(win, 1 / (1 + np.exp(-log_odds(win) - behind))).tolist()
        ranked = [
            reasons.explained(footing, play, each)
            for (play, _), each in zip(moves, [win, *chances[1:]], strict=True)
        ]
        ignored = (*footing.ignored, _ESTIMATED)
        return Advice(footing.actor, win, tuple(ranked), "sampled", ignored=ignored, error=error)

    def _sampled(self, footing: Footing) -> tuple[float, float]:
        """The chance that the actor's side wins by this play, and its error."""
        runs = min(max(_FEWEST_RUNS, _ADVICE_SAMPLE // (self._effort * 5 * len(footing.energy))), _MOST_RUNS)
        sampler = Sampler(footing, self._player, side=footing.lineup.sides[footing.actor])
        played = sampler(runs, np.random.default_rng(0))
        won, luck = np.asarray(played.won, dtype=float), np.asarray(played.luck)
        steadier = won - luck if played.luck is not None and (won - luck).var() < won.var() else won
        # As in Wilson's interval, the second term allows for what is too rare to have been seen.
        error = _Z * sqrt(steadier.var(ddof=1) / runs + (_Z / 2 / runs) ** 2)
        return float(np.clip(steadier.mean(), 0, 1)), error
