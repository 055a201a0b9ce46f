"""The plan for a conflict: the game's own or else the default analyst's, kept for as long as it covers the table."""

from math import inf
from typing import Any

from affray import limits
from affray.analysis.default_analyst.best_play import BestPlay
from affray.analysis.default_analyst.good_play import GoodPlay
from affray.analysis.default_analyst.graph import Budget
from affray.analysis.default_analyst.playout import Player
from affray.kit.game import Game
from affray.kit.moves import Exchange, Move
from affray.kit.prompts import Choice
from affray.kit.solving import OutOfReach, Plan
from affray.kit.state import State

_QUICK_WORK = 50_000


class Planner(Player[Any]):
    """Plays one conflict as well as it can. When its plan is not the best, or it has none, `reason` says why."""

    def __init__(self, game: Game[Any], work: float = limits.SEARCH_WORK) -> None:
        super().__init__(game)
        self.reason, self._work = "", work
        self._plan: Plan[Any] | None = None
        self._tactics: tuple[str, ...] = ()

    @classmethod
    def resuming(cls, game: Game[Any], *, best: bool) -> "Planner":
        """One that comes to the plan that another process did, without first trying one that is out of reach."""
        return cls(game, inf if best else 0)

    def plan(self, state: State, exchange: Exchange[Any] | None = None) -> Plan[Any] | None:
        """None leaves the conflict to the simple policy."""
        return self._kept(state, exchange) or self._solve(state, quick=False)

    def quick_plan(
        self, state: State, exchange: Exchange[Any] | None = None
    ) -> tuple[Plan[Any] | None, bool]:
        """What can be had in about a second, and whether `plan` would improve on it."""
        if kept := self._kept(state, exchange):
            return kept, False
        analyst = self.game.analyst()
        if analyst and (rough := analyst.quick_plan(state)):
            return rough, True
        try:
            return self._solve(state, quick=True), False
        except OutOfReach:
            return None, True

    def _kept(self, state: State, exchange: Exchange[Any] | None) -> Plan[Any] | None:
        plan = self._plan if state.tactics == self._tactics else None
        if exchange and isinstance(plan, BestPlay) and plan.knows(state, exchange):
            return plan
        return plan if plan and plan.covers(state) else None

    def _solve(self, state: State, *, quick: bool) -> Plan[Any] | None:
        analyst, self._plan, self.reason = self.game.analyst(), None, ""
        try:
            plan = analyst.plan(state) if analyst else None
        except OutOfReach as error:
            self.reason = str(error)
            return None
        try:
            plan = plan or BestPlay(self.game, state, Budget(_QUICK_WORK if quick else self._work))
        except OutOfReach as error:
            if quick:
                raise
            plan, self.reason = GoodPlay(self.game, state), str(error)
        self._plan, self._tactics = plan, state.tactics
        return plan

    def move(self, state: State) -> Move[Any] | None:
        """What advice ranks first or, with no plan, the simple policy's move."""
        simple = super().move(state)
        plan = self.plan(state) if simple else None
        first = plan.first(state, None) if plan else None
        return (first and first.move) or simple

    def picks(self, state: State, exchange: Exchange[Any], choice: Choice) -> tuple[str, ...]:
        going = self.game.outcome(state) is None and self.game.candidates(state)
        plan = self.plan(state, exchange) if going else None
        first = plan.first(state, exchange) if plan else None
        return first.picks if first else choice.default
