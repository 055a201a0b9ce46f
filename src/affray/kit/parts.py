"""A record that is declared once. Its file keys, columns, forms and edits all follow from its fields' Params."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import MISSING, dataclass, fields
from typing import Any, TypeVar, get_type_hints

from affray import words
from affray.caching import per_class
from affray.errors import Malformed
from affray.kit.params import Param, Ratings, Some

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Part:
    """Stands beside a field's Param, where the field differs between the table, the forms and the file."""

    about: str = ""
    """What the file's schema says of it, if more than its label."""
    key: str = ""
    """Its key in forms, if not its name."""
    forms: tuple[str, ...] = ("join", "edit")
    filed: bool = True
    store: Callable[[Any], object] | None = None
    """From what the Param reads to what the table keeps. `show` goes back."""
    show: Callable[[Any], object] | None = None
    check: Callable[[Any], object] | None = None
    """Given the whole sheet, the field in its proper form, or a refusal if it does not fit the rest."""


@dataclass(frozen=True)
class Declared:
    name: str
    param: Param
    part: Part
    default: object

    @property
    def key(self) -> str:
        return self.part.key or self.name

    @property
    def required(self) -> bool:
        return self.default is MISSING

    @property
    def names_things(self) -> bool:
        """Whether its keys or items are names that people chose."""
        return isinstance(self.param, Ratings) or (
            isinstance(self.param, Some) and self.param.write_in and not self.part.store
        )

    def store(self, value: object) -> Any:
        return (self.part.store or self.param.store)(value)

    def show(self, value: object) -> Any:
        return (self.part.show or self.param.show)(value)


@per_class
def declared(record: type[Any]) -> Mapping[str, Declared]:
    """The fields that have a Param, in order."""
    hints, found = get_type_hints(record, include_extras=True), {}
    for field in fields(record):
        marks = getattr(hints[field.name], "__metadata__", ())
        if param := next((mark for mark in marks if isinstance(mark, Param)), None):
            part = next((mark for mark in marks if isinstance(mark, Part)), Part())
            default = field.default if field.default_factory is MISSING else field.default_factory()
            found[field.name] = Declared(field.name, param, part, default)
    return found


def require_record(kind: type[Any]) -> None:
    """Without the decorator, a class's fields would be passed over in silence."""
    own = (name for name, hint in inspect.get_annotations(kind).items() if "ClassVar" not in str(hint))
    if any(own) and "__dataclass_fields__" not in vars(kind):
        raise Malformed(f"{kind.__name__} has fields of its own. Write @kit.record on the line above it.")


def spelt(each: Declared, value: object) -> str:
    """A field's value in words: "Agility d8, Strength d6"."""
    shown = each.show(value)
    if isinstance(shown, Mapping):
        return ", ".join(f"{name} {each.param.spell(item)}" for name, item in shown.items())
    return ", ".join(shown) if isinstance(shown, tuple) else each.param.spell(shown)


def differences(old: Any, new: Any) -> Iterator[str]:
    """Each change between two records of a kind, from what to what."""
    for name, each in declared(type(new)).items():
        was, now, spell = each.show(vars(old)[name]), each.show(vars(new)[name]), each.param.spell
        label = words.of_key(name)
        if isinstance(now, Mapping):
            for key in {**was, **now}:
                if key not in now:
                    yield f"{key} {spell(was[key])} is taken off the {label}"
                elif key not in was:
                    yield f"{key} {spell(now[key])} is added to the {label}"
                elif was[key] != now[key]:
                    yield f"{key} goes from {spell(was[key])} to {spell(now[key])} in the {label}"
        elif was != now:
            before, after = (spelt(each, vars(side)[name]) or "nothing" for side in (old, new))
            yield f"{label} goes from {_marked(was, before)} to {_marked(now, after)}"


def _marked(value: object, text: str) -> str:
    return words.quoted(text) if value and isinstance(value, (str, tuple)) else text


def in_old_order(old: Mapping[str, T], new: Mapping[str, T]) -> dict[str, T]:
    """The log records keys that come and go, and not their order, so those that stay keep their places."""
    return {name: new[name] for name in (*old, *new) if name in new}


def merged(now: Any, was: object, wanted: Any) -> Any:
    """`now`, with just what someone changed who saw `was` and wrote `wanted`."""
    was = tuple(was) if isinstance(was, list) else was
    if isinstance(now, Mapping) and isinstance(was, Mapping):
        kept = {key: value for key, value in now.items() if key in wanted or key not in was}
        return kept | {key: value for key, value in wanted.items() if was.get(key) != value}
    if isinstance(now, tuple) and isinstance(was, tuple) and now != was:
        stay = [item for item in now if item in wanted or item not in was]
        return (*stay, *(item for item in wanted if item not in was and item not in now))
    return now if wanted == was else wanted
