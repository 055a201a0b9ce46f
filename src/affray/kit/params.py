"""The kinds of value that a move takes.

A move annotates each field with one of these. From that alone come its checks, its completion and help at
the terminal, and its form on the page.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any, ClassVar, Literal

from affray import limits, words
from affray.dice.formulas import read_formula, show_formula
from affray.dice.pools import read_die, read_labelled_pool, show_pool
from affray.errors import Malformed, TooLarge
from affray.kit.prompts import Option
from affray.kit.references import Refers

Given = Mapping[str, Any]
"""The values of the fields that come before this one."""

Options = Sequence[str | Option] | Callable[[Any, Given], Sequence[str | Option]]

_RATING = re.compile(r"(.*?[^\s=:])[\s=:]+([+-]?\d+|\d*[dD]\d+)")
_PAIR = re.compile(r"(.*?)[=:](.*)", re.DOTALL)


# Each method that a dataclass writes adds to the start of every roll, and Params are never compared.
@dataclass(frozen=True, eq=False)
class Param:
    """`fill` works out a value that was left out, and `when` says whether the field applies at all.

    A form keeps `more` fields folded away, and only the GM may set a `gm` one.
    """

    kind: ClassVar[str]
    label: str
    _: KW_ONLY
    fill: Callable[[Any, Given], object] | None = None
    when: Callable[[Any, Given], bool] | None = None
    required: bool = False
    more: bool = False
    gm: bool = False

    def offered(self, state: Any, given: Given) -> tuple[Option, ...]:
        return ()

    def values(self, state: Any, given: Given) -> list[str]:
        """What `offered` would list, for those who do not show it."""
        return []

    def read(self, raw: object, options: Sequence[Option] = ()) -> Any:
        raise NotImplementedError

    def store(self, value: Any) -> Any:
        """What a sheet keeps of a value that was read. `show` goes back."""
        return value

    def show(self, kept: Any) -> Any:
        return kept

    def spell(self, value: object) -> str:
        return ("yes" if value else "no") if isinstance(value, bool) else str(value)


class Name(Param):
    """A few words on one line."""

    kind = "name"

    def read(self, raw: object, options: Sequence[Option] = ()) -> str:
        return words.name(raw, self.label)


@dataclass(frozen=True, eq=False, repr=False)
class Text(Param):
    """Prose. At the terminal it is quoted, unless it takes the `rest` of the line; `ask` prompts for it.

    One that `narrates` takes whatever its move is narrated with.
    """

    kind = "text"
    rest: bool = False
    ask: bool = False
    _: KW_ONLY
    narrates: bool = False

    def read(self, raw: object, options: Sequence[Option] = ()) -> str:
        return words.prose(raw, self.label)


@dataclass(frozen=True, eq=False, repr=False)
class Number(Param):
    """A whole number, or one of the words that are `spelt` for one."""

    kind = "number"
    low: int = 0
    high: int = limits.NUMBER
    spelt: Mapping[str, int] | None = None

    def read(self, raw: object, options: Sequence[Option] = ()) -> int:
        number = self.spelt.get(words.fold(raw), raw) if self.spelt and isinstance(raw, str) else raw
        return words.whole(number, self.label, self.low, self.high)

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return handler.generate_schema(_between(source, self.low, self.high))


class Flag(Param):
    kind = "flag"

    def read(self, raw: object, options: Sequence[Option] = ()) -> bool:
        return words.truth(raw, self.label)


@dataclass(frozen=True, eq=False, repr=False)
class Pool(Param):
    """Dice from d4 to d12, kept in the form "d10 2d8". It takes those typed straight `after` another field."""

    kind = "pool"
    after: str = ""

    def read(self, raw: object, options: Sequence[Option] = ()) -> str:
        dice, labels = read_labelled_pool(raw)
        if labels and not dice:
            raise Malformed(
                f"{self.label}: there are no dice in {words.quoted(raw)}. Write them as 'd10 2d8'."
            )
        return show_pool(dice)


class Formula(Param):
    """Dice of any size and a modifier, kept in the form "2d6+3", which a Group takes as its dice."""

    kind = "name"
    refers: ClassVar[Refers] = Refers("key")

    def read(self, raw: object, options: Sequence[Option] = ()) -> str:
        return show_formula(*read_formula(words.name(raw, self.label)))


@dataclass(frozen=True, eq=False, repr=False)
class Pick(Param):
    """A value from `options` or, with `write_in`, the user's own. `noun` names it in a refusal."""

    options: Options = ()
    write_in: bool = False
    noun: str = ""

    def offered(self, state: Any, given: Given) -> tuple[Option, ...]:
        return tuple(Option(each) if isinstance(each, str) else each for each in self._listed(state, given))

    def values(self, state: Any, given: Given) -> list[str]:
        return [each if isinstance(each, str) else each.value for each in self._listed(state, given)]

    def _listed(self, state: Any, given: Given) -> Sequence[str | Option]:
        return self.options(state, given) if callable(self.options) else self.options

    def pick(self, raw: object, options: Sequence[Option]) -> str:
        word, valid = words.prose(raw, self.label), [option.value for option in options]
        if self.write_in:
            return next(iter(words.matches(word, valid)), None) or words.name(word, self.label)
        return words.match(word, valid, self.noun or self.label.lower(), loose=True)


class One(Pick):
    """One of the options. If it is `required` and there is only one, that one is understood."""

    kind = "one"

    def read(self, raw: object, options: Sequence[Option] = ()) -> str:
        return "" if raw == "" else self.pick(raw, options)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class OneAllowed(One):
    """`barred` lists what is not on offer now. Naming one of those is refused with its hint, which says why."""

    barred: Callable[[Any, Given], Sequence[Option]]


@dataclass(frozen=True, eq=False, repr=False)
class Die(One):
    """One of the dice with these `sizes`. It is written "d8", and a sheet keeps the 8."""

    sizes: tuple[int, ...] = (4, 6, 8, 10, 12, 20)

    def _listed(self, state: Any, given: Given) -> Sequence[Option]:
        return [Option(f"d{size}", die=size) for size in self.sizes]

    def read(self, raw: object, options: Sequence[Option] = ()) -> str:
        size = words.fold(words.name(raw, self.label)).removeprefix("1d").removeprefix("d")
        return words.match(f"d{size}" if size.isdecimal() else size, self.values(None, {}), "die")

    def store(self, value: str) -> int:
        return int(value[1:])

    def show(self, kept: int) -> str:
        return f"d{kept}"

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return handler.generate_schema(Literal[tuple(self.sizes)])


@dataclass(frozen=True, eq=False, repr=False)
class Some(Pick):
    """Any of the options, each once unless they may `repeat`. `helpers` may add their own to a draft."""

    kind = "some"
    repeat: bool = False
    helpers: bool = False

    def read(self, raw: object, options: Sequence[Option] = ()) -> tuple[str, ...]:
        one = isinstance(raw, str) and words.matches(raw, [option.value for option in options])
        picks = [self.pick(item, options) for item in ([raw] if one else read_items(raw, self.label))]
        return tuple(filter(None, picks if self.repeat else dict.fromkeys(picks)))


@dataclass(frozen=True, eq=False, repr=False)
class Ratings(Param):
    """Names, each with a number or with one of the `dice`: "Fervor 3, Vigor 2". A form starts from `names`."""

    kind = "ratings"
    low: int = 0
    high: int = limits.NUMBER
    dice: bool = False
    names: tuple[str, ...] = ()

    def read(self, raw: object, options: Sequence[Option] = ()) -> dict[str, int]:
        return {
            name: read_die(value) if self.dice else words.whole(value, name, self.low, self.high)
            for name, value in read_pairs(raw, self.label, self.names).items()
        }

    def spell(self, value: object) -> str:
        return f"d{value}" if self.dice else str(value)

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        if self.dice:
            return handler(source)
        return handler.generate_schema(Mapping[str, _between(int, self.low, self.high)])  # type: ignore[misc]


def _between(kind: Any, low: int, high: int) -> Any:
    """A Param's bounds hold for what a table keeps too, which Pydantic checks when it is loaded."""
    from annotated_types import Interval

    return Annotated[kind, Interval(ge=low, le=high)]


def read_items(raw: object, what: str) -> list[Any]:
    """A list, or text parted by semicolons or line ends or, failing those, by commas."""
    if isinstance(raw, (list, tuple)):
        items = list(raw)
    else:
        typed = words.Typed(words.prose(raw, what))
        items = [item.strip() for item in typed.split("[;\n]" if re.search("[;\n]", typed.plain) else ",")]
    if len(items) > limits.ITEMS:
        raise TooLarge(f"{what} has {len(items):,} items; the limit is {limits.ITEMS}.")
    return [item for item in items if item != ""]


def read_pairs(raw: object, what: str, known: Sequence[str] = ()) -> dict[str, Any]:
    """Names with values, from a table or from text. Names in `known` get that spelling."""
    items = read_items(list(raw.items()), what) if isinstance(raw, Mapping) else None
    pairs: dict[str, Any] = {}
    for key, value in items if items is not None else (_pair(item, what) for item in read_items(raw, what)):
        name = words.name(key, f"A name in {what}")
        if not name:
            raise Malformed(f"{what} has a value with no name. Name it or take it out.")
        if any(words.fold(name) == words.fold(other) for other in pairs):
            raise Malformed(f"{what} gives {words.quoted(name)} twice. Keep one.")
        pairs[next(iter(words.matches(name, known)), name)] = value
    return pairs


def _pair(item: object, what: str) -> tuple[str, str]:
    typed = words.Typed(words.prose(item, what, 2 * limits.NAME_CHARS + 3))
    if not (found := _RATING.fullmatch(typed.plain) or _PAIR.fullmatch(typed.plain)):
        raise Malformed(f"{what}: {words.quoted(item)} has no value. Write each as 'Name = value'.")
    return typed.cut(*found.span(1)), typed.cut(*found.span(2)).strip()
