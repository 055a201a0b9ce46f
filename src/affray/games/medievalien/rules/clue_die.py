"""The Clue Die, which is read after its Conflict."""

from typing import Literal

from affray.kit.display import Tone
from affray.kit.events import Event, Face

Finding = Literal["no_clue", "gm_clue", "player_clue"]

FINDINGS: dict[Finding, tuple[str, Tone]] = {
    "no_clue": ("No Clue: the Xeno learns something, and a Seal breaks", "bad"),
    "gm_clue": ("A Clue, which the GM gives", "good"),
    "player_clue": ("A Clue, which the player invents or has the GM reveal", "good"),
}


def finding_of(face: int) -> Finding:
    return "no_clue" if face <= 2 else "gm_clue" if face <= 4 else "player_clue"


def worth_rerolling(face: int) -> bool:
    return finding_of(face) == "no_clue"


def explain_clue_die(face: int) -> Event:
    told, tone = FINDINGS[finding_of(face)]
    return Event("clue_die", f"{told}.", (Face(6, face, "special", "Clue Die"),), data={"tone": tone})
