"""`affray roll` and `affray odds` for a game that gives no more than a function from numbers to a Reading."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from affray.dice.faces import Faces, read_faces, split_faces
from affray.dice.formulas import require_throwable
from affray.dice.pools import read_pool, show_pool
from affray.dice.sources import Dice
from affray.errors import Malformed
from affray.kit.display import Bars, OddsSheet
from affray.kit.events import Event
from affray.kit.groups import Group, Thrown
from affray.kit.notebook import ShownOdds
from affray.kit.params import Formula, Number, Param, Pool
from affray.kit.prompts import Option
from affray.kit.readings import Reading
from affray.kit.roll_words import bars_of, flat_throw, group_throws, in_order, label, verdict
from affray.kit.rulings import Rules, amend
from affray.kit.single_rolls import SingleRoll
from affray.words import count

_MOST_ROWS = 12
_HOW_TO_TYPE = (
    "Give the faces group by group, and the next face of a die that is thrown again right after it."
)


@dataclass(frozen=True)
class Rolled:
    """`reading` is what the dice came to, and `faces` has each die's faces in turn."""

    dice: Faces
    faces: Faces
    reading: Any
    events: tuple[Event, ...]

    def to_json(self) -> dict[str, Any]:
        events = [event.to_json() for event in self.events]
        return {"dice": self.dice, "faces": self.faces, "outcome": label(self.reading), "events": events}


def _rolled(reading: Reading[Any], source: Dice, typed: object) -> Rolled:
    groups = reading.groups
    if groups:
        thrown = [group.throw(source) for group in groups] if typed is None else _typed(groups, typed)
        read, told = (
            reading.of_groups(thrown),
            [*group_throws(groups, [*map(Group.unthrown, groups)], thrown)],
        )
    else:
        faces = source.faces(reading.dice, typed)
        read, told = reading.of(faces), [flat_throw(reading.dice, faces)]
    dice = [die for event in told for die in event.dice]
    sizes, faces = tuple(die.size for die in dice), tuple(die.face for die in dice)
    return Rolled(sizes, faces, read, (*told, verdict(read)))


def _typed(groups: Sequence[Group], typed: object) -> list[Thrown]:
    """Real dice, group by group. A die that is thrown again has its next face straight after its first."""
    left, thrown = split_faces(typed.replace("/", " ") if isinstance(typed, str) else typed), []
    for group in groups:
        own = []
        for size in group.dice:
            faces: Faces = ()
            while group.kinds[size].waits(faces):
                if not left:
                    why = f"shows {faces[-1]} and is thrown again" if faces else "has no face"
                    raise Malformed(f"A d{size} of {group.name} {why}. {_HOW_TO_TYPE}")
                faces += read_faces([left.pop(0)], [size])
            own.append(faces)
        thrown.append(tuple(own))
    if left:
        raise Malformed(f"That is {count(len(left), 'face')} too many. {_HOW_TO_TYPE}")
    return thrown


class Odds(ShownOdds):
    """`outcomes` has the chance of each reading, within `error`. `method` is "exact", "bounded" or "sampled"."""

    def __init__(self, reading: Reading[Any]) -> None:
        weighed, self._reading = reading.weighed(), reading
        self.outcomes, self.method, self.error = in_order(weighed.chances), weighed.method, weighed.error

    def charts(self) -> tuple[Bars, ...]:
        return (bars_of(self._reading, "One roll"),)

    def to_json(self) -> dict[str, Any]:
        outcomes = self.outcomes.map(label, map(label, self.outcomes)).to_json()
        said = {"error": self.error, "note": self._reading.weighed().note} if self.error else {}
        return {"dice": self._reading.dice, "outcomes": outcomes, "method": self.method, **said}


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
        made = dice(**{key: known[key].store(value) for key, value in values.items()}, **ruled)
        require_throwable(made.dice)
        return made

    def roll(
        typed: object, *, seed: int | None = None, faces: object = None, rulings: Any = None, **given: object
    ) -> Rolled:
        return _rolled(reading(typed, rulings, given), Dice(seed), faces)

    def odds(typed: object, *, rulings: Any = None, **given: object) -> Odds:
        return Odds(reading(typed, rulings, given))

    def sheet(rulings: Rules) -> OddsSheet:
        pools = (
            range(pool.low, pool.high + 1)[:_MOST_ROWS] if isinstance(pool, Number) else pool.values(None, {})
        )
        weighed = {str(each): reading(each, rulings, {}).weighed() for each in pools or [example]}
        rows = {name: in_order(each.chances) for name, each in weighed.items()}
        worst = max(weighed.values(), key=lambda each: each.error)
        columns = tuple(dict.fromkeys(each for row in reversed(rows.values()) for each in row))
        chances = tuple(tuple(row.get(each, Fraction(0)) for each in columns) for row in rows.values())
        named = tuple(map(label, columns))
        return OddsSheet(
            "Chance", pool.label, "Result", tuple(rows), named, chances, worst.note, worst.method
        )

    if bare := [key for key in known if signature[key].default is inspect.Parameter.empty]:
        raise TypeError(
            f"Give the argument {bare[0]} of {dice.__name__} a default, as an example of its use."
        )
    example = pool.show(signature[first].default)
    usual = {key: param.show(signature[key].default) for key, param in options}
    return SingleRoll(Rules, pool, dict(options), roll, odds, sheet, {"pool": example}, defaults=usual)


class _AnyDice(Pool):
    """A pool as the built-in games read it or, failing that, dice of any size with a modifier."""

    def read(self, raw: object, options: Sequence[Option] = ()) -> str:
        if isinstance(raw, str) and "d" in raw.lower():
            with suppress(Malformed):
                return Formula(self.label).read(raw)
        return show_pool(read_pool(super().read(raw)))


def added_up(dice: Annotated[str, _AnyDice("Dice to add up")] = "2d6") -> Reading[int]:
    """The single roll of a game that names none."""
    group = Group("dice", dice)
    return Reading([group] if group.plus else group.dice, sum)
