"""Dawn of the Merciless as the referee sees it."""

from affray.games.dawn import (
    award_moves,
    board,
    cast_moves,
    complications,
    conflicts,
    factions,
    opposed,
    plain_tests,
    policy,
    recovery,
    scenario,
    scenes,
    sfx_moves,
    timed_tests,
)
from affray.games.dawn.state import Table
from affray.kit.game import Game, Member, Outcome
from affray.kit.solving import Analyst


def _analyst() -> Analyst[Table]:
    from affray.games.dawn.analyst import DawnAnalyst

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
        sfx_moves.UseSfx,
        recovery.SpendOpportunity,
        recovery.Heal,
        recovery.Rest,
        award_moves.SpendCp,
        award_moves.GainCp,
        award_moves.GiveAsset,
        sfx_moves.Limit,
        sfx_moves.Restore,
        scenes.StartFight,
        timed_tests.StartTimed,
        award_moves.Complicate,
        scenes.EndConflict,
        scenes.NewScene,
        scenes.NewSession,
        cast_moves.AddFoe,
        cast_moves.Join,
        factions.SendMob,
        factions.RecallMob,
        cast_moves.EditSheet,
        sfx_moves.Learn,
        award_moves.Advance,
        cast_moves.Remove,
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
    candidates=policy.candidates,
    panels=board.panels,
    board=board.board,
    analyst=_analyst,
)
