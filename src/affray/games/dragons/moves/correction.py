"""The GM puts a result right, in the game's words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from affray import limits, words
from affray.errors import Illegal
from affray.games.dragons.moves import course, fields
from affray.games.dragons.moves.gm import InConflict
from affray.games.dragons.rules.conflict import entered, sides_left
from affray.games.dragons.rules.energy import energy_of, with_energy
from affray.games.dragons.state import Conflict, DragonsTable
from affray.kit.correcting import PickedExchange, reopened
from affray.kit.events import Event
from affray.kit.moves import Step
from affray.kit.params import Flag, Given, Number, One
from affray.kit.prompts import Option
from affray.kit.references import Target, Words
from affray.kit.state import sheet_of, with_sheet


def _with_the_last(table: DragonsTable) -> DragonsTable:
    """The table as if the conflict that ended last were still under way."""
    if not table.last:
        return table
    name = words.fresh_name(table.last.name, table.conflicts)
    return replace(table, conflicts={**table.conflicts, name: table.last.in_play or table.last.conflict})


def _conflict(table: DragonsTable, given: Given) -> Conflict:
    return fields.conflict_in(_with_the_last(table), given)


def _conflicts(table: DragonsTable, given: Given) -> Sequence[Option]:
    whole = _with_the_last(table)
    options = fields.conflict_options(whole, whole.conflicts)
    return [each if each.value in table.conflicts else replace(each, hint="Over") for each in options]


def _first(table: DragonsTable, given: Given) -> str:
    """With several under way it has to be named."""
    return fields.conflict_name(_with_the_last(table), "") if len(table.conflicts) < 2 else ""


_CONFLICT = replace(
    fields.CONFLICT,
    options=_conflicts,
    fill=_first,
    when=lambda table, given: len(_conflicts(table, given)) > 1,
)


def _participants(table: DragonsTable, given: Given) -> list[str]:
    return list(_conflict(table, given).participants)


def _energy(table: DragonsTable, given: Given) -> int:
    return energy_of(sheet_of(table.characters, given["who"]), _conflict(table, given).type)


def _is_out(table: DragonsTable, given: Given) -> bool:
    part = _conflict(table, given).participants.get(given["who"])
    return bool(part and part.fate)


@dataclass(frozen=True, kw_only=True)
class Correct(InConflict):
    """Put a result right, even once it is over: set someone's Energy, or take back their defeat or Escape."""

    verb = "correct"
    corrects = True
    title = "Correct a result"

    conflict: Annotated[Words, _CONFLICT] = ""
    who: Annotated[Target, One("Who", _participants, noun="participant", required=True)] = ""
    energy: Annotated[int | None, Number("Their Energy", 0, limits.ENERGY, fill=_energy)] = None
    back: Annotated[bool, Flag("Still in the conflict after all", when=_is_out)] = False
    exchange: PickedExchange = None

    @classmethod
    def allow(cls, state: DragonsTable) -> None:
        super().allow(_with_the_last(state))

    def corrected(self) -> int:
        return self.exchange or 0

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        whole = _with_the_last(state)
        name = fields.conflict_name(whole, self.conflict)
        done, last = self._correct(whole, name), state.last
        corrected, events = done.state.conflicts[name], done.events
        table = replace(done.state, conflicts={**state.conflicts, name: corrected})
        if last and name not in state.conflicts:
            # It stays over unless somebody is back, and it was not the GM who ended it.
            if not (self.back and len(sides_left(last.conflict)) < 2):
                over = course.ended(name, corrected, last.outcome)
                return Step(replace(table, conflicts=state.conflicts, last=over), events)
            table, events = replace(table, last=None), (*events, reopened("It goes on.", goes_on=True))
        return Step(table, (*events, *course.announce(table, name)))

    def _correct(self, state: DragonsTable, name: str) -> Step[DragonsTable]:
        who, energy, events = self.who, self.energy or 0, []
        conflict, sheet = state.conflicts[name], state.characters[who]
        part, before = conflict.participants[who], energy_of(sheet, conflict.type)
        if self.back:
            spared = (each for each in sheet.conditions if (part.fate, each) != ("defeated", part.defeat))
            state = with_sheet(state, who, replace(sheet, conditions=tuple(spared)))
            state = entered(state, name, who, replace(part, fate=None))
            was = "was not defeated" if part.fate == "defeated" else "did not escape"
            said = f"The GM rules that {who} {was} after all."
            events.append(Event("correction", said, target=who, data={"withdraws": part.fate}))
        if energy != before:
            told = f"The GM corrects the Energy of {who}: {before} to {energy}."
            events.append(Event("correction", told, about=(who,)))
        if not events:
            raise Illegal(f"{who} has {before} Energy already. Give the figure that it should be.")
        return Step(with_energy(state, who, conflict.type, energy), tuple(events))
