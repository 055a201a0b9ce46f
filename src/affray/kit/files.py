"""The parts that each game builds its scenario file from. They read what people write, and ignore nothing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import InitErrorDetails, PydanticCustomError

from affray import limits, words
from affray.caching import per_class
from affray.dice.pools import read_die
from affray.errors import Malformed
from affray.kit.params import read_items, read_pairs

Where = tuple[str | int, ...]
Problem = tuple[Where, str]


def _filled_name(raw: object) -> str:
    if name := words.name(raw, "A name"):
        return name
    raise Malformed("A name cannot be empty.")


def whole(low: int = 0, high: int = limits.NUMBER) -> Any:
    """Annotates an int: `Annotated[int, whole(2, 7)]`."""
    checked = Field(json_schema_extra={"minimum": low, "maximum": high})
    checked.metadata.append(BeforeValidator(lambda raw: words.whole(raw, "This", low, high)))
    return checked


def word(*valid: str, what: str, also: Mapping[str, str] | None = None) -> BeforeValidator:
    """Annotates a Literal with its words, in any case, and with others that `also` stand for them."""

    def read(raw: object) -> str:
        typed = words.name(raw, what.capitalize())
        return (also or {}).get(words.fold(typed)) or words.match(typed, valid, what)

    return BeforeValidator(read)


def named(*known: str) -> BeforeValidator:
    """Annotates a dict keyed by names. It also reads text such as "Fervor 3; Vigor 2", as in a CSV cell."""
    return BeforeValidator(lambda raw: read_pairs(raw, "This", known))


def _listed(raw: object) -> list[Any]:
    return [raw] if isinstance(raw, Mapping) else read_items(raw, "This list")


listed = BeforeValidator(_listed)
"""Annotates a tuple. It also reads one item alone, or text such as "Brave; Stubborn"."""

Name = Annotated[str, BeforeValidator(_filled_name)]
Prose = Annotated[str, BeforeValidator(lambda raw: words.prose(raw, "This"))]
Switch = Annotated[bool, BeforeValidator(lambda raw: words.truth(raw, "This"))]
Die = Annotated[
    int,
    BeforeValidator(read_die),
    WithJsonSchema({"enum": ["d4", "d6", "d8", "d10", "d12", 4, 6, 8, 10, 12]}),
]


class FileModel(BaseModel):
    """A table in a file. Keys are read in any case, and every problem in it is reported at once."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, defer_build=True, extra="forbid")

    spellings: ClassVar[Mapping[str, str]] = {}
    """Other spellings of keys, such as {"defense": "defence"}."""

    loose_columns: ClassVar[str] = ""
    """For a sheet: the table that a party CSV's other columns fill, such as "attributes"."""

    def problems(self) -> Iterable[Problem]:
        """What is wrong across keys that are each well formed, with the path to blame below this table."""
        return ()

    @classmethod
    def key(cls, typed: str) -> str | None:
        """The field that a key names."""
        return _spellings(cls).get(words.fold(typed))

    @model_validator(mode="wrap")
    @classmethod
    def _read(cls, raw: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        if not isinstance(raw, Mapping):
            return handler(raw)
        data, problems = cls._known_keys(raw)
        # A misspelt key is one mistake, so the key that it was meant for is not reported missing too.
        meant = {words.nearest(str(where[0]), cls.model_fields) for where, _ in problems}
        try:
            read = handler(data)
        except ValidationError as error:
            problems += [
                (found["loc"], sentence(found))
                for found in error.errors()
                if not (found["type"] == "missing" and found["loc"][0] in meant)
            ]
        else:
            problems += read.problems()
        if problems:
            raise ValidationError.from_exception_data(cls.__name__, [_detail(*found) for found in problems])
        return read

    @classmethod
    def _known_keys(cls, raw: Mapping[Any, Any]) -> tuple[dict[str, Any], list[Problem]]:
        data: dict[str, Any] = {}
        problems: list[Problem] = []
        for typed, value in list(raw.items())[: limits.ITEMS]:
            key = cls.key(str(typed))
            if key is None:
                hint = words.suggestion(str(typed), cls.model_fields)
                problems.append(((words.plain(str(typed)),), f"Unknown key {words.quoted(typed)}. {hint}"))
            elif key in data:
                problems.append(((str(typed),), f"The key {key} is given twice. Keep one."))
            elif value != "" or cls.model_fields[key].default not in ("", ()):
                data[key] = value
        return data, problems


@per_class
def _spellings(table: type[FileModel]) -> Mapping[str, str]:
    return {**table.spellings, **{words.fold(key): key for key in table.model_fields}}


class ScenarioFile(FileModel):
    """The keys that all scenarios share. A game adds `conflict`, `party` and the rest.

    With no `conflict`, a scenario only brings its characters to the table.
    """

    progress: ClassVar[tuple[str, ...]] = ()
    """The keys, each also a field of the state, that say how far the party has come. They are no opposition."""

    game: str
    """Which game this is for."""
    title: Prose = ""
    """What the campaign is called."""
    story: Prose = ""
    """A few lines that set the scene."""
    rulings: dict[str, bool | int | str] = Field(default_factory=dict)
    """Rulings that differ from the defaults."""
    tactics: Annotated[tuple[Name, ...] | None, listed, WithJsonSchema({"type": ["string", "array"]})] = None
    """What odds and advice take the table to do: "plain", "full", or a list of the game's tactics."""
    coming: Annotated[tuple[Name, ...], listed] = ()
    """With a conflict and no party: who of the table's party takes part, if not all."""

    @classmethod
    def starts_conflict(cls, given: Mapping[str, object]) -> bool:
        """Whether a file with these keys, each under its field's name and not yet checked, has a conflict."""
        return bool(given.get("conflict"))


def namesakes(**sides: Sequence[Any]) -> Iterable[Problem]:
    """A problem for each sheet in `party=..., foes=...` whose name an earlier one has, or that is one too many."""
    seen: set[str] = set()
    for side, sheets in sides.items():
        for place, sheet in enumerate(sheets):
            if words.fold(sheet.name) in seen:
                yield (
                    (side, place, "name"),
                    f"Two characters are named {words.quoted(sheet.name)}. Rename one.",
                )
            seen.add(words.fold(sheet.name))
    if len(seen) > limits.CHARACTERS:
        yield (next(iter(sides)),), f"There are {len(seen)} characters; the limit is {limits.CHARACTERS}."


def attempt(where: Where, check: Callable[[], object]) -> Iterable[Problem]:
    """The refusal that `check` raises, if any, as a problem at `where`."""
    try:
        check()
    except Malformed as error:
        yield where, str(error)


def sentence(error: Any) -> str:
    """One of Pydantic's errors in a user's words."""
    kind, given = error["type"], words.quoted(error.get("input"))
    if kind == "value_error":
        return str(error["ctx"]["error"])
    if kind == "missing":
        return f"The key {error['loc'][-1]} is missing. Add it."
    if kind in ("model_type", "dict_type", "model_attributes_type"):
        return f"This must be a table of keys and values, not {given}."
    if kind in ("tuple_type", "list_type"):
        return f"This must be a list in square brackets, not {given}."
    return str(error["msg"]) if kind == "affray" else f"{error['msg']}, not {given}."


def _detail(where: Where, message: str) -> InitErrorDetails:
    return {
        "type": PydanticCustomError("affray", "{message}", {"message": message}),
        "loc": where,
        "input": None,
    }
