"""The games that come with Affray. Each is a folder with `game.py`, `single_roll.py` and its scenarios."""

import sys

BUILT_IN = {
    "dawn": "Dawn of the Merciless",
    "dragons": "Age of Dragons",
    "donjons": "Donjons & Dragoons",
    "medievalien": "MedievAlien",
}
VARIABLE = "AFFRAY_PLUGINS"


def plugin_fix(for_the_host: str) -> str:
    """What to do about a game that is missing or has changed. A visitor to the site can load nothing."""
    visitor = (
        "Only whoever publishes this site can mend that. A table here can still be exported, under Tables."
    )
    return visitor if sys.platform == "emscripten" else for_the_host
