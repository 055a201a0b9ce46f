"""A Conflict: the pool, the die that is chosen, and what that die decides."""

from dataclasses import dataclass
from typing import Literal

from affray import limits
from affray.dice.faces import Faces
from affray.errors import TooLarge
from affray.games.medievalien.rulings import Rulings
from affray.kit.display import Tone
from affray.kit.events import Event, Face
from affray.kit.rulings import leaned_on

Result = Literal["failure", "cost", "clean", "critical"]

LEAST_LETHALITY, MOST_LETHALITY = 2, 7


@dataclass(frozen=True)
class Consequence:
    title: str
    fatigue: Literal["rolled", "any", "none"]
    narrator: Literal["gm", "player"]
    tone: Tone
    told: str


RESULTS: dict[Result, Consequence] = {
    "failure": Consequence(
        "Failure", "rolled", "gm", "bad", "1 Fatigue on the Attribute rolled. The GM narrates."
    ),
    "cost": Consequence(
        "Success at a Cost",
        "any",
        "player",
        "mixed",
        "1 Fatigue on any Attribute. The player narrates, then the GM tells the Fatigue.",
    ),
    "clean": Consequence("Clean Success", "none", "player", "good", "no Fatigue. The player narrates."),
    "critical": Consequence(
        "Critical Success",
        "none",
        "player",
        "good",
        "no Fatigue. The player narrates, and helpers add details.",
    ),
}


@dataclass(frozen=True)
class Pool:
    """The dice as they are thrown. The Clue Die, if there is one, comes on top of `dice` and falls last."""

    dice: int
    lowest: bool = False
    clue_die: bool = False
    clue_die_counts: bool = False
    rulings: tuple[str, ...] = ()

    @property
    def thrown(self) -> tuple[int, ...]:
        return (6,) * (self.dice + self.clue_die)

    def __str__(self) -> str:
        dice = f"{self.dice}d6" + ", taking the lowest" * self.lowest if self.dice else "no dice"
        return dice + (", with the Clue Die" if self.clue_die else "")


def pool_of(size: int, rulings: Rulings, *, clue_die: bool = False) -> Pool:
    """The pool for a rating plus Advantages minus Disadvantages."""
    if not 2 - limits.D6 <= size <= limits.D6:
        raise TooLarge(f"That makes a pool of {size:,}; a roll takes at most {limits.D6} dice.")
    empty = {"lowest": (2 - size, True), "lower_of_two": (2, True), "one_die": (1, False), "fail": (0, False)}
    dice, lowest = (size, False) if size > 0 else empty[rulings.empty_pool]
    leaned = ["empty_pool"] * (size < 1) + ["clue_die_in_pool"] * clue_die
    counts = clue_die and rulings.clue_die_in_pool and dice > 0
    return Pool(dice, lowest, clue_die, counts, leaned_on(rulings, *leaned))


def result_of_face(face: int) -> Result:
    return "failure" if face <= 3 else "cost" if face <= 5 else "clean"


def choosable(faces: Faces, pool: Pool) -> list[int]:
    """The places of the dice that the player may choose from, the best first."""
    places = list(range(pool.dice))
    if pool.lowest:
        places = [min(places, key=faces.__getitem__)]
    return sorted(places + [pool.dice] * pool.clue_die_counts, key=lambda place: -faces[place])


def choices(faces: Faces, pool: Pool) -> dict[Result, tuple[int, ...]]:
    """Each result on offer, the best first, with the places of the dice that give it."""
    places = choosable(faces, pool)
    sixes = tuple(place for place in places if faces[place] == 6)
    if len(sixes) > 1 and not pool.lowest:
        return {"critical": sixes}
    offered: dict[Result, tuple[int, ...]] = {}
    for place in places:
        offered.setdefault(result_of_face(faces[place]), (place,))
    return offered or {"failure": ()}


def best_result(faces: Faces, pool: Pool) -> Result:
    return next(iter(choices(faces, pool)))


def dice_shown(faces: Faces, pool: Pool, result: Result | None = None) -> tuple[Face, ...]:
    """The dice, with those that give `result` marked."""
    counted = choices(faces, pool)[result] if result else ()

    def shown(place: int, face: int) -> Face:
        notes = ["Clue Die"] * (place == pool.dice)
        if place not in counted:
            return Face(6, face, "special" if notes else "spare", "".join(notes))
        notes.append(
            "critical" if result == "critical" else "lowest" if pool.lowest and not notes else "chosen"
        )
        return Face(6, face, "bad" if result == "failure" else "counted", ", ".join(notes))

    return tuple(shown(place, face) for place, face in enumerate(faces))


def explain(who: str, faces: Faces, pool: Pool, result: Result) -> tuple[Event, Event]:
    """The dice, and then what they decide."""
    consequence = RESULTS[result]
    rolled = Event(
        "roll", f"{who or 'The knight'} rolls {pool}.", dice_shown(faces, pool, result), rulings=pool.rulings
    )
    told = Event(
        "outcome",
        f"{consequence.title}: {consequence.told}",
        outcome=result,
        data={"tone": consequence.tone, "narrator": consequence.narrator},
    )
    return rolled, told
