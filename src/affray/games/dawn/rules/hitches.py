"""A player's 1 is a hitch: a CP, and a step of complication."""

from affray import words
from affray.games.dawn.rulings import Rulings
from affray.kit.events import Event
from affray.kit.rulings import leaned_on


def hitch_cp(hitches: int, rulings: Rulings) -> int:
    return hitches if rulings.hitch_cp == "each" else min(hitches, 1)


def hitch_steps(hitches: int, rulings: Rulings) -> int:
    return hitches if rulings.hitch_steps == "each" else min(hitches, 1)


def explain_hitches(who: str, hitches: int, rulings: Rulings) -> Event:
    steps = words.count(hitch_steps(hitches, rulings), "step")
    return Event(
        "hitch",
        f"{who} gets {hitch_cp(hitches, rulings)} CP and {steps} of complication "
        f"for {words.count(hitches, 'hitch', 'hitches')}.",
        rulings=leaned_on(rulings, "hitch_cp", "hitch_steps") if hitches > 1 else (),
    )
