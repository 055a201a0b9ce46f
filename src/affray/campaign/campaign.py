"""A campaign in play. Every command is committed before anyone learns its result."""

import json
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass, replace
from datetime import date
from functools import partial
from sqlite3 import Connection
from typing import Any

from affray import limits, words
from affray.campaign.changes import Mismatch, Saved
from affray.campaign.commands import Bring, Choose, Command, Make, Redo, ThrowDice, Undo
from affray.campaign.database import Database
from affray.campaign.entries import Entry, restated_by
from affray.campaign.log import Log
from affray.campaign.recap import recap
from affray.campaign.referee import Referee
from affray.campaign.seats import GM_SEAT, ONLOOKER, Seat, Settings
from affray.campaign.shelf import Shelf
from affray.campaign.snapshots import Snapshot
from affray.dice.sources import Dice
from affray.engine.lines import parse_line
from affray.engine.position import Position
from affray.errors import AffrayError, Illegal, StorageError, TooLarge, Unavailable
from affray.games import TITLES, find_game
from affray.games.built_in import BUILT_IN, plugin_fix
from affray.kit.display import Bars
from affray.kit.events import Event
from affray.kit.move_fields import given_values
from affray.kit.moves import Move
from affray.kit.prompts import Prompt
from affray.kit.state import Outcome
from affray.scenarios.scenario import Scenario

_SNAPSHOT_EVERY = 50


class _Overtaken(AffrayError):
    """Another process played first, so the command is refereed again."""


@dataclass(frozen=True)
class Proposal:
    """A command's entries, which nobody may learn of until they are saved. With no `referee`, they are already."""

    entries: list[Entry]
    referee: Referee | None = None
    retry: str | None = None


def _retry_key(seat: Seat, retry: str | None) -> str | None:
    return f"{seat.id}:{retry}" if retry else None


def free_name(connection: Connection, id: str, wanted: str, default: str) -> str:
    """A name for this campaign, numbered if another has it."""
    others = connection.execute("SELECT name FROM campaigns WHERE id != ?", (id,))
    return words.fresh_name(words.name(wanted, "A campaign's name") or default, (row[0] for row in others))


class Campaign:
    """Get one from `Campaigns`. Other processes may play the same campaign at the same time.

    `do`, `roll`, `choose`, `bring`, `undo` and `redo` act as the GM and return what happened.
    """

    def __init__(self, database: Database, id: str, seed: int | None = None) -> None:
        self.database, self.id = database, id
        self._log = Log(database, id)
        self._dice = Dice(seed)
        with database.transaction(writing=False) as connection:
            self.name, self.game, self.created, snapshot, self.revision = connection.execute(
                "SELECT name, game, created, snapshot, snapshot_at FROM campaigns WHERE id = ?", (id,)
            ).fetchone()
            if self.game not in TITLES:
                fix = plugin_fix("Start Affray with --plugin and that game's file.")
                raise Unavailable(
                    f"{self.name} is a campaign of {words.quoted(self.game)}, which is not loaded. "
                    f"{fix} The campaign is unchanged."
                )
            try:
                self._now = Snapshot(find_game(self.game), json.loads(snapshot))
                self.refresh()
                _ = self.position
            except StorageError:
                raise
            except (AffrayError, ValueError) as error:
                if isinstance(error, Illegal) and self.game not in BUILT_IN:
                    fix = plugin_fix("Load the version that it was played with, or give new fields defaults.")
                    raise Unavailable(
                        f"{self.name} no longer fits the plug-in {words.quoted(self.game)}. {error} {fix} "
                        "The campaign is unchanged."
                    ) from None
                raise self._log.damaged() from None

    @property
    def position(self) -> Position[Any]:
        return self._now.position

    @property
    def saved(self) -> Saved:
        """The position as JSON, as an export holds it."""
        return self._now.saved

    @property
    def outcome(self) -> Outcome | None:
        """How the latest conflict ended for the party; None while it runs, or before the first."""
        return self.position.outcome

    @property
    def shelf(self) -> Shelf:
        """The encounters that the GM has ready."""
        return Shelf(self.database, self.id, self.game, lambda: self.position.state)

    @property
    def board(self) -> dict[str, Any]:
        """The characters and the conflict as the GM sees them, as JSON."""
        # A game may share parts of its board between calls, and this one is the caller's to change.
        return deepcopy(self.position.game.board(self.position.state, True))

    @property
    def waiting(self) -> dict[int, Prompt]:
        """What each open exchange asks for, by its number."""
        return {number: self.position.ask(number) for number in self.position.open}

    @property
    def moves(self) -> list[str]:
        """The verbs of the moves that can be made now."""
        return [kind.verb for kind in self.position.offered()]

    @property
    def can_redo(self) -> bool:
        return self._log.to_redo(self.revision) is not None

    def odds(self, exchange: int | None = None) -> Bars | None:
        """The odds of the roll that is waiting."""
        number = self._latest(exchange)
        return self.position.odds(number)

    def do(self, move: Move[Any] | str, *, private: bool = False) -> list[Event]:
        """Make a move, given as an object or as it would be typed at the terminal."""
        self.refresh()
        if isinstance(move, str):
            line = parse_line(self.position, move)
            notes = [Event("hint", note) for note in line.notes]
            return notes + self._as_gm(Make(line.verb, line.values, private))
        return self._as_gm(Make(self.position.check(move).verb, given_values(move), private))

    def roll(self, *faces: str | Sequence[int] | None, exchange: int | None = None) -> list[Event]:
        """Throw the dice that are waiting. Give the faces of real dice for any of its pools, in order."""
        return self._as_gm(ThrowDice(self._latest(exchange), faces))

    def choose(self, picks: str | Sequence[str] | None = None, *, exchange: int | None = None) -> list[Event]:
        """Answer the choice that is waiting; with no picks, by its default."""
        return self._as_gm(Choose(self._latest(exchange), [picks] if isinstance(picks, str) else picks))

    def bring(self, scenario: Scenario) -> list[Event]:
        """Bring in a scenario's characters and start its conflict. Nobody's sheet is overwritten.

        An encounter, which has no party, is played by the party that is here.
        """
        return self._as_gm(Bring(scenario))

    def undo(self, exchange: int | None = None) -> list[Event]:
        return self._as_gm(Undo(exchange))

    def redo(self) -> list[Event]:
        return self._as_gm(Redo())

    def entries(self, last: int | None = None, *, before: int | None = None) -> list[Entry]:
        """The log, oldest first: all of it, or the `last` few, perhaps `before` some entry."""
        return self._log.before(before or self.revision + 1, -1 if last is None else last)

    def opening(self, exchange: int) -> Entry:
        """The first entry of an exchange."""
        return self._log.after(exchange - 1, 1)[0]

    def recap(self, *, players: bool = False, since: str | int | date | None = None) -> str:
        """A summary and the log as Markdown: the GM's, or with every secret left out.

        `since` is a day, a game session's number, or "last".
        """
        seat = ONLOOKER if players else GM_SEAT
        entries = restated_by(self._log.reversals(self.revision), self._log.all(self.revision))
        return recap(self.name, self.position, entries, seat, since)

    def export(self) -> str:
        """The whole campaign as one JSON document, secrets included."""
        from affray.campaign.export import export

        with self.database.transaction(writing=False):
            self.refresh()
            about: dict[str, Any] = {"name": self.name, "game": self.game, "created": self.created}
            about |= {"settings": asdict(self.settings)}
            return export(about, self.saved, self._log.all(self.revision), list(self.shelf.stored().values()))

    def refresh(self) -> list[Entry]:
        """Catch up with what other processes have played, and return it."""
        entries = self._log.after(self.revision)
        try:
            now = self._now.after([change for entry in entries for change in entry.changes])
        except (Mismatch, KeyError, TypeError):
            raise self._log.damaged() from None
        if entries and entries[-1].number != self.revision + len(entries):
            raise self._log.damaged()
        self._now, self.revision = now, self.revision + len(entries)
        return entries

    def submit(
        self, command: Command, seat: Seat = GM_SEAT, *, retry: str | None = None, seen: int | None = None
    ) -> list[Entry]:
        """Carry out a seat's command, all or nothing.

        A second command with the same `retry` gets the first one's entries. `seen` is the revision that the
        sender was looking at: the command is refused only if it would now do something else.
        """
        while not self.save(proposal := self.propose(command, seat, retry, seen)):
            pass
        return proposal.entries

    def propose(self, command: Command, seat: Seat, retry: str | None, seen: int | None) -> Proposal:
        """The first half of `submit`: the rules. No lock is held, so a slow move keeps nobody else from saving."""
        with self.database.transaction(writing=False):
            self.refresh()
            if earlier := self.retried(seat, retry):
                return Proposal(earlier)
            referee = self._refereed(command, seat, seen)
        return Proposal(referee.entries, referee, _retry_key(seat, retry))

    def save(self, proposal: Proposal) -> bool:
        """The second half: the wait for the disk. False if another process played first, so propose again."""
        if referee := proposal.referee:
            try:
                self.database.commit(partial(self._write, referee, proposal.retry))
            except _Overtaken:
                return False
            self._now, self.revision = referee.now, referee.entries[-1].number
        return True

    def retried(self, seat: Seat, retry: str | None) -> list[Entry]:
        """What this seat's command with this `retry` added, if it has been saved."""
        return self._log.retried(key) if (key := _retry_key(seat, retry)) else []

    @property
    def settings(self) -> Settings:
        with self.database.transaction(writing=False) as connection:
            (saved,) = connection.execute(
                "SELECT settings FROM campaigns WHERE id = ?", (self.id,)
            ).fetchone()
        settings = Settings(**json.loads(saved))
        return replace(settings, handed=self.position.state.now_called(settings.handed))

    def rename(self, name: str) -> None:
        with self.database.transaction() as connection:
            fresh = free_name(connection, self.id, name, self.name)
            connection.execute("UPDATE campaigns SET name = ? WHERE id = ?", (fresh, self.id))
        self.name = fresh

    def change_settings(self, **changes: Any) -> Settings:
        with self.database.transaction() as connection:
            settings = replace(self.settings, **changes)
            connection.execute(
                "UPDATE campaigns SET settings = ? WHERE id = ?", (json.dumps(asdict(settings)), self.id)
            )
        return settings

    def _refereed(self, command: Command, seat: Seat, seen: int | None) -> Referee:
        if self.revision >= limits.LOG_ENTRIES:
            raise TooLarge(f"This log is full at {limits.LOG_ENTRIES:,} entries. Go on in a new campaign.")
        referee = Referee(self._log, self._now, self.revision, seat, seen, dice=self._dice)
        try:
            referee.handle(command)
        except AffrayError as error:
            raise seat.sight(self.position).having_sent(vars(command)).refusal(error) from None
        return referee

    def _write(self, referee: Referee, retry: str | None) -> None:
        latest, deleted = self._log.standing()
        if deleted:
            raise Illegal(f"{self.name} has been deleted. Restore it to play on.")
        if latest > self.revision:
            raise _Overtaken
        last = referee.entries[-1]
        self._log.append(referee.entries, retry)
        if referee.moved and (handed := self.settings.handed):
            self.change_settings(handed=tuple(referee.moved.get(name, name) for name in handed))
        if last.kind in ("undo", "redo"):
            self._log.mark(last.exchange, undone=last.kind == "undo")
        if last.number // _SNAPSHOT_EVERY > self.revision // _SNAPSHOT_EVERY:
            self._log.keep_snapshot(referee.now.saved, last.number)

    def _as_gm(self, command: Command) -> list[Event]:
        return [event for entry in self.submit(command) for event in entry.events]

    def _latest(self, exchange: int | None) -> int:
        self.refresh()
        if not self.position.open:
            raise Illegal(f"Nothing is waiting. Make a move first: {words.series(self.moves[:4], 'or')}.")
        number = max(self.position.open) if exchange is None else exchange
        self.position.ask(number)
        return number
