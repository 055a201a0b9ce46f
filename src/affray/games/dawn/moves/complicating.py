"""Putting steps on a complication, taking them off and taking a mob's dice, each with what is said of it."""

from collections import Counter
from dataclasses import replace

from affray import limits, words
from affray.dice.pools import show_pool
from affray.errors import TooLarge
from affray.games.dawn.rules.complications import worsened
from affray.games.dawn.rules.contest import Verdict
from affray.games.dawn.rules.ladder import GONE, step_down
from affray.games.dawn.sheet import counted
from affray.games.dawn.state import DawnTable, changed
from affray.kit.events import Event
from affray.kit.moves import Step
from affray.kit.state import sheet_of


def with_die(table: DawnTable, who: str, name: str, die: int) -> DawnTable:
    held = {**table.characters[who].complications, name: die}
    if len(held) > limits.ITEMS:
        raise TooLarge(f"Nobody holds more than {limits.ITEMS} complications. Raise one that is there.")
    return changed(table, who, complications={key: size for key, size in held.items() if size != GONE})


def take_steps(table: DawnTable, who: str, name: str, steps: int) -> Step[DawnTable]:
    sheet = sheet_of(table.characters, who)
    name = next(iter(words.matches(name, sheet.complications)), name)
    before = sheet.complications.get(name, GONE)
    after = worsened(before, steps)
    said = f"{who}: {name} rises from d{before} to d{after}." if before else f"{who} takes {name} d{after}."
    return _told(
        table, with_die(table, who, name, after), who, Event("complication", said), "is out of the scene"
    )


def _told(before: DawnTable, after: DawnTable, who: str, event: Event, if_out: str = "") -> Step[DawnTable]:
    changes, sheet = after.changes_to(who, before), before.characters[who]
    if sheet.out or not after.characters[who].out:
        return Step(after, (replace(event, about=(who,), changes=changes),))
    out = Event("out", f"{who} {if_out}.", about=() if sheet.engaged else (who,), changes=changes[-1:])
    return Step(after, (replace(event, about=(who,), changes=changes[:-1]), out))


def ease(table: DawnTable, who: str, name: str, steps: int = 1) -> Step[DawnTable]:
    before = table.characters[who].complications[name]
    after = step_down(before, steps)
    said = f"{who}: {name} steps down from d{before} to d{after}." if after else f"{who} is rid of {name}."
    return _told(table, with_die(table, who, name, after), who, Event("complication", said))


def lose_dice(table: DawnTable, who: str, verdict: Verdict) -> Step[DawnTable]:
    sheet = table.characters[who]
    left = table.rulings.dice_left(sheet.group_dice, verdict)
    lost = list((Counter(sheet.group_dice) - Counter(left)).elements())
    if not lost:
        return Step(table)
    said = f"{who} loses {'a ' if len(lost) == 1 else ''}{show_pool(lost)}"
    said += f" and has {show_pool(left)} left." if left else ", the last die."
    return _told(
        table, changed(table, who, dice=counted(left, sheet.dice)), who, Event("mob", said), "is beaten"
    )
