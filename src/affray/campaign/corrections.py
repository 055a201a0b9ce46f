"""How an undo, a redo or a correction is told, so that the record still adds up."""

from collections.abc import Iterator, Sequence
from typing import Any

from affray.campaign.changes import Change, places
from affray.campaign.entries import FIGURE, PLAYED, TOUCHES, Entry, Told
from affray.engine.figures import Figure, figures
from affray.engine.position import Position
from affray.kit.events import Event
from affray.kit.state import State


def moved(before: Position[Any], after: Position[Any], opening: str) -> Iterator[Event]:
    """Each figure that a reversal changes: "Without it, Wren's CP: 3, not 2"."""
    old, new = before.state, after.state
    # Players have the headline. Who comes and goes is the GM's, since one of them may be a hidden namesake.
    for name in _new_in(new, old):
        yield Event(FIGURE, f"{opening}, {name} is at the table.", secret=True, data={"of": name})
    for name in _new_in(old, new):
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
        secret = secret or figure.holder in hidden
        called = figure.caption(new if now else old)
        if was and now:
            said = now.fact(new) or f"{called}: {now.spelt(new)}, not {was.spelt(old)}"
        else:
            said = f"{called}: back, at {now.spelt(new)}" if now else f"{called}: gone"
        yield Event(
            FIGURE,
            f"{opening}, {said}.",
            about=figure.about(new),
            secret=secret,
            data={"of": called},
        )
    if before.outcome and not after.outcome and after.game.candidates(new):
        yield Event(FIGURE, f"{opening}, the conflict is not over.")


def _new_in(state: State, other: State) -> list[str]:
    """Those whom the other table has not, under any name."""
    known = set(other.names_taken())
    return [name for name, sheet in state.characters.items() if known.isdisjoint((name, *sheet.former))]


def _on_the_board(position: Position[Any], figure: Figure) -> bool:
    board = position.game.board
    return board(position.state, False) != board(figure.put(position.state), False)


def touched(made: Sequence[Change], earlier: Sequence[Entry]) -> int:
    """The exchange that last changed what a correction changes, or 0. What follows from that was changed later."""
    played = (entry for entry in earlier if entry.kind in PLAYED and not entry.undone)
    last = {path: entry.exchange for entry in played for path in places(entry.changes)}
    return min((last[path] for path in places(made) if path in last), default=0)


def touching(exchange: int, events: Sequence[Told], more: str = "") -> Told:
    """Only an action is quoted, since any other line has figures that an undo could make false."""
    action = next((f": {event['text']}" for event in events if event["kind"] == "action"), ".")
    return Event(TOUCHES, f"It corrects exchange {exchange}{action}{more}").to_json()
