"""A Reading for people: its odds as bars, and a throw of it as events."""

import re
from collections.abc import Hashable, Iterator, Sequence
from enum import Enum
from typing import Any, get_args

from affray.dice.faces import Faces
from affray.dice.pools import show_pool
from affray.dice.weights import Distribution
from affray.kit.display import Bar, Bars, Tone
from affray.kit.events import Event, Face, Mark
from affray.kit.groups import Group, Thrown
from affray.kit.readings import Reading

_MOST_BARS, _LIKELIEST = 30, 11
_PLURAL = re.compile(r"(.*(?:ss|x|ch|sh))es|(.*[^aeiou])ies|(.*[^su])s")


def label(reading: object) -> str:
    """A reading in words. A named tuple may give its own, with `__str__`."""
    if isinstance(reading, Enum):
        return reading.name.replace("_", " ").capitalize()
    if isinstance(reading, bool):
        return "Success" if reading else "Failure"
    if not isinstance(reading, tuple) or type(reading).__str__ is not tuple.__str__:
        return str(reading)
    if not hasattr(reading, "_fields"):
        return ", ".join(map(label, reading))
    said = ", ".join(map(_field, reading._fields, reading))
    return said[:1].upper() + said[1:]


def _field(key: str, value: object) -> str:
    name = key.replace("_", " ")
    if isinstance(value, bool):
        return name if value else f"no {name}"
    if not (isinstance(value, int) and (plural := _PLURAL.fullmatch(name))):
        return f"{name} {label(value)}"
    return f"{value} {name if value != 1 else plural[1] or plural[3] or plural[2] + 'y'}"


def _tone(reading: object) -> Tone:
    """An Enum or a named tuple may say how good it is for whoever rolls, with a property `tone`."""
    if isinstance(reading, bool):
        return "good" if reading else "bad"
    return next((tone for tone in get_args(Tone) if tone == getattr(reading, "tone", None)), "plain")


def in_order(chances: Distribution[Any]) -> Distribution[Hashable]:
    weights = chances.weights
    if all(isinstance(each, Enum) for each in weights):
        return Distribution({each: weights[each] for each in type(next(iter(weights))) if each in weights})
    numbers = all(isinstance(each, int) for each in weights)
    return Distribution(dict(sorted(weights.items())) if numbers else weights)


def dice_of(reading: Reading[Any]) -> str:
    if len(reading.groups) == 1:
        return str(reading.groups[0])
    named = ", ".join(f"{group.name} {group}" for group in reading.groups if group.dice or group.plus)
    return named or show_pool(reading.dice)


def bars_of(reading: Reading[Any], title: str, thrown: tuple[Thrown, ...] = ()) -> Bars:
    """Numbers are drawn as a spread. Of very many other readings, only the likeliest are named."""
    weighed = reading.weighed(thrown)
    readings = in_order(weighed.chances)
    tones = {label(each): _tone(each) for each in readings}
    chances = readings.map(label, tones)
    shown = list(chances)
    if len(shown) > _MOST_BARS and not all(isinstance(each, int) for each in readings):
        shown = sorted(shown, key=lambda each: -chances.weights[each])[:_LIKELIEST]
    bars = [Bar(each, chances[each], tones[each]) for each in shown]
    if len(shown) < len(chances):
        bars.append(Bar("Anything else", chances.chance(lambda each: each not in shown), "quiet"))
    return Bars(f"{title}: {dice_of(reading)}", tuple(bars), weighed.note, weighed.method, weighed.error)


def verdict(read: object, what: str = "") -> Event:
    said = f"{what} {read}." if type(read) is int and what else f"{label(read)}."
    return Event("outcome", said, outcome=label(read), data={"tone": _tone(read)})


def flat_throw(dice: Faces, faces: Faces, who: str = "") -> Event:
    return Event(
        "roll", f"{show_pool(dice)} rolled.", tuple(map(Face, dice, faces)), about=(who,) * bool(who)
    )


def group_throws(
    groups: Sequence[Group], before: Sequence[Thrown], after: Sequence[Thrown], who: str = ""
) -> Iterator[Event]:
    """An event for each group that has had dice thrown in between."""
    for group, old, new in zip(groups, before, after, strict=True):
        dice = tuple(
            _face(group, size, faces[:end])
            for size, seen, faces in zip(group.dice, old, new, strict=True)
            for end in range(len(seen) + 1, len(faces) + 1)
        )
        if dice:
            how = f"{show_pool(die.size for die in dice)} thrown again" if any(old) else f"{group} rolled"
            total = "" if group.waiting(new) else _total(group.value(new))
            said = f"{group.name[:1].upper()}{group.name[1:]}: {how}{total}."
            yield Event("roll", said, dice, about=tuple(dict.fromkeys(filter(None, (who, group.who)))))


def _total(value: object) -> str:
    return f", for {label(value).lower()}" if type(value) is int or hasattr(value, "_fields") else ""


def _face(group: Group, size: int, faces: Faces) -> Face:
    """The last of a die's faces."""
    kind = group.kinds[size]
    mark: Mark = "replaced" if kind.replaces(faces) else "special" if kind.waits(faces) else "spare"
    return Face(size, faces[-1], mark, {"replaced": "rerolled", "special": "explodes"}.get(mark, ""))
