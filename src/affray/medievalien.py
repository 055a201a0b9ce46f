"""MedievAlien: one-off rolls and odds, and the moves of a campaign."""

from affray.games.medievalien.cast_moves import AddOpponent, AddXeno, EditSheet, Join, Remove
from affray.games.medievalien.combat_moves import Attack, ChangeZone, Pass, SetOrder
from affray.games.medievalien.conflict_moves import Conflict, Fumes, QuickRoll, SeekClue
from affray.games.medievalien.hunt import NextConflict, PlanConflict
from affray.games.medievalien.liber import PrepareClue, RevealClue
from affray.games.medievalien.one_off import Odds, Rolled, odds, roll
from affray.games.medievalien.recovery import Lull, Rescue, Tend
from affray.games.medievalien.scene_moves import End, SetZones, Showdown, StartCombat
from affray.games.medievalien.surprise import Ambush, Defend
from affray.games.medievalien.tags import AddTag, EraseTag

__all__ = [
    "AddOpponent",
    "AddTag",
    "AddXeno",
    "Ambush",
    "Attack",
    "ChangeZone",
    "Conflict",
    "Defend",
    "EditSheet",
    "End",
    "EraseTag",
    "Fumes",
    "Join",
    "Lull",
    "NextConflict",
    "Odds",
    "Pass",
    "PlanConflict",
    "PrepareClue",
    "QuickRoll",
    "Remove",
    "Rescue",
    "RevealClue",
    "Rolled",
    "SeekClue",
    "SetOrder",
    "SetZones",
    "Showdown",
    "StartCombat",
    "Tend",
    "odds",
    "roll",
]
