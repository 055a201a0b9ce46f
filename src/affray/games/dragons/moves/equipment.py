"""The GM's moves for Birthrights, equipment and the situation."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any

from affray import limits
from affray.errors import Illegal
from affray.games.dragons.moves import fields, modifier_text
from affray.games.dragons.moves.course import set_situation
from affray.games.dragons.moves.gm import InConflict
from affray.games.dragons.rules import modifiers
from affray.games.dragons.rules.conflict import standing, with_conflict, with_participant
from affray.games.dragons.sheet import SPHERE_OF, Modifier, Modifiers
from affray.games.dragons.state import DragonsTable
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Given, Name, Number, One
from affray.kit.prompts import Option
from affray.kit.references import Target
from affray.kit.state import with_sheet

_NAME = Name("What it is called", required=True)
_AMOUNT = Number("By how much", -limits.ENERGY, limits.ENERGY, required=True)


def _modifier(**parts: Any) -> Modifier:
    modifier = Modifier(**parts)
    modifiers.require_sense(modifier)
    return modifier


@dataclass(frozen=True, kw_only=True)
class Equip(Move[DragonsTable]):
    """Put a lasting modifier on a sheet: armour, a weapon, a Birthright."""

    verb = "equip"
    title = "Equipment or Birthright"
    group = "cast"

    who: Annotated[Target, fields.CHARACTER] = ""
    name: Annotated[str, _NAME] = ""
    stat: Annotated[str, fields.stat_field("technique", "effect", "cost", "need", "arete", "energy")] = (
        "technique"
    )
    edge: Annotated[str, fields.edge_field("who")] = ""
    amount: Annotated[int | None, _AMOUNT] = None
    on: Annotated[str, One("When", fields.WAYS, required=True)] = "outgoing"
    action: Annotated[str, fields.ACTION] = ""
    theme: Annotated[str, fields.THEME] = ""
    conflict: Annotated[
        str,
        fields.Term(
            "In this type of conflict", [Option(each, each.capitalize()) for each in SPHERE_OF], more=True
        ),
    ] = ""

    @classmethod
    def allow(cls, state: DragonsTable) -> None:
        fields.require_somebody(state)

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        parts = {key: value for key, value in vars(self).items() if key not in ("who", "name", "edge")}
        sheet, modifier = state.characters[self.who], _modifier(**parts, skill=self.edge)
        modifiers.require_room(sheet.modifiers)
        sheet = replace(sheet, modifiers=modifiers.added(sheet.modifiers, self.name, modifier))
        told = f"{self.name} gives {self.who} {modifier_text.describe(modifier, state.rulings)}."
        return Step(with_sheet(state, self.who, sheet), (Event("modifier", told, about=(self.who,)),))


@dataclass(frozen=True, kw_only=True)
class Situation(InConflict):
    """Put a modifier on everyone's actions in a conflict: rain, darkness, a narrow cave."""

    verb = "situation"
    title = "Set the situation"

    name: Annotated[str, _NAME] = ""
    stat: Annotated[str, fields.stat_field("technique", "effect", "cost", "need")] = "technique"
    amount: Annotated[int | None, _AMOUNT] = None
    action: Annotated[str, fields.ACTION] = ""
    theme: Annotated[str, fields.THEME] = ""
    lasts: Annotated[int | None, fields.LASTS] = None

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        name = fields.conflict_name(state, self.conflict)
        modifier = _modifier(
            stat=self.stat, amount=self.amount, action=self.action, theme=self.theme, actions_left=self.lasts
        )
        return set_situation(state, name, self.name, modifier)


@dataclass(frozen=True)
class _Held:
    """A modifier where it lies. `put` gives the table with other modifiers in that place."""

    name: str
    holder: str
    among: Modifiers
    put: Callable[[Modifiers], DragonsTable]


def _all_held(table: DragonsTable) -> dict[str, _Held]:
    def on_sheet(who: str) -> Callable[[Modifiers], DragonsTable]:
        return lambda held: with_sheet(table, who, replace(table.characters[who], modifiers=held))

    def in_conflict(name: str, who: str = "") -> Callable[[Modifiers], DragonsTable]:
        if who:
            return lambda held: with_participant(table, name, who, buffs=held)
        return lambda held: with_conflict(table, name, situation=held)

    places = [(who, sheet.modifiers, on_sheet(who)) for who, sheet in table.characters.items()]
    for name, conflict in table.conflicts.items():
        places.append(("", conflict.situation, in_conflict(name)))
        places += [
            (who, conflict.participants[who].buffs, in_conflict(name, who)) for who in standing(conflict)
        ]
    found: dict[str, _Held] = {}
    for holder, among, put in places:
        for name in among:
            label = f"{name} on {holder or 'everyone'}"
            found[f"{label} ({len(found)})" if label in found else label] = _Held(name, holder, among, put)
    return found


def _held_options(table: DragonsTable, given: Given) -> list[Option]:
    return [
        Option(label, hint=modifier_text.describe(held.among[held.name], table.rulings))
        for label, held in _all_held(table).items()
    ]


@dataclass(frozen=True, kw_only=True)
class Lift(Move[DragonsTable]):
    """Take a modifier away: equipment, a buff, a debuff or the situation."""

    verb = "lift"
    title = "Lift a modifier"
    group = "scene"

    what: Annotated[str, One("Which modifier", _held_options, noun="modifier", required=True)] = ""

    @classmethod
    def allow(cls, state: DragonsTable) -> None:
        if not _all_held(state):
            raise Illegal("There is no modifier to lift.")

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        held = _all_held(state)[self.what]
        lifted = Event(
            "modifier", f"{held.name} is lifted from {held.holder or 'everyone'}.", about=(held.holder,)
        )
        return Step(held.put(modifiers.without(held.among, held.name)), (lifted,))
