"""MedievAlien: single rolls and odds, and the moves of a campaign."""

from affray.games.medievalien.game import MedievAlienGame as Game
from affray.games.medievalien.moves.cast import AddOpponent, AddXeno, EditSheet, Join, Remove
from affray.games.medievalien.moves.conflicts import Conflict, Fumes, QuickRoll, SeekClue
from affray.games.medievalien.moves.hunt import NextConflict, PlanConflict
from affray.games.medievalien.moves.liber import PrepareClue, RevealClue
from affray.games.medievalien.moves.recovery import Lull, Rescue, Tend
from affray.games.medievalien.moves.scene import End, SetZones, Showdown, StartCombat
from affray.games.medievalien.moves.surprise import Ambush, Defend
from affray.games.medievalien.moves.tags import AddTag, EraseTag, InvokeTag
from affray.games.medievalien.moves.turns import Attack, ChangeZone, Pass, SetOrder
from affray.games.medievalien.odds import Odds
from affray.games.medievalien.rulings import Finding, Result, Rulings
from affray.games.medievalien.single_roll import Rolled, odds, roll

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
    "Finding",
    "Fumes",
    "Game",
    "InvokeTag",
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
    "Result",
    "RevealClue",
    "Rolled",
    "Rulings",
    "SeekClue",
    "SetOrder",
    "SetZones",
    "Showdown",
    "StartCombat",
    "Tend",
    "odds",
    "roll",
]
