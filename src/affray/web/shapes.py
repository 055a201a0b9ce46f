"""The JSON that the routes give back. These document it; a test holds real replies to them."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, defer_build=True)


def gives(shape: type[Shape]) -> dict[int | str, dict[str, Any]]:
    return {200: {"model": shape}}


class Refusal(Shape):
    """Nothing was changed."""

    error: Literal[
        "malformed",
        "no_such_link",
        "forbidden",
        "illegal",
        "stale",
        "too_large",
        "too_fast",
        "storage",
        "unavailable",
    ]
    message: str
    """The cause and the fix, for a person to read."""


class Die(Shape):
    size: int
    face: int
    mark: Literal["counted", "spare", "bad", "special", "replaced"]
    note: str


class Event(Shape):
    kind: str
    text: str
    dice: list[Die] = []
    outcome: str = ""
    """A roll's result, in the game's own word."""
    rulings: list[str] = []
    """The rulings that it leaned on, as key=value."""
    data: dict[str, Any] = {}
    """Extras for drawing. An event of kind "end" has `result`: win, lose or draw."""


class Entry(Shape):
    number: int
    """The revision that this entry made. Entries that a seat may not see leave gaps."""
    exchange: int
    kind: Literal["start", "scenario", "move", "answer", "undo", "redo"]
    time: str
    by: str
    private: bool
    undone: bool
    events: list[Event]


class Entries(Shape):
    revision: int
    entries: list[Entry]


class Brought(Entries):
    columns: dict[str, str]
    """Each heading of an uploaded spreadsheet, and what its column was read as."""


class Bar(Shape):
    label: str
    chance: float
    fraction: str
    percent: str
    tone: str


class Bars(Shape):
    title: str
    method: Literal["exact"]
    note: str
    bars: list[Bar]


class Option(Shape):
    value: str
    label: str = ""
    hint: str = ""
    die: int = 0
    group: str = ""
    owner: str = ""
    secret: bool = False


class Hand(Shape):
    label: str
    who: str
    dice: list[int]
    """Each die's size; empty if they are hidden from this seat."""
    names: list[str]
    mine: bool


class Prompt(Shape):
    """What an open exchange waits for. Answer it if it is `mine`."""

    exchange: int
    kind: Literal["roll", "choice"]
    who: str
    """A character, or empty for the GM."""
    mine: bool
    private: bool
    """Only the GM and the seat that began it are sent this."""
    text: str
    hands: list[Hand] = []
    odds: Bars | None = None
    options: list[Option] = []
    default: list[str] = []
    least: int = 0
    most: int = 0
    write_in: bool = False


class Field(Shape):
    key: str
    kind: Literal["one", "some", "number", "flag", "name", "text", "pool", "ratings"]
    """one: an option's value. some: a list of them. pool: dice as "d10 2d8". ratings: names to numbers."""
    label: str
    value: Any
    required: bool
    more: bool
    gm: bool = False
    """Only the GM may set it."""
    options: list[Option]
    low: int = 0
    high: int = 0
    write_in: bool = False
    repeat: bool = False
    helpers: bool = False
    dice: bool = False
    names: list[str] = []
    notes: list[str] = []
    """On whatever in a typed pool was read in a way that might surprise."""


class Held(Shape):
    """A part of a draft that belongs to another seat."""

    key: str
    label: str
    text: str
    by: str


Stage = Literal["building", "asking", "approved", "returned"]


class Form(Shape):
    """A move as it would be made now."""

    revision: int
    verb: str
    fields: list[Field]
    dropped: list[str]
    """Keys whose values no longer apply, and were left out."""
    kept: dict[str, Any]
    """For each key that lost only some of its picks, the rest."""
    lost: list[str]
    """A sentence on each value that could not be kept."""
    held: list[Held]
    helpers: list[str]
    """The other seats' characters who could help."""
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


class Help(Shape):
    key: str
    options: list[Option]
    """What this seat may add."""
    picked: list[str]


class Draft(Shape):
    """A pool that a seat is building."""

    seat: str
    """The seat's id or, for a choice, "exchange N"."""
    name: str
    title: str
    who: str
    roll: Prompt | None
    help: list[Help]
    exchange: int
    held: list[Held]
    stage: Stage
    touched: bool
    private: bool
    says: str = ""
    """For the GM: the action as its player described it."""
    fields: list[Field] = []
    """For the GM: what PATCH /api/table/draft can set."""


class Move(Shape):
    verb: str
    title: str
    help: str
    group: Literal["act", "scene", "recover", "cast", "record"]


class Ruling(Shape):
    key: str
    kind: Literal["choice", "flag", "number", "document"]
    default: bool | int | str
    about: str
    choices: dict[str, str]
    low: int = 0
    high: int = 0


class Seat(Shape):
    id: str
    role: Literal["gm", "player", "screen"]
    name: str
    characters: list[str]


class Member(Shape):
    name: str
    party: bool
    former: list[str]
    """A seat may still list one of the party under one of these earlier names."""


class Settings(Shape):
    show_odds: bool
    show_advice: bool
    handed: list[str]
    approve: bool


class Table(Shape):
    id: str
    name: str
    game: str
    title: str
    moves: list[Move]
    rulings: list[Ruling]
    tactics: list[dict[Literal["name", "about"], str]]
    reasoning: list[str]
    """The kinds of event that explain a result, as against saying what changed."""


class Turn(Shape):
    who: str
    verb: str
    """Their usual move. Players are not told the GM's."""


class Claim(Shape):
    """Someone with the invitation who asks for a seat back."""

    id: str
    name: str
    character: str


class View(Shape):
    """All that one seat sees. On the live channel, later messages replace some of these keys."""

    table: Table
    seat: Seat
    seats: list[Seat]
    settings: Settings
    revision: int
    board: dict[str, Any]
    """The characters and the conflict, in the game's own shape."""
    cast: list[Member]
    outcome: Literal["win", "lose", "draw"] | None
    under_way: bool
    turns: list[Turn]
    """Who could carry the conflict on, the likeliest first."""
    claims: list[Claim]
    tactics: list[str]
    """Those that odds and advice assume. The move `tactics` sets them."""
    rulings: dict[str, str]
    moves: list[str]
    """The verbs that this seat can use now."""
    waiting: list[Prompt]
    drafts: list[Draft]
    log: list[Entry]


class Ranked(Shape):
    label: str
    win: float
    verb: str = ""
    values: dict[str, Any] = {}
    picks: list[str] = []
    reason: str = ""


class Advice(Shape):
    revision: int
    who: str
    win: float
    ranked: list[Ranked]
    method: Literal["exact", "bounded", "sampled"]
    method_text: str
    error: float
    worth: dict[str, float]
    ignored: list[str]
    approximate: bool
    tactics: list[str]
    left_out: list[str]
    """The tactics whose moves are not ranked."""
    conflict: str
    provisional: bool


class Seated(Shape):
    id: str
    """The table's."""
    name: str
    game: str
    token: str
    """The bearer token for the table's routes. Its page is /table#TOKEN."""
    columns: dict[str, str] = {}
    """If the party came from a spreadsheet: each heading, and what its column was read as."""


class Listed(Seated):
    played: str
    entries: int
    deleted: bool


class Tables(Shape):
    tables: list[Listed]
