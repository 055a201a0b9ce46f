"""Where the text of Age of Dragons is silent, lost or says two things, and what a house rule may replace."""

from dataclasses import dataclass
from typing import Annotated, Literal

from affray.kit.rulings import Rules, Ruling

MOST_DICE = 6
MOST_NEEDED = 3


@dataclass(frozen=True, kw_only=True)
class Rulings(Rules):
    edition: Annotated[
        Literal["effect", "power"],
        Ruling(
            "Which revision of the rules",
            {
                "effect": "Spheres near 50, targets 4/5/6, and a success is as big as the sum of the dice",
                "power": "Spheres near 5, targets 3/4/5, and a success is as big as the dice on target",
            },
            rivals=(),
        ),
    ] = "effect"
    cost_on_failure: Annotated[bool, Ruling("Whether an action that fails still costs Energy")] = True
    max_exertion: Annotated[int, Ruling("The most dice in one action", low=1, high=MOST_DICE, rivals=())] = 3
    power_cost: Annotated[
        Literal["dice", "hits", "sum"],
        Ruling(
            "What an action costs in the power edition, where the text is lost",
            {
                "dice": "the number of dice",
                "hits": "the number of dice on target",
                "sum": "the sum of the dice",
            },
        ),
    ] = "dice"

    @property
    def average(self) -> int:
        """An average dragon's Sphere."""
        return 50 if self.edition == "effect" else 5

    @property
    def size_word(self) -> str:
        """What this edition calls the size of a success."""
        return self.edition.capitalize()

    def advantage(self, technique: int, vs: int) -> int:
        """1 if the actor has it, -1 if the defender has, and 0 if neither."""
        return (technique > vs) - (technique < vs)

    def target_number(self, advantage: int) -> int:
        """The lowest face that is on target."""
        return (5 if self.edition == "effect" else 4) - advantage

    def size(self, hits: int, total: int) -> int:
        """The Effect or Power of a success, from the dice on target and the sum of them all."""
        return total if self.edition == "effect" else hits

    def cost(self, dice: int, hits: int, total: int) -> int:
        if self.edition == "effect":
            return total
        return {"dice": dice, "hits": hits, "sum": total}[self.power_cost]

    def after_loss(self, energy: int, loss: int) -> int:
        """Energy bounces off zero: -10 becomes 10."""
        return abs(energy - loss)

    def finishes(self, size: int, energy: int) -> bool:
        """Whether a Finisher that succeeds defeats a target who has so much Energy."""
        return size >= energy
