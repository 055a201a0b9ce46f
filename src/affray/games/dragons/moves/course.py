"""The course of a conflict as it is told: its start, losses of Energy, who goes out, and its end."""

from collections.abc import Mapping
from dataclasses import replace

from affray import words
from affray.errors import Illegal, TooLarge
from affray.games.dragons.moves import modifier_text
from affray.games.dragons.rules import modifiers
from affray.games.dragons.rules.conflict import (
    entered,
    gone,
    outcome_of,
    pools_in_use,
    sides_left,
    standing,
    with_conflict,
    with_participant,
)
from affray.games.dragons.rules.energy import drained, energy_of
from affray.games.dragons.rules.initiative import initiative
from affray.games.dragons.sheet import SPHERE_OF, ConflictType, Modifier, Modifiers
from affray.games.dragons.state import Conflict, DragonsTable, Ended, Fate, Participant
from affray.kit.events import Changed, Event
from affray.kit.moves import Step
from affray.kit.state import Outcome

MOST_CONFLICTS = 20


def conflict_of(table: DragonsTable, name: str) -> Conflict:
    if name not in table.conflicts:
        raise Illegal("That conflict is not under way.")
    return table.conflicts[name]


def require_conflict(table: DragonsTable) -> None:
    if not table.conflicts:
        raise Illegal("No conflict is under way. The GM opens one with `start`.")


def as_sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


def start(
    table: DragonsTable, title: str, conflict_type: ConflictType, entrants: Mapping[str, Participant]
) -> tuple[Step[DragonsTable], str]:
    """Steps 1 and 2. Also gives the name that the conflict goes by."""
    if len(table.conflicts) >= MOST_CONFLICTS:
        raise TooLarge(f"{MOST_CONFLICTS} conflicts at once is the limit. End one first.")
    if len({words.fold(entrant.side) for entrant in entrants.values()}) < 2:
        raise Illegal("A conflict needs two sides. Add an opponent, or put someone on another side.")
    name = words.fresh_name(title or conflict_type, table.conflicts)
    first = next((who for who in entrants if table.characters[who].party), next(iter(entrants)))
    table = replace(table, conflicts={**table.conflicts, name: Conflict(type=conflict_type, party_side="")})
    called = title if title == "social" else conflict_type
    data = {"title": f"A {called} conflict: {words.series(entrants, most=4)}", "conflict": name}
    events = [Event("scene", f"A {called} conflict begins, on {SPHERE_OF[conflict_type]} Energy.", data=data)]
    for who, entrant in entrants.items():
        step = enter(table, name, who, entrant)
        table, events = step.state, [*events, *step.events]
    table = with_conflict(table, name, party_side=table.conflicts[name].participants[first].side)
    return Step(table, (*events, *announce(table, name))), name


def enter(table: DragonsTable, name: str, who: str, entrant: Participant) -> Step[DragonsTable]:
    pool = table.conflicts[name].type
    shared = ", shared with another conflict" if pool in pools_in_use(table, who) else ""
    table = entered(table, name, who, entrant)
    side, energy = table.conflicts[name].participants[who].side, energy_of(table.characters[who], pool)
    told = (
        f"{who} ({side}) enters with {energy} Energy{shared}. Defeat Condition: {as_sentence(entrant.defeat)}"
    )
    return Step(table, (Event("enter", told, about=(who,)),))


def lose_energy(
    table: DragonsTable, who: str, pool: ConflictType, loss: int, verb: str = "loses"
) -> Step[DragonsTable]:
    was, table = table, drained(table, who, pool, loss)
    before, after = (energy_of(each.characters[who], pool) for each in (was, table))
    which = f"{pool} " if len({each.type for each in table.conflicts.values()}) > 1 else ""
    bounced = loss > before and after > 0
    change = (
        f"{before} falls to {before - loss} and bounces to {after}" if bounced else f"{before} to {after}"
    )
    data = {"who": who, "pool": pool, "before": before, "loss": loss, "after": after, "bounced": bounced}
    # A bounce is a loss, though the figure may rise.
    changes = tuple(replace(each, tone="bad") for each in table.changes_to(who, was))
    said = f"{who} {verb} {loss} {which}Energy: {change}."
    return Step(table, (Event("energy", said, about=(who,), data=data, changes=changes),))


def put_out(table: DragonsTable, name: str, who: str, fate: Fate) -> Step[DragonsTable]:
    after, defeat = gone(table, name, who, fate), as_sentence(table.conflicts[name].participants[who].defeat)
    out = Changed(who, fate.capitalize(), "", "yes", "plain" if fate == "escaped" else "bad")
    told = Event(fate, f"{who} is defeated: {defeat}", changes=(out, *after.changes_to(who, table)))
    if fate == "escaped":
        return Step(after, (replace(told, text=f"{who} escapes, and is spared the Defeat Condition."),))
    if table.characters[who].hidden:
        suffers = Event(fate, f"{who} suffers: {defeat}", about=(who,))
        return Step(after, (replace(told, text=f"{who} is defeated."), suffers))
    return Step(after, (told,))


def set_situation(table: DragonsTable, conflict: str, name: str, modifier: Modifier) -> Step[DragonsTable]:
    situation = table.conflicts[conflict].situation
    modifiers.require_room(situation)
    told = Event("modifier", f"{name} gives everyone {modifier_text.describe(modifier, table.rulings)}.")
    return Step(with_conflict(table, conflict, situation=modifiers.added(situation, name, modifier)), (told,))


def _where(table: DragonsTable, name: str) -> str:
    return f" ({name})" if len(table.conflicts) > 1 else ""


def announce(table: DragonsTable, name: str) -> tuple[Event, ...]:
    """Step 3, if the conflict goes on."""
    if name not in table.conflicts:
        return ()
    who = initiative(table, table.conflicts[name])
    return (Event("initiative", f"{who} has the initiative{_where(table, name)}."),)


def settle(table: DragonsTable) -> Step[DragonsTable]:
    """Drop the modifiers that have run out and, for step 9, end each conflict that has one side left."""
    events: list[Event] = []
    for name, conflict in table.conflicts.items():
        goes_on = len(sides_left(conflict)) > 1
        step = _wear_off(table, name) if goes_on else end(table, name, outcome_of(conflict))
        table, events = step.state, [*events, *step.events]
    return Step(table, tuple(events))


def _wear_off(table: DragonsTable, name: str) -> Step[DragonsTable]:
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


def ended(name: str, conflict: Conflict, outcome: Outcome) -> Ended:
    """Buffs and the situation end with the conflict."""
    participants = {who: replace(part, buffs={}) for who, part in conflict.participants.items()}
    over = replace(conflict, participants=participants, situation={}, favoured="", judgement=None, refusals=0)
    return Ended(name=name, conflict=over, outcome=outcome, in_play=None if over == conflict else conflict)


def end(table: DragonsTable, name: str, outcome: Outcome, how: str = "") -> Step[DragonsTable]:
    conflict = table.conflicts[name]
    how = how or f"Still standing: {words.series(standing(conflict)) or 'nobody'}."
    verdict = {"win": "The party wins", "lose": "The party loses", "draw": "It is a draw"}[outcome]
    running = {other: each for other, each in table.conflicts.items() if other != name}
    return Step(
        replace(table, conflicts=running, last=ended(name, conflict, outcome)),
        (
            Event(
                "end",
                f"The conflict is over{_where(table, name)}. {how} {verdict}.",
                data={"result": outcome, "conflict": name},
            ),
        ),
    )
