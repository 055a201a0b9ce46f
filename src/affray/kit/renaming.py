"""Giving a character, or something on a sheet, another name, with everything that refers to it."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Annotated, Any, Literal, get_origin, get_type_hints

from affray import words
from affray.caching import per_class
from affray.errors import Illegal
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Given, Name, One
from affray.kit.parts import declared
from affray.kit.state import S, Sheet, State, require_new, require_somebody, sheet_of, with_sheet

_NO_NAMES = frozenset({"rulings", "tactics", "former", "unseen", "open_words"})


@per_class
def _free_fields(record: type[Any]) -> tuple[str, ...]:
    """Those that can hold a name, as opposed to one of the program's own words."""
    hints = get_type_hints(record)
    free = (field.name for field in fields(record) if get_origin(hints[field.name]) is not Literal)
    return tuple(name for name in free if name not in _NO_NAMES)


def _followed(value: Any, names: Mapping[str, str], owner: str = "", inside: bool = True) -> Any:
    """The value with other names. With an `owner` they are traits, and change only in what is that one's."""
    if isinstance(value, str):
        return names.get(value, value) if inside else value
    if isinstance(value, tuple):
        return tuple(_followed(item, names, owner, inside) for item in value)
    if isinstance(value, Mapping):
        return dict(_followed(item, names, owner, inside) for item in value.items())
    if not is_dataclass(value) or isinstance(value, type):
        return value
    held = {key: vars(value)[key] for key in _free_fields(type(value))}
    if owner and "who" in held:
        inside = held.pop("who") == owner
    elif not owner and isinstance(value, Sheet):
        traits = declared(type(value))
        held = {key: item for key, item in held.items() if key not in traits or isinstance(item, str)}
    return replace(value, **{key: _followed(item, names, owner, inside) for key, item in held.items()})


def called_otherwise(state: S, names: Mapping[str, str]) -> S:
    """The table with some characters under other names, and no trace of the old ones."""
    named: S = _followed(state, names)
    return named


def mentions(value: object, who: str) -> bool:
    return bool(_followed(value, {who: ""}) != value)


def rename_character(state: S, old: str, new: str) -> Step[S]:
    sheet = sheet_of(state.characters, old)
    require_new(state, new, but=old)
    former = tuple(name for name in (*sheet.former, old) if name != new)
    named = _followed(with_sheet(state, old, replace(sheet, former=former)), {old: new})
    told = Event("cast", f"{old} is now called {new}.", about=(new,))
    return Step(named, (told,), others=lambda exchange: _followed(exchange, {old: new}))


def make_way(state: S, name: str) -> Step[S]:
    """Free a name that only a secret holds: a hidden character's, or one that an opponent once had."""

    def other(each: str) -> bool:
        return words.fold(each) != words.fold(name)

    sheets = {
        who: replace(sheet, former=tuple(filter(other, sheet.former)))
        if sheet.hidden or not sheet.party
        else sheet
        for who, sheet in state.characters.items()
    }
    state = replace(state, characters=sheets)
    namesake = next((who for who, sheet in sheets.items() if sheet.hidden and not other(who)), None)
    if namesake is None:
        return Step(state)
    moved = {namesake: words.fresh_name(namesake, state.names_taken())}
    said = f"A player has taken the name {name}, so the hidden {namesake} is now called {moved[namesake]}."
    told = Event("cast", said, secret=True, data={"moved": moved})
    return Step(called_otherwise(state, moved), (told,), others=lambda exchange: _followed(exchange, moved))


def rename_traits(state: S, who: str, names: Mapping[str, str]) -> Step[S]:
    sheet = sheet_of(state.characters, who)
    for old, new in names.items():
        if words.matches(new, (name for name in sheet.names() if name != old)):
            raise Illegal(f"{who} already has {words.quoted(new)}. Choose another name.")
    phrases = {
        was: now
        for old, new in names.items()
        for was, now in zip(sheet.phrases(old), sheet.phrases(new), strict=True)
    }
    named = with_sheet(_followed(state, phrases, who, False), who, _followed(sheet, phrases, who).checked())
    told = (
        Event("cast", f"{who}'s {old} is now called {new}.", about=(who,), secret=sheet.keeps_secrets)
        for old, new in names.items()
    )
    return Step(named, tuple(told), others=lambda exchange: _followed(exchange, phrases, who, False))


def _names(state: State, given: Given) -> list[str]:
    return list(dict.fromkeys(sheet_of(state.characters, given["who"]).names()))


@dataclass(frozen=True, kw_only=True)
class Rename(Move[State]):
    """Rename a character, or something on their sheet. All that refers to it follows."""

    verb = "rename"
    title = "Rename"
    group = "cast"
    open_to = "actor"

    who: Annotated[str, One("Who", lambda state, _: list(state.characters), noun="character", required=True)]
    what: Annotated[str, One("Which part of the sheet, if not the character", _names, noun="name")] = ""
    to: Annotated[str, Name("New name", required=True)]

    @classmethod
    def allow(cls, state: State) -> None:
        require_somebody(state)

    def claims(self) -> str:
        return "" if self.what else self.to

    def begin(self, state: State) -> Step[State]:
        if self.what:
            return rename_traits(state, self.who, {self.what: self.to})
        return rename_character(state, self.who, self.to)
