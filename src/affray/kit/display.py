"""Things to look at, as plain data. The terminal and the page each draw them their own way."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal

from affray.dice.weights import Method, show_fraction
from affray.words import percent

if TYPE_CHECKING:
    from affray.formats import replies

Tone = Literal["plain", "good", "mixed", "bad", "quiet"]


@dataclass(frozen=True)
class Bar:
    """`outcome` is the `Event.outcome` that this is the chance of, where that is not the label."""

    label: str
    chance: Fraction
    tone: Tone = "plain"
    outcome: str = ""


@dataclass(frozen=True)
class Bars:
    """Chances under a title. Unless they are exact, each is within `error`, and the note says so."""

    title: str
    bars: tuple[Bar, ...]
    note: str = ""
    method: Method = "exact"
    error: float = 0

    @classmethod
    def of(
        cls,
        title: str,
        chances: Mapping[Any, Fraction],
        tones: Mapping[Any, Tone] | None = None,
        note: str = "",
    ) -> "Bars":
        tones = tones or {}
        return cls(title, tuple(Bar(str(k), p, tones.get(k, "plain")) for k, p in chances.items()), note)

    def to_json(self) -> "replies.Bars":
        bars: list[replies.Bar] = [
            {
                "label": bar.label,
                "chance": float(bar.chance),
                "fraction": show_fraction(bar.chance),
                "percent": percent(bar.chance),
                "tone": bar.tone,
            }
            for bar in self.bars
        ]
        return {"title": self.title, "method": self.method, "note": self.note, "bars": bars}


@dataclass(frozen=True)
class Row:
    """A line of the state: a name, perhaps a (now, most) meter, and a few facts.

    `label` says what the meter measures, if the name does not. `foe` is for a character who is against the party.
    """

    name: str
    text: str = ""
    meter: tuple[int, int] | None = None
    tone: Tone = "plain"
    acting: bool = False
    label: str = ""
    foe: bool = False


@dataclass(frozen=True)
class Panel:
    title: str
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class OddsSheet:
    """A game's classic table: the chance of `measure` for each pool (row) and difficulty (column)."""

    measure: str
    row_title: str
    column_title: str
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    chances: tuple[tuple[Fraction, ...], ...]
    note: str = ""
    method: Method = "exact"
