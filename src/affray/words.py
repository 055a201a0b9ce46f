"""Reading words as people type them, and writing them back."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from typing import Literal

from affray import limits
from affray.errors import Ambiguous, Malformed, TooLarge, Unknown

_GAPS = re.compile(r"[\s_\-]+")
_WHOLE = re.compile(r"[+-]?\d{1,19}(?:\.0+)?", re.ASCII)
# Controls and direction overrides: what could move a cursor or reorder a line.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_YES, _NO = {"true", "yes", "y", "on", "1"}, {"false", "no", "n", "off", "0"}
_LISTED = 12
# Longer than any phrase that is made of names, such as "Maud's Thews".
_LONGEST_PHRASE = 4 * limits.NAME_CHARS
# Normalising sorts each run of combining marks in quadratic time, so a run that no script needs is cut up.
_RUN_OF_MARKS = re.compile(r"((?:[^\w\s]|[\uff9e\uff9f]){64})")
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
# A number in a circle is whole in itself, so it never runs on from a word or another number. Nor does a raised one.
_CIRCLED = "[\u2460-\u249b\u24ea-\u24ff\u2776-\u2793\u3248-\u324f\u3251-\u325f\u32b1-\u32bf]"
_RAISED = "[\xb2\xb3\xb9\u2070\u2074-\u2079\u2080-\u2089]"
_D = "[dD\uff44\uff24]"
_APART = (
    rf"(?<=\w)(?<!\b{_D})(?<!\d{_D})(?<!{_CIRCLED}{_D})(?={_CIRCLED})|(?<={_CIRCLED})(?!{_D}(?:\d|{_CIRCLED}))(?=\w)"
    rf"|(?<=\d)(?={_RAISED})|(?<={_RAISED})(?=\d)"
)
# The minus key of a Japanese keyboard. After a letter it lengthens a vowel.
_LONG_VOWEL = r"(?<![^\W\d])\u30fc(?=\d)"
# One character, with what makes an emoji of it.
_KEY = re.compile(".\ufe0f?\u20e3?", re.DOTALL)
_SIGN = re.compile(r"[\d+\-=!,;:/#dD]*")
# What NFKC leaves as it is.
_PLAIN_SIGNS = {
    ord(sign): plain
    for plain, signs in {
        "'": "\u2018\u2019\u201a\u201b\u2039\u203a\u02bc",
        '"': "\u201c\u201d\u201e\u201f\xab\xbb\u300c\u300d\u300e\u300f",
        "+": "\u02d6\u2795",
        "-": "\u02d7\u058a\u05be\u2010\u2012\u2013\u2014\u2015\u2043\u2212\u2796\u2e3a\u2e3b",
        "10": "\U0001f51f",
        ",": "\u3001\u060c",
        ";": "\u061b",
        ".": "\u3002\u066b",
        "": "\xad\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u2060\u2066\u2067\u2068\u2069\u20e3\ufe0f\ufeff",
    }.items()
    for sign in signs
}


def _normal(form: Literal["NFC", "NFD", "NFKC"], text: str) -> str:
    if text.isascii():
        return text
    return "".join(unicodedata.normalize(form, piece) for piece in _RUN_OF_MARKS.split(text))


def plain_keys(typed: str) -> str:
    """Digits, signs, spaces and quotes as a plain keyboard makes them. Names and stories are never kept so.

    What is longer than any text may be is left alone, for its reader to refuse.
    """
    if typed.isascii() or len(typed) > limits.TEXT_CHARS:
        return typed
    typed = re.sub(_CIRCLED, lambda number: f"{unicodedata.numeric(number[0]):g}", re.sub(_APART, " ", typed))
    signs = re.sub(_LONG_VOWEL, "-", _normal("NFKC", typed).translate(_PLAIN_SIGNS))
    return _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), signs)


class Typed:
    """Names and numbers in one text. Patterns look at `plain`, and what they find is cut out as it was typed."""

    def __init__(self, text: str) -> None:
        self._keys = _KEY.findall(text)
        plain = list(map(_as_a_sign, self._keys))
        self.plain, self._starts = "".join(plain), list(accumulate(map(len, plain), initial=0))

    def cut(self, start: int, end: int) -> str:
        """Without any invisible marks at its edges."""
        return "".join(self._keys[bisect_right(self._starts, start) - 1 : bisect_left(self._starts, end)])

    def split(self, separator: str) -> list[str]:
        ends = [0, *(end for found in re.finditer(separator, self.plain) for end in found.span())]
        return list(map(self.cut, ends[::2], [*ends[1::2], len(self.plain)]))


@lru_cache(maxsize=4096)
def _as_a_sign(key: str) -> str:
    """Only digits, signs and the d of a die. Quotes are told apart by their kind, and letters belong to names."""
    return sign if _SIGN.fullmatch(sign := plain_keys(key)) else key


def fold(word: str) -> str:
    """The form in which words are compared: case, the keyboard and the kind of gap do not count."""
    return word if len(word) > limits.TEXT_CHARS else _GAPS.sub(" ", plain_keys(word).casefold()).strip()


def _bare(word: str) -> str:
    folded = fold(word)
    if folded.isascii():
        return folded
    return "".join(c for c in _normal("NFD", folded) if not unicodedata.combining(c))


# One move may look two hundred words up among thousands, which are then folded only once.
@lru_cache(maxsize=16)
def _by_folded(valid: tuple[str, ...]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for each in valid:
        groups.setdefault(fold(each), []).append(each)
    return groups


@lru_cache(maxsize=16)
def _bare_forms(valid: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(each, _bare(each).lstrip("#")) for each in valid]


def matches(word: str, valid: Iterable[str], *, loose: bool = False) -> list[str]:
    """The best tier of valid words that `word` could mean. `loose` lets the start of a word stand for it."""
    valid = list(valid)
    if word in valid:
        return [word]
    if len(word) > _LONGEST_PHRASE:
        return []
    folded = fold(word)
    found = _by_folded(tuple(valid)).get(folded, [])[:]
    if found or not folded:
        return found
    bare, forms = _bare(word), _bare_forms(tuple(valid))
    found = [v for v, form in forms if form == bare.lstrip("#")]
    if found or not loose or not bare[:1].isalpha():
        return found
    return [v for v, form in forms if form.startswith(bare)] or [v for v, form in forms if f" {bare}" in form]


def scattered(phrase: str, valid: Iterable[str]) -> list[str]:
    """The valid phrases that hold these words in order, with others between: "Maud Thews" for a long name."""

    def holds(candidate: str) -> bool:
        rest = iter(_bare(candidate).split())
        return all(any(word.startswith(start) for word in rest) for start in starts)

    starts = _bare(phrase).split() if len(phrase) <= _LONGEST_PHRASE else []
    return [v for v in valid if holds(v)] if len(starts) > 1 and all(s[0].isalpha() for s in starts) else []


def match(word: str, valid: Iterable[str], what: str, *, loose: bool = False) -> str:
    """The one valid word meant, or a refusal that suggests the nearest."""
    valid = list(valid)
    found = matches(word, valid, loose=loose) or (scattered(word, valid) if loose else [])
    if len(found) == 1:
        return found[0]
    if found:
        raise Ambiguous(f"{quoted(word)} could mean {series(found[:_LISTED], 'or')}. Spell it out.")
    raise Unknown(f"Unknown {what} {quoted(word)}. {suggestion(word, valid)}")


def nearest(word: str, valid: Iterable[str], cutoff: float = 0.6) -> str | None:
    from difflib import get_close_matches  # only refusals pay for the import

    folded = {fold(v): v for v in valid}
    close = get_close_matches(fold(word[: limits.NAME_CHARS]), folded, n=1, cutoff=cutoff)
    return folded[close[0]] if close else None


def suggestion(word: str, valid: Iterable[str]) -> str:
    valid = list(valid)
    if not valid:
        return "There is none to choose from."
    close = nearest(word, valid)
    hint = f"Did you mean {quoted(close)}? " if close else ""
    return hint + choices(valid)


def choices(valid: Iterable[str]) -> str:
    valid = list(valid)
    more = f" and {len(valid) - _LISTED} more" if len(valid) > _LISTED else ""
    return f"Choose from: {', '.join(valid[:_LISTED])}{more}."


def quoted(value: object) -> str:
    """A user's value inside a message, cut short if it is long."""
    if isinstance(value, int) and abs(value) > 10**40:
        return "a huge number"
    if isinstance(value, (list, tuple, dict)):
        return "a table" if isinstance(value, dict) else "a list"
    shown = str(value)
    return f"'{plain(shown if len(shown) <= 60 else shown[:57] + '...')}'"


def whole(value: object, what: str, low: int = 0, high: int = limits.NUMBER) -> int:
    """A whole number in range, however it was written: 3, 3.0 or " 3 "."""
    number = None
    if isinstance(value, str):
        typed = plain_keys(value).strip() if len(value) <= _LONGEST_PHRASE else ""
        number = int(typed.partition(".")[0]) if _WHOLE.fullmatch(typed) else None
    elif isinstance(value, float):
        number = int(value) if value.is_integer() else None
    elif not isinstance(value, bool) and hasattr(value, "__index__"):
        number = value.__index__()
    if number is None or not low <= number <= high:
        raise Malformed(f"{what} must be a whole number from {low:,} to {high:,}, not {quoted(value)}.")
    return number


def truth(value: object, what: str) -> bool:
    word = fold(str(value)) if isinstance(value, str) or value in (0, 1) else ""
    if word not in _YES | _NO:
        raise Malformed(f"{what} must be true or false, not {quoted(value)}.")
    return word in _YES


def prose(value: object, what: str, most: int = limits.TEXT_CHARS) -> str:
    """Text as the user wrote it, trimmed and with one kind of line end."""
    if isinstance(value, int) and not isinstance(value, bool) and abs(value) <= limits.NUMBER:
        value = str(value)
    if not isinstance(value, str):
        raise Malformed(f"{what} must be text, not {quoted(value)}.")
    if len(value) > most:
        raise TooLarge(f"{what} has {len(value):,} characters; the limit is {most:,}. Shorten it.")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise Malformed(f"{what} holds bytes that are not text. Type it again.") from None
    return _normal("NFC", value).replace("\r\n", "\n").strip()


def name(value: object, what: str) -> str:
    """A short text on one line."""
    return " ".join(prose(value, what, limits.NAME_CHARS).split())


def fresh_name(wanted: str, taken: Iterable[str]) -> str:
    """`wanted`, numbered if that is what it takes to tell it from the others."""
    used = {fold(other) for other in taken}
    fresh, number = wanted, 1
    while fold(fresh) in used:
        number += 1
        fresh = f"{wanted[: limits.NAME_CHARS - 4]} {number}"
    return fresh


def plain(text: str) -> str:
    """Text that a terminal, a chart or a document shows and does not obey."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def series(items: Iterable[str], last: str = "and", most: int | None = None) -> str:
    items = list(items)
    if most is not None and len(items) > most:
        items[most:] = [f"{len(items) - most} more"]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def percent(chance: float | Fraction) -> str:
    """A chance for people. Rounding never turns the possible into 0% or 100%."""
    if chance <= 0 or chance >= 1:
        return "0%" if chance <= 0 else "100%"
    if chance < 0.00005 or chance > 0.99995:
        return "<0.01%" if chance < 0.5 else ">99.99%"
    return f"{float(chance):.2%}" if chance < 0.001 or chance > 0.999 else f"{float(chance):.1%}"


def of_key(key: str) -> str:
    """A key or a class's name, in words. One with no vowel, such as cp, is an abbreviation."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key).replace("_", " ")
    return spaced.upper() if spaced.isascii() and set("aeiouy").isdisjoint(spaced.lower()) else spaced
