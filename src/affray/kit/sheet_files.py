"""A file's keys, from the Params of the record that they fill."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields, replace
from functools import partial
from typing import Annotated, Any, ClassVar, Literal, TypeVar, get_args

from pydantic import BeforeValidator, Field, ValidationError, WithJsonSchema, create_model

from affray import words
from affray.errors import Illegal
from affray.kit import files
from affray.kit.cast_moves import rewrite
from affray.kit.events import Event
from affray.kit.files import FileModel, Problem, attempt, listed, named, whole, word
from affray.kit.moves import Step
from affray.kit.params import Die, Flag, Name, Number, One, Param, Pick, Ratings, Some, Text
from affray.kit.parts import Declared, declared
from affray.kit.rulings import Rules
from affray.kit.state import S, Sheet, sheet_of, with_sheet

Hidden = Annotated[files.Switch, Field(description="Keep the name and the numbers from the players.")]


def _annotation(param: Param) -> Any:
    match param:
        case Number(spelt=None):
            return Annotated[int, whole(param.low, param.high)]
        case Ratings():
            rating: Any = files.Die if param.dice else Annotated[int, whole(param.low, param.high)]
            return Annotated[dict[str, rating], named(*param.names)]
        case Some():
            return Annotated[tuple[files.Name, ...], listed]
        case Die():
            dice = [*(f"d{size}" for size in param.sizes), *param.sizes]
            return Annotated[str, BeforeValidator(param.read), WithJsonSchema({"enum": dice})]
        case One(write_in=False) if not callable(param.options):
            valid = tuple(param.values(None, {}))
            return Annotated[Literal[valid], word(*valid, what=param.noun or param.label.lower())]
        case One() | Name():
            return files.Name
        case Text():
            return files.Prose
        case Flag():
            return files.Switch
    return Annotated[Any, BeforeValidator(param.read)]


def _key(each: Declared) -> tuple[Any, Any]:
    span = f", from {each.param.low} to {each.param.high:,}" if isinstance(each.param, Number) else ""
    about = each.part.about or f"{each.param.label}{span}."
    if each.required:
        return _annotation(each.param), Field(description=about)
    return _annotation(each.param), Field(each.show(each.default), description=about)


class Keys(FileModel):
    """A table in a file that fills a `record`. `with_keys` gives it those that it does not declare itself."""

    record: ClassVar[type[Any]]
    derived: ClassVar[tuple[Declared, ...]] = ()

    def parts(self) -> dict[str, Any]:
        """The record's fields as the table keeps them. A key that the class declares itself comes as it is."""
        return self._own() | {each.name: each.store(self._picked(each)) for each in self.derived}

    def _own(self) -> dict[str, Any]:
        return {each.name: vars(self)[each.name] for each in fields(self.record) if each.name in vars(self)}

    def _picked(self, each: Declared) -> object:
        """A value that names others on the same record, in their spelling."""
        param, value = each.param, vars(self)[each.name]
        if not (value and isinstance(param, Pick) and param.options and not param.write_in):
            return value
        pick = partial(words.match, valid=param.values(None, vars(self)), what=param.noun or param.label)
        return tuple(dict.fromkeys(map(pick, value))) if isinstance(value, tuple) else pick(value)

    def problems(self) -> Iterable[Problem]:
        for each in self.derived:
            yield from attempt((each.name,), partial(self._picked, each))

    @classmethod
    def keys_of(cls, record: Any) -> dict[str, Any]:
        """The derived keys that would give this record, as plain data, without those at their default."""
        held = vars(record)
        changed = (each for each in cls.derived if each.name in held and held[each.name] != each.default)
        return {each.name: _plain(each.param, each.show(held[each.name])) for each in changed}


def _plain(param: Param, shown: object) -> object:
    if isinstance(shown, Mapping):
        dice = isinstance(param, Ratings) and param.dice
        return {name: param.spell(value) if dice else value for name, value in shown.items()}
    return list(shown) if isinstance(shown, tuple) else shown


class SheetKeys(Keys):
    """A character in a file. A subclass with the key `hidden` is a foe."""

    name: files.Name
    _met: bool = False

    def meet(self) -> None:
        """Mark this as the character of that name who is at the table, whom an encounter means."""
        self._met = True

    def problems(self) -> Iterable[Problem]:
        sheet, found = self.loosely(), list(super().problems())
        for name, each in declared(self.record).items():
            found += attempt((name,), partial(each.part.check, sheet)) if each.part.check else ()
        return found or attempt((), sheet.checked)

    def loosely(self) -> Any:
        """The sheet as it is written, to find its faults in."""
        return self.record(
            **self._own() | {each.name: each.store(vars(self)[each.name]) for each in self.derived}
        )

    def _own(self) -> dict[str, Any]:
        foe = "hidden" in vars(self) and any(each.name == "party" for each in fields(self.record))
        return super()._own() | ({"party": False} if foe else {})

    def sheet(self, rulings: Any) -> Sheet:
        """The character, under the table's rulings."""
        sheet: Sheet = self.record(**self.parts())
        return sheet.checked()

    def over(self, old: Sheet, rulings: Rules) -> Sheet:
        """A sheet at the table, with what a file can say of it taken from here."""
        new = self.sheet(rulings)
        if type(new) is not type(old):
            raise Illegal(
                f"That would make {self.name} another kind of character. Remove them and add them anew."
            )
        filed = (key for key in vars(new) if key in declared(type(new)) or key in type(self).model_fields)
        return replace(old, **{key: vars(new)[key] for key in filed}).checked_after(old)

    @classmethod
    def written(cls, name: str, sheet: Any) -> dict[str, Any]:
        """The keys that read back as this character."""
        return {"name": name, **cls.keys_of(sheet), **({"hidden": True} if sheet.hidden else {})}


K = TypeVar("K", bound=FileModel)


def with_keys(record: type[Any]) -> Callable[[type[K]], type[K]]:
    """Give a file's table a key for each declared field of the record that it does not spell out itself."""

    def extended(table: type[K]) -> type[K]:
        filed = (each for each in declared(record).values() if each.part.filed)
        derived = tuple(each for each in filed if each.name not in table.model_fields)
        keys: dict[str, Any] = {each.name: _key(each) for each in derived}
        full: Any = create_model(table.__name__, __base__=table, __module__=table.__module__, **keys)
        if issubclass(table, Keys):
            full.record, full.derived = record, (*table.derived, *derived)
        made: type[K] = full
        return made

    return extended


def sheet_table(file: type[FileModel], *, party: bool) -> type[SheetKeys]:
    """How a game's scenarios write one of the party, or a foe."""
    table: type[SheetKeys] = get_args(file.model_fields["party" if party else "foes"].annotation)[0]
    return table


def entry_name(model: type[SheetKeys], key: str, typed: str) -> str:
    """A name in one of a sheet's tables, as a sheet with that entry alone would keep it: Sophis is Sophia."""
    try:
        kept = vars(model.model_validate({"name": typed, key: {typed: 1}}).loosely().checked()).get(key)
    except ValidationError:
        return typed
    return str(next(iter(kept))) if isinstance(kept, Mapping) and len(kept) == 1 else typed


def admit(
    state: S, party: Sequence[SheetKeys], foes: Sequence[SheetKeys], *, conflict: bool
) -> tuple[Step[S], dict[str, str]]:
    """Seat a scenario's characters without overwriting anyone, and give the name that each ends up with.

    For a conflict, a party member or a foe that was met plays on as they stand. Other namesakes are numbered.
    """
    names, events = {}, []
    for written in (*party, *foes):
        wanted, sheet = written.name, written.sheet(state.rulings)
        here = state.names_taken()
        same = state.now_called(name for name in here if words.fold(name) == words.fold(wanted))
        if same and conflict and (sheet.party or written._met):
            names[wanted] = same[0]
            if not written._met:
                events.append(Event("cast", f"{same[0]} is already at the table and keeps their sheet."))
            continue
        name = names[wanted] = words.fresh_name(wanted, here)
        state = with_sheet(state, name, sheet)
        if same:
            taken = "There is already" if words.matches(wanted, same) else "There has already been"
            events.append(Event("cast", f"{taken} a {wanted}, so this one is {name}.", about=(name,)))
    return Step(state, tuple(events)), names


def keys_of(file: type[FileModel], name: str, sheet: Sheet) -> dict[str, Any]:
    """The keys of a scenario that read back as this character, wounds and all."""
    return sheet_table(file, party=sheet.party).written(name, sheet)


def updated(file: type[FileModel], state: S, name: str, keys: Mapping[str, object]) -> Step[S]:
    """A character at the table with these of a scenario's keys in place of their own."""
    old = sheet_of(state.characters, name)
    table = sheet_table(file, party=old.party)
    given = {table.key(key) or key: value for key, value in keys.items()}
    return rewrite(
        state, name, table.model_validate(table.written(name, old) | given).over(old, state.rulings)
    )
