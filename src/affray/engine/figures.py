"""Every number and switch on a table: where it is, what is typed for it, and what people call it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import lru_cache
from typing import Any

from affray import words
from affray.caching import per_class
from affray.kit.params import Die
from affray.kit.parts import declared
from affray.kit.state import S, State

Path = tuple[str | int, ...]

_BOOKKEEPING = frozenset({"rulings", "under_way"})
_EITHER = re.compile(r"\[(.*?)\|(.*?)]")
_SWITCHES = {"party": "one of the party", "hidden": "hidden from the players"}


@dataclass(frozen=True)
class Figure:
    """`name` is what is typed for it, such as "Isaura cp"."""

    name: str
    path: Path
    value: int

    @property
    def holder(self) -> str:
        """The character on whose sheet it is, if any."""
        return str(self.path[1]) if self.path[0] == "characters" else ""

    def about(self, state: State) -> tuple[str, ...]:
        """Whose number it is, on a sheet or off it."""
        return (self.holder,) if self.holder else tuple(str(p) for p in self.path if p in state.characters)

    def caption(self, state: State) -> str:
        return self._worded(state, denied=False)

    def fact(self, state: State) -> str:
        """What a switch says as it stands: "René is not in the conflict". Nothing, if its caption cannot tell."""
        said = self._worded(state, denied=not self.value)
        tells = isinstance(self.value, bool) and self.caption(state) != self._worded(state, denied=True)
        return said.removeprefix("whether ") if tells else ""

    def _worded(self, state: State, *, denied: bool) -> str:
        if own := _games_own(tuple(state.captions.items()), self.name, denied):
            return own
        who = self.holder
        record, (key, *within) = (state.characters[who], self.path[2:]) if who else (state, self.path)
        part, known = str(key).replace("_", " "), declared(type(record)).get(str(key))
        if within:
            return f"{who}'s {_typed(*within)} ({part})" if who else f"the {self.name.replace('_', ' ')}"
        if isinstance(self.value, bool):
            return f"whether {who or 'the table'} is {'not ' * denied}{_SWITCHES.get(part, part)}"
        label = known.param.label if known and len(part) > 2 else words.of_key(part)
        return f"{who}'s {label}" if who else f"the {label}"

    def spelt(self, state: State) -> str:
        if isinstance(self.value, bool):
            return "yes" if self.value else "no"
        known = self.holder and declared(type(state.characters[self.holder])).get(str(self.path[2]))
        if not known:
            return str(self.value)
        return known.param.show(self.value) if isinstance(known.param, Die) else known.param.spell(self.value)

    def put(self, state: S) -> S:
        """The table with this value in its place."""
        changed: S = _put(state, self.path, self.value)
        return changed


def figures(state: State) -> dict[str, Figure]:
    found: dict[str, Figure] = {}
    for path, value in _leaves(state):
        if path[0] not in _BOOKKEEPING:
            name = _typed(*(path[1:] if path[0] == "characters" else path))
            name = f"{name} ({len(found)})" if name in found else name
            found[name] = Figure(name, path, value)
    return found


@lru_cache(maxsize=4096)
def _games_own(captions: tuple[tuple[str, str], ...], name: str, denied: bool) -> str:
    matches = ((re.fullmatch(pattern, name), caption) for pattern, caption in captions)
    return next(
        (
            found.expand(_EITHER.sub(r"\2" if denied else r"\1", caption))
            for found, caption in matches
            if found
        ),
        "",
    )


@lru_cache(maxsize=4096)
def _typed(*path: str | int) -> str:
    return " ".join(str(part + 1) if isinstance(part, int) else part for part in path)


def _leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, int]]:
    held = (
        enumerate(value)
        if isinstance(value, tuple)
        else ((key, vars(value)[key]) for key in _in_play(type(value)))
        if is_dataclass(value)
        else value.items()
    )
    for key, item in held:
        if isinstance(item, int):
            yield (*path, key), item
        elif (
            item and not isinstance(item, str) and (isinstance(item, (tuple, Mapping)) or is_dataclass(item))
        ):
            yield from _leaves(item, (*path, key))


@per_class
def _in_play(record: type[Any]) -> list[str]:
    return [each.name for each in fields(record) if each.metadata.get("figures", True)]


def _put(holder: Any, path: Path, value: int) -> Any:
    if not path:
        return value
    key, rest = path[0], path[1:]
    if isinstance(key, int):
        return (*holder[:key], _put(holder[key], rest, value), *holder[key + 1 :])
    if isinstance(holder, Mapping):
        return {**holder, key: _put(holder[key], rest, value)}
    return replace(holder, **{key: _put(getattr(holder, key), rest, value)})
