"""Donjons & Dragoons: one-off rolls and odds, and the moves of a campaign."""

from affray.games.donjons.cast_moves import EditSheet, Join, Remove
from affray.games.donjons.one_off import Odds, Rolled, odds, roll
from affray.games.donjons.task_moves import EndList, NextTask, PlanTask, QuickRoll, TryTask

__all__ = [
    "EditSheet",
    "EndList",
    "Join",
    "NextTask",
    "Odds",
    "PlanTask",
    "QuickRoll",
    "Remove",
    "Rolled",
    "TryTask",
    "odds",
    "roll",
]
