"""The games that come with Affray. Each is a folder with `game.py`, `single_roll.py` and its scenarios."""

BUILT_IN = {
    "dawn": "Dawn of the Merciless",
    "dragons": "Age of Dragons",
    "donjons": "Donjons & Dragoons",
    "medievalien": "MedievAlien",
}
VARIABLE = "AFFRAY_PLUGINS"
