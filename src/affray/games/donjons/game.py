"""Donjons & Dragoons as the referee sees it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from affray.games.donjons import board, scenario
from affray.games.donjons.moves import attempt, cast, task_list, tasks
from affray.games.donjons.rulings import Rulings
from affray.games.donjons.state import DonjonsTable
from affray.kit import Move, Outcome, Step
from affray.kit.full import Analyst, Game, Member, Panel


class DonjonsGame(Game[DonjonsTable]):
    name = "donjons"
    title = "Donjons & Dragoons"
    page = Path(__file__).with_name("page")
    showcase = ("example-powder",)
    state = DonjonsTable
    rulings = Rulings
    follows = (Rulings.lowest_success,)
    scenario = scenario.DonjonsFile
    moves = (
        tasks.NextTask,
        tasks.TryTask,
        tasks.QuickRoll,
        tasks.PlanTask,
        tasks.EndList,
        task_list.Correct,
        cast.Join,
        cast.EditSheet,
        cast.Remove,
    )
    exchanges = (attempt.TaskThrow, attempt.PickRerolls, attempt.Reroll, attempt.TellMisfortunes)

    def enter(self, state: DonjonsTable, file: Any) -> Step[DonjonsTable]:
        return scenario.enter(state, file)

    def settle(self, state: DonjonsTable) -> Step[DonjonsTable]:
        return task_list.settle(state)

    def cast(self, state: DonjonsTable) -> Sequence[Member]:
        return [Member(name, c.party, c.hidden, present=False) for name, c in state.characters.items()]

    def outcome(self, state: DonjonsTable) -> Outcome | None:
        return state.conflict.outcome if state.conflict else None

    def candidates(self, state: DonjonsTable) -> Sequence[Move[DonjonsTable]]:
        return [tasks.NextTask()] if state.to_go else []

    def panels(self, state: DonjonsTable, gm: bool = True) -> Sequence[Panel]:
        return board.panels(state, gm)

    def board(self, state: DonjonsTable, gm: bool) -> dict[str, Any]:
        return board.board(state, gm)

    def fast_solver(self) -> Analyst[DonjonsTable]:
        from affray.games.donjons.solver.analyst import Tasks

        return Tasks()


GAME = DonjonsGame()
