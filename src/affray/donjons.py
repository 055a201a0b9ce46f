"""Donjons & Dragoons: single rolls and odds, and the moves of a campaign."""

from affray.games.donjons.game import DonjonsGame as Game
from affray.games.donjons.moves.cast import EditSheet, Join, Remove
from affray.games.donjons.moves.task_list import Correct
from affray.games.donjons.moves.tasks import EndList, NextTask, PlanTask, QuickRoll, TryTask
from affray.games.donjons.odds import Odds
from affray.games.donjons.rulings import Rulings
from affray.games.donjons.single_roll import Rolled, odds, roll

__all__ = [
    "Correct",
    "EditSheet",
    "EndList",
    "Game",
    "Join",
    "NextTask",
    "Odds",
    "PlanTask",
    "QuickRoll",
    "Remove",
    "Rolled",
    "Rulings",
    "TryTask",
    "odds",
    "roll",
]
