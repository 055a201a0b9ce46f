"""Age of Dragons: single rolls and odds, and the moves of a campaign."""

from affray.games.dragons.game import DragonsGame as Game
from affray.games.dragons.moves.actions import Assault, Escape, Finisher, Invent
from affray.games.dragons.moves.cast import EditSheet, Foe, Join, Remove
from affray.games.dragons.moves.correction import Correct
from affray.games.dragons.moves.equipment import Equip, Lift, Situation
from affray.games.dragons.moves.gm import Ante, Aside, BreakTie, Judge, Refuse
from affray.games.dragons.moves.quick_rolls import Challenge, QuickRoll
from affray.games.dragons.moves.scene import End, Enter, Recover, Start, Withdraw
from affray.games.dragons.moves.sourced import AlterSituation, Buff, Debuff
from affray.games.dragons.rulings import Rulings
from affray.games.dragons.single_roll import Odds, Rolled, odds, roll

__all__ = [
    "AlterSituation",
    "Ante",
    "Aside",
    "Assault",
    "BreakTie",
    "Buff",
    "Challenge",
    "Correct",
    "Debuff",
    "EditSheet",
    "End",
    "Enter",
    "Equip",
    "Escape",
    "Finisher",
    "Foe",
    "Game",
    "Invent",
    "Join",
    "Judge",
    "Lift",
    "Odds",
    "QuickRoll",
    "Recover",
    "Refuse",
    "Remove",
    "Rolled",
    "Rulings",
    "Situation",
    "Start",
    "Withdraw",
    "odds",
    "roll",
]
