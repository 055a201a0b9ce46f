"""XP: what a game session brings, and what it buys."""

SESSION_XP = 1
ABILITY_XP = SFX_XP = 1
ATTRIBUTE_XP = 2
THIRD_ABILITY_XP = 3
MOST_ABILITIES = 3
NEW_ABILITY = 8
