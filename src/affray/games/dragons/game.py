"""Age of Dragons as the referee sees it."""

from affray.games.dragons import (
    action,
    action_moves,
    alteration,
    board,
    cast_moves,
    conflict,
    gm_moves,
    modifier_moves,
    policy,
    quick_rolls,
    scenario,
    scene_moves,
)
from affray.games.dragons.state import Table
from affray.kit.game import Game
from affray.kit.solving import Analyst


def _analyst() -> Analyst[Table]:
    from affray.games.dragons.solver import Dragons

    return Dragons()


GAME = Game(
    name="dragons",
    state=Table,
    moves=(
        action_moves.Assault,
        action_moves.Finisher,
        action_moves.Escape,
        action_moves.Buff,
        action_moves.Debuff,
        action_moves.AlterSituation,
        action_moves.Invent,
        gm_moves.Aside,
        quick_rolls.Challenge,
        quick_rolls.QuickRoll,
        gm_moves.Judge,
        gm_moves.Refuse,
        gm_moves.BreakTie,
        gm_moves.Ante,
        modifier_moves.Situation,
        modifier_moves.Lift,
        scene_moves.Start,
        scene_moves.Enter,
        scene_moves.Withdraw,
        scene_moves.End,
        scene_moves.Recover,
        cast_moves.Foe,
        cast_moves.Join,
        cast_moves.EditSheet,
        modifier_moves.Equip,
        cast_moves.Remove,
    ),
    exchanges=(action.Throw, action.PickOpposer, alteration.Alteration, quick_rolls.QuickThrow),
    scenario=scenario.DragonsFile,
    enter=scenario.enter,
    settle=conflict.settle,
    cast=board.cast,
    outcome=lambda table: table.last.outcome if table.last and not table.conflicts else None,
    candidates=policy.candidates,
    panels=board.panels,
    board=board.board,
    analyst=_analyst,
)
