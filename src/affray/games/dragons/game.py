"""Age of Dragons as the referee sees it."""

from affray.games.dragons import board, scenario
from affray.games.dragons.moves import actions, alteration, cast, equipment, gm, quick_rolls, scene, throw
from affray.games.dragons.rules import conflict
from affray.games.dragons.solver import policy
from affray.games.dragons.state import Table
from affray.kit.game import Game
from affray.kit.solving import Analyst


def _analyst() -> Analyst[Table]:
    from affray.games.dragons.solver.analyst import Dragons

    return Dragons()


GAME = Game(
    name="dragons",
    state=Table,
    moves=(
        actions.Assault,
        actions.Finisher,
        actions.Escape,
        actions.Buff,
        actions.Debuff,
        actions.AlterSituation,
        actions.Invent,
        gm.Aside,
        quick_rolls.Challenge,
        quick_rolls.QuickRoll,
        gm.Judge,
        gm.Refuse,
        gm.BreakTie,
        gm.Ante,
        equipment.Situation,
        equipment.Lift,
        scene.Start,
        scene.Enter,
        scene.Withdraw,
        scene.End,
        scene.Recover,
        cast.Foe,
        cast.Join,
        cast.EditSheet,
        equipment.Equip,
        cast.Remove,
    ),
    exchanges=(throw.Throw, throw.PickOpposer, alteration.Alteration, quick_rolls.QuickThrow),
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
