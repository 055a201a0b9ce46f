"""The moves join, edit and remove, whose fields follow from a sheet. A game adds what is its own."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from affray import words
from affray.errors import Illegal, Malformed
from affray.kit.events import Event
from affray.kit.moves import Move, OpenTo, Step
from affray.kit.params import Given, Name, One, Param, Pick, Ratings
from affray.kit.parts import Declared, declared, differences, in_old_order, merged
from affray.kit.prompts import Option
from affray.kit.references import Actor, Target
from affray.kit.renaming import called_otherwise, rename_traits
from affray.kit.state import S, Sheet, State, require_new, require_somebody, sheet_of, with_sheet

_BLANK: Mapping[str, object] = {"number": None, "flag": None, "ratings": {}, "some": (), "basis": {}}


def add_fields(move: type[Any], derived: Mapping[str, tuple[Param, object]]) -> None:
    """Make a move of a class, with these fields before its own. One of its own can take a derived one's place."""
    own = inspect.get_annotations(move)
    for key, (_, default) in derived.items():
        if key not in own:
            setattr(move, key, field(default_factory=default.copy) if isinstance(default, dict) else default)
    move.__annotations__ = {key: Annotated[Any, param] for key, (param, _) in derived.items()} | own
    dataclass(frozen=True, kw_only=True)(move)


def starting_field(each: Declared) -> tuple[Param, object]:
    """A form's field for a new record, and its default."""
    if each.required:
        return replace(each.param, required=True), _BLANK.get(each.param.kind, "")
    return each.param, each.show(each.default)


def _in_form(sheet: type[Sheet], form: str) -> list[Declared]:
    return [each for each in declared(sheet).values() if form in each.part.forms]


@dataclass(frozen=True, kw_only=True)
class Joining(Move[S]):
    """Bring a character to the table."""

    verb = "join"
    title = "Add a character"
    group = "cast"
    open_to: ClassVar[OpenTo] = "players"
    sheet: ClassVar[type[Sheet]]

    name: Annotated[str, Name("Name", required=True)]

    if TYPE_CHECKING:

        def __init__(self, *, name: str, **parts: Any) -> None: ...

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        add_fields(cls, {each.key: starting_field(each) for each in _in_form(cls.sheet, "join")})

    def claims(self) -> str:
        return self.name

    def parts(self) -> dict[str, Any]:
        """The new sheet's fields, as the table keeps them."""
        return {each.name: each.store(vars(self)[each.key]) for each in _in_form(self.sheet, "join")}

    def begin(self, state: S) -> Step[S]:
        require_new(state, self.name)
        joined = Event("cast", f"{self.name} joins the table.", about=(self.name,))
        return Step(with_sheet(state, self.name, self.sheet(**self.parts()).checked()), (joined,))


@dataclass(frozen=True)
class Basis(Param):
    """What a form showed before it was changed. No face draws it: it is only handed back."""

    kind = "basis"

    def read(self, raw: object, options: Sequence[Option] = ()) -> dict[str, object]:
        if not isinstance(raw, Mapping):
            raise Malformed(f"{self.label} is filled in by the form. Leave it out.")
        return dict(raw)


def _written(sheet: Sheet) -> dict[str, Any]:
    return {each.key: each.show(vars(sheet)[each.name]) for each in _in_form(type(sheet), "edit")}


def _editing_field(kind: type[Sheet], each: Declared) -> tuple[Param, object]:
    param = each.param

    def applies(state: State, given: Given) -> bool:
        mine = isinstance(sheet_of(state.characters, given["who"]), kind)
        return mine and (param.when is None or param.when(state, given))

    def as_written(state: State, given: Given) -> object:
        value = each.show(vars(state.characters[given["who"]])[each.name])
        if not isinstance(param, Pick) or param.write_in:
            return value
        # What hangs on a part that this same edit takes off goes with it.
        left = param.values(state, given)
        if isinstance(value, tuple):
            return tuple(item for item in value if item in left)
        return value if value in left else ""

    return replace(param, when=applies, fill=as_written), _BLANK.get(param.kind, "")


def _editable(state: State, given: Given) -> list[str]:
    return [name for name, sheet in state.characters.items() if _in_form(type(sheet), "edit")]


@dataclass(frozen=True, kw_only=True)
class Editing(Move[S]):
    """Change parts of a sheet. Whatever is not changed stays as it stands."""

    verb = "edit"
    title = "Edit a sheet"
    group = "cast"
    open_to: ClassVar[OpenTo] = "actor"
    corrects = True
    sheets: ClassVar[tuple[type[Sheet], ...]]

    who: Annotated[Actor, One("Who", _editable, noun="character", required=True)] = ""

    if TYPE_CHECKING:

        def __init__(self, *, who: str = "", **parts: Any) -> None: ...

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        parts = {
            each.key: _editing_field(kind, each) for kind in cls.sheets for each in _in_form(kind, "edit")
        }
        basis = Basis(
            "The sheet as it was",
            fill=lambda state, given: _written(sheet_of(state.characters, given["who"])),
            more=True,
        )
        add_fields(cls, {**parts, "was": (basis, {})})

    @classmethod
    def allow(cls, state: S) -> None:
        if not _editable(state, {}):
            raise Illegal("There is no sheet to edit yet. Add a character with `join`.")

    def finished(self, old: Any, new: Any) -> Sheet:
        """The sheet to keep, once the changed parts are in `new`."""
        sheet: Sheet = new.checked_after(old)
        return sheet

    def begin(self, state: S) -> Step[S]:
        was = _written(state.characters[self.who]) | vars(self)["was"]
        changed = [each for each in _in_form(type(state.characters[self.who]), "edit") if self._gives(each)]
        known = set(state.characters[self.who].names())
        names = {
            old: new
            for each in changed
            for old, new in _retyped(each, was[each.key], vars(self)[each.key]).items()
            if old in known and not words.matches(new, known - {old})
        }
        renamed = rename_traits(state, self.who, names) if names else Step(state)
        old = renamed.state.characters[self.who]
        now, parts = _written(old), {}
        for each in changed:
            seen, wanted = was[each.key], vars(self)[each.key]
            if isinstance(each.param, Pick) and not each.param.write_in and isinstance(seen, (tuple, list)):
                seen = tuple(item for item in seen if str(item) not in names)
            if (value := merged(now[each.key], seen, wanted)) != now[each.key]:
                parts[each.name] = each.store(value)
        done = rewrite(renamed.state, self.who, self.finished(old, replace(old, **parts)))
        return replace(done, events=(*renamed.events, *done.events), others=renamed.others)

    def _gives(self, each: Declared) -> bool:
        return vars(self)[each.key] is not None


def _retyped(each: Declared, was: object, wanted: Mapping[str, object]) -> dict[str, str]:
    """A rating whose name was typed over, in its own row, is the same rating."""
    if not (isinstance(each.param, Ratings) and isinstance(was, Mapping) and len(was) == len(wanted)):
        return {}
    return {old: new for old, new in zip(was, wanted, strict=True) if old not in wanted and new not in was}


def rewrite(state: S, who: str, sheet: Sheet) -> Step[S]:
    """Put another sheet in a character's place, and say from what to what."""
    old = sheet_of(state.characters, who)
    ordered: dict[str, Any] = {
        key: in_old_order(vars(old)[key], new) for key, new in vars(sheet).items() if isinstance(new, Mapping)
    }
    said, left = list(differences(old, sheet)), set(sheet.names())
    if lost := [name for name in old.names() if name not in left and not any(name in each for each in said)]:
        said.append(f"it no longer has {words.series(lost)}")
    changes = "; ".join(said) or "nothing is different"
    told = Event(
        "cast", f"The sheet of {who} is edited: {changes}.", about=(who,), secret=sheet.keeps_secrets
    )
    return Step(with_sheet(state, who, replace(sheet, **ordered)), (told,))


@dataclass(frozen=True, kw_only=True)
class Removing(Move[S]):
    """Take a character away from the table."""

    verb = "remove"
    title = "Remove a character"
    group = "cast"
    interrupts = True

    who: Annotated[
        Target, One("Who", lambda state, _: list(state.characters), noun="character", required=True)
    ]

    @classmethod
    def allow(cls, state: S) -> None:
        require_somebody(state)

    def release(self, state: S) -> Step[S]:
        """What the rules make of their leaving. Every declared reference to them is then taken out."""
        return Step(state)

    def begin(self, state: S) -> Step[S]:
        free = self.release(state)
        left = Event("cast", f"{self.who} leaves the table.", about=(self.who,))
        return replace(
            free, state=called_otherwise(free.state, {self.who: None}), events=(left, *free.events)
        )


def seat_numbered(state: S, name: str, sheet: Sheet, count: int = 1) -> tuple[S, tuple[str, ...]]:
    """Add opponents under a name, numbered where it is taken."""
    names = []
    for _ in range(count):
        names.append(words.fresh_name(name, state.names_taken()))
        state = with_sheet(state, names[-1], sheet)
    return state, tuple(names)
