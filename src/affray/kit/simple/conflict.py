"""The table of a game that has one conflict at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self, TypeVar, get_type_hints

from affray import words
from affray.caching import per_class
from affray.errors import Illegal
from affray.kit.events import Event
from affray.kit.gauges import Gauge, Gauges, ailing
from affray.kit.moves import Step
from affray.kit.parts import declared, spelt
from affray.kit.references import Who
from affray.kit.state import Outcome, Sheet, State, sheet_of

T = TypeVar("T", bound=Sheet | State)

ENDINGS: Mapping[Outcome, str] = {
    "win": "The party wins.",
    "lose": "The party loses.",
    "draw": "It is a draw.",
}


@dataclass(frozen=True)
class Meter:
    """Annotates a number that the board draws as a bar, out `of` a number or of the field with that name.

    On a sheet, `good` says whether more of it is good for its holder, so that a phone can colour a change.
    """

    of: int | str
    good: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Conflict(State):
    """Fields with a Param are set by the scenario. The others begin each conflict at their defaults."""

    under_way: bool = False
    result: Outcome | None = None
    absent: tuple[Who, ...] = ()
    """Those who are at the table and take no part in this conflict."""

    def ending(self) -> Outcome | None:
        """How the conflict has ended for the party, or None while it goes on."""
        raise NotImplementedError(f"{type(self).__name__} needs a method ending(), which says who has won.")

    def acting(self) -> Sequence[str]:
        """Who may act now, all of one side. Unless a game says otherwise, any of the party."""
        return self.side(party=True)

    def side(self, *, party: bool) -> list[str]:
        """The party, or its foes, as far as they take part."""
        return [
            name
            for name, sheet in self.characters.items()
            if sheet.party == party and name not in self.absent
        ]

    def out(self) -> Sequence[str]:
        """Who is out of the fight, for the board and for each character's chance of that."""
        return ()

    def measures(self) -> Mapping[str, float]:
        """Numbers by name, such as the spells left. The toll has their averages at the conflict's end."""
        return {}

    def gauges_of(self, who: str) -> Gauges:
        sheet = self.characters[who]
        signs = {
            name: 1 if each.good else -1
            for name, each in meters(type(sheet)).items()
            if each.good is not None
        }
        figures = {
            label: Gauge(value, signs[name] * vars(sheet)[name] if name in signs else 0)
            for name, label, value in shown(sheet)
        }
        return {**figures, **ailing("Out", who in self.out())}

    def change(self, who: str, /, **parts: object) -> Self:
        """The table with other values on one character's sheet."""
        sheet = _copied(sheet_of(self.characters, who), parts)
        return _copied(self, {"characters": {**self.characters, who: sheet}})

    def begun(self, **terms: Any) -> Step[Self]:
        """A new conflict, with everyone at the table as they stand."""
        require_peace(self)
        kept = {each.name: vars(self)[each.name] for each in fields(State)}
        fresh = type(self)(**kept, **terms, under_way=True)
        if not fresh.side(party=True):
            raise Illegal("A conflict needs somebody in the party. Add a character with `join`.")
        if over := fresh.ending():
            raise Illegal(
                f"That conflict would be over at once. {self._told(over)} Add an opponent, or edit a sheet."
            )
        foes = words.series(fresh.side(party=False), most=4)
        title = f"A conflict with {foes}" if foes else "A conflict"
        return Step(fresh, (Event("scene", "The conflict begins.", data={"title": title}),))

    def overturned(self, outcome: Outcome) -> Self | None:
        return replace(self, result=outcome) if self.result else None

    def ended(self, result: Outcome) -> Step[Self]:
        told = Event("end", self._told(result), data={"result": result})
        return Step(replace(self, under_way=False, result=result), (told,))

    def _told(self, result: Outcome) -> str:
        if result not in ENDINGS:
            raise Illegal(
                f'{type(self).__name__}.ending() gives {result!r}. It must give "win", "lose", "draw" or None.'
            )
        return ENDINGS[result]


def _copied(record: T, changes: dict[str, Any]) -> T:
    """`replace`, at a fraction of the cost: a solver comes here for every reading of every roll."""
    kind, held = type(record), record.__dict__ | changes
    if len(held) != _plain_fields(kind):
        return replace(record, **changes)
    copy = object.__new__(kind)
    object.__setattr__(copy, "__dict__", held)
    return copy


@per_class
def _plain_fields(kind: type[Any]) -> int:
    """How many fields a record has, unless making one does more than set them."""
    return -1 if hasattr(kind, "__post_init__") else len(fields(kind))


def require_peace(state: Conflict) -> None:
    if state.under_way:
        raise Illegal("A conflict is under way. Finish it, or stop it with `end`.")


@per_class
def meters(record: type[Any]) -> Mapping[str, Meter]:
    hints = get_type_hints(record, include_extras=True)
    marks = ((name, mark) for name, hint in hints.items() for mark in getattr(hint, "__metadata__", ()))
    return {name: mark for name, mark in marks if isinstance(mark, Meter)}


def shown(record: Any) -> Iterator[tuple[str, str, str]]:
    """The name, label and value in words of each field that people see: those with a Param or a Meter."""
    params, held = declared(type(record)), vars(record)
    for name in held:
        if name in params:
            yield name, params[name].param.label, spelt(params[name], held[name])
        elif name in meters(type(record)):
            yield name, name.replace("_", " ").capitalize(), str(held[name])
