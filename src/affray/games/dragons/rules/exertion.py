"""Steps 5 and 6: Techniques set the target number, and the dice give success, size and cost."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from affray.dice.faces import Faces
from affray.dice.weights import Distribution
from affray.games.dragons.rulings import Rulings

OUTCOMES = ("success", "failure")
EFFORTS = {1: "mild", 2: "moderate", 3: "full"}
ALL_HIT, NONE_HIT = 1, 7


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


class Result(NamedTuple):
    success: bool
    effect: int
    cost: int

    @property
    def outcome(self) -> str:
        return "success" if self.success else "failure"


def target_number(terms: Terms, rulings: Rulings) -> int:
    advantage = rulings.advantage(terms.technique, terms.vs)
    if terms.automatic and rulings.edition == "power":
        if advantage > 0 and terms.technique >= 2 * terms.vs:
            return ALL_HIT
        if advantage < 0 and 2 * terms.technique <= terms.vs:
            return NONE_HIT
    return rulings.target_number(advantage)


def on_target(faces: Faces, terms: Terms, rulings: Rulings) -> list[bool]:
    target = target_number(terms, rulings)
    return [face >= target for face in faces]


def _bare(hits: int, total: int, terms: Terms, rulings: Rulings) -> Result:
    return Result(hits >= terms.need, rulings.size(hits, total), rulings.cost(terms.dice, hits, total))


def modified(bare: Result, terms: Terms, rulings: Rulings) -> Result:
    """Modifiers add up, and size and cost stop at 0. A failure has no size."""
    return Result(
        bare.success,
        max(0, bare.effect + terms.effect) if bare.success else 0,
        max(0, bare.cost + terms.cost) if bare.success or rulings.cost_on_failure else 0,
    )


def result(faces: Faces, terms: Terms, rulings: Rulings) -> Result:
    return modified(_bare(sum(on_target(faces, terms, rulings)), sum(faces), terms, rulings), terms, rulings)


def bare_results(terms: Terms, rulings: Rulings) -> Distribution[Result]:
    """Every way that the dice can fall, before the modifiers to size and cost."""
    hits_by_face = list(enumerate(on_target((1, 2, 3, 4, 5, 6), terms, rulings), 1))
    throws = {(0, 0): 1}
    for _ in range(terms.dice):
        before, throws = throws, {}
        for (hits, total), ways in before.items():
            for face, hit in hits_by_face:
                throw = hits + hit, total + face
                throws[throw] = throws.get(throw, 0) + ways
    weights: Counter[Result] = Counter()
    for (hits, total), ways in throws.items():
        weights[_bare(hits, total, terms, rulings)] += ways
    return Distribution(weights)


def results(terms: Terms, rulings: Rulings) -> Distribution[Result]:
    return bare_results(terms, rulings).map(lambda bare: modified(bare, terms, rulings), order=())
