"""A position as JSON, and back with every bound checked."""

from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError

from affray.caching import per_class
from affray.engine.position import Position
from affray.errors import Illegal
from affray.kit.game import Game
from affray.kit.state import S
from affray.words import quoted


@per_class
def _adapter(record: type[Any]) -> TypeAdapter[Any]:
    return TypeAdapter(record)


def _dump(record: object) -> Any:
    return _adapter(type(record)).dump_python(record, mode="json", warnings=False)


def save(position: Position[Any]) -> dict[str, Any]:
    waiting = {
        str(n): {"kind": exchange.kind, "values": _dump(exchange)} for n, exchange in position.open.items()
    }
    return {"state": _dump(position.state), "open": waiting}


def restore(game: Game[S], saved: Mapping[str, Any]) -> Position[S]:
    """The position that was saved. One that the game could not hold is refused as Illegal."""
    kinds = {exchange.kind: exchange for exchange in game.exchanges}
    try:
        waiting = {int(n): _load(kinds[item["kind"]], item["values"]) for n, item in saved["open"].items()}
        return Position(game, _load(game.state, saved["state"]), waiting)
    except ValidationError as error:
        # A sheet is tried as each kind in turn, and only the faults of its own kind matter.
        others = {each["loc"][:3] for each in error.errors() if each["loc"][3:] == ("kind",)}
        first = min(error.errors(), key=lambda each: each["loc"][:3] in others)
        where = " ".join(str(part).replace("_", " ") for part in first["loc"] if part != "characters")
        if first["type"] in ("missing", "unexpected_keyword_argument"):
            raise Illegal(
                f"The table {'lacks' if first['type'] == 'missing' else 'has no place for'} {where}."
            ) from None
        reason = first["msg"].removeprefix("Value error, ").replace("Input should", "it must").rstrip(".")
        raise Illegal(
            f"That would make {where or 'the table'} {quoted(first['input'])}, and {reason}."
        ) from None
    except (AttributeError, KeyError, TypeError, ValueError):
        raise Illegal(f"That is not a table of {game.name}.") from None


def _load(record: Any, data: object) -> Any:
    return _adapter(record).validate_python(data, extra="forbid")
