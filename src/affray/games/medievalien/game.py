"""MedievAlien as the referee sees it."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any

from affray.games.medievalien import board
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
from affray.games.medievalien.ordinary import ordinary_move
from affray.games.medievalien.rulings import Rulings
from affray.games.medievalien.scenario import MedievAlienFile
from affray.games.medievalien.state import KnightsTable
from affray.games.medievalien.tactics import TACTICS, candidates, essence
from affray.kit.display import Panel
from affray.kit.game import Game
from affray.kit.moves import Move, Step
from affray.kit.solving import Analyst
from affray.kit.state import Member, Outcome


class MedievAlienGame(Game[KnightsTable]):
    name = "medievalien"
    title = "MedievAlien"
    page = Path(__file__).with_name("page")
    highlights = MappingProxyType({"ko": "Who went down", "clue": "Clues", "seal": "Seals"})
    showcase = ("example-shepherd", "example-hunt")
    state = KnightsTable
    rulings = Rulings
    scenario = MedievAlienFile
    tactics = TACTICS
    fresh_rulings = MappingProxyType({"helpers": 1})
    follows = (
        Rulings.result_of_face,
        Rulings.finding_of,
        Rulings.hits_needed,
        Rulings.hits_for,
        Rulings.fatigue_for_failure,
    )
    moves = (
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
        tags.InvokeTag,
        liber.RevealClue,
        liber.PrepareClue,
        hunt.PlanConflict,
        scene.End,
        cast.Join,
        cast.AddOpponent,
        cast.AddXeno,
        cast.EditSheet,
        cast.Remove,
    )
    exchanges = (
        resolution.RequestClue,
        resolution.DeedThrow,
        resolution.ChooseDie,
        aftermath.PlaceFatigue,
        aftermath.PickAttack,
        aftermath.WriteTag,
        clues.OfferReroll,
        clues.RerollClueDie,
        clues.XenoLearns,
        clues.InventClue,
        clues.GiveClue,
    )

    def enter(self, state: KnightsTable, file: Any) -> Step[KnightsTable]:
        return enter(state, file)

    def settle(self, state: KnightsTable) -> Step[KnightsTable]:
        return fight.settle(state)

    def cast(self, state: KnightsTable) -> Sequence[Member]:
        return board.cast(state)

    def outcome(self, state: KnightsTable) -> Outcome | None:
        return state.outcome

    def candidates(self, state: KnightsTable) -> Sequence[Move[KnightsTable]]:
        return candidates(state)

    def ordinary_move(self, state: KnightsTable) -> Move[KnightsTable] | None:
        return ordinary_move(state)

    def respite(self, state: KnightsTable) -> Move[KnightsTable] | None:
        """Tending is free, but a Lull costs a Seal. If the last Hit left nobody standing, aid is sent."""
        if state.combat or not state.fallen:
            return None
        patient, nurses = state.fallen[0], state.standing_company or state.standing
        return recovery.Tend(who=nurses[0], patient=patient) if nurses else recovery.Rescue(patient=patient)

    def party_moves(self, state: KnightsTable) -> bool:
        """The GM and the Xeno never roll, and have nothing to choose that bears on the odds."""
        return True

    def essence(self, state: KnightsTable) -> Hashable:
        return essence(state)

    def beaten(self, state: KnightsTable) -> list[str]:
        return [name for name in state.characters if name not in state.knights and state.foe(name).defeated]

    def out(self, state: KnightsTable) -> Sequence[str]:
        return state.fallen

    def panels(self, state: KnightsTable, gm: bool = True) -> Sequence[Panel]:
        return board.panels(state, gm)

    def board(self, state: KnightsTable, gm: bool) -> dict[str, Any]:
        return board.board(state, gm)

    def fast_solver(self) -> Analyst[KnightsTable]:
        from affray.games.medievalien.solver.analyst import MedievAlienAnalyst

        return MedievAlienAnalyst()


GAME = MedievAlienGame()
