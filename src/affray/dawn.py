"""Dawn of the Merciless: one-off rolls and odds, and the moves of a campaign."""

from affray.games.dawn.award_moves import Advance, Complicate, GainCp, GiveAsset, SpendCp
from affray.games.dawn.cast_moves import AddFoe, EditSheet, Join, Remove
from affray.games.dawn.factions import RecallMob, SendMob
from affray.games.dawn.one_off import Odds, Rolled, odds, roll
from affray.games.dawn.opposed import Attack, Oppose, Strike
from affray.games.dawn.plain_tests import QuickRoll, TakeTest
from affray.games.dawn.recovery import Heal, Rest, SpendOpportunity
from affray.games.dawn.scenes import EndConflict, NewScene, NewSession, StartFight
from affray.games.dawn.sfx_moves import Learn, Limit, Restore, UseSfx
from affray.games.dawn.timed_tests import BuyBeats, NextTest, StartTimed

__all__ = [
    "AddFoe",
    "Advance",
    "Attack",
    "BuyBeats",
    "Complicate",
    "EditSheet",
    "EndConflict",
    "GainCp",
    "GiveAsset",
    "Heal",
    "Join",
    "Learn",
    "Limit",
    "NewScene",
    "NewSession",
    "NextTest",
    "Odds",
    "Oppose",
    "QuickRoll",
    "RecallMob",
    "Remove",
    "Rest",
    "Restore",
    "Rolled",
    "SendMob",
    "SpendCp",
    "SpendOpportunity",
    "StartFight",
    "StartTimed",
    "Strike",
    "TakeTest",
    "UseSfx",
    "odds",
    "roll",
]
