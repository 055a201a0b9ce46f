"""Who wins when two rolls meet, and by how many steps."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from affray import words
from affray.dice.faces import Faces
from affray.dice.pools import show_pool
from affray.games.dawn.rules.reading import Reading, dice_shown, read
from affray.games.dawn.rulings import Rulings
from affray.kit.events import Event
from affray.kit.rulings import leaned_on

HEROIC = 5
"""The margin that makes a success heroic, and that costs the loser one more step."""

Contest = Literal["opposed", "test", "timed"]


@dataclass(frozen=True, kw_only=True)
class Side:
    """A pool as it is thrown, with a name for each die. `who` is empty if it is nobody's sheet."""

    who: str = ""
    label: str
    dice: tuple[int, ...]
    names: tuple[str, ...] = ()
    effect_steps: int = 0

    def read(self, faces: Faces) -> Reading:
        return read(self.dice, faces, self.effect_steps)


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


def effect_breaks_ties(contest: Contest, rulings: Rulings) -> bool:
    return contest == "opposed" or (contest == "test" and rulings.test_tie == "effect")


def judge(attack: Reading, defence: Reading, by_effect: bool) -> Verdict:
    """The higher total wins; then the larger effect die; then the defender."""
    margin = attack.total - defence.total
    won = margin > 0 or (margin == 0 and by_effect and attack.effect > defence.effect)
    return Verdict(won, 1 + abs(margin) // HEROIC)


def explain_roll(side: Side, faces: Faces, *, player: bool, effect: bool = True) -> Event:
    reading = side.read(faces)
    parts = [f"total {reading.total}"]
    if effect:
        parts.append(f"effect d{reading.effect}" + " (stepped up)" * bool(side.effect_steps))
    if reading.hitches:
        ones = ("hitch", "hitches") if player else ("opportunity", "opportunities")
        parts.append(words.count(reading.hitches, *ones))
    return Event(
        "roll",
        f"{side.label} ({show_pool(side.dice) or 'no dice'}): {', '.join(parts)}.",
        dice_shown(side.dice, faces, player=player, effect=effect),
        about=(side.who,) if side.who else (),
    )


def explain_margin(attack: Reading, defence: Reading, contest: Contest, rulings: Rulings) -> Event:
    score = f"{attack.total} against {defence.total}"
    if attack.total != defence.total:
        return Event("margin", f"{score}: a margin of {abs(attack.total - defence.total)}.")
    mattered = contest == "test" and attack.effect > defence.effect
    if not effect_breaks_ties(contest, rulings):
        reason = "equal totals fail"
    elif attack.effect == defence.effect:
        reason = f"both effect dice are d{attack.effect}, so the defender has it"
    else:
        reason = f"the effect dice decide, d{attack.effect} against d{defence.effect}"
    return Event("margin", f"{score}: {reason}.", rulings=leaned_on(rulings, "test_tie") if mattered else ())
