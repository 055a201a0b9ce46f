"""The moves that start and end conflicts, bring people into and out of them, and let them recover."""

from dataclasses import dataclass, replace
from typing import Annotated, cast

from affray import words
from affray.errors import Illegal
from affray.games.dragons.moves import course, fields
from affray.games.dragons.moves.gm import InConflict, those_standing
from affray.games.dragons.rules import conflict as conflicts
from affray.games.dragons.sheet import SPHERE_OF
from affray.games.dragons.state import DragonsTable
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Given, Name, One, Some, Text
from affray.kit.prompts import Option
from affray.kit.references import Target, Who
from affray.kit.state import Outcome, with_sheet

_TYPES = (
    *(Option(name, name.capitalize(), sphere) for name, sphere in SPHERE_OF.items()),
    Option("social", "Social", SPHERE_OF["soul"]),
)


def _likely(table: DragonsTable, given: Given) -> tuple[str, ...]:
    """The party, and the foes who are readiest: unbeaten before beaten, and in view before hidden."""
    foes = {who: (bool(s.conditions), s.hidden) for who, s in table.characters.items() if not s.party}
    return tuple(who for who in table.characters if who not in foes or foes[who] == min(foes.values()))


@dataclass(frozen=True, kw_only=True)
class Start(Move[DragonsTable]):
    """Start a conflict, even while another is under way."""

    verb = "start"
    title = "Start a conflict"
    group = "scene"

    type: Annotated[str, One("Type", _TYPES, noun="type of conflict", required=True)] = "physical"
    who: Annotated[
        tuple[Who, ...],
        Some("Who takes part", fields.everyone, noun="character", required=True, fill=_likely),
    ] = ()
    party_defeat: Annotated[str, Text("The party's Defeat Condition, if not their sheets'")] = ""
    foes_defeat: Annotated[str, Text("The others' Defeat Condition, if not their sheets'")] = ""
    against: Annotated[
        tuple[Who, ...],
        Some("Who breaks ranks, as a side apart", fields.everyone, noun="character", more=True),
    ] = ()
    name: Annotated[str, Name("A name for it", more=True)] = ""

    @classmethod
    def allow(cls, state: DragonsTable) -> None:
        if len(state.characters) < 2:
            raise Illegal("A conflict needs two characters. Add some with `join` or `foe`.")

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        conflict_type = conflicts.read_type(self.type)
        entrants = {}
        for who in (*self.who, *self.against):
            sheet = state.characters[who]
            defeat = self.party_defeat if sheet.party else self.foes_defeat
            entrants[who] = conflicts.participant(
                sheet, conflict_type, "rivals" if who in self.against else "", defeat
            )
        return course.start(state, self.name or self.type, conflict_type, entrants)[0]


def _outsiders(table: DragonsTable, given: Given) -> list[str]:
    present = those_standing(table, given)
    return [who for who in table.characters if who not in present]


def _with_outsiders(table: DragonsTable) -> list[str]:
    return [name for name in table.conflicts if _outsiders(table, {"conflict": name})]


_OPEN_CONFLICT = replace(fields.CONFLICT, fill=lambda table, _: _with_outsiders(table)[-1])


def _sides(table: DragonsTable, given: Given) -> list[str]:
    return list(dict.fromkeys(part.side for part in fields.conflict_in(table, given).participants.values()))


def bring_in(
    table: DragonsTable, name: str, who: str, side: str = "", defeat: str = ""
) -> Step[DragonsTable]:
    conflict, sheet = table.conflicts[name], table.characters[who]
    side = side or sheet.side or (conflict.party_side if sheet.party else "")
    entered = course.enter(table, name, who, conflicts.participant(sheet, conflict.type, side, defeat))
    return Step(entered.state, (*entered.events, *course.announce(entered.state, name)))


@dataclass(frozen=True, kw_only=True)
class Enter(InConflict):
    """Bring someone who is at the table into a conflict, on any side."""

    verb = "enter"
    title = "Enter the conflict"

    conflict: Annotated[str, _OPEN_CONFLICT] = ""
    who: Annotated[Target, One("Who", _outsiders, noun="character outside the conflict", required=True)] = ""
    side: Annotated[str, One("Side", _sides, write_in=True)] = ""
    defeat: Annotated[str, Text("Defeat Condition")] = ""

    @classmethod
    def allow(cls, state: DragonsTable) -> None:
        super().allow(state)
        if not _with_outsiders(state):
            raise Illegal("Everyone is in the conflict already. Add someone with `join` or `foe`.")

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        return bring_in(state, fields.conflict_name(state, self.conflict), self.who, self.side, self.defeat)


_FATES = (
    Option("excused", "Excused", "as if never in it"),
    Option("defeated", "Defeated", "yields, and suffers the Defeat Condition"),
    Option("escaped", "Escaped", "is let go"),
)


@dataclass(frozen=True, kw_only=True)
class Withdraw(InConflict):
    """Take someone out of a conflict without a roll. They stay at the table."""

    verb = "withdraw"
    title = "Withdraw someone"
    interrupts = True

    who: Annotated[Target, One("Who", those_standing, noun="participant", required=True)] = ""
    how: Annotated[str, One("How", _FATES, noun="way out", required=True)] = "excused"

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        name = fields.conflict_name(state, self.conflict)
        if self.how != "excused":
            return course.put_out(state, name, self.who, "defeated" if self.how == "defeated" else "escaped")
        left = {**state.conflicts, name: conflicts.dropped(state.conflicts[name], self.who)}
        return Step(replace(state, conflicts=left), (Event("scene", f"{self.who} is out of the conflict."),))


_RESULTS = (Option("draw", "A draw"), Option("win", "The party wins"), Option("lose", "The party loses"))


@dataclass(frozen=True, kw_only=True)
class End(InConflict):
    """End a conflict because the table agrees to. Nobody more suffers a Defeat Condition."""

    verb = "end"
    title = "End the conflict"
    interrupts = True

    result: Annotated[str, One("Result", _RESULTS, required=True)] = "draw"

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        name = fields.conflict_name(state, self.conflict)
        return course.end(state, name, cast("Outcome", self.result), "The table agrees to stop.")


def _worn(table: DragonsTable, given: Given) -> tuple[str, ...]:
    return tuple(
        who
        for who, sheet in table.characters.items()
        if sheet.conditions or sheet.energy.keys() - conflicts.pools_in_use(table, who)
    )


def _worn_party(table: DragonsTable, given: Given) -> tuple[str, ...]:
    worn = _worn(table, given)
    return tuple(who for who in worn if table.characters[who].party) or worn


@dataclass(frozen=True, kw_only=True)
class Recover(Move[DragonsTable]):
    """Shake off Defeat Conditions, and refill every pool that no conflict is drawing on."""

    verb = "recover"
    title = "Recover"
    group = "recover"

    who: Annotated[
        tuple[Who, ...], Some("Who", _worn, noun="character in need of rest", required=True, fill=_worn_party)
    ] = ()

    @classmethod
    def allow(cls, state: DragonsTable) -> None:
        if not _worn(state, {}):
            raise Illegal("Nobody has anything to recover from. Energy does not return during its conflict.")

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        events = []
        for who in self.who:
            sheet, in_use = state.characters[who], conflicts.pools_in_use(state, who)
            energy = {pool: left for pool, left in sheet.energy.items() if pool in in_use}
            state = with_sheet(state, who, replace(sheet, energy=energy, conditions=()))
            freed = f", and is free of: {words.series(sheet.conditions)}" if sheet.conditions else ""
            events.append(Event("recover", course.as_sentence(f"{who} recovers{freed}"), about=(who,)))
        return Step(state, tuple(events))
