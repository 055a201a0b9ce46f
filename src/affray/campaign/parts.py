"""A draft, and the parts that other seats put into it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from affray.campaign.entries import Entry
from affray.campaign.seats import Seat
from affray.engine.forms import Amended, Field, Granted
from affray.engine.position import Position
from affray.kit.references import actor_field
from affray.kit.renaming import Rename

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
    pool: str = ""
    """What was approved."""

    @property
    def id(self) -> str:
        """A choice has one draft, whoever answers it."""
        return f"exchange {self.exchange}" if self.exchange else self.seat.id

    def spent_by(self, entry: Entry, position: Position[Any]) -> bool:
        """Whether that entry is what it was for, or its character's turn, whoever played it."""
        if self.exchange:
            return (entry.kind, entry.exchange) == ("answer", self.exchange)
        kind = position.moves.get(entry.command.get("verb", ""))
        if kind is None or (entry.seat, kind.verb) == (self.seat.id, self.verb):
            return kind is not None
        own = position.moves.get(self.verb)
        if not (own and own.has_dice and (kind.has_dice or kind.group == "act") and entry.seen_by(self.seat)):
            return False
        actor, named = entry.command["values"].get(actor_field(kind)), self.values.get(actor_field(own))
        return actor == named if named else actor in position.state.now_called(self.seat.characters)

    def renamed_by(self, entry: Entry) -> "Draft":
        """Only by names that its seat was told, so that no guess is confirmed."""
        seen = entry.command.get("verb") == Rename.verb and entry.seen_by(self.seat)
        if not seen:
            return self
        given = entry.command["values"]
        old, new = given.get("what") or given["who"], given["to"]
        if not any(old in event["text"] and new in event["text"] for event in seen["events"]):
            return self

        def follow(value: Any) -> Any:
            if isinstance(value, (list, tuple)):
                return [follow(each) for each in value]
            return new if value == old else value

        return replace(self, values={key: follow(value) for key, value in self.values.items()})


@dataclass(frozen=True)
class Part:
    """A `helper`'s one pick or, with none, a field as the GM has set it. `by` names the seat.

    Help is first `asked` for, perhaps with no pick in mind. Where the rules fill in a field's picks, the GM's `value`
    has those that are added to them, and `removed` those that are taken out.
    """

    key: str
    value: Any
    verb: str
    by: str
    helper: str = ""
    state: Literal["given", "asked", "declined"] = "given"
    removed: tuple[str, ...] | None = None

    @property
    def ruled(self) -> Granted | Amended:
        return Granted(self.value) if self.removed is None else Amended(tuple(self.value), self.removed)


@dataclass
class Parts:
    """Each holder's: a character's until they roll, and a choice's until it is answered.

    While an exchange waits for its dice, its character's parts are `staked` on it, and come back if none fall.
    """

    held: dict[str, tuple[Part, ...]] = field(default_factory=dict)
    staked: dict[int, tuple[str, tuple[Part, ...]]] = field(default_factory=dict)

    def follow(self, position: Position[Any], entries: Sequence[Entry]) -> None:
        for entry in entries:
            if entry.kind == "answer":
                self.held.pop(f"exchange {entry.exchange}", None)
            elif kind := position.moves.get(entry.command.get("verb", "")):
                holder = f"character {entry.command['values'].get(actor_field(kind))}"
                if holder in self.held:
                    self.staked[entry.exchange] = holder, self.held.pop(holder)
            if "faces" in entry.command or any(event.get("outcome") for event in entry.told):
                self.staked.pop(entry.exchange, None)
            elif entry.exchange not in position.open and not any(
                each.exchange == entry.exchange and each.number > entry.number for each in entries
            ):
                self._give_back(entry.exchange)
        for number in self.staked.keys() - position.open.keys():
            self._give_back(number)
        self._keep_the_living(position)

    def _give_back(self, exchange: int) -> None:
        holder, parts = self.staked.pop(exchange, ("", ()))
        newer = self.held.get(holder, ())
        replaced = {(part.key, part.helper) for part in newer}
        if parts:
            self.held[holder] = (*(part for part in parts if (part.key, part.helper) not in replaced), *newer)

    def _keep_the_living(self, position: Position[Any]) -> None:
        """Under the names that they now go by."""
        sheets = position.state.characters
        live = {f"exchange {number}": f"exchange {number}" for number in position.open}
        called = {old: name for name, sheet in sheets.items() for old in (*sheet.former, name)}
        live |= {f"character {old}": f"character {name}" for old, name in called.items()}

        def renamed(part: Part) -> Part:
            new = called.get(part.helper, part.helper)
            return (
                replace(part, helper=new, value=part.value.replace(part.helper, new, 1))
                if new != part.helper
                else part
            )

        self.held = {
            live[key]: tuple(map(renamed, parts)) for key, parts in self.held.items() if key in live and parts
        }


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
