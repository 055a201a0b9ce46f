"""A draft, and the parts that other seats put into it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from affray.campaign.seats import Seat
from affray.engine.forms import Field

Stage = Literal["building", "asking", "approved", "returned"]


@dataclass(frozen=True)
class Draft:
    """A move that a seat is putting together or, with `exchange`, its picks for a choice such as a defence.

    `values` holds only what the seat itself has set. The GM always sees a player's draft, and other players do
    if it is `shared` and not `private`.
    """

    seat: Seat
    verb: str = ""
    exchange: int = 0
    values: Mapping[str, Any] = field(default_factory=dict)
    private: bool = False
    shared: bool = False
    stage: Stage = "building"
    why: str = ""

    @property
    def id(self) -> str:
        """A choice has one draft, whoever answers it."""
        return f"exchange {self.exchange}" if self.exchange else self.seat.id


@dataclass(frozen=True)
class Part:
    """A `helper`'s one pick or, with none, a whole field as the GM has set it. `by` names the seat."""

    key: str
    value: Any
    verb: str
    by: str
    helper: str = ""


def in_words(field: Field, value: Any) -> str:
    """A field's value as the page shows it. A pick that this seat may not see is left out."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if field.param.kind not in ("one", "some"):
        return "" if value is None else str(value)
    shown = {o.value: o.value if o.owner else o.label or o.value for o in field.options}
    return ", ".join(
        shown[pick] for pick in (value if isinstance(value, tuple) else [value]) if pick in shown
    )
