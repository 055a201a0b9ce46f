"""The JSON of events, odds and forms. Each type is what its builder returns, and gives the API's schema too.

The names are the schema's, and so are for ever.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict  # Pydantic cannot read the standard one before Python 3.12.


class Reply(TypedDict):
    pass


Reply.__pydantic_config__ = {"use_attribute_docstrings": True}  # type: ignore[attr-defined]


class Die(Reply):
    size: int
    face: int
    mark: Literal["counted", "spare", "bad", "special", "replaced"]
    note: str


class Changed(Reply):
    who: str
    what: str
    before: str
    """As people read it, such as "54" or "d6". It is empty if there was no such thing."""
    after: str
    tone: Literal["good", "bad", "plain"]
    """For that character."""


class Event(Reply):
    kind: str
    text: str
    dice: NotRequired[Sequence[Die]]
    outcome: NotRequired[str]
    """A roll's result, in the game's own word."""
    rulings: NotRequired[Sequence[str]]
    """The rulings that it leaned on, as key=value."""
    data: NotRequired[Mapping[str, Any]]
    """Extras for drawing. An event of kind "end" has `result`: win, lose or draw."""
    actor: NotRequired[str]
    """The character who does it."""
    target: NotRequired[str]
    """The character to whom it is done."""
    changes: NotRequired[Sequence[Changed]]


class Bar(Reply):
    label: str
    chance: float
    fraction: str
    percent: str
    tone: str


class Bars(Reply):
    title: str
    method: Literal["exact", "bounded", "sampled"]
    note: str
    bars: Sequence[Bar]


class Option(Reply):
    value: str
    label: NotRequired[str]
    hint: NotRequired[str]
    die: NotRequired[int]
    face: NotRequired[int]
    group: NotRequired[str]
    owner: NotRequired[str]
    secret: NotRequired[bool]
    swaps: NotRequired[bool]


Kind = Literal["one", "some", "number", "flag", "name", "text", "pool", "ratings", "basis"]


class Field(Reply):
    key: str
    kind: Kind
    """one: an option's value. some: a list of them. pool: dice as "d10 2d8". ratings: names to numbers.

    basis: what the form showed, which is handed back and never drawn.
    """
    label: str
    value: Any
    required: bool
    more: bool
    gm: NotRequired[bool]
    """Only the GM may set it."""
    options: Sequence[Option]
    low: NotRequired[int]
    high: NotRequired[int]
    write_in: NotRequired[bool]
    repeat: NotRequired[bool]
    helpers: NotRequired[bool]
    dice: NotRequired[bool]
    names: NotRequired[Sequence[str]]
    notes: NotRequired[Sequence[str]]
    """On whatever in a typed pool was read in a way that might surprise."""


class Ruling(Reply):
    key: str
    kind: Literal["choice", "flag", "number", "document"]
    default: bool | int | str
    about: str
    choices: dict[str, str]
    low: NotRequired[int]
    high: NotRequired[int]
