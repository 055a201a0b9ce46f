"""Age of Dragons as the referee sees it."""

from collections.abc import Collection, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any

from affray.games.dragons import board, scenario
from affray.games.dragons.moves import (
    actions,
    alteration,
    cast,
    correction,
    course,
    equipment,
    gm,
    quick_rolls,
    scene,
    sourced,
    throw,
)
from affray.games.dragons.rules.conflict import standing
from affray.games.dragons.rules.initiative import initiative
from affray.games.dragons.rulings import Rulings
from affray.games.dragons.state import DragonsTable
from affray.games.dragons.tactics import TACTICS, candidates, ordinary_move
from affray.kit.display import Panel
from affray.kit.game import Game
from affray.kit.moves import Move, Step
from affray.kit.solving import Analyst
from affray.kit.state import Member, Outcome


class DragonsGame(Game[DragonsTable]):
    name = "dragons"
    title = "Age of Dragons"
    page = Path(__file__).with_name("page")
    state = DragonsTable
    rulings = Rulings
    scenario = scenario.DragonsFile
    tactics = TACTICS
    highlights = MappingProxyType({"defeated": "Who was defeated", "escaped": "Who escaped"})
    follows = (Rulings.target_number, Rulings.size, Rulings.cost, Rulings.finishes)
    moves = (
        actions.Assault,
        actions.Finisher,
        actions.Escape,
        sourced.Buff,
        sourced.Debuff,
        sourced.AlterSituation,
        actions.Invent,
        gm.Aside,
        quick_rolls.Challenge,
        quick_rolls.QuickRoll,
        gm.Judge,
        gm.Refuse,
        gm.BreakTie,
        gm.Ante,
        correction.Correct,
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
    )
    exchanges = (throw.ExertionThrow, throw.PickOpposer, alteration.Alteration, quick_rolls.QuickThrow)

    def enter(self, state: DragonsTable, file: Any) -> Step[DragonsTable]:
        return scenario.enter(state, file)

    def settle(self, state: DragonsTable) -> Step[DragonsTable]:
        return course.settle(state)

    def cast(self, state: DragonsTable) -> Sequence[Member]:
        return board.cast(state)

    def outcome(self, state: DragonsTable) -> Outcome | None:
        return state.last.outcome if state.last and not state.conflicts else None

    def candidates(self, state: DragonsTable) -> Sequence[Move[DragonsTable]]:
        return candidates(state)

    def ordinary_move(self, state: DragonsTable) -> Move[DragonsTable] | None:
        return ordinary_move(state)

    def party_moves(self, state: DragonsTable) -> bool:
        conflict = next(iter(state.conflicts.values()))
        return conflict.participants[initiative(state, conflict)].side == conflict.party_side

    def out(self, state: DragonsTable) -> Collection[str]:
        conflicts = state.conflicts.values() or ([state.last.conflict] if state.last else [])
        return {
            who for each in conflicts for who, part in each.participants.items() if part.fate == "defeated"
        }

    def beaten(self, state: DragonsTable) -> Collection[str]:
        fighting = {who for conflict in state.conflicts.values() for who in standing(conflict)}
        marked = {who for who, sheet in state.characters.items() if sheet.conditions}
        return {*self.out(state), *(marked - fighting)}

    def panels(self, state: DragonsTable, gm: bool = True) -> Sequence[Panel]:
        return board.panels(state, gm)

    def board(self, state: DragonsTable, gm: bool) -> dict[str, Any]:
        return board.board(state, gm)

    def fast_solver(self) -> Analyst[DragonsTable]:
        from affray.games.dragons.solver.analyst import Dragons

        return Dragons()


GAME = DragonsGame()
