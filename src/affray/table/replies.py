"""The JSON of all that a seat sees. The names are the API schema's, and so are for ever."""

from collections.abc import Sequence
from typing import Literal

from affray.campaign.replies import Draft, Entry, Seen
from affray.campaign.seats import Seat, Settings
from affray.formats.replies import Reply, Ruling


class Move(Reply):
    verb: str
    title: str
    help: str
    group: Literal["act", "scene", "recover", "cast", "record"]
    has_dice: bool


class Table(Reply):
    id: str
    name: str
    game: str
    title: str
    moves: Sequence[Move]
    rulings: Sequence[Ruling]
    tactics: Sequence[dict[Literal["name", "title", "about"], str]]
    reasoning: Sequence[str]
    """The kinds of event that explain a result, as against saying what changed."""


class Claim(Reply):
    """Someone with the invitation who asks for a seat back."""

    id: str
    name: str
    character: str


class Seating(Reply):
    table: Table
    seat: Seat
    seats: Sequence[Seat]
    settings: Settings


class Place(Seating, Seen):
    drafts: Sequence[Draft]
    claims: Sequence[Claim]


class View(Place):
    """All that one seat sees. On the live channel, later messages replace some of these keys."""

    revision: int
    log: Sequence[Entry]
