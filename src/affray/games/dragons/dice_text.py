"""A roll in words: what it needs, and what the dice came to."""

from affray import words
from affray.dice.faces import Faces
from affray.errors import Illegal
from affray.games.dragons.rules.exertion import (
    ALL_HIT,
    EFFORTS,
    NONE_HIT,
    Result,
    Terms,
    on_target,
    result,
    target_number,
)
from affray.games.dragons.rulings import Rulings
from affray.kit.events import Event, Face
from affray.kit.rulings import leaned_on


def show_dice(dice: int) -> str:
    return words.count(dice, "die", "dice")


def require_exertion(dice: int, rulings: Rulings) -> None:
    if dice > rulings.max_exertion:
        raise Illegal(
            f"An exertion of {show_dice(dice)} is too much: the most is {rulings.max_exertion}. "
            "Roll fewer, or change the ruling on the most dice in one action."
        )


def show_terms(terms: Terms, rulings: Rulings) -> str:
    return f"{terms.dice}d6, Technique {terms.technique} against {terms.vs}: {_needs(terms, rulings)}"


def _needs(terms: Terms, rulings: Rulings) -> str:
    target = target_number(terms, rulings)
    if target in (ALL_HIT, NONE_HIT):
        return "every die hits automatically" if target == ALL_HIT else "every die misses automatically"
    if not terms.need:
        return "an easy task, which needs no die on target"
    return f"needs {show_dice(terms.need)} at {target}+"


def explain(faces: Faces, terms: Terms, rulings: Rulings, about: tuple[str, ...] = ()) -> Event:
    """The dice, and the size and cost that they give."""
    target, read = target_number(terms, rulings), result(faces, terms, rulings)
    marked = list(zip(faces, on_target(faces, terms, rulings), strict=True))
    hits = sum(hit for _, hit in marked)
    dice = tuple(Face(6, face, "counted", "on target") if hit else Face(6, face) for face, hit in marked)
    advantage = ("the defender has", "neither has", "the actor has")[
        rulings.advantage(terms.technique, terms.vs) + 1
    ]
    size = f"{rulings.size_word} {read.effect}{_modified(terms.effect)}, " if read.success else ""
    paid = read.success or rulings.cost_on_failure
    text = (
        f"Technique {terms.technique} against {terms.vs}, so {advantage} advantage: {_needs(terms, rulings)}. "
        f"{hits} on target; {size}cost {read.cost}{_modified(terms.cost if paid else 0)}."
    )
    caption = f"{rulings.size_word} {read.effect}" if read.success else _needs(terms, rulings).capitalize()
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
        data={"target": target, "hits": hits, "effect": read.effect, "cost": read.cost, "caption": caption},
    )


def _modified(amount: int) -> str:
    return f" (after {amount:+})" if amount else ""


def verdict(read: Result, deed: str = "") -> Event:
    """The result alone, which gives away nobody's numbers."""
    text = f"{deed} {'succeeds' if read.success else 'fails'}." if deed else f"{read.outcome.capitalize()}."
    return Event("result", text, outcome=read.outcome, data={"tone": "good" if read.success else "bad"})


def show_parts(parts: list[tuple[str, int]]) -> str:
    """ "Soma 55, Combat Training +45"."""
    (name, base), *rest = parts
    return ", ".join([f"{name} {base}", *(f"{name} {amount:+}" for name, amount in rest)])
