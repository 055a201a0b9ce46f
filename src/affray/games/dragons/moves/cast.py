"""The moves that bring characters to the table, change their sheets and take them away."""

from dataclasses import dataclass, replace
from typing import Annotated

from affray import limits
from affray.games.dragons.moves.scene import bring_in
from affray.games.dragons.sheet import SPHERES, Character
from affray.games.dragons.state import DragonsTable
from affray.kit.cast_moves import Editing, Joining, Removing, seat_numbered
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Flag, Name, Number, One
from affray.kit.parts import declared
from affray.kit.prompts import Option
from affray.kit.state import require_new

_STAY_OUT = "none"
_IMPROVISED = "Instinct"


def _average(table: DragonsTable) -> dict[str, int]:
    return dict.fromkeys(SPHERES, table.rulings.average)


_HIDDEN = Flag("Hidden from the players", gm=True)
_ENTERS = One(
    "Enters the conflict",
    lambda table, _: [*table.conflicts, Option(_STAY_OUT, "Stays out")],
    noun="conflict",
    when=lambda table, _: bool(table.conflicts),
    fill=lambda table, given: _STAY_OUT if given["hidden"] else next(iter(table.conflicts)),
)


def _seat(table: DragonsTable, name: str, sheet: Character, enters: str) -> Step[DragonsTable]:
    table, (name,) = seat_numbered(table, name, sheet)
    joined = Event("cast", f"{name} joins the table: {sheet}.", about=(name,))
    entered = bring_in(table, enters, name) if enters in table.conflicts else Step(table)
    return Step(entered.state, (joined, *entered.events))


class Join(Joining[DragonsTable]):
    """Bring a character to the table, and into the conflict if one is under way."""

    sheet = Character

    npc: Annotated[bool, Flag("The GM plays this one", gm=True)] = False
    hidden: Annotated[bool, replace(_HIDDEN, when=lambda _, given: given["npc"])] = False
    enters: Annotated[str, _ENTERS] = ""

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        if not self.npc:
            require_new(state, self.name)
        sheet = Character(**self.parts(), party=not self.npc, hidden=self.hidden).completed(_average(state))
        return _seat(state, self.name, sheet, self.enters)


@dataclass(frozen=True, kw_only=True)
class Foe(Move[DragonsTable]):
    """Improvise an opponent from two numbers: one rating for every Sphere, and one Arete."""

    verb = "foe"
    title = "Improvise an opponent"
    group = "cast"

    name: Annotated[str, Name("Name", required=True)]
    sphere: Annotated[
        int | None, Number("Each Sphere", 0, limits.ENERGY, fill=lambda table, _: table.rulings.average)
    ] = None
    arete: Annotated[int, Number("Arete, in attack and defence", 0, limits.ENERGY)] = 0
    count: Annotated[int, Number("How many", 1, limits.CHARACTERS)] = 1
    defeat: Annotated[str, declared(Character)["defeat"].param] = ""
    side: Annotated[str, declared(Character)["side"].param] = ""
    hidden: Annotated[bool, _HIDDEN] = False
    enters: Annotated[str, _ENTERS] = ""

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        spheres = dict.fromkeys(SPHERES, self.sphere or 0)
        sheet = Character(
            party=False, hidden=self.hidden, spheres=spheres, defeat=self.defeat, side=self.side
        )
        if self.arete:
            edge = _IMPROVISED
            sheet = replace(
                sheet, lifepaths={edge: self.arete}, skills={edge: edge}, attack=edge, defence=edge
            )
        events: list[Event] = []
        for _ in range(self.count):
            seated = _seat(state, self.name, sheet, self.enters)
            state = seated.state
            events = [*(event for event in events if event.kind != "initiative"), *seated.events]
        return Step(state, tuple(events))


class EditSheet(Editing[DragonsTable]):
    """Change parts of a sheet. A part given is replaced; Energy in a conflict stays as it is."""

    sheets = (Character,)


class Remove(Removing[DragonsTable]):
    """Take a character away from the table, and out of every conflict."""
