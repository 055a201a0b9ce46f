"""MedievAlien as the referee sees it."""

from affray.games.medievalien import board, tactics
from affray.games.medievalien.entering import enter
from affray.games.medievalien.moves import (
    aftermath,
    cast,
    clues,
    conflicts,
    fight,
    hunt,
    liber,
    recovery,
    resolution,
    scene,
    surprise,
    tags,
    turns,
)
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
        turns.Attack,
        surprise.Defend,
        surprise.Ambush,
        hunt.NextConflict,
        conflicts.Conflict,
        conflicts.SeekClue,
        turns.ChangeZone,
        turns.Pass,
        conflicts.Fumes,
        conflicts.QuickRoll,
        recovery.Lull,
        recovery.Tend,
        recovery.Rescue,
        scene.Showdown,
        scene.StartCombat,
        turns.SetOrder,
        scene.SetZones,
        tags.AddTag,
        tags.EraseTag,
        liber.RevealClue,
        liber.PrepareClue,
        hunt.PlanConflict,
        scene.End,
        cast.Join,
        cast.AddOpponent,
        cast.AddXeno,
        cast.EditSheet,
        cast.Remove,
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
    settle=fight.settle,
    cast=board.cast,
    outcome=lambda table: table.outcome,
    candidates=tactics.candidates,
    panels=board.panels,
    board=board.board,
    analyst=_analyst,
)
