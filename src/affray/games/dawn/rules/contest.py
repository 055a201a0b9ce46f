"""Who wins when two rolls meet, and by how many steps."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from affray.games.dawn.rules.reading import Result
from affray.kit.references import Refers, Trait, Who

HEROIC = 5
"""The margin that makes a success heroic, and that costs the loser one more step."""

Contest = Literal["opposed", "test", "timed"]


@dataclass(frozen=True, kw_only=True)
class Side:
    """A pool as it is thrown, with a name for each die. `who` is empty if it is nobody's sheet."""

    who: Who = ""
    label: Annotated[str, Refers("character", of="who")]
    dice: tuple[int, ...]
    names: tuple[Trait, ...] = ()
    effect_steps: int = 0


class Verdict(NamedTuple):
    won: bool
    steps: int
    """Steps of complication for the loser."""

    @property
    def heroic(self) -> bool:
        return self.won and self.steps > 1

    @property
    def outcome(self) -> str:
        return "win" if self.won else "lose"


def judge(attack: Result, defence: Result, by_effect: bool) -> Verdict:
    """The higher total wins; then the larger effect die; then the defender."""
    margin = attack.total - defence.total
    won = margin > 0 or (margin == 0 and by_effect and attack.effect > defence.effect)
    return Verdict(won, 1 + abs(margin) // HEROIC)


def costs_the_loser(contest: Contest) -> bool:
    """A failure in a timed test costs beats, and no complication."""
    return contest != "timed"
