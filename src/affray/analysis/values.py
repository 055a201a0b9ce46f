"""The values that a key runs through, as people type them: 0..6, 20..80:5, d4..d12, 2d6..6d6, easy,hard."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from affray import limits, words
from affray.dice.pools import SIZES, read_die
from affray.errors import Malformed, TooLarge
from affray.kit.rulings import Value

_NUMBER = re.compile(r"[+-]?\d+", re.ASCII)
_DICE = re.compile(r"(\d*)d(\d+)", re.ASCII)
_RANGE = re.compile(r"(\S*?) ?\.{2,3} ?([^\s:]*?)(?: ?(?::|\.\.| step| by) ?(\S*))?")
# Near misses are refused: as words, they would only make an impossible cell.
_LIKE_A_RANGE = re.compile(r"\w\.\.\w|\d ?\.\.|\.\. ?d?\d|^d?\d+ ?(-|to) ?d?\d+$")


def read_varied(options: Iterable[str]) -> dict[str, str]:
    """Each KEY=VALUES, with the values still as they were typed."""
    varied: dict[str, str] = {}
    for option in options:
        key, _, values = option.partition("=")
        if not (key := key.strip()):
            raise Malformed(f"--vary {words.quoted(option)} has no key. Write it as --vary KEY=VALUES.")
        if key in varied:
            raise Malformed(f"{words.quoted(key)} is varied twice. List its values once: KEY=1..3,8.")
        varied[key] = values
    return varied


def read_values(key: str, given: object) -> tuple[Value, ...]:
    """The distinct values in typed text or in any iterable, in order."""
    if isinstance(given, str):
        typed = words.prose(given, f"The list of values for {words.quoted(key)}")
        items = (
            " ".join(item.split())
            for item in re.split("[;\uff1b]" if re.search("[;\uff1b]", typed) else "[,\uff0c\u3001]", typed)
        )
        given = chain.from_iterable(map(_expanded, filter(None, items)))
    values = list(islice(given, limits.KEY_VALUES + 1)) if isinstance(given, Iterable) else [given]
    if len(values) > limits.KEY_VALUES:
        raise TooLarge(
            f"{words.quoted(key)} has more than {limits.KEY_VALUES:,} values, which is the limit. "
            "Narrow its range, or give it a step: 0..1000:50."
        )
    return tuple(dict.fromkeys(map(_checked, values)))


def _checked(value: object) -> Value:
    if isinstance(value, bool):
        return value
    return words.prose(value, "A value", limits.FILE_BYTES) if isinstance(value, str) else _number(value)


def _number(value: object) -> int:
    return words.whole(value, "A number to vary", -limits.NUMBER)


def _expanded(item: str) -> Iterator[Value]:
    item = words.name(item, "A value")
    typed = words.plain_keys(item).lower()
    if not _LIKE_A_RANGE.search(typed):
        yield _number(typed) if _NUMBER.fullmatch(typed) else item
        return
    broken = Malformed(
        f"{words.quoted(item)} is not a range. Write one as 0..6, 20..80:5, d4..d12 or 2d6..6d6, "
        "or list the values with commas."
    )
    if not (found := _RANGE.fullmatch(typed)):
        raise broken
    step = 1 if found[3] is None else words.whole(found[3].removeprefix("-"), "A range's step", 1)
    if _NUMBER.fullmatch(found[1]) and _NUMBER.fullmatch(found[2]):
        yield from _span(_number(found[1]), _number(found[2]), step)
        return
    first, last = _DICE.fullmatch(found[1]), _DICE.fullmatch(found[2])
    if not first or not last:
        raise broken
    counts = [_number(dice[1] or 1) for dice in (first, last)]
    sizes = [SIZES.index(read_die(f"d{dice[2]}")) for dice in (first, last)]
    # 2d6..4d10 takes in every count with every size.
    for count in _span(counts[0], counts[1], step if counts[0] != counts[1] else 1):
        for size in _span(sizes[0], sizes[1], step if counts[0] == counts[1] else 1):
            yield f"{count if first[1] or last[1] else ''}d{SIZES[size]}"


def _span(first: int, last: int, step: int) -> range:
    return range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
