"""Taking back an exchange without disturbing what came after it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from affray import words
from affray.campaign.changes import Change, deeds, effect, fills_defaults
from affray.campaign.entries import PLAYED, Entry, headline
from affray.campaign.snapshots import Snapshot
from affray.engine.record_moves import Note
from affray.errors import AffrayError, Illegal
from affray.kit.events import Event

_MOST_NAMED = 6


@dataclass(frozen=True)
class Replay:
    """A later entry as it goes without the exchange."""

    entry: Entry
    before: Snapshot
    after: Snapshot
    events: tuple[Event, ...]


def as_of_today(now: Snapshot, since: Sequence[Entry]) -> list[Entry]:
    """The end of the log, each entry with just what it did, to a table that has all of today's fields."""
    entries = [replace(entry, changes=deeds(entry.changes)) for entry in since]
    filled = (place for place, entry in enumerate(since) if fills_defaults(entry.changes))
    older = len(since) if now.whole is not now else max(filled, default=0)
    for place in reversed(range(len(since) if older else 0)):
        after, now = now, now.before(since[place].changes)
        if place < older and now is not after:
            entries[place] = replace(since[place], changes=now.whole.to(after.position))
    return entries


def reversal(now: Snapshot, own: Sequence[Entry]) -> list[Change]:
    """The changes that take back an exchange's entries."""
    position = now.whole.without([change for e in own if e.kind in PLAYED for change in e.changes]).position
    # A rename in the middle of it leaves the exchange other than it was opened, and it must go all the same.
    others = {number: waiting for number, waiting in position.open.items() if number != own[0].exchange}
    return now.to(replace(position, open=others).pruned()[0])


def replayed(now: Snapshot, exchange: int, since: Sequence[Entry]) -> list[Replay]:
    """The later entries as they go without this exchange, or a refusal if one would have gone differently.

    Nobody declares what a move reads. Each later command is run again, with its own dice, as if the
    exchange had not happened; it depends on it if it is then refused, asked otherwise or has another effect.
    """
    standing = [entry for entry in since if entry.kind in PLAYED and not entry.undone]
    instead, replays = None, []
    dependent: dict[int, None] = {}
    for entry, was in _with_their_tables(now.whole, standing):
        instead = instead or was
        if entry.exchange == exchange or entry.command.get("verb") == Note.verb:
            continue
        if instead.saved == was.saved:
            instead = instead.having(entry.changes)
        elif replay := _replay(entry, was, instead):
            replays.append(replay)
            instead = replay.after
        else:
            dependent[entry.exchange] = None
            instead = instead.having(entry.changes)
    if dependent:
        told = {
            n: headline([e for e in standing if e.exchange == n]) for n in sorted(dependent)[:_MOST_NAMED]
        }
        named = (f"{number} ({words.quoted(told.get(number, ''))})" for number in sorted(dependent))
        raise Illegal(
            f"Exchange {exchange} cannot be undone alone, because later ones depend on it: "
            f"{words.series(named, most=_MOST_NAMED)}. Undo those first, or overrule the numbers."
        )
    return replays


def _with_their_tables(now: Snapshot, standing: Sequence[Entry]) -> Iterator[tuple[Entry, Snapshot]]:
    """Each entry with the table before it, as that would have been without all that is undone."""
    tables = []
    for entry in reversed(standing):
        now = now.without(entry.changes)
        tables.append(now)
    return zip(standing, reversed(tables), strict=True)


def _replay(entry: Entry, was: Snapshot, instead: Snapshot) -> Replay | None:
    number, command = entry.exchange, entry.command
    try:
        if entry.kind == "answer" and instead.position.ask(number) != was.position.ask(number):
            return None
        made, after, events = instead.replay(command, number)
        if effect(made) == effect(entry.changes):
            return Replay(entry, instead, after, events)
        # The rules may have been mended since. Then the log stands, if the exchange makes no difference to them.
        if effect(made) == effect(was.replay(command, number)[0]):
            retold = effect(entry.changes).items() <= effect(made).items()
            return Replay(entry, instead, instead.having(entry.changes), events if retold else ())
    except AffrayError:
        pass
    return None
