"""Messages and modals as plain data, which any thread may build."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

ROWS = 5
BUTTONS = 5
OPTIONS = 25
BOXES = 5
BOX_CHARS = 4_000

_PAGE = "page "


@dataclass(frozen=True)
class Button:
    label: str
    id: str
    style: Literal["primary", "secondary", "success"] = "secondary"
    disabled: bool = False


@dataclass(frozen=True)
class Item:
    label: str
    value: str
    hint: str = ""
    picked: bool = False


@dataclass(frozen=True)
class Menu:
    label: str
    id: str
    items: Sequence[Item]
    several: bool = False
    optional: bool = False


Row = Menu | Sequence[Button]


@dataclass(frozen=True)
class Embed:
    """The `title` is plain text, and the `body` is Markdown."""

    title: str
    body: str


@dataclass(frozen=True)
class Card:
    """One message, of any length. `text` is Markdown, and only the users in `mentions` are notified."""

    text: str = ""
    embeds: Sequence[Embed] = ()
    rows: Sequence[Row] = ()
    files: Sequence[tuple[str, bytes]] = ()
    mentions: Sequence[int] = ()
    form: str = ""
    """The id of the form that it shows, if any."""


@dataclass(frozen=True)
class Box:
    """One field of a modal."""

    key: str
    label: str
    value: str = ""
    hint: str = ""
    long: bool = False


def lines(*parts: str | Iterable[str]) -> str:
    return "\n".join(line for part in parts for line in ([part] if isinstance(part, str) else part) if line)


def page_of(items: Sequence[Item], page: int) -> list[Item]:
    """As many as one menu holds, with items that turn the page if that is not all."""
    if len(items) <= OPTIONS:
        return list(items)
    size = OPTIONS - 2
    pages = -(-len(items) // size)
    page %= pages

    def turn(word: str, to: int) -> Item:
        return Item(f"{word} (page {to % pages + 1} of {pages})", f"{_PAGE}{to % pages} {word[-4:]}")

    shown = items[page * size : (page + 1) * size]
    return [*shown, turn("\u25b6 More", page + 1), turn("\u25c0 Back", page - 1)]


def turned_to(values: Sequence[str]) -> int | None:
    """The page that was asked for among a menu's picks, if any."""
    return next((int(value.split()[1]) for value in values if value.startswith(_PAGE)), None)
