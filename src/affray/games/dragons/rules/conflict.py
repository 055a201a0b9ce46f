"""The loop around the actions: who is in a conflict, who has the initiative, and how it ends."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from affray import words
from affray.errors import Illegal, TooLarge
from affray.games.dragons.rules import modifiers
from affray.games.dragons.rules.energy import energy_of, starting_energy, with_energy
from affray.games.dragons.state import (
    SPHERE_OF,
    Character,
    Conflict,
    ConflictType,
    Ended,
    Fate,
    Modifier,
    Modifiers,
    Participant,
    Table,
)
from affray.kit.events import Event
from affray.kit.game import Outcome, with_sheet
from affray.kit.moves import Step

MOST_CONFLICTS = 20
MOST_CONDITIONS = 20
_USUAL_DEFEAT = {"physical": "Beaten down", "mental": "Outwitted", "soul": "Made to yield"}


def read_type(word: str) -> ConflictType:
    """A social conflict is fought with the soul."""
    return next((known for known in SPHERE_OF if known == word), "soul")


def conflict_of(table: Table, name: str) -> Conflict:
    if name not in table.conflicts:
        raise Illegal("That conflict is not under way.")
    return table.conflicts[name]


def require_conflict(table: Table) -> None:
    if not table.conflicts:
        raise Illegal("No conflict is under way. The GM opens one with start.")


def with_conflict(table: Table, name: str, **changes: Any) -> Table:
    return replace(table, conflicts={**table.conflicts, name: replace(table.conflicts[name], **changes)})


def with_participant(table: Table, name: str, who: str, **changes: Any) -> Table:
    participants = table.conflicts[name].participants
    return with_conflict(
        table, name, participants={**participants, who: replace(participants[who], **changes)}
    )


def standing(conflict: Conflict) -> list[str]:
    return [who for who, part in conflict.participants.items() if not part.fate]


def rivals(conflict: Conflict, who: str) -> list[str]:
    side = conflict.participants[who].side
    return [other for other in standing(conflict) if conflict.participants[other].side != side]


def in_tie_order(table: Table, conflict: Conflict) -> list[str]:
    """Players' characters first, and then as listed."""
    return sorted(standing(conflict), key=lambda who: not table.characters[who].party)


def leaders(table: Table, conflict: Conflict) -> list[str]:
    """Those who share the highest Energy."""
    energies = {who: energy_of(table.characters[who], conflict.type) for who in in_tie_order(table, conflict)}
    highest = max(energies.values(), default=0)
    return [who for who, energy in energies.items() if energy == highest]


def initiative(table: Table, conflict: Conflict) -> str:
    tied = leaders(table, conflict)
    return conflict.favoured if conflict.favoured in tied else next(iter(tied), "")


def pools_in_use(table: Table, who: str) -> set[ConflictType]:
    return {conflict.type for conflict in table.conflicts.values() if who in standing(conflict)}


def participant(
    sheet: Character, conflict_type: ConflictType, side: str = "", defeat: str = ""
) -> Participant:
    return Participant(
        side=side or sheet.side or ("party" if sheet.party else "foes"),
        defeat=defeat or sheet.defeat or _USUAL_DEFEAT[conflict_type],
    )


def start(
    table: Table, title: str, conflict_type: ConflictType, entrants: Mapping[str, Participant]
) -> tuple[Step[Table], str]:
    """Steps 1 and 2. Also gives the name that the conflict goes by."""
    if len(table.conflicts) >= MOST_CONFLICTS:
        raise TooLarge(f"{MOST_CONFLICTS} conflicts at once is the limit. End one first.")
    if len({words.fold(entrant.side) for entrant in entrants.values()}) < 2:
        raise Illegal("A conflict needs two sides. Add an opponent, or put someone on another side.")
    name = words.fresh_name(title or conflict_type, table.conflicts)
    first = next((who for who in entrants if table.characters[who].party), next(iter(entrants)))
    table = replace(table, conflicts={**table.conflicts, name: Conflict(type=conflict_type, party_side="")})
    called = title if title == "social" else conflict_type
    events = [Event("scene", f"A {called} conflict begins, on {SPHERE_OF[conflict_type]} Energy.")]
    for who, entrant in entrants.items():
        entered = enter(table, name, who, entrant)
        table, events = entered.state, [*events, *entered.events]
    table = with_conflict(table, name, party_side=table.conflicts[name].participants[first].side)
    return Step(table, (*events, *announce(table, name))), name


def enter(table: Table, name: str, who: str, entrant: Participant) -> Step[Table]:
    """The pool starts full, unless another conflict of this type is drawing on it."""
    conflict, sheet = table.conflicts[name], table.characters[who]
    shared = conflict.type in pools_in_use(table, who)
    energy = energy_of(sheet, conflict.type) if shared else starting_energy(sheet, conflict.type)
    sides = dict.fromkeys(part.side for part in conflict.participants.values())
    side = next(iter(words.matches(entrant.side, sides)), entrant.side)
    table = with_conflict(
        with_energy(table, who, conflict.type, energy),
        name,
        participants={**conflict.participants, who: replace(entrant, side=side)},
        fates={other: fate for other, fate in conflict.fates.items() if other != side},
    )
    pool = f"{energy} Energy" + ", shared with another conflict" * shared
    told = f"{who} ({side}) enters with {pool}. Defeat Condition: {as_sentence(entrant.defeat)}"
    return Step(table, (Event("enter", told, about=(who,)),))


def as_sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


def put_out(table: Table, name: str, who: str, fate: Fate) -> Step[Table]:
    table = with_participant(table, name, who, fate=fate, buffs={})
    conflict, sheet = table.conflicts[name], table.characters[who]
    part = conflict.participants[who]
    if all(conflict.participants[other].side != part.side for other in standing(conflict)):
        table = with_conflict(table, name, fates={**conflict.fates, part.side: fate})
    if fate == "escaped":
        return Step(table, (Event(fate, f"{who} escapes, and is spared the Defeat Condition."),))
    conditions = tuple(dict.fromkeys((*sheet.conditions, part.defeat)))[-MOST_CONDITIONS:]
    table = with_sheet(table, who, replace(sheet, conditions=conditions))
    return Step(table, (Event(fate, f"{who} is defeated: {as_sentence(part.defeat)}"),))


def dropped(conflict: Conflict, who: str) -> Conflict:
    """The conflict as if someone had never been in it."""
    return replace(
        conflict,
        participants={other: part for other, part in conflict.participants.items() if other != who},
        favoured="" if conflict.favoured == who else conflict.favoured,
    )


def set_situation(table: Table, conflict: str, name: str, modifier: Modifier) -> Step[Table]:
    situation = table.conflicts[conflict].situation
    modifiers.require_room(situation)
    told = Event("modifier", f"{name} gives everyone {modifiers.describe(modifier, table.rulings)}.")
    return Step(with_conflict(table, conflict, situation=modifiers.added(situation, name, modifier)), (told,))


def pass_time(table: Table, name: str) -> Table:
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


def announce(table: Table, name: str) -> tuple[Event, ...]:
    """Step 3, if the conflict goes on."""
    if name not in table.conflicts:
        return ()
    who = initiative(table, table.conflicts[name])
    where = f" ({name})" * (len(table.conflicts) > 1)
    return (Event("initiative", f"{who} has the initiative{where}."),)


def settle(table: Table) -> Step[Table]:
    """Drop the modifiers that have run out and, for step 9, end each conflict that has one side left."""
    events: list[Event] = []
    for name, conflict in table.conflicts.items():
        sides = {conflict.participants[who].side for who in standing(conflict)}
        step = _wear_off(table, name) if len(sides) > 1 else end(table, name, outcome_of(conflict, sides))
        table, events = step.state, [*events, *step.events]
    return Step(table, tuple(events))


def _wear_off(table: Table, name: str) -> Step[Table]:
    def lasting(held: Modifiers) -> Modifiers:
        return {key: modifier for key, modifier in held.items() if modifier.actions_left != 0}

    conflict, events = table.conflicts[name], []
    for who, part in conflict.participants.items():
        if spent := [key for key, buff in part.buffs.items() if buff.actions_left == 0]:
            table = with_participant(table, name, who, buffs=lasting(part.buffs))
            events += [Event("modifier", f"{key} wears off {who}.", about=(who,)) for key in spent]
    if spent := [key for key, modifier in conflict.situation.items() if modifier.actions_left == 0]:
        table = with_conflict(table, name, situation=lasting(conflict.situation))
        events += [Event("modifier", f"{key} passes.") for key in spent]
    return Step(table, tuple(events))


def outcome_of(conflict: Conflict, remaining: set[str]) -> Outcome:
    if conflict.party_side in remaining:
        return "win" if "defeated" in conflict.fates.values() else "draw"
    return "lose" if conflict.fates.get(conflict.party_side) == "defeated" else "draw"


def end(table: Table, name: str, outcome: Outcome, how: str = "") -> Step[Table]:
    """Buffs and the situation end with the conflict."""
    conflict = table.conflicts[name]
    participants = {who: replace(part, buffs={}) for who, part in conflict.participants.items()}
    over = Conflict(type=conflict.type, party_side=conflict.party_side, participants=participants)
    how = how or f"Still standing: {words.series(standing(conflict)) or 'nobody'}."
    verdict = {"win": "The party wins", "lose": "The party loses", "draw": "It is a draw"}[outcome]
    where = f" ({name})" * (len(table.conflicts) > 1)
    running = {other: each for other, each in table.conflicts.items() if other != name}
    return Step(
        replace(table, conflicts=running, last=Ended(name=name, conflict=over, outcome=outcome)),
        (Event("end", f"The conflict is over{where}. {how} {verdict}.", data={"result": outcome}),),
    )
