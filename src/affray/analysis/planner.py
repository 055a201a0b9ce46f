"""Best play, from one solution that is kept for as long as it covers the table."""

from typing import Any

from affray.analysis.subjects import under_way
from affray.kit.moves import Move
from affray.kit.position import Position
from affray.kit.prompts import Choice
from affray.kit.solving import Advice, OutOfReach, Plan


class Planner:
    """Serves one game at a time. When there is no plan, `reason` says why."""

    def __init__(self) -> None:
        self.reason = ""
        self._plan: Plan[Any] | None = None

    def plan(self, position: Position[Any]) -> Plan[Any] | None:
        if self._plan is None or not self._plan.covers(position.state):
            try:
                self._plan = position.game.analyst().plan(position.state)
            except OutOfReach as error:
                self.reason = str(error)
                return None
        return self._plan

    def advice(self, position: Position[Any], exchange: int | None = None) -> Advice | None:
        plan = self.plan(position) if under_way(position) else None
        return (
            plan.advice(position.state, None if exchange is None else position.open[exchange])
            if plan
            else None
        )

    def best_move(self, position: Position[Any]) -> Move[Any]:
        """The move most likely to win or, beyond the solver's reach, the simple policy's."""
        advice = self.advice(position)
        best = advice.ranked[0].move if advice and advice.ranked else None
        return best or position.game.candidates(position.state)[0]

    def best_picks(self, position: Position[Any], exchange: int, choice: Choice) -> tuple[str, ...]:
        advice = self.advice(position, exchange)
        return advice.ranked[0].picks if advice and advice.ranked else choice.default
