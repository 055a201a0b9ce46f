"""What the bot keeps in the database, so that a restart loses nothing. None of it is exported."""

import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from affray.campaign.database import Database
from affray.discord.cards import Box

_FORMS_A_SEAT = 5


class Post(NamedTuple):
    """A message that tells one exchange, or one undo, from the entry `since` to the entry `until`."""

    exchange: int
    message: int
    since: int
    until: int


class Wait(NamedTuple):
    """A user is mentioned once for each thing that is wanted of them. Their own turn or roll has no `why`."""

    user: int
    why: str = ""


class Call(NamedTuple):
    """A mention stays in its message until it is answered, since Discord's badge for it would go too."""

    user: int
    message: int


@dataclass
class ChannelTable:
    """A campaign in a channel, for as long as `token` is its GM's link.

    The channel has been told of the log up to `posted`, and who is `waited` for.
    `board` is the message that has the board at its foot. `cue` is one on which an earlier release left buttons.
    `untidy` has the messages that may still need an edit, each with whether it is to be deleted.
    """

    channel: int
    campaign: str
    gm: int
    token: str
    mentions: bool = False
    posted: int = 0
    board: int = 0
    cue: int = 0
    waited: Sequence[Wait] = ()
    posts: Sequence[Post] = ()
    calls: Sequence[Call] = ()
    untidy: Sequence[tuple[int, bool]] = ()


@dataclass(frozen=True)
class Slip:
    """A form that a seat has open: on a `verb`, on an `exchange` or, for the GM, on another seat's `draft`.

    `modals` holds what each of its modals would ask. A modal cannot be deferred, so cannot wait for the table.
    `revision` is the table's when it was last drawn.
    """

    verb: str = ""
    exchange: int = 0
    draft: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)
    private: bool = False
    focus: str = ""
    pages: Mapping[str, int] = field(default_factory=dict)
    modals: Mapping[str, Sequence[Box]] = field(default_factory=dict)
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    narration: str = ""
    revision: int = 0

    @property
    def touched(self) -> bool:
        return bool(self.values.keys() - {"who"} or self.narration or self.private)


class Memory:
    def __init__(self, database: Database) -> None:
        self._database = database

    def tables(self) -> list[ChannelTable]:
        with self._database.transaction(writing=False) as connection:
            rows = connection.execute("SELECT * FROM discord_tables").fetchall()
        return [
            replace(
                table,
                mentions=bool(table.mentions),
                # An earlier release kept only the user.
                waited=[Wait(each) if isinstance(each, int) else Wait(*each) for each in json.loads(waited)],
                posts=[Post(*each) for each in json.loads(posts)],
                calls=[Call(*each) for each in json.loads(calls)],
                untidy=json.loads(untidy),
            )
            for *plain, waited, posts, calls, untidy in rows
            for table in [ChannelTable(*plain)]
        ]

    def keep(self, table: ChannelTable) -> None:
        with self._database.transaction() as connection:
            row = vars(table) | {
                key: json.dumps(vars(table)[key]) for key in ("waited", "posts", "calls", "untidy")
            }
            connection.execute(
                f"INSERT OR REPLACE INTO discord_tables VALUES ({', '.join(f':{key}' for key in row)})", row
            )
            connection.execute("INSERT OR REPLACE INTO discord_gms VALUES (:campaign, :gm, :token)", row)

    def run_by(self, user: int) -> list[tuple[str, str]]:
        """The name and the GM's link of each campaign whose last GM in Discord this was, the latest first."""
        with self._database.transaction(writing=False) as connection:
            query = """SELECT name, token FROM discord_gms JOIN campaigns ON id = campaign
                WHERE user = ? ORDER BY discord_gms.rowid DESC"""
            return connection.execute(query, (user,)).fetchall()

    def close(self, table: ChannelTable) -> None:
        """Its seats are kept, for when the campaign is taken up again."""
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM discord_tables WHERE channel = ?", (table.channel,))
            connection.execute("DELETE FROM discord_forms WHERE campaign = ?", (table.campaign,))

    def seats(self, campaign: str) -> dict[int, str]:
        """Each user's seat, by its id. The GM may since have freed it."""
        with self._database.transaction(writing=False) as connection:
            return dict(
                connection.execute("SELECT user, seat FROM discord_seats WHERE campaign = ?", (campaign,))
            )

    def seat(self, campaign: str, user: int, seat: str) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO discord_seats VALUES (?, ?, ?)", (campaign, user, seat)
            )

    def slips(self, campaign: str, seat: str) -> list[Slip]:
        """A seat's open forms, the one that it used last first."""
        with self._database.transaction(writing=False) as connection:
            query = "SELECT body FROM discord_forms WHERE campaign = ? AND seat = ? ORDER BY rowid DESC"
            return [_slip(json.loads(body)) for (body,) in connection.execute(query, (campaign, seat))]

    def keep_slip(self, campaign: str, seat: str, slip: Slip) -> None:
        with self._database.unhurried() as connection:
            row = (slip.id, campaign, seat, json.dumps(asdict(slip)))
            connection.execute("INSERT OR REPLACE INTO discord_forms VALUES (?, ?, ?, ?)", row)
            connection.execute(
                """DELETE FROM discord_forms WHERE rowid IN (SELECT rowid FROM discord_forms
                WHERE campaign = ? AND seat = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)""",
                (campaign, seat, _FORMS_A_SEAT),
            )

    def drop_slip(self, slip: Slip) -> None:
        with self._database.unhurried() as connection:
            connection.execute("DELETE FROM discord_forms WHERE id = ?", (slip.id,))


def _slip(saved: dict[str, Any]) -> Slip:
    modals = {name: [Box(**box) for box in boxes] for name, boxes in saved["modals"].items()}
    return replace(Slip(**saved), modals=modals)
