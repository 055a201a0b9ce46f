"""Dawn of the Merciless: single rolls and odds, and the moves of a campaign."""

from affray.dice.faces import Faces
from affray.games.dawn.game import DawnGame as Game
from affray.games.dawn.moves.awards import Advance, Complicate, GainCp, GiveAsset, SpendCp
from affray.games.dawn.moves.cast import AddFoe, EditSheet, Join, Remove
from affray.games.dawn.moves.factions import RecallMob, SendMob
from affray.games.dawn.moves.opposed import Attack, Oppose, Strike
from affray.games.dawn.moves.plain_tests import QuickRoll, TakeTest
from affray.games.dawn.moves.recovery import Heal, Rest, SpendOpportunity
from affray.games.dawn.moves.scenes import EndConflict, NewScene, NewSession, StartFight
from affray.games.dawn.moves.sfx_use import Learn, Limit, Restore, UseSfx
from affray.games.dawn.moves.timed_tests import BuyBeats, NextTest, StartTimed
from affray.games.dawn.rules.contest import Contest, Verdict
from affray.games.dawn.rules.reading import Kept, Result
from affray.games.dawn.rulings import Rulings
from affray.games.dawn.single_roll import Odds, Rolled, odds, roll

__all__ = [
    "AddFoe",
    "Advance",
    "Attack",
    "BuyBeats",
    "Complicate",
    "Contest",
    "EditSheet",
    "EndConflict",
    "Faces",
    "GainCp",
    "Game",
    "GiveAsset",
    "Heal",
    "Join",
    "Kept",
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
    "Result",
    "Rolled",
    "Rulings",
    "SendMob",
    "SpendCp",
    "SpendOpportunity",
    "StartFight",
    "StartTimed",
    "Strike",
    "TakeTest",
    "UseSfx",
    "Verdict",
    "odds",
    "roll",
]
