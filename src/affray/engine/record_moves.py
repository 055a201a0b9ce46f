"""The moves that every game has: rename, overrule a number, change a ruling, hide someone, write a note."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

from affray import limits, words
from affray.engine.figures import figures
from affray.errors import Illegal
from affray.kit.correcting import PickedExchange, reopened
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Given, Name, One, Param, Text
from affray.kit.prompts import Option
from affray.kit.references import Target
from affray.kit.renaming import Rename
from affray.kit.rulings import amend, explained, settings
from affray.kit.state import Outcome, State, sheet_of, with_sheet


def _number_options(state: State, given: Given) -> list[Option]:
    return [
        Option(name, each.caption(state), each.spelt(state), group=each.holder or "The table")
        for name, each in figures(state).items()
    ]


@dataclass(frozen=True, kw_only=True)
class Overrule(Move[State]):
    """Set any number on the table, on the record. +2 and -1 move it from where it stands."""

    verb = "overrule"
    title = "Overrule"
    group = "record"
    corrects = True

    what: Annotated[str, One("Which number", _number_options, noun="number", required=True)]
    to: Annotated[
        str, Name("New value: a number (=-5 if negative), a change such as +2, or yes or no", required=True)
    ]
    why: Annotated[str, Text("Why")] = ""
    exchange: PickedExchange = None

    def corrected(self) -> int:
        return self.exchange or 0

    def begin(self, state: State) -> Step[State]:
        old = figures(state)[self.what]
        called = old.caption(state)
        value = (
            words.truth(self.to, "The new value") if isinstance(old.value, bool) else self._number(old.value)
        )
        new = replace(old, value=value)
        changed = f"overrules {called}: {old.spelt(state)} becomes {new.spelt(state)}"
        said = f"The GM {f'rules that {fact}' if (fact := new.fact(state)) else changed}. {self.why}"
        return Step(new.put(state), (Event("overrule", said.strip(), about=old.about(state)),))

    def _number(self, old: int) -> int:
        typed = words.plain_keys(self.to).strip().lower()
        number = words.whole(typed.removeprefix("=").removeprefix("d"), "The new value", -limits.NUMBER)
        return old + number if typed[0] in "+-" else number


_VERDICTS: Mapping[Outcome, str] = {"win": "The party won", "lose": "The party lost", "draw": "It was a draw"}


@dataclass(frozen=True, kw_only=True)
class Overturn(Move[State]):
    """Give the conflict that has just ended another outcome, on the record."""

    verb = "outcome"
    title = "Correct the outcome"
    group = "record"
    corrects = True

    to: Annotated[
        Outcome, One("Outcome", lambda *_: [Option(*each) for each in _VERDICTS.items()], required=True)
    ]
    why: Annotated[str, Text("Why")] = ""

    @classmethod
    def allow(cls, state: State) -> None:
        if state.overturned("draw") is None:
            raise Illegal("There is no outcome to correct. To change how one came about, use `undo`.")

    def begin(self, state: State) -> Step[State]:
        if (ruled := state.overturned(self.to) or state) == state:
            raise Illegal(f"{_VERDICTS[self.to]} already. Give the outcome that it should be.")
        ended = Event("end", f"{_VERDICTS[self.to]}.", data={"result": self.to})
        return Step(ruled, (reopened(f"The GM corrects the outcome. {self.why}".strip()), ended))


@dataclass(frozen=True)
class RulingValue(Param):
    """Any text, since for some rulings it is a whole file."""

    kind = "text"

    def read(self, raw: object, options: Sequence[Option] = ()) -> str:
        return str(raw).lower() if isinstance(raw, bool) else words.prose(raw, self.label, limits.FILE_BYTES)


def _ruling_options(state: State, given: Given) -> list[Option]:
    known = settings(type(state.rulings))
    return [
        Option(key, each.ruling.about, each.meaning(vars(state.rulings)[key])) for key, each in known.items()
    ]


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
    return Event("ruling", f"A new ruling. {explained(rulings, keys)}")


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

    who: Annotated[Target, One("Who", _opponents_in_view, noun="opponent", required=True)] = ""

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

    who: Annotated[Target, One("Who", _hidden, noun="hidden opponent", required=True)] = ""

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
