"""Donjons & Dragoons as the referee sees it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from affray.games.donjons import attempt, board, cast_moves, scenario, task_list, task_moves
from affray.games.donjons.rulings import Rulings
from affray.games.donjons.state import Table
from affray.kit.display import Panel
from affray.kit.game import Game, Member, Outcome
from affray.kit.moves import Move, Step
from affray.kit.solving import Analyst


class DonjonsGame(Game[Table]):
    name = "donjons"
    title = "Donjons & Dragoons"
    page = Path(__file__).with_name("page")
    state = Table
    rulings = Rulings
    scenario = scenario.DonjonsFile
    moves = (
        task_moves.NextTask,
        task_moves.TryTask,
        task_moves.QuickRoll,
        task_moves.PlanTask,
        task_moves.EndList,
        cast_moves.Join,
        cast_moves.EditSheet,
        cast_moves.Remove,
    )
    exchanges = (attempt.Throw, attempt.PickRerolls, attempt.Reroll, attempt.TellMisfortunes)

    def enter(self, state: Table, file: Any) -> Step[Table]:
        return scenario.enter(state, file)

    def settle(self, state: Table) -> Step[Table]:
        return task_list.settle(state)

    def cast(self, state: Table) -> Sequence[Member]:
        return [Member(name, c.party, c.hidden, present=False) for name, c in state.characters.items()]

    def outcome(self, state: Table) -> Outcome | None:
        return state.conflict.outcome if state.conflict else None

    def candidates(self, state: Table) -> Sequence[Move[Table]]:
        return [task_moves.NextTask()] if state.to_go else []

    def panels(self, state: Table) -> Sequence[Panel]:
        return board.panels(state)

    def board(self, state: Table, gm: bool) -> dict[str, Any]:
        return board.board(state, gm)

    def fast_solver(self) -> Analyst[Table]:
        from affray.games.donjons.solver import Tasks

        return Tasks()


GAME = DonjonsGame()
