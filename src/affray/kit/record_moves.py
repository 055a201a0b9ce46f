"""The moves that every game has: rename, overrule a number, change a ruling, hide someone, write a note."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, is_dataclass, replace
from typing import Annotated, Any

from affray import limits, words
from affray.errors import Illegal
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Given, Name, One, Param, Text
from affray.kit.prompts import Option
from affray.kit.renaming import Rename
from affray.kit.rulings import amend, leaned_on, settings
from affray.kit.state import State, sheet_of, with_sheet

Path = tuple[str | int, ...]


def _leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, int]]:
    if isinstance(value, int):
        yield path, value
    elif isinstance(value, tuple):
        for place, item in enumerate(value):
            yield from _leaves(item, (*path, place))
    elif isinstance(value, Mapping) or is_dataclass(value):
        for key, item in (value if isinstance(value, Mapping) else vars(value)).items():
            yield from _leaves(item, (*path, key))


def numbers(state: State) -> dict[str, tuple[Path, int]]:
    """Every number and switch on the table but the rulings, under a name such as "Isaura cp"."""
    found: dict[str, tuple[Path, int]] = {}
    for path, value in _leaves(state):
        if path[0] != "rulings":
            parts = path[1:] if path[0] == "characters" else path
            name = " ".join(str(part + 1) if isinstance(part, int) else part for part in parts)
            found[f"{name} ({len(found)})" if name in found else name] = (path, value)
    return found


def _put(holder: Any, path: Path, value: int) -> Any:
    if not path:
        return value
    key, rest = path[0], path[1:]
    if isinstance(key, int):
        return (*holder[:key], _put(holder[key], rest, value), *holder[key + 1 :])
    if isinstance(holder, Mapping):
        return {**holder, key: _put(holder[key], rest, value)}
    return replace(holder, **{key: _put(getattr(holder, key), rest, value)})


def _number_options(state: State, given: Given) -> list[Option]:
    return [
        Option(name, _caption(state, name, path), _spelt(value), group=_holder(path))
        for name, (path, value) in numbers(state).items()
    ]


def _holder(path: Path) -> str:
    return str(path[1]) if path[0] == "characters" else "The table"


def _caption(state: State, name: str, path: Path) -> str:
    """A number's name for people: "Wren's Agility (attributes)", or the game's own caption for it."""
    if path[0] == "characters":
        who, part = path[1], str(path[2]).replace("_", " ")
        within = " ".join(str(each + 1) if isinstance(each, int) else each for each in path[3:])
        return (
            f"{who}'s {within} ({part})" if within else f"{who}'s {part.upper() if len(part) == 2 else part}"
        )
    for pattern, caption in state.captions.items():
        if found := re.fullmatch(pattern, name):
            return found.expand(caption)
    return name.replace("_", " ")


def _spelt(value: int) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


@dataclass(frozen=True, kw_only=True)
class Overrule(Move[State]):
    """Set any number on the table, on the record. +2 and -1 move it from where it stands."""

    verb = "overrule"
    title = "Overrule"
    group = "record"

    what: Annotated[str, One("Which number", _number_options, noun="number", required=True)]
    to: Annotated[
        str, Name("New value: a number (=-5 if negative), a change such as +2, or yes or no", required=True)
    ]
    why: Annotated[str, Text("Why")] = ""

    def begin(self, state: State) -> Step[State]:
        path, old = numbers(state)[self.what]
        new = words.truth(self.to, self.what) if isinstance(old, bool) else self._number(old)
        called = _caption(state, self.what, path)
        said = f"The GM overrules {called}: {_spelt(old)} becomes {_spelt(new)}. {self.why}"
        # Outside a sheet, a number may still belong to someone hidden, and nothing here can tell.
        own = path[0] == "characters"
        secret = not own and any(sheet.hidden for sheet in state.characters.values())
        event = Event("overrule", said.strip(), about=(str(path[1]),) if own else (), secret=secret)
        return Step(_put(state, path, new), (event,))

    def _number(self, old: int) -> int:
        number = words.whole(self.to.lower().removeprefix("=").removeprefix("d"), self.what, -limits.NUMBER)
        return old + number if self.to[0] in "+-" else number


@dataclass(frozen=True)
class RulingValue(Param):
    """Any text, since for some rulings it is a whole file."""

    kind = "text"

    def read(self, raw: object, options: Sequence[Option] = ()) -> str:
        return str(raw).lower() if isinstance(raw, bool) else words.prose(raw, self.label, limits.FILE_BYTES)


def _ruling_options(state: State, given: Given) -> list[Option]:
    known = settings(type(state.rulings))
    return [Option(key, hint=setting.show(vars(state.rulings)[key])) for key, setting in known.items()]


@dataclass(frozen=True, kw_only=True)
class Rule(Move[State]):
    """Switch a ruling from now on."""

    verb = "rule"
    title = "Change a ruling"
    group = "record"

    ruling: Annotated[str, One("Ruling", _ruling_options, required=True)]
    to: Annotated[str, RulingValue("New value", required=True)]

    def begin(self, state: State) -> Step[State]:
        rulings = amend(state.rulings, {self.ruling: self.to})
        return Step(replace(state, rulings=rulings), (announced(rulings, self.ruling),))


def announced(rulings: object, *keys: str) -> Event:
    return Event("ruling", f"From now on, {words.series(leaned_on(rulings, *keys))}.")


def _hidden(state: State, given: Given) -> list[str]:
    return [name for name, sheet in state.characters.items() if sheet.hidden]


def _opponents_in_view(state: State, given: Given) -> list[str]:
    return [name for name, sheet in state.characters.items() if not sheet.hidden and not sheet.party]


@dataclass(frozen=True, kw_only=True)
class Hide(Move[State]):
    """Keep an opponent's name and numbers from the players."""

    verb = "hide"
    title = "Hide an opponent"
    group = "cast"

    who: Annotated[str, One("Who", _opponents_in_view, noun="opponent", required=True)] = ""

    @classmethod
    def allow(cls, state: State) -> None:
        if not _opponents_in_view(state, {}):
            raise Illegal("There is no opponent in view to hide.")

    def begin(self, state: State) -> Step[State]:
        hidden = with_sheet(state, self.who, replace(sheet_of(state.characters, self.who), hidden=True))
        return Step(hidden, (Event("cast", f"{self.who} is hidden from the players.", secret=True),))


@dataclass(frozen=True, kw_only=True)
class Unhide(Move[State]):
    """Show a hidden opponent to the players."""

    verb = "unhide"
    title = "Reveal an opponent"
    group = "cast"

    who: Annotated[str, One("Who", _hidden, noun="hidden opponent", required=True)] = ""

    @classmethod
    def allow(cls, state: State) -> None:
        if not _hidden(state, {}):
            raise Illegal("Nobody is hidden.")

    def begin(self, state: State) -> Step[State]:
        shown = with_sheet(state, self.who, replace(sheet_of(state.characters, self.who), hidden=False))
        return Step(shown, (Event("cast", f"{self.who} is revealed."),))


@dataclass(frozen=True, kw_only=True)
class Note(Move[State]):
    """Write a line of the story into the log."""

    verb = "note"
    title = "Write a note"
    group = "record"
    open_to = "players"

    text: Annotated[str, Text("What happened", rest=True, required=True)]

    def begin(self, state: State) -> Step[State]:
        return Step(state, (Event("note", self.text),))


RECORD_MOVES: tuple[type[Move[Any]], ...] = (Rename, Overrule, Rule, Hide, Unhide, Note)
