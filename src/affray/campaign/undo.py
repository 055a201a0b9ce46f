"""Taking back an exchange: the table as it would be if the rest of the log had been played without it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from affray import words
from affray.campaign.changes import Change, difference, effect, fills_defaults
from affray.campaign.entries import PLAYED, Entry, headline
from affray.campaign.log import Log
from affray.campaign.snapshots import Snapshot
from affray.engine.position import Position
from affray.errors import AffrayError, Illegal
from affray.kit.events import Event
from affray.kit.renaming import Rename

_MOST_NAMED = 6


@dataclass(frozen=True)
class Replay:
    """An entry as it goes on some table. It has no `events` of its own if the logged ones hold."""

    entry: Entry
    before: Snapshot
    after: Snapshot
    events: tuple[Event, ...] | None = None
    refused: bool = False

    @property
    def effect(self) -> dict[tuple[str, ...], object]:
        return effect(difference(self.before.saved, self.after.saved))


class History:
    """The log from an exchange on, or from as much earlier as any undo since then has reached."""

    def __init__(self, log: Log, now: Snapshot, exchange: int) -> None:
        self._now, self.entries = now, log.after(exchange - 1)
        while (first := _earliest_reversed(self.entries)) < self.entries[0].number:
            self.entries = log.after(first - 1)
        filled = [entry.number for entry in self.entries if fills_defaults(entry.changes)]
        self._older = max(filled, default=0) if now.whole is now else self.entries[-1].number + 1
        self._tables = {self.entries[-1].number + 1: now}
        for entry in reversed(self.entries):
            self._tables[entry.number] = now = now.before(entry.changes)

    def before(self, number: int) -> Snapshot:
        """The table as it really was before an entry, with today's fields and without its record of secrets."""
        table = self._tables[number].whole if number <= self._older else self._tables[number]
        if not (table.saved["state"]["unseen"] or table.saved["state"]["open_words"]):
            return table
        return Snapshot(
            table.game, {**table.saved, "state": {**table.saved["state"], "unseen": [], "open_words": []}}
        )

    def changes_to(self, position: Position[Any]) -> list[Change]:
        now = self._now.position.state
        state = replace(position.state, unseen=now.unseen, open_words=now.open_words)
        return self._now.to(replace(position, state=state).pruned()[0])

    def without(self, exchange: int) -> tuple[list[Change], list[tuple[Replay, Replay]]]:
        """The changes that take it back, and each later entry as it goes with it and without it."""
        was = instead = self.before(self.entries[0].number)
        later = []
        for entry in (each for each in self.entries if each.kind in PLAYED and not each.undone):
            with_it = self._follow(entry, was)
            if entry.exchange != exchange:
                without_it = with_it if instead.saved == was.saved else self._follow(entry, instead)
                later.append((with_it, without_it))
                instead = without_it.after
            was = with_it.after
        # An older release undid by arithmetic, so its table may not be quite what a replay gives.
        now = self.before(self.entries[-1].number + 1)
        undone = instead if was.saved == now.saved else now.having(list(difference(was.saved, instead.saved)))
        return self.changes_to(undone.position), later

    def _follow(self, entry: Entry, table: Snapshot) -> Replay:
        """Each command is run again with its own dice. One that the table would now refuse does nothing."""
        number, logged = (
            entry.exchange,
            Replay(entry, self.before(entry.number), self.before(entry.number + 1)),
        )
        if table.saved == logged.before.saved:
            return logged
        try:
            if entry.kind == "answer" and table.position.ask(number) != logged.before.position.ask(number):
                raise Illegal("It would be asked otherwise.")
            again = _replayed(entry, table)
        except AffrayError:
            return Replay(entry, table, table, (), refused=True)
        if again.effect == logged.effect or again.effect != today(logged).effect:
            return again
        # The rules have been mended since. The log stands, since the exchange makes no difference to them.
        after = table.having(list(difference(logged.before.saved, logged.after.saved)))
        return Replay(
            entry, table, after, again.events if logged.effect.items() <= again.effect.items() else None
        )


def _earliest_reversed(entries: Sequence[Entry]) -> int:
    return min((entry.exchange for entry in entries if entry.kind not in PLAYED), default=entries[0].number)


def _replayed(entry: Entry, table: Snapshot) -> Replay:
    events, after = table.replay(entry.command, entry.exchange)
    return Replay(entry, table, after, events)


def today(replay: Replay) -> Replay:
    """The same entry on the same table, under today's rules and in today's words."""
    try:
        return _replayed(replay.entry, replay.before)
    except AffrayError:
        return replay


def require_independent(exchange: int, later: Sequence[tuple[Replay, Replay]]) -> None:
    """Nobody declares what a move reads. One depends on the exchange if, without it, it has another effect."""
    if dependent := sorted(set(_dependent(later))):
        entries = [each.entry for each, _ in later]
        told = {n: headline([e for e in entries if e.exchange == n]) for n in dependent[:_MOST_NAMED]}
        named = (f"{number} ({words.quoted(told.get(number, ''))})" for number in dependent)
        raise Illegal(
            f"Exchange {exchange} cannot be undone alone, because later ones depend on it: "
            f"{words.series(named, most=_MOST_NAMED)}. Undo those first, or overrule the numbers."
        )


def _dependent(later: Sequence[tuple[Replay, Replay]]) -> Iterator[int]:
    for was, instead in later:
        # A rename carries a whole sheet to its new key, whatever is on it.
        renames = was.entry.command.get("verb") == Rename.verb
        if was.refused != instead.refused or not (renames or was is instead or was.effect == instead.effect):
            yield was.entry.exchange
