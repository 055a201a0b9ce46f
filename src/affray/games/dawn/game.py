"""Dawn of the Merciless as the referee sees it."""

from collections.abc import Collection, Hashable, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any

from affray.games.dawn import board, ordinary, scenario
from affray.games.dawn.moves import (
    awards,
    cast,
    conflicts,
    defence,
    factions,
    naming,
    opposed,
    plain_tests,
    recovery,
    scenes,
    sfx_use,
    timed_tests,
)
from affray.games.dawn.rulings import Rulings
from affray.games.dawn.state import DawnTable
from affray.games.dawn.tactics import TACTICS, candidates, without_idle_counts
from affray.kit.display import Panel
from affray.kit.game import Game
from affray.kit.moves import Exchange, Move, Step
from affray.kit.prompts import Choice
from affray.kit.solving import Analyst
from affray.kit.state import Member, Outcome


class DawnGame(Game[DawnTable]):
    name = "dawn"
    title = "Dawn of the Merciless"
    page = Path(__file__).with_name("page")
    highlights = MappingProxyType({"out": "Who went out", "xp": "XP"})
    showcase = ("example-siege", "example-flood")
    state = DawnTable
    rulings = Rulings
    scenario = scenario.DawnFile
    tactics = TACTICS
    follows = (
        Rulings.is_hitch,
        Rulings.dice_in_total,
        Rulings.keep,
        Rulings.effect_breaks_ties,
        Rulings.judge,
        Rulings.cp_for,
        Rulings.steps_for,
        Rulings.dice_left,
        Rulings.beats_used,
        Rulings.moves_on,
    )
    moves = (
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
        awards.AwardXp,
        awards.Advance,
        cast.Remove,
    )
    exchanges = (
        defence.Defend,
        defence.Opposed,
        plain_tests.PlainTest,
        plain_tests.Quick,
        timed_tests.TimedThrow,
        timed_tests.BeatsTest,
        recovery.HealingTest,
        naming.NameComplication,
    )

    def enter(self, state: DawnTable, file: Any) -> Step[DawnTable]:
        return scenario.enter(state, file)

    def settle(self, state: DawnTable) -> Step[DawnTable]:
        return conflicts.settle(state)

    def cast(self, state: DawnTable) -> Sequence[Member]:
        return [Member(name, c.party, c.hidden, c.engaged) for name, c in state.characters.items()]

    def outcome(self, state: DawnTable) -> Outcome | None:
        conflict = state.fight or state.timed
        return conflict.outcome if conflict else None

    def candidates(self, state: DawnTable) -> Sequence[Move[DawnTable]]:
        return candidates(state)

    def ordinary_move(self, state: DawnTable) -> Move[DawnTable] | None:
        return ordinary.move(state)

    def ordinary_picks(
        self, state: DawnTable, exchange: Exchange[DawnTable], choice: Choice
    ) -> tuple[str, ...]:
        return ordinary.defence(state, choice.who) if choice.answers else choice.default

    def respite(self, state: DawnTable) -> Move[DawnTable] | None:
        same_scene = not state.in_conflict and state.side(party=True)
        return scenes.NewScene(rest=True) if same_scene else None

    def essence(self, state: DawnTable) -> Hashable:
        return super().essence(without_idle_counts(state))

    def out(self, state: DawnTable) -> Collection[str]:
        return [name for name, sheet in state.characters.items() if sheet.out]

    def panels(self, state: DawnTable, gm: bool = True) -> Sequence[Panel]:
        return board.panels(state, gm)

    def board(self, state: DawnTable, gm: bool) -> dict[str, Any]:
        return board.board(state, gm)

    def fast_solver(self) -> Analyst[DawnTable]:
        from affray.games.dawn.solver.analyst import DawnAnalyst

        return DawnAnalyst()


GAME = DawnGame()
