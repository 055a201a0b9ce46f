"""The JSON that the routes give back, beyond that in each `replies.py`."""

from collections.abc import Sequence
from typing import Any, Literal, NotRequired

from pydantic import BaseModel, ConfigDict

from affray.campaign.replies import Entry
from affray.formats.replies import Reply


class Shape(BaseModel):
    """Describes a reply that is built elsewhere, so a test must hold the two together. Prefer a `Reply`."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, defer_build=True)


def gives(shape: type[Any]) -> dict[int | str, dict[str, Any]]:
    return {200: {"model": shape}}


Cause = Literal[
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


class Refusal(Reply):
    """Nothing was changed."""

    error: Cause
    message: str
    """The cause and the fix, for a person to read."""


class Entries(Reply):
    revision: int
    entries: Sequence[Entry]


class Brought(Entries):
    columns: dict[str, str]
    """Each heading of an uploaded spreadsheet, and what its column was read as."""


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


class Seated(Reply):
    id: str
    """The table's."""
    name: str
    game: str
    token: str
    """The bearer token for the table's routes. Its page is /table#TOKEN."""
    columns: NotRequired[dict[str, str]]
    """If the party came from a spreadsheet: each heading, and what its column was read as."""


class Listed(Seated):
    played: str
    entries: int
    deleted: bool


class Tables(Reply):
    tables: Sequence[Listed]


class Reach(Reply):
    """Whether phones can reach the tables, and where."""

    on: bool
    fixed: bool
    url: str
    address: str
    addresses: Sequence[str]
