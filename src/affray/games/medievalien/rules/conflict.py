"""A Conflict: the pool, the die that is chosen, and what that die decides."""

from dataclasses import dataclass
from typing import Literal

from affray import limits
from affray.dice.faces import Faces
from affray.errors import TooLarge
from affray.games.medievalien.rulings import Result, Rulings
from affray.kit.references import Key
from affray.kit.rulings import leaned_on


@dataclass(frozen=True)
class Consequence:
    fatigue: Literal["rolled", "any", "none"]
    narrator: Literal["gm", "player"]


RESULTS: dict[Result, Consequence] = {
    "failure": Consequence("rolled", "gm"),
    "cost": Consequence("any", "player"),
    "clean": Consequence("none", "player"),
    "critical": Consequence("none", "player"),
}
"""From the worst to the best."""


def marks_for(result: Result, rulings: Rulings) -> int:
    """How much Fatigue a result brings."""
    return (
        max(0, rulings.fatigue_for_failure())
        if result == "failure"
        else int(RESULTS[result].fatigue != "none")
    )


@dataclass(frozen=True)
class Pool:
    """The dice as they are thrown. The Clue Die, if there is one, comes on top of `dice` and falls last."""

    dice: int
    lowest: bool = False
    clue_die: bool = False
    clue_die_counts: bool = False
    rulings: tuple[Key, ...] = ()

    @property
    def thrown(self) -> tuple[int, ...]:
        return (6,) * (self.dice + self.clue_die)

    def __str__(self) -> str:
        dice = f"{self.dice}d6{', taking the lowest' if self.lowest else ''}" if self.dice else "no dice"
        return dice + (", with the Clue Die" if self.clue_die else "")


def against_xeno(clues: int, lethality: int) -> int:
    """Each Clue is an Advantage, and each point of Lethality a Disadvantage."""
    return clues - lethality


def pool_of(size: int, rulings: Rulings, *, clue_die: bool = False) -> Pool:
    """The pool for a rating plus Advantages minus Disadvantages."""
    if not 2 - limits.D6 <= size <= limits.D6:
        raise TooLarge(f"That makes a pool of {size:,}; a roll takes at most {limits.D6} dice.")
    empty = {"lowest": (2 - size, True), "lower_of_two": (2, True), "one_die": (1, False), "fail": (0, False)}
    dice, lowest = (size, False) if size > 0 else empty[rulings.empty_pool]
    leaned = [key for key, used in (("empty_pool", size < 1), ("clue_die_in_pool", clue_die)) if used]
    counts = clue_die and rulings.clue_die_in_pool and dice > 0
    return Pool(dice, lowest, clue_die, counts, leaned_on(rulings, *leaned))


def choices(faces: Faces, pool: Pool, rulings: Rulings) -> dict[Result, tuple[int, ...]]:
    """Each result on offer, the best first, with the places of the dice that give it."""
    places = [min(range(pool.dice), key=faces.__getitem__)] if pool.lowest else list(range(pool.dice))
    places += [pool.dice] if pool.clue_die_counts else []
    sixes = tuple(place for place in places if faces[place] == 6)
    if len(sixes) > 1 and not pool.lowest:
        return {"critical": sixes}
    offered: dict[Result, tuple[int, ...]] = {}
    for place in sorted(places, key=lambda place: -faces[place]):
        offered.setdefault(rulings.result_of_face(faces[place]), (place,))
    return {result: offered[result] for result in reversed(RESULTS) if result in offered} or {"failure": ()}


def best_result(faces: Faces, pool: Pool, rulings: Rulings) -> Result:
    return next(iter(choices(faces, pool, rulings)))
