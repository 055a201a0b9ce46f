"""What a knight is rolling for, which each step of the exchange hands on to the next."""

from dataclasses import dataclass
from typing import Annotated, Literal

from affray.games.medievalien.state import KnightsTable
from affray.kit.events import Event
from affray.kit.moves import Step
from affray.kit.references import Actor, Refers, Target, Trait, Who

Purpose = Literal["conflict", "attack", "defend", "tend"]


@dataclass(frozen=True, kw_only=True)
class Deed:
    """`who` is empty for a roll with no sheet. `target` is the foe attacked or the knight tended.

    `size` is the pool before the empty_pool ruling, and rests on the Lethality of `against`, if that names a
    Xeno. Fatigue comes from the attacks of `answered_by`, and from `attack` if one is declared already.
    `planned` is the Conflict's place in the hunt.
    """

    who: Actor = ""
    attribute: Trait = ""
    size: int
    purpose: Purpose = "conflict"
    target: Target = ""
    against: Who = ""
    answered_by: Who = ""
    attack: Annotated[str, Refers("trait", of="answered_by")] = ""
    planned: int | None = None
    reroll_granted: bool = False

    def holds(self) -> tuple[str, ...]:
        turn = ("the turn",) if self.answered_by and self.purpose != "defend" else ()
        target = (self.target,) if self.target and not turn else ()
        hunt = () if self.planned is None else ("the hunt's next Conflict",)
        return (self.who or "the GM's dice", *turn, *target, *hunt)


def after(events: tuple[Event, ...], step: Step[KnightsTable]) -> Step[KnightsTable]:
    """A step with some events in front of its own."""
    return Step(step.state, (*events, *step.events), step.then)
