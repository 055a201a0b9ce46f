"""MedievAlien as the referee sees it."""

from affray.games.medievalien import (
    aftermath,
    board,
    cast_moves,
    clues,
    combat,
    combat_moves,
    conflict_moves,
    hunt,
    liber,
    recovery,
    resolution,
    scene_moves,
    surprise,
    tactics,
    tags,
)
from affray.games.medievalien.entering import enter
from affray.games.medievalien.scenario import MedievAlienFile
from affray.games.medievalien.state import Table
from affray.kit.game import Game
from affray.kit.solving import Analyst


def _analyst() -> Analyst[Table]:
    from affray.games.medievalien.solver.analyst import MedievAlienAnalyst

    return MedievAlienAnalyst()


GAME = Game(
    name="medievalien",
    state=Table,
    moves=(
        combat_moves.Attack,
        surprise.Defend,
        surprise.Ambush,
        hunt.NextConflict,
        conflict_moves.Conflict,
        conflict_moves.SeekClue,
        combat_moves.ChangeZone,
        combat_moves.Pass,
        conflict_moves.Fumes,
        conflict_moves.QuickRoll,
        recovery.Lull,
        recovery.Tend,
        recovery.Rescue,
        scene_moves.Showdown,
        scene_moves.StartCombat,
        combat_moves.SetOrder,
        scene_moves.SetZones,
        tags.AddTag,
        tags.EraseTag,
        liber.RevealClue,
        liber.PrepareClue,
        hunt.PlanConflict,
        scene_moves.End,
        cast_moves.Join,
        cast_moves.AddOpponent,
        cast_moves.AddXeno,
        cast_moves.EditSheet,
        cast_moves.Remove,
    ),
    exchanges=(
        resolution.RequestClue,
        resolution.Throw,
        resolution.ChooseDie,
        aftermath.PlaceFatigue,
        aftermath.PickAttack,
        aftermath.WriteTag,
        clues.OfferReroll,
        clues.RerollClueDie,
        clues.XenoLearns,
        clues.InventClue,
        clues.GiveClue,
    ),
    scenario=MedievAlienFile,
    enter=enter,
    settle=combat.settle,
    cast=board.cast,
    outcome=lambda table: table.outcome,
    candidates=tactics.candidates,
    panels=board.panels,
    board=board.board,
    analyst=_analyst,
)
