"""A roll in words and dice, for the table and for a single roll alike."""

from typing import NamedTuple

from affray.dice.faces import Faces
from affray.games.medievalien.rules.conflict import RESULTS, Pool, choices, marks_for
from affray.games.medievalien.rulings import Finding, Result, Rulings
from affray.kit.display import Tone
from affray.kit.events import Event, Face


class Wording(NamedTuple):
    title: str
    tone: Tone
    told: str = ""


RESULT_WORDS: dict[Result, Wording] = {
    "failure": Wording("Failure", "bad", "{marks} Fatigue on the Attribute rolled. The GM narrates."),
    "cost": Wording(
        "Success at a Cost",
        "mixed",
        "1 Fatigue on any Attribute. The player narrates, then the GM tells the Fatigue.",
    ),
    "clean": Wording("Clean Success", "good", "No Fatigue. The player narrates."),
    "critical": Wording(
        "Critical Success", "good", "No Fatigue. The player narrates, and helpers add details."
    ),
}
FINDING_WORDS: dict[Finding, Wording] = {
    "no_clue": Wording("No Clue: the Xeno learns something, and a Seal breaks", "bad"),
    "gm_clue": Wording("A Clue, which the GM gives", "good"),
    "player_clue": Wording("A Clue, which the player invents or has the GM reveal", "good"),
}


def explain_roll(who: str, faces: Faces, pool: Pool, rulings: Rulings, result: Result | None = None) -> Event:
    """The dice, with those that give `result` marked."""
    counted = choices(faces, pool, rulings)[result] if result else ()

    def shown(place: int, face: int) -> Face:
        notes = ["Clue Die"] if place == pool.dice else []
        if place not in counted:
            return Face(6, face, "special" if notes else "spare", "".join(notes))
        notes.append(
            "critical" if result == "critical" else "lowest" if pool.lowest and not notes else "chosen"
        )
        return Face(6, face, "bad" if result == "failure" else "counted", ", ".join(notes))

    dice = tuple(shown(place, face) for place, face in enumerate(faces))
    return Event("roll", f"{who or 'The knight'} rolls {pool}.", dice, rulings=pool.rulings if result else ())


def explain_result(result: Result, rulings: Rulings) -> Event:
    title, tone, told = RESULT_WORDS[result]
    told = told.format(marks=marks_for(result, rulings) or "No")
    data = {"tone": tone, "narrator": RESULTS[result].narrator}
    return Event("outcome", f"{title}. {told}", outcome=result, data=data)


def explain_clue_die(face: int, rulings: Rulings) -> Event:
    title, tone, _ = FINDING_WORDS[rulings.finding_of(face)]
    return Event("clue_die", f"{title}.", (Face(6, face, "special", "Clue Die"),), data={"tone": tone})
