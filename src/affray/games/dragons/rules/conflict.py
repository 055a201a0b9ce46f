"""Steps 1, 2 and 9: who is in a conflict, on which side, and how it ends."""

from dataclasses import replace
from typing import Any

from affray import words
from affray.games.dragons.rules import modifiers
from affray.games.dragons.rules.energy import starting_energy, with_energy
from affray.games.dragons.sheet import SPHERE_OF, Character, ConflictType
from affray.games.dragons.state import Conflict, DragonsTable, Fate, Participant
from affray.kit.renaming import called_otherwise
from affray.kit.state import Outcome, with_sheet

MOST_CONDITIONS = 20
_USUAL_DEFEAT = {"physical": "Beaten down", "mental": "Outwitted", "soul": "Made to yield"}


def read_type(word: str) -> ConflictType:
    """A social conflict is fought with the soul."""
    return next((known for known in SPHERE_OF if known == word), "soul")


def with_conflict(table: DragonsTable, name: str, **changes: Any) -> DragonsTable:
    return replace(table, conflicts={**table.conflicts, name: replace(table.conflicts[name], **changes)})


def with_participant(table: DragonsTable, name: str, who: str, **changes: Any) -> DragonsTable:
    participants = table.conflicts[name].participants
    return with_conflict(
        table, name, participants={**participants, who: replace(participants[who], **changes)}
    )


def standing(conflict: Conflict) -> list[str]:
    return [who for who, part in conflict.participants.items() if not part.fate]


def sides_left(conflict: Conflict) -> list[str]:
    return list(dict.fromkeys(conflict.participants[who].side for who in standing(conflict)))


def rivals(conflict: Conflict, who: str) -> list[str]:
    side = conflict.participants[who].side
    return [other for other in standing(conflict) if conflict.participants[other].side != side]


def pools_in_use(table: DragonsTable, who: str) -> set[ConflictType]:
    return {conflict.type for conflict in table.conflicts.values() if who in standing(conflict)}


def participant(
    sheet: Character, conflict_type: ConflictType, side: str = "", defeat: str = ""
) -> Participant:
    return Participant(
        side=side or sheet.side or ("party" if sheet.party else "foes"),
        defeat=defeat or sheet.defeat or _USUAL_DEFEAT[conflict_type],
    )


def entered(table: DragonsTable, name: str, who: str, entrant: Participant) -> DragonsTable:
    """The pool starts full, unless another conflict of this type is drawing on it."""
    conflict, sheet = table.conflicts[name], table.characters[who]
    if conflict.type not in pools_in_use(table, who):
        table = with_energy(table, who, conflict.type, starting_energy(sheet, conflict.type))
    sides = dict.fromkeys(part.side for part in conflict.participants.values())
    side = next(iter(words.matches(entrant.side, sides)), entrant.side)
    return with_conflict(
        table,
        name,
        participants={**conflict.participants, who: replace(entrant, side=side)},
        fates={other: fate for other, fate in conflict.fates.items() if other != side},
    )


def gone(table: DragonsTable, name: str, who: str, fate: Fate) -> DragonsTable:
    """A side shares the fate of its last member. The defeated suffer their Defeat Condition."""
    table = with_participant(table, name, who, fate=fate, buffs={})
    conflict, sheet = table.conflicts[name], table.characters[who]
    part = conflict.participants[who]
    if part.side not in sides_left(conflict):
        table = with_conflict(table, name, fates={**conflict.fates, part.side: fate})
    if fate == "escaped":
        return table
    conditions = tuple(dict.fromkeys((*sheet.conditions, part.defeat)))[-MOST_CONDITIONS:]
    return with_sheet(table, who, replace(sheet, conditions=conditions))


def dropped(conflict: Conflict, who: str) -> Conflict:
    """The conflict as if someone had never been in it."""
    return called_otherwise(conflict, {who: None})


def pass_time(table: DragonsTable, name: str) -> DragonsTable:
    """An action uses up the GM's word on it, and one action of every short buff."""
    conflict = table.conflicts[name]
    participants = {
        who: replace(part, buffs=modifiers.aged(part.buffs)) if part.buffs else part
        for who, part in conflict.participants.items()
    }
    situation = modifiers.aged(conflict.situation)
    return with_conflict(
        table, name, participants=participants, situation=situation, favoured="", judgement=None
    )


def winner(conflict: Conflict) -> str | None:
    """The one side that remains, if it did more than see the others escape."""
    left = sides_left(conflict)
    return left[0] if len(left) == 1 and "defeated" in conflict.fates.values() else None


def outcome_of(conflict: Conflict) -> Outcome:
    if winner(conflict) == conflict.party_side:
        return "win"
    return "lose" if conflict.fates.get(conflict.party_side) == "defeated" else "draw"
