"""`affray roll` and `affray odds` for a game that gives no more than a function from numbers to a Reading."""

import inspect
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from affray.dice.faces import Faces
from affray.dice.pools import read_pool, show_pool
from affray.dice.sources import Dice
from affray.dice.weights import Distribution
from affray.kit.display import Bar, Bars, OddsSheet, Tone
from affray.kit.events import Event, Face
from affray.kit.params import Number, Param, Pool
from affray.kit.readings import Reading
from affray.kit.rulings import Rules, amend
from affray.kit.single_rolls import SingleRoll

_MOST_ROWS = 12


def label(reading: object) -> str:
    """A reading in words."""
    if isinstance(reading, Enum):
        return reading.name.replace("_", " ").capitalize()
    if isinstance(reading, bool):
        return "Success" if reading else "Failure"
    if isinstance(reading, tuple):
        names = getattr(reading, "_fields", [""] * len(reading))
        return ", ".join(f"{name} {label(item)}".strip() for name, item in zip(names, reading, strict=True))
    return str(reading)


def _tone(reading: object) -> Tone:
    return ("good" if reading else "bad") if isinstance(reading, bool) else "plain"


def _in_order(reading: Reading[Any]) -> Distribution[Hashable]:
    weights = reading.odds().weights
    if all(isinstance(each, Enum) for each in weights):
        return Distribution({each: weights[each] for each in type(next(iter(weights))) if each in weights})
    numbers = all(isinstance(each, int) for each in weights)
    return Distribution(dict(sorted(weights.items())) if numbers else weights)


def bars_of(reading: Reading[Any], title: str) -> Bars:
    bars = tuple(Bar(label(each), chance, _tone(each)) for each, chance in _in_order(reading).items())
    return Bars(f"{title}: {show_pool(reading.dice)}", bars)


def told(
    reading: Reading[Any], faces: Faces, what: str = "", about: tuple[str, ...] = ()
) -> tuple[Event, Event]:
    read, dice = reading.of(faces), tuple(map(Face, reading.dice, faces))
    verdict = f"{what} {read}." if type(read) is int and what else f"{label(read)}."
    return (
        Event("roll", f"{show_pool(reading.dice)} rolled.", dice, about=about),
        Event("outcome", verdict, outcome=label(read), data={"tone": _tone(read)}),
    )


@dataclass(frozen=True)
class _Rolled:
    reading: Reading[Any]
    faces: Faces

    @property
    def events(self) -> tuple[Event, ...]:
        return told(self.reading, self.faces)

    def to_json(self) -> dict[str, Any]:
        outcome, events = label(self.reading.of(self.faces)), [event.to_json() for event in self.events]
        return {"dice": self.reading.dice, "faces": self.faces, "outcome": outcome, "events": events}


@dataclass(frozen=True)
class _Odds:
    reading: Reading[Any]

    def charts(self) -> tuple[Bars, ...]:
        return (bars_of(self.reading, "One roll"),)

    def to_json(self) -> dict[str, Any]:
        outcomes = _in_order(self.reading)
        return {"dice": self.reading.dice, "outcomes": outcomes.map(label, map(label, outcomes)).to_json()}


def single_roll(dice: Callable[..., Reading[Any]]) -> SingleRoll:
    """A game's single roll. Each argument of `dice` is annotated with a Param, and the first is the pool.

    One named `rulings` is given the table's.
    """
    hints, signature = get_type_hints(dice, include_extras=True), inspect.signature(dice).parameters
    known: dict[str, Param] = {key: hints[key].__metadata__[0] for key in signature if key != "rulings"}
    (first, pool), *options = known.items()

    def reading(typed: object, rulings: Any, given: Mapping[str, object]) -> Reading[Any]:
        ruled = {"rulings": amend(Rules(), rulings, Path())} if "rulings" in signature else {}
        raw = {first: typed, **given}
        values = {key: known[key].read(value, known[key].offered(None, {})) for key, value in raw.items()}
        return dice(**{key: known[key].store(value) for key, value in values.items()}, **ruled)

    def roll(
        typed: object, *, seed: int | None = None, faces: object = None, rulings: Any = None, **given: object
    ) -> _Rolled:
        thrown = reading(typed, rulings, given)
        return _Rolled(thrown, Dice(seed).faces(thrown.dice, faces))

    def odds(typed: object, *, rulings: Any = None, **given: object) -> _Odds:
        return _Odds(reading(typed, rulings, given))

    def sheet(rulings: Rules) -> OddsSheet:
        pools = (
            range(pool.low, pool.high + 1)[:_MOST_ROWS] if isinstance(pool, Number) else pool.values(None, {})
        )
        rows = {str(each): _in_order(reading(each, rulings, {})) for each in pools or [example]}
        columns = tuple(dict.fromkeys(each for row in reversed(rows.values()) for each in row))
        chances = tuple(tuple(row.get(each, Fraction(0)) for each in columns) for row in rows.values())
        return OddsSheet("Chance", pool.label, "Result", tuple(rows), tuple(map(label, columns)), chances)

    if bare := [key for key in known if signature[key].default is inspect.Parameter.empty]:
        raise TypeError(
            f"Give the argument {bare[0]} of {dice.__name__} a default, as an example of its use."
        )
    example = pool.show(signature[first].default)
    return SingleRoll(Rules, pool, dict(options), roll, odds, sheet, {"pool": example})


def added_up(dice: Annotated[str, Pool("Dice to add up")] = "2d6") -> Reading[int]:
    """The single roll of a game that names none."""
    return Reading(read_pool(dice), sum)
