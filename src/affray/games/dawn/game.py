"""Dawn of the Merciless as the referee sees it."""

from affray.games.dawn import board, scenario, tactics
from affray.games.dawn.moves import (
    awards,
    cast,
    factions,
    opposed,
    plain_tests,
    recovery,
    scenes,
    sfx_use,
    timed_tests,
)
from affray.games.dawn.rules import complications, conflicts
from affray.games.dawn.state import Table
from affray.kit.game import Game, Member, Outcome
from affray.kit.solving import Analyst


def _analyst() -> Analyst[Table]:
    from affray.games.dawn.solver.analyst import DawnAnalyst

    return DawnAnalyst()


def _outcome(table: Table) -> Outcome | None:
    conflict = table.fight or table.timed
    return conflict.outcome if conflict else None


GAME = Game(
    name="dawn",
    state=Table,
    moves=(
        timed_tests.NextTest,
        timed_tests.BuyBeats,
        opposed.Attack,
        plain_tests.TakeTest,
        opposed.Strike,
        opposed.Oppose,
        plain_tests.QuickRoll,
        sfx_use.UseSfx,
        recovery.SpendOpportunity,
        recovery.Heal,
        recovery.Rest,
        awards.SpendCp,
        awards.GainCp,
        awards.GiveAsset,
        sfx_use.Limit,
        sfx_use.Restore,
        scenes.StartFight,
        timed_tests.StartTimed,
        awards.Complicate,
        scenes.EndConflict,
        scenes.NewScene,
        scenes.NewSession,
        cast.AddFoe,
        cast.Join,
        factions.SendMob,
        factions.RecallMob,
        cast.EditSheet,
        sfx_use.Learn,
        awards.Advance,
        cast.Remove,
    ),
    exchanges=(
        opposed.Defend,
        opposed.Opposed,
        plain_tests.PlainTest,
        plain_tests.Quick,
        timed_tests.TimedThrow,
        timed_tests.BeatsTest,
        recovery.HealingTest,
        complications.NameComplication,
    ),
    scenario=scenario.DawnFile,
    enter=scenario.enter,
    settle=conflicts.settle,
    cast=lambda table: [Member(name, c.party, c.hidden, c.engaged) for name, c in table.characters.items()],
    outcome=_outcome,
    candidates=tactics.candidates,
    panels=board.panels,
    board=board.board,
    analyst=_analyst,
)
