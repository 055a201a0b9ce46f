"""Any state as a key, so that a search knows a table when it comes to it again."""

from collections.abc import Callable, Hashable, Mapping, Set
from dataclasses import fields, is_dataclass
from operator import attrgetter
from typing import Any

from affray.kit.caching import per_class

_ATOMS = frozenset({str, int, bool, float, type(None)})
_CONSTANT = ("rulings", "tactics")


def frozen(value: object) -> Hashable:
    """A key, equal for equal values. It leaves out rulings, tactics and fields with `compare=False`."""
    kind = type(value)
    if kind in _ATOMS:
        return value
    if isinstance(value, dict):
        parts = (*value, *value.values())
    elif isinstance(value, (tuple, list)):
        parts = tuple(value)
    elif read := _reader(kind):
        parts = read(value)
    elif isinstance(value, Mapping):
        return frozen(dict(value))
    else:
        return frozenset(value) if isinstance(value, Set) else value
    if _ATOMS.issuperset(map(type, parts)):
        return parts
    return tuple([part if type(part) in _ATOMS else frozen(part) for part in parts])


@per_class
def _reader(kind: type[Any]) -> Callable[[Any], tuple[Any, ...]] | None:
    if not is_dataclass(kind):
        return None
    names = [each.name for each in fields(kind) if each.compare and each.name not in _CONSTANT]
    # The class's name tells like records apart, and twice makes a tuple of even a record with no fields.
    return attrgetter(*["__class__.__name__"] * (1 if names else 2), *names)
