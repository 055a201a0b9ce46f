"""How an undo, a redo or a correction is told, so that the record still adds up."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from affray.campaign.changes import Change, deeds
from affray.campaign.entries import FIGURE, PLAYED, RESTATED, TOUCHES, Entry, Told, restated
from affray.campaign.seats import shown_to_players
from affray.campaign.undo import Replay
from affray.engine.figures import Figure, figures
from affray.engine.position import Position
from affray.kit.events import Event

_NUMBER = re.compile(r"\d+|(ies|y|s|c?e)\b")
"""With the endings that go by one, as in "1 die" and "2 dice"."""


def moved(before: Position[Any], after: Position[Any], opening: str) -> Iterator[Event]:
    """Each figure that a reversal changes: "Without it, Wren's CP: 3, not 2"."""
    old, new = before.state, after.state
    # Players have the headline. Who comes and goes is the GM's, since one of them may be a hidden namesake.
    for name in (name for name in new.characters if name not in old.characters):
        yield Event(FIGURE, f"{opening}, {name} is at the table.", secret=True, data={"of": name})
    for name in (name for name in old.characters if name not in new.characters):
        yield Event(FIGURE, f"{opening}, there is no {name} at the table.", secret=True, data={"of": name})
    hidden = {name for state in (old, new) for name, sheet in state.characters.items() if sheet.hidden}
    were, are = ({each.path: each for each in figures(state).values()} for state in (old, new))
    for path, figure in (were | are).items():
        was, now = were.get(path), are.get(path)
        if was and now:
            if was.value == now.value:
                continue
            secret = not _on_the_board(before, now)
        elif figure.holder in old.characters and figure.holder in new.characters:
            secret = old.characters[figure.holder].keeps_secrets
        else:
            continue
        spelt = f"{now.spelt(new) if now else 'none'}, not {was.spelt(old) if was else 'none'}"
        secret = secret or figure.holder in hidden
        called = figure.caption(new if now else old)
        yield Event(
            FIGURE,
            f"{opening}, {called}: {spelt}.",
            about=figure.about(new),
            secret=secret,
            data={"of": called},
        )
    if before.outcome and not after.outcome and after.game.candidates(new):
        yield Event(FIGURE, f"{opening}, the conflict is not over.")


def _on_the_board(position: Position[Any], figure: Figure) -> bool:
    board = position.game.board
    return board(position.state, False) != board(figure.put(position.state), False)


def restatements(replays: Iterable[Replay], since: Sequence[Entry]) -> tuple[list[Told], list[Told]]:
    """For the GM and for the players, an event that holds each later line whose figures are now others."""
    current = {entry.number: entry for entry in restated(since)}
    told: dict[int, list[Told]] = {}
    shown: dict[int, list[Told]] = {}
    for replay in replays:
        entry, events = current[replay.entry.number], [event.to_json() for event in replay.events]
        if not (lines := _other_lines(entry, entry.told, events)):
            continue
        told.setdefault(entry.exchange, []).extend(lines)
        if entry.shown:
            seen = shown_to_players(replay.before.position, replay.after.position, replay.events)
            shown.setdefault(entry.exchange, []).extend(_other_lines(entry, entry.shown, seen))
    private = {entry.exchange: entry.private for entry in since}

    def events_of(lines: Mapping[int, Sequence[Told]]) -> list[Told]:
        return [
            Event(
                RESTATED,
                f"Exchange {number} now reads: {' '.join(line['text'] for line in own)}",
                data={"lines": own, "private": private[number]},
            ).to_json()
            for number, own in lines.items()
            if own
        ]

    return events_of(told), events_of(shown)


def _other_lines(entry: Entry, logged: Sequence[Told], again: Sequence[Told]) -> list[Told]:
    """A line is restated only by one that differs in its numbers alone, so no new wording rewrites an old game."""
    fresh: dict[str, list[Told]] = {}
    for event in again:
        fresh.setdefault(_NUMBER.sub("", event["text"]), []).append(event)
    lines: list[Told] = []
    for place, event in enumerate(logged):
        alike = fresh.get(_NUMBER.sub("", event["text"]))
        if alike and (now := alike.pop(0))["text"] != event["text"]:
            lines.append(
                {"entry": entry.number, "event": place, "text": now["text"], "data": now.get("data", {})}
            )
    return lines


def touched(made: Sequence[Change], earlier: Sequence[Entry]) -> list[Entry]:
    """The entries of the latest exchange that changed what a correction changes, if it is among these."""
    paths = {tuple(change["path"]) for change in deeds(made)}
    for entry in reversed(earlier):
        if (
            entry.kind in PLAYED
            and not entry.undone
            and any(tuple(c["path"]) in paths for c in entry.changes)
        ):
            return [each for each in earlier if each.exchange == entry.exchange]
    return []


def touching(exchange: int, events: Sequence[Told]) -> Told:
    """Only an action is quoted, since any other line has figures that an undo could make false."""
    action = next((f": {event['text']}" for event in events if event["kind"] == "action"), ".")
    return Event(TOUCHES, f"It touches exchange {exchange}{action}").to_json()
