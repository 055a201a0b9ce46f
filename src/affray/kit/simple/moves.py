"""The moves that a simple game gets for nothing."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from affray import limits, words
from affray.errors import Illegal
from affray.kit.cast_moves import Editing, Joining, Removing, add_fields, seat_numbered, starting_field
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Flag, Number
from affray.kit.parts import declared
from affray.kit.renaming import mentions
from affray.kit.simple.conflict import Conflict, require_peace
from affray.kit.state import Sheet


@dataclass(frozen=True, kw_only=True)
class End(Move[Conflict]):
    """Call the conflict off, as a draw."""

    verb = "end"
    title = "End the conflict"
    group = "scene"
    interrupts = True

    @classmethod
    def allow(cls, state: Conflict) -> None:
        if not state.under_way:
            raise Illegal("No conflict is under way.")

    def begin(self, state: Conflict) -> Step[Conflict]:
        return replace(state.ended("draw"), others=lambda exchange: None)


class Remove(Removing[Conflict]):
    """Take a character away from the table, with any roll that they are part of."""

    def release(self, state: Conflict) -> Step[Conflict]:
        return Step(state, others=lambda exchange: None if mentions(exchange, self.who) else exchange)


def usual_moves(table: type[Conflict], kind: type[Sheet], *, foes: bool) -> tuple[type[Move[Any]], ...]:
    terms = declared(table)

    class Start(Move[Conflict]):
        """Begin a conflict, with everyone at the table."""

        verb = "start"
        title = "Start a conflict"
        group = "scene"

        @classmethod
        def allow(cls, state: Conflict) -> None:
            require_peace(state)

        def begin(self, state: Conflict) -> Step[Conflict]:
            return state.begun(**{name: each.store(vars(self)[name]) for name, each in terms.items()})

    class Join(Joining[Conflict]):
        """Bring a character to the table, and into any conflict."""

        sheet = kind

    class Foe(Joining[Conflict]):
        """Add opponents, who join any conflict."""

        verb = "foe"
        title = "Add an opponent"
        open_to = "gm"
        sheet = kind

        count: Annotated[int, Number("How many", 1, limits.CHARACTERS, more=True)] = 1
        hidden: Annotated[bool, Flag("Hidden from the players")] = False

        def begin(self, state: Conflict) -> Step[Conflict]:
            foe = kind(**self.parts(), party=False, hidden=self.hidden).checked()
            state, names = seat_numbered(state, self.name, foe, self.count)
            return Step(state, (Event("cast", f"Against the party: {words.series(names)}.", about=names),))

    class Edit(Editing[Conflict]):
        """Change parts of a sheet. Whatever is not changed stays as it stands."""

        sheets = (kind,)

    add_fields(Start, {name: starting_field(each) for name, each in terms.items()})
    return Start, End, Join, *([Foe] if foes else []), Edit, Remove
