"""The GM puts a result right, in the game's words."""

from dataclasses import dataclass, replace
from typing import Annotated

from affray import limits
from affray.errors import Illegal
from affray.games.dragons.moves import course, fields
from affray.games.dragons.moves.gm import InConflict
from affray.games.dragons.rules.conflict import entered
from affray.games.dragons.rules.energy import energy_of, with_energy
from affray.games.dragons.state import DragonsTable
from affray.kit.events import Event
from affray.kit.moves import Step
from affray.kit.params import Flag, Given, Number, One
from affray.kit.references import Target
from affray.kit.state import sheet_of, with_sheet


def _participants(table: DragonsTable, given: Given) -> list[str]:
    return list(fields.conflict_in(table, given).participants)


def _energy(table: DragonsTable, given: Given) -> int:
    return energy_of(sheet_of(table.characters, given["who"]), fields.conflict_in(table, given).type)


def _is_out(table: DragonsTable, given: Given) -> bool:
    part = fields.conflict_in(table, given).participants.get(given["who"])
    return bool(part and part.fate)


@dataclass(frozen=True, kw_only=True)
class Correct(InConflict):
    """Put a result right: set someone's Energy, or take back their defeat or Escape."""

    verb = "correct"
    corrects = True
    title = "Correct a result"

    who: Annotated[Target, One("Who", _participants, noun="participant", required=True)] = ""
    energy: Annotated[int | None, Number("Their Energy", 0, limits.ENERGY, fill=_energy)] = None
    back: Annotated[bool, Flag("Still in the conflict after all", when=_is_out)] = False

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        name, who, events = fields.conflict_name(state, self.conflict), self.who, []
        conflict, sheet, energy = state.conflicts[name], state.characters[who], self.energy or 0
        part, before = conflict.participants[who], energy_of(sheet, conflict.type)
        if self.back:
            spared = (each for each in sheet.conditions if (part.fate, each) != ("defeated", part.defeat))
            state = with_sheet(state, who, replace(sheet, conditions=tuple(spared)))
            state = entered(state, name, who, replace(part, fate=None))
            was = "was not defeated" if part.fate == "defeated" else "did not escape"
            events.append(Event("correction", f"The GM rules that {who} {was} after all."))
        if energy != before:
            told = f"The GM corrects the Energy of {who}: {before} to {energy}."
            events.append(Event("correction", told, about=(who,)))
        if not events:
            raise Illegal(f"{who} has {before} Energy already. Give the figure that it should be.")
        state = with_energy(state, who, conflict.type, energy)
        return Step(state, (*events, *course.announce(state, name)))
