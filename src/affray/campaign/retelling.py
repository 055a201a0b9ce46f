"""After an undo, a later exchange that would have been told otherwise is retold whole."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import takewhile

from affray.campaign.entries import RESTATED, TOUCHES, Entry, Told, restated
from affray.campaign.seats import shown_to_players
from affray.campaign.snapshots import take
from affray.campaign.undo import Replay, today
from affray.engine.sight import strings
from affray.kit.events import Event

_PREFACES = ("real", "title", "note")
"""The kinds of event that the referee puts before those of the rules."""


def restatements(
    later: Sequence[tuple[Replay, Replay]], since: Sequence[Entry]
) -> tuple[list[Told], list[Told]]:
    """For the GM and for the players, an event that holds each such exchange's new lines."""
    current = {entry.number: entry for entry in restated(since)}
    told: dict[int, Sequence[Told]] = {}
    shown: dict[int, Sequence[Told]] = {}
    for was, instead in later:
        # Both are put in today's words, so that no new wording alone rewrites an old game.
        if was is not instead and _events(was) != _events(instead):
            told[was.entry.number], shown[was.entry.number] = _retold(instead)
    return (
        list(_announced(told, {n: current[n].told for n in told}, current)),
        list(_announced(shown, {n: current[n].shown for n in shown}, current)),
    )


def _events(replay: Replay) -> tuple[Event, ...] | None:
    return today(replay).events if replay.events is None else replay.events


def _retold(replay: Replay) -> tuple[Sequence[Told], Sequence[Told]]:
    entry, before, events = replay.entry, replay.before.position, replay.events
    if events is None:
        return entry.told, entry.shown
    if replay.refused:
        return (), ()
    # Players have read these words once, and to mask them now would tell them that they were a secret.
    sent = [text for text in strings(entry.command) if any(text in each["text"] for each in entry.shown)]
    again = partial(take, before, entry.command, entry.exchange)
    seen = shown_to_players(before, replay.after.position, events, again, sent) if entry.shown else []
    return _within(entry.told, [event.to_json() for event in events]), _within(entry.shown, seen)


def _within(logged: Sequence[Told], ruled: Sequence[Told]) -> list[Told]:
    preface = takewhile(lambda event: event["kind"] in _PREFACES, logged)
    return [*preface, *ruled, *(event for event in logged if event["kind"] == TOUCHES)]


def _announced(
    retold: Mapping[int, Sequence[Told]], read: Mapping[int, Sequence[Told]], entries: Mapping[int, Entry]
) -> Iterator[Told]:
    for exchange in dict.fromkeys(entries[number].exchange for number in retold):
        own = [number for number in retold if entries[number].exchange == exchange]
        old, new = ([event["text"] for number in own for event in each[number]] for each in (read, retold))
        if old != new:
            said = " ".join([text for text in new if text not in old] or new) or "nothing happens."
            lines = [
                {"data": {}, **event, "entry": number, "event": place}
                for number in own
                for place, event in enumerate(retold[number])
            ]
            data = {"lines": lines, "whole": own, "private": entries[own[0]].private}
            yield Event(RESTATED, f"Exchange {exchange} now reads: {said}", data=data).to_json()
