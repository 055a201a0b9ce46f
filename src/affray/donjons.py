"""Donjons & Dragoons: one-off rolls and odds, and the moves of a campaign."""

from affray.games.donjons.cast_moves import EditSheet, Join, Remove
from affray.games.donjons.game import DonjonsGame as Game
from affray.games.donjons.rulings import Rulings
from affray.games.donjons.single_roll import Odds, Rolled, odds, roll
from affray.games.donjons.task_moves import EndList, NextTask, PlanTask, QuickRoll, TryTask

__all__ = [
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
