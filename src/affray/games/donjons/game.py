"""Donjons & Dragoons as the referee sees it."""

from affray.games.donjons import attempt, board, cast_moves, scenario, task_list, task_moves
from affray.games.donjons.state import Table
from affray.kit.game import Game, Member
from affray.kit.solving import Analyst


def _analyst() -> Analyst[Table]:
    from affray.games.donjons.solver import Tasks

    return Tasks()


GAME = Game(
    name="donjons",
    state=Table,
    moves=(
        task_moves.NextTask,
        task_moves.TryTask,
        task_moves.QuickRoll,
        task_moves.PlanTask,
        task_moves.EndList,
        cast_moves.Join,
        cast_moves.EditSheet,
        cast_moves.Remove,
    ),
    exchanges=(attempt.Throw, attempt.PickRerolls, attempt.Reroll, attempt.TellMisfortunes),
    scenario=scenario.DonjonsFile,
    enter=scenario.enter,
    settle=task_list.settle,
    cast=lambda table: [
        Member(name, c.party, c.hidden, present=False) for name, c in table.characters.items()
    ],
    outcome=lambda table: table.conflict.outcome if table.conflict else None,
    candidates=lambda table: [task_moves.NextTask()] if table.to_go else [],
    panels=board.panels,
    board=board.board,
    analyst=_analyst,
)
