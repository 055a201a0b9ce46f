"""Mobs, bosses and factions: dice that are lost in place of complications."""

from collections import Counter
from collections.abc import Sequence

from affray import words
from affray.dice.pools import read_labelled_pool, show_pool
from affray.errors import Malformed
from affray.games.dawn.rules.contest import Verdict
from affray.games.dawn.sheet import AVERAGE, counted
from affray.games.dawn.state import Table, changed
from affray.kit.events import Event
from affray.kit.moves import Step
from affray.kit.prompts import Option

MOB_SIZES = {"handful": 3, "room": 4, "crowd": 5, "small army": 6}
SIZE_OPTIONS = tuple(Option(size, hint=f"{dice} dice") for size, dice in MOB_SIZES.items())


def of_size(size: str, dice: Sequence[int]) -> tuple[int, ...]:
    """A mob of a named size, all of one die."""
    if len(dice) > 1 and len(dice) != MOB_SIZES[size]:
        raise Malformed(
            f"A mob of size {size} has {MOB_SIZES[size]} dice, not {len(dice)}. Give its size or its dice."
        )
    return tuple(dice) if len(dice) > 1 else (dice[0] if dice else AVERAGE,) * MOB_SIZES[size]


def read_group_dice(typed: object) -> tuple[int, ...]:
    """Dice such as "5d6", or a size and its die, such as "crowd d6"."""
    dice, labels = read_labelled_pool(typed)
    if size := next((size for size in MOB_SIZES if size.split()[-1] in map(words.fold, labels)), None):
        return of_size(size, dice)
    if not dice:
        raise Malformed(f"There are no dice in {words.quoted(typed)}. Write them as '5d6' or 'crowd d6'.")
    return dice


def lose_dice(table: Table, who: str, verdict: Verdict) -> Step[Table]:
    sheet = table.characters[who]
    left = table.rulings.dice_left(sheet.group_dice, verdict)
    lost = list((Counter(sheet.group_dice) - Counter(left)).elements())
    if not lost:
        return Step(table)
    said = f"{who} loses {'a ' if len(lost) == 1 else ''}{show_pool(lost)}"
    said += f" and has {show_pool(left)} left." if left else ", the last die."
    events = [Event("mob", said, about=(who,))]
    if not left:
        events.append(Event("out", f"{who} is beaten.", about=() if sheet.engaged else (who,)))
    return Step(changed(table, who, dice=counted(left, sheet.dice)), tuple(events))
