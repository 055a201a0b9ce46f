"""What a string on the table stands for. Rename, remove and masking follow these declarations."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from operator import attrgetter
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

from affray.caching import per_class

T = TypeVar("T")
Meaning = Literal["character", "trait", "words", "key", "undeclared"]
Role = Literal["", "actor", "target"]


@dataclass(frozen=True)
class Refers:
    """Annotates a field. A trait is that of the character whom the field `of` names, or else of the nearest `who`.

    A character with an `of` is a label, which is that one's name or else the program's own word for them.
    On a field that holds a record, `role` goes to that record's `who`.
    """

    to: Meaning = "undeclared"
    role: Role = ""
    of: str = ""


Who = Annotated[str, Refers("character")]
"""A character's name, or "" for nobody."""
Actor = Annotated[str, Refers("character", "actor")]
"""The character who makes a move or a roll."""
Target = Annotated[str, Refers("character", "target")]
"""The character to whom it is done."""
Trait = Annotated[str, Refers("trait")]
"""The name of something on a sheet."""
Words = Annotated[str, Refers("words")]
"""What people wrote. No rename touches it, and players get it with any hidden name masked."""
Key = Annotated[str, Refers("key")]
"""One of the program's own words, which nothing touches."""


class Place(NamedTuple):
    """Where a string stands: what it is declared to be, and within whose sheet or deed."""

    meaning: Meaning
    owner: str = ""


Rewrite = Callable[[str, Place], str | None]
"""Another string for this one. None takes it out of its list or table, or leaves its field empty."""


class _Shape(NamedTuple):
    """What a type hint says of a value, and of its `keys` and `items` if it has any."""

    refers: Refers = Refers()
    keys: "_Shape | None" = None
    items: "_Shape | None" = None
    record: type[Any] | None = None


_UNDECLARED, _WHO, _KEY = _Shape(), _Shape(Refers("character")), _Shape(Refers("key"))


def _shape(hint: Any) -> _Shape:
    origin, within = get_origin(hint), get_args(hint)
    if origin is Annotated:
        marks = (
            getattr(mark, "refers", mark) for mark in hint.__metadata__
        )  # a Param may know what it holds
        said = [mark for mark in marks if isinstance(mark, Refers)]
        return _shape(within[0])._replace(refers=said[-1]) if said else _shape(within[0])
    if origin is Literal:
        return _KEY
    if origin in (Union, UnionType):
        return _shape(within[0])
    if origin in (Mapping, dict):
        return _Shape(keys=_shape(within[0]), items=_shape(within[1]))
    if origin in (tuple, list) and within:
        return _Shape(items=_shape(within[0]))
    return _Shape(record=hint) if inspect.isclass(hint) else _UNDECLARED


@per_class
def _shapes(record: type[Any]) -> Mapping[str, _Shape]:
    """Of a dataclass's fields, or of a file's keys, which may be derived from a `record` of its own."""
    hints = get_type_hints(record, include_extras=True)
    if not is_dataclass(record):
        derived = {each.name: _shapes(record.record)[each.name] for each in getattr(record, "derived", ())}
        return {key: derived.get(key) or _shape(hints[key]) for key in record.model_fields}
    shapes = {field.name: _shape(hints[field.name]) for field in fields(record)}
    # A game restates these two to narrow their types, and must not have to restate what they mean.
    if "characters" in shapes and "rulings" in shapes:
        shapes |= {"characters": shapes["characters"]._replace(keys=_WHO), "rulings": _KEY}
    return shapes


def rewritten(value: T, rewrite: Rewrite, owner: str = "") -> T:
    """A table, a sheet, a move or an exchange with other strings. What does not change is not copied."""
    result: T = _walk(value, _UNDECLARED, owner, rewrite)
    return result


def rewritten_keys(
    model: type[Any], keys: Mapping[str, Any], rewrite: Rewrite, owner: str = ""
) -> dict[str, Any]:
    """The same for the keys of a file, each spelt as its `model` spells it."""
    return dict(keys) | _fields(keys, _shapes(model), owner, rewrite)


def _walk(value: Any, shape: _Shape, owner: str, rewrite: Rewrite) -> Any:
    if isinstance(value, int) or not value or shape.refers.to == "key":
        return value
    if isinstance(value, str):
        label = shape.refers.to == "character" and shape.refers.of
        return value if label and value != owner else rewrite(value, Place(shape.refers.to, owner))
    if is_dataclass(value) and not isinstance(value, type):
        changed = _fields(vars(value), _shapes(type(value)), owner, rewrite)
        return replace(value, **changed) if changed else value
    if isinstance(value, Mapping) and shape.record and hasattr(shape.record, "model_fields"):
        return {**value, **_fields(value, _shapes(shape.record), owner, rewrite)}
    # A declaration on a whole list or table holds for all that is in it.
    keys, items = (each or _Shape(shape.refers) for each in (shape.keys, shape.items))
    if isinstance(value, Mapping):
        owned = keys.refers.to == "character"
        pairs = (
            (_walk(key, keys, owner, rewrite), _walk(item, items, key if owned else owner, rewrite), item)
            for key, item in value.items()
        )
        new: Any = {
            key: item for key, item, was in pairs if key is not None and (item is not None or was is None)
        }
    elif isinstance(value, (tuple, list)):
        walked = ((_walk(item, items, owner, rewrite), item) for item in value)
        new = [item for item, was in walked if item is not None or was is None]
        new = new if isinstance(value, list) else tuple(new)
    else:
        return value
    return value if new == value else new


def _fields(
    held: Mapping[str, Any], shapes: Mapping[str, _Shape], owner: str, rewrite: Rewrite
) -> dict[str, Any]:
    """Those that change."""
    who = held.get("who")
    owner, changed = who if isinstance(who, str) else owner, {}
    for key, shape in shapes.items():
        if value := held.get(key):
            first, _, within = shape.refers.of.partition(".")
            whose = owner if not first else attrgetter(within)(held[first]) if within else held[first]
            if (new := _walk(value, shape, whose, rewrite)) is not value and new != value:
                changed[key] = "" if new is None else new
    return changed


def strings_in(value: object) -> list[tuple[str, Place]]:
    found: list[tuple[str, Place]] = []

    def note(text: str, place: Place) -> str:
        found.append((text, place))
        return text

    rewritten(value, note)
    return found


@per_class
def actor_field(record: type[Any]) -> str:
    """The field that names who acts, if any. A plug-in that declares nothing of its `who` means that one."""
    shapes = _shapes(record)
    declared = (key for key, shape in shapes.items() if shape.refers.role == "actor")
    return next(declared, "who" if shapes.get("who") == _Shape(record=str) else "")


def actor_of(record: object) -> str:
    """Whose move or exchange this is; nobody's if it is the whole party's or the GM's."""
    return next(_in_role(record, "actor"), "")


def target_of(record: object) -> str:
    return next(_in_role(record, "target"), "")


def _in_role(record: Any, role: Role) -> Iterator[str]:
    for key, shape in _shapes(type(record)).items():
        value, acts = getattr(record, key), key == actor_field(type(record))
        if ("actor" if acts else shape.refers.role) == role and value:
            yield value if isinstance(value, str) else value.who
        elif is_dataclass(value) and not shape.refers.role:
            yield from _in_role(value, role)
