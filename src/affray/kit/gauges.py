"""How a character stands, in a few figures, and which of them a step has changed."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from affray.kit.events import Changed


class Gauge(NamedTuple):
    """A figure as it is `shown`. The higher its `worth` the better for its holder, and an absent one is worth 0."""

    shown: str
    worth: int = 0


Gauges = Mapping[str, Gauge]


def points(number: int, sign: Literal[1, -1] = 1) -> Gauge:
    return Gauge(str(number), sign * number)


def ailing(what: str, suffers: object) -> Gauges:
    """A state that is bad to be in, such as being out."""
    return {what: Gauge("yes", -1)} if suffers else {}


def compared(who: str, old: Gauges, new: Gauges) -> tuple[Changed, ...]:
    changes = []
    for what in {**old, **new}:
        was, now = old.get(what, Gauge("")), new.get(what, Gauge(""))
        if was.shown != now.shown:
            gain = now.worth - was.worth
            changes.append(
                Changed(who, what, was.shown, now.shown, "good" if gain > 0 else "bad" if gain else "plain")
            )
    return tuple(changes)
