"""Giving a character, or something on a sheet, another name, with everything that refers to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, TypeVar

from affray import words
from affray.errors import Illegal
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Given, Name, One
from affray.kit.parts import declared
from affray.kit.references import Actor, Place, rewritten, strings_in
from affray.kit.state import S, State, require_new, require_somebody, sheet_of, with_sheet

T = TypeVar("T")


def called_otherwise(value: T, names: Mapping[str, str | None]) -> T:
    """A table or an exchange with some characters under other names or, given None, taken out.

    What a plug-in has not declared is followed by its value, though not into the traits on a sheet.
    """
    traits = _listed_traits(value) if isinstance(value, State) else set()

    def called(text: str, place: Place) -> str | None:
        by_value = place.meaning == "undeclared" and (place.owner, text) not in traits
        new = names.get(text, text)
        return new if place.meaning == "character" or (by_value and new is not None) else text

    return rewritten(value, called)


def _listed_traits(state: State) -> set[tuple[str, str]]:
    return {
        (who, text)
        for who, sheet in state.characters.items()
        for key in declared(type(sheet))
        if not isinstance(vars(sheet)[key], str)
        for text, _ in strings_in(vars(sheet)[key])
    }


def mentions(value: object, who: str) -> bool:
    return called_otherwise(value, {who: ""}) != value


def _following(who: str, names: Mapping[str, str]) -> Callable[[T], T]:
    def called(text: str, place: Place) -> str:
        return names.get(text, text) if place in (("trait", who), ("undeclared", who)) else text

    return lambda value: rewritten(value, called)


def rename_character(state: S, old: str, new: str) -> Step[S]:
    sheet = sheet_of(state.characters, old)
    require_new(state, new, but=old)
    former = tuple(name for name in (*sheet.former, old) if name != new)
    named = called_otherwise(with_sheet(state, old, replace(sheet, former=former)), {old: new})
    told = Event("cast", f"{old} is now called {new}.", about=(new,), data={"renamed": ["", old, new]})
    return Step(named, (told,), others=lambda exchange: called_otherwise(exchange, {old: new}))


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
    return Step(
        called_otherwise(state, moved), (told,), others=lambda exchange: called_otherwise(exchange, moved)
    )


def rename_traits(state: S, who: str, names: Mapping[str, str]) -> Step[S]:
    sheet = sheet_of(state.characters, who)
    held = (text for text, place in strings_in(state) if place == ("trait", who))
    taken = {*sheet.names(), *held}
    for old, new in names.items():
        if words.matches(new, taken - {old}):
            raise Illegal(f"{who} already has {words.quoted(new)}. Choose another name.")
    phrases = {
        was: now
        for old, new in names.items()
        for was, now in zip(sheet.phrases(old), sheet.phrases(new), strict=True)
    }
    named: S = _following(who, phrases)(state)
    told = (
        Event(
            "cast",
            f"{who}'s {old} is now called {new}.",
            about=(who,),
            secret=sheet.keeps_secrets,
            data={"renamed": [who, old, new]},
        )
        for old, new in names.items()
    )
    since = {old: phrases.get(now, now) for old, now in sheet.former_traits.items()} | phrases
    former = {old: now for old, now in since.items() if old not in phrases.values()}
    checked = with_sheet(named, who, replace(named.characters[who], former_traits=former).checked())
    return Step(checked, tuple(told), others=_following(who, phrases))


def _names(state: State, given: Given) -> list[str]:
    return list(dict.fromkeys(sheet_of(state.characters, given["who"]).names()))


@dataclass(frozen=True, kw_only=True)
class Rename(Move[State]):
    """Rename a character, or something on their sheet. All that refers to it follows."""

    verb = "rename"
    title = "Rename"
    group = "cast"
    open_to = "actor"

    who: Annotated[
        Actor, One("Who", lambda state, _: list(state.characters), noun="character", required=True)
    ]
    what: Annotated[str, One("Which part of the sheet, if not the character", _names, noun="name")] = ""
    to: Annotated[str, Name("New name", required=True)]

    @classmethod
    def allow(cls, state: State) -> None:
        require_somebody(state)

    def claims(self) -> str:
        return "" if self.what else self.to

    def begin(self, state: State) -> Step[State]:
        if self.to == (self.what or self.who):
            raise Illegal(f"It is called {words.quoted(self.to)} already. Give the new name.")
        if self.what:
            return rename_traits(state, self.who, {self.what: self.to})
        return rename_character(state, self.who, self.to)
