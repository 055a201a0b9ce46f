"""The JSON of what a seat is shown. Each type is what its builder returns, and gives the API's schema too."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field as Note

from affray.formats.replies import Bars, Event, Field, Option, Reply

Stage = Literal["building", "asking", "approved", "returned"]


class Entry(Reply):
    number: int
    """The revision that this entry made. Entries that a seat may not see leave gaps."""
    exchange: int
    kind: Literal["start", "scenario", "move", "answer", "undo", "redo"]
    time: str
    by: str
    private: bool
    undone: bool
    events: Sequence[Event]


class Hand(Reply):
    label: str
    who: str
    dice: Sequence[int]
    """Each die's size; empty if they are hidden from this seat."""
    names: Sequence[str]
    mine: bool


class Prompt(Reply):
    """What an open exchange waits for. Answer it if it is `mine`."""

    exchange: int
    kind: Literal["roll", "choice"]
    who: str
    """A character, or empty for the GM."""
    mine: bool
    private: bool
    """Only the GM and the seat that began it are sent this."""
    aside: bool
    """Play goes on without its answer."""
    text: str
    hands: NotRequired[Sequence[Hand]]
    odds: NotRequired[Bars | None]
    options: NotRequired[Sequence[Option]]
    default: NotRequired[Sequence[str]]
    least: NotRequired[int]
    most: NotRequired[int]
    write_in: NotRequired[bool]


class Held(Reply):
    """A part of a draft that belongs to another seat."""

    key: str
    label: str
    text: str
    by: str


class Asked(Reply):
    """A friend who has been asked to help, and has not."""

    who: str
    declined: bool


class Form(Reply):
    """A move as it would be made now."""

    revision: int
    verb: str
    fields: Sequence[Field]
    dropped: Sequence[str]
    """Keys whose values no longer apply, and were left out."""
    kept: dict[str, Any]
    """For each key that lost only some of its picks, the rest."""
    lost: Sequence[str]
    """A sentence on each value that could not be kept."""
    held: Sequence[Held]
    helpers: Sequence[str]
    """The other seats' characters who could help."""
    asked: Sequence[Asked]
    action: bool
    """Whether friends can help with it and the GM can rule on it."""
    pool: str
    """Send it with the command, which is then refused if other seats have changed the dice meanwhile."""
    needs_approval: bool
    stage: Stage
    why: str
    """What the GM said in sending it back."""
    shows: bool
    """It is private, and yet would change what the players see."""
    problem: str
    """Why the move would be refused; empty if it would not."""
    roll: Prompt | None
    """The roll that it calls for, with its odds."""


class Help(Reply):
    key: str
    options: Sequence[Option]
    """What this seat may add."""
    picked: Sequence[str]
    asked: Sequence[str]
    """The options that this seat is asked for and has not answered: the one wanted, or else its best."""


class Draft(Reply):
    """A pool that a seat is building."""

    seat: str
    """The seat's id or, for a choice, "exchange N"."""
    name: str
    title: str
    who: str
    roll: Prompt | None
    help: Sequence[Help]
    exchange: int
    held: Sequence[Held]
    asked: Sequence[Asked]
    stage: Stage
    touched: bool
    private: bool
    says: NotRequired[str]
    """For the GM: the action as its player described it."""
    pool: NotRequired[str]
    """For the GM: send it with an approval, which is then for this very pool."""
    fields: NotRequired[Sequence[Field]]
    """For the GM: what PATCH /api/table/draft can set."""


class Member(Reply):
    name: str
    party: bool
    former: Sequence[str]
    """A seat may still list one of the party under one of these earlier names."""
    out: bool


class Turn(Reply):
    who: str
    verb: str
    """Their usual move. Players are not told the GM's."""


class Common(Reply):
    """The part of a view that is the same for every player, or for every GM."""

    board: Annotated[
        dict[str, Any], Note(description="The characters and the conflict, in the game's own shape.")
    ]
    cast: Sequence[Member]
    outcome: Literal["win", "lose", "draw"] | None
    under_way: bool
    turns: Annotated[
        Sequence[Turn], Note(description="Who could carry the conflict on, the likeliest first.")
    ]
    tactics: Annotated[
        Sequence[str], Note(description="Those that odds and advice assume. The move `tactics` sets them.")
    ]
    rulings: dict[str, str]


class Own(Reply):
    """The part of a view that differs from seat to seat."""

    moves: Annotated[Sequence[str], Note(description="The verbs that this seat can use now.")]
    waiting: Sequence[Prompt]
    redo: Annotated[bool, Note(description="Whether this seat can redo something now.")]


class Seen(Common, Own):
    pass
