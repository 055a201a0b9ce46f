"""Age of Dragons: one-off rolls and odds, and the moves of a campaign."""

from affray.games.dragons.action_moves import AlterSituation, Assault, Buff, Debuff, Escape, Finisher, Invent
from affray.games.dragons.cast_moves import EditSheet, Foe, Join, Remove
from affray.games.dragons.gm_moves import Ante, Aside, BreakTie, Judge, Refuse
from affray.games.dragons.modifier_moves import Equip, Lift, Situation
from affray.games.dragons.one_off import Odds, Rolled, odds, roll
from affray.games.dragons.quick_rolls import Challenge, QuickRoll
from affray.games.dragons.scene_moves import End, Enter, Recover, Start, Withdraw

__all__ = [
    "AlterSituation",
    "Ante",
    "Aside",
    "Assault",
    "BreakTie",
    "Buff",
    "Challenge",
    "Debuff",
    "EditSheet",
    "End",
    "Enter",
    "Equip",
    "Escape",
    "Finisher",
    "Foe",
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
    "Situation",
    "Start",
    "Withdraw",
    "odds",
    "roll",
]
