"""Who did what to whom, and what changed: the data that stands beside each sentence of a step."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from affray.kit.events import REASONING, Changed, Event
from affray.kit.references import actor_of, target_of
from affray.kit.state import State


def attributed(
    before: State, after: State, events: Sequence[Event], deed: object = None
) -> tuple[Event, ...]:
    """The events of a move or an exchange, with whatever its rules have left out.

    Its headline and its verdict get its actor and target. A change that no event has claimed goes to the last one
    that is about that character, so that nothing happens to anyone unsaid.
    """
    told = list(events)
    renames = any("renamed" in event.data for event in events)  # another name is no loss and no gain
    for change in () if renames else _unclaimed(before, after, events):
        own = [place for place, each in enumerate(told) if change.who in (each.target, *each.about)]
        general = [place for place, each in enumerate(told) if not (each.about or each.secret or each.target)]
        places = [place for place in own if told[place].kind not in REASONING] or general[:1] or own
        if places:
            told[places[-1]] = replace(told[places[-1]], changes=(*told[places[-1]].changes, change))
    actor, target = (actor_of(deed), target_of(deed)) if deed else ("", "")
    for place, event in enumerate(told):
        if event.kind == "action" or event.outcome:
            told[place] = replace(event, actor=event.actor or actor, target=event.target or target)
        elif changed := {each.who for each in event.changes}:
            sole = changed.pop() if len(changed) == 1 else ""
            told[place] = replace(event, actor=event.actor or actor, target=event.target or sole)
    return tuple(told)


def _unclaimed(before: State, after: State, events: Sequence[Event]) -> Iterator[Changed]:
    claimed = {(each.who, each.what): each.after for event in events for each in event.changes}
    for who in after.characters:
        for change in after.changes_to(who, before) if who in before.characters else ():
            if (said := claimed.get((who, change.what))) is None:
                yield change
            elif said != change.after:
                yield replace(change, before=said, tone="plain")
