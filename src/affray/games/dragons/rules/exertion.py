"""Steps 5 and 6: Techniques set the target number, and the dice give success, size and cost."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from affray import words
from affray.dice.faces import Faces
from affray.dice.weights import Distribution
from affray.errors import Illegal
from affray.games.dragons.rulings import Rulings
from affray.kit.events import Event, Face
from affray.kit.rulings import leaned_on

OUTCOMES = ("success", "failure")
MOST_NEEDED = 3
EFFORTS = {1: "mild", 2: "moderate", 3: "full"}


@dataclass(frozen=True, kw_only=True)
class Terms:
    """All that a roll depends on but the rulings. `effect` and `cost` are the sums of their modifiers."""

    dice: int
    technique: int
    vs: int
    need: int = 1
    effect: int = 0
    cost: int = 0
    automatic: bool = False

    @property
    def advantage(self) -> int:
        """1 if the actor has it, -1 if the defender has, and 0 if neither."""
        return (self.technique > self.vs) - (self.technique < self.vs)


class Reading(NamedTuple):
    success: bool
    effect: int
    cost: int

    @property
    def outcome(self) -> str:
        return "success" if self.success else "failure"


def show_dice(dice: int) -> str:
    return words.count(dice, "die", "dice")


def require_exertion(dice: int, rulings: Rulings) -> None:
    if dice > rulings.max_exertion:
        raise Illegal(
            f"An exertion of {show_dice(dice)} is too much: the most is {rulings.max_exertion}. "
            "Roll fewer, or raise the ruling max_exertion."
        )


def target_number(terms: Terms, rulings: Rulings) -> int:
    """The lowest face that is on target. An automatic result makes it 1 or 7."""
    if terms.automatic and rulings.edition == "power":
        if terms.advantage > 0 and terms.technique >= 2 * terms.vs:
            return 1
        if terms.advantage < 0 and 2 * terms.technique <= terms.vs:
            return 7
    return (5 if rulings.edition == "effect" else 4) - terms.advantage


def _result(hits: int, total: int, terms: Terms, rulings: Rulings) -> Reading:
    success = hits >= terms.need
    if rulings.edition == "effect":
        size = cost = total
    else:
        size, cost = hits, {"dice": terms.dice, "hits": hits, "sum": total}[rulings.power_cost]
    return Reading(
        success,
        max(0, size + terms.effect) if success else 0,
        max(0, cost + terms.cost) if success or rulings.cost_on_failure else 0,
    )


def reading(faces: Faces, terms: Terms, rulings: Rulings) -> Reading:
    target = target_number(terms, rulings)
    return _result(sum(face >= target for face in faces), sum(faces), terms, rulings)


def readings(terms: Terms, rulings: Rulings) -> Distribution[Reading]:
    """Every way that the dice can fall, counted by the dice on target and their sum."""
    target = target_number(terms, rulings)
    throws = {(0, 0): 1}
    for _ in range(terms.dice):
        before, throws = throws, {}
        for (hits, total), ways in before.items():
            for face in range(1, 7):
                throw = hits + (face >= target), total + face
                throws[throw] = throws.get(throw, 0) + ways
    weights: Counter[Reading] = Counter()
    for (hits, total), ways in throws.items():
        weights[_result(hits, total, terms, rulings)] += ways
    return Distribution(weights)


def show_terms(terms: Terms, rulings: Rulings) -> str:
    return f"{terms.dice}d6, Technique {terms.technique} against {terms.vs}: {_needs(terms, rulings)}"


def _needs(terms: Terms, rulings: Rulings) -> str:
    target = target_number(terms, rulings)
    if target in (1, 7):
        return "every die hits automatically" if target == 1 else "every die misses automatically"
    if not terms.need:
        return "an easy task, which needs no die on target"
    return f"needs {show_dice(terms.need)} at {target}+"


def explain(faces: Faces, terms: Terms, rulings: Rulings, about: tuple[str, ...] = ()) -> Event:
    """The dice, and the size and cost that they give."""
    target, read = target_number(terms, rulings), reading(faces, terms, rulings)
    hits = sum(face >= target for face in faces)
    dice = tuple(Face(6, face, "counted", "on target") if face >= target else Face(6, face) for face in faces)
    advantage = ("the defender has", "neither has", "the actor has")[terms.advantage + 1]
    size = f"{rulings.size_word} {read.effect}{_modified(terms.effect)}, " * read.success
    paid = read.success or rulings.cost_on_failure
    text = (
        f"Technique {terms.technique} against {terms.vs}, so {advantage} advantage: {_needs(terms, rulings)}. "
        f"{hits} on target; {size}cost {read.cost}{_modified(terms.cost) * paid}."
    )
    cited = {
        "edition": rulings.edition == "power",
        "cost_on_failure": not read.success,
        "power_cost": rulings.edition == "power" and paid,
        "max_exertion": terms.dice not in EFFORTS,
    }
    return Event(
        "roll",
        text,
        dice,
        rulings=leaned_on(rulings, *(key for key, mattered in cited.items() if mattered)),
        about=about,
        data={"target": target, "hits": hits, "effect": read.effect, "cost": read.cost},
    )


def _modified(amount: int) -> str:
    return f" (after {amount:+})" if amount else ""


def verdict(read: Reading, deed: str = "") -> Event:
    """The result alone, which gives away nobody's numbers."""
    text = f"{deed} {'succeeds' if read.success else 'fails'}." if deed else f"{read.outcome.capitalize()}."
    return Event("result", text, outcome=read.outcome, data={"tone": "good" if read.success else "bad"})
