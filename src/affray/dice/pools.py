"""Pools of dice, read as players type them."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from affray import limits
from affray.errors import Malformed, TooLarge
from affray.words import plain_keys, prose, quoted, whole

SIZES = (4, 6, 8, 10, 12)

_SEPARATORS = re.compile(r"[\s,;+()\[\]:]+")
_DICE = re.compile(r"(\d*)d(\d+)|(\d+)", re.ASCII)
# Near misses such as "2d", "d8x", "-d6" or "kh2" are refused: as labels they would vanish from the roll.
_LIKE_DICE = re.compile(r"^\W*\d|^\W*d\W*\d|^d%?$|d\d|^k[hl]\d+$")
# Words that only start with a number: "3rd", "10ft", "2-handed".
_NUMBERED_WORD = re.compile(r"\d+(?:(?i:st|nd|rd|th|ft|yds?|lbs?|kg|[mck]?m|am|pm)\b|-[a-z]{3})\D*")
# The W of Würfel, the T of tärning, the K of kostka, the N of noppa, the Z of zar, and other scripts' letters.
_FOREIGN_DICE = re.compile(r"(\d*)(?:[wtknz]|[^\W\x00-\x7f])(4|6|8|10|12|20|100)")
# "Fight8" may be a trait with its die, or a label like "M16".
_WORD_AND_SIZE = re.compile(r"([^\W\d]{2,}|[^\W\d]+[-=])(4|6|8|10|12)")
_TIMES = r" ?(?:[x\xd7\u0445*]|times) ?"
_MULTIPLIED = re.compile(
    rf"\b(?P<each>\d{{0,3}})d(?P<size>\d{{1,3}}){_TIMES}(?P<by>\d{{1,3}})\b"
    rf"|\b(?P<lead>\d{{1,3}}){_TIMES}d(?P<led>\d{{1,3}})\b"
    rf"|(?<!\w)[x\xd7\u0445*]\d+\b|\b\d{{1,3}}{_TIMES}\d+\b"
)
_VERSUS = ("vs", "vs.", "versus", "against")
_WHICH = "Dice are d4, d6, d8, d10 and d12."


def read_pool(pool: object) -> tuple[int, ...]:
    """The sizes in a pool such as "d10 2d8" or [10, 8, 8], in the order given."""
    dice, _ = read_labelled_pool(pool)
    if not dice:
        raise Malformed(f"There are no dice in {quoted(pool)}. Write a pool such as 'd10 2d8'.")
    tokens = list(_tokens(pool))
    for before, word, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if word.lower() in _VERSUS and _DICE.fullmatch(after.lower()):
            said = quoted(f"{before} {word} {after}")
            raise Malformed(f"{said} would put both sides in one pool. Give the opposition apart, with --vs.")
    return dice


def read_labelled_pool(pool: object) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """The dice of a pool, perhaps none, and the words that stood between them."""
    dice: list[int] = []
    labels = []
    for token in _tokens(pool):
        word = token.lower().rstrip(".")
        if found := _DICE.fullmatch(word):
            dice += _dice(token, found[1] or "1", found[2] or found[3], limits.POOL_DICE - len(dice))
        elif found := _FOREIGN_DICE.fullmatch(word):
            fix = f"Write it as '{found[1][:9]}d{found[2]}'." if int(found[2]) in SIZES else _WHICH
            raise Malformed(f"{quoted(token)} looks like a die, and dice are written with a d. {fix}")
        elif _LIKE_DICE.search(word) and not _NUMBERED_WORD.fullmatch(token):
            raise Malformed(f"{quoted(token)} is not a die. {_WHICH} Write several as '2d8'.")
        else:
            labels.append(token)
    return tuple(dice), tuple(labels)


def pool_notes(pool: object) -> tuple[str, ...]:
    """What its writer may not have meant: a bare number among words, as in "d8 jump 10 feet", is a die."""
    tokens = [token.rstrip(".") for token in _tokens(pool)]
    if all(_DICE.fullmatch(token.lower()) for token in tokens):
        return ()
    joined = filter(None, map(_WORD_AND_SIZE.fullmatch, dict.fromkeys(tokens)))
    return (
        *map(bare_die_note, dict.fromkeys(filter(str.isdecimal, tokens))),
        *(f"{quoted(each[0])} is read as a label. If it is a die, add 'd{each[2]}'." for each in joined),
    )


def bare_die_note(number: str) -> str:
    return (
        f"The bare {number} is read as a d{number}. If it is no die, put it after a ! to make it a comment."
    )


def uncommented(typed: str) -> str:
    """What stands before a `!`. In "d8! d6!" that is another tool's sign for dice that explode."""
    before, _, comment = typed.partition("!")
    after = [token for token in _SEPARATORS.split(comment.lower().replace("!", " ")) if token]
    if before[-1:].isdecimal() and after and all(map(_DICE.fullmatch, after)):
        raise Malformed(
            f"In {quoted(typed)} the ! would make a comment of the dice after it. Dice do not explode here, "
            "so leave it out. For a comment, put a space before it."
        )
    return before


def _tokens(pool: object) -> Iterator[str]:
    parts = pool if isinstance(pool, (list, tuple)) else [pool]
    if len(parts) > limits.ITEMS:
        raise TooLarge(f"Too many dice: a pool holds at most {limits.POOL_DICE}.")
    for part in parts:
        typed = " ".join(uncommented(plain_keys(prose(part, "A pool"))).split())
        _refuse_multiples(typed)
        yield from filter(None, _SEPARATORS.split(typed))


def _refuse_multiples(typed: str) -> None:
    if found := _MULTIPLIED.search(typed.lower()):
        number = int(found["each"] or 1) * int(found["by"] or found["lead"] or 2)
        size = found["size"] or found["led"]
        fix = f"Write '{number}d{size}'." if size else "Write several dice as '2d8'."
        raise Malformed(f"{quoted(found[0])} multiplies, which a pool cannot do. {fix}")


def _dice(token: str, number: str, size: str, room: int) -> list[int]:
    if len(size) > 3 or int(size) not in SIZES:
        raise Malformed(f"{quoted(token)} is not a die in this game. {_WHICH}")
    if len(number) > 9 or int(number) > room:
        raise TooLarge(f"Too many dice at {quoted(token)}: a pool holds at most {limits.POOL_DICE}.")
    if not int(number):
        raise Malformed(f"{quoted(token)} is no dice at all. Leave it out, or write 'd{size}'.")
    return [int(size)] * int(number)


def read_die(die: object) -> int:
    """One die's size from 8, "8" or "D8"."""
    dice, labels = read_labelled_pool(int(die) if isinstance(die, float) and die in SIZES else die)
    if len(dice) != 1 or labels:
        raise Malformed(f"{quoted(die)} is not one die. {_WHICH}")
    return dice[0]


def read_d6(pool: object, what: str, low: int = 0, high: int = limits.D6) -> int:
    """A number of six-sided dice from 3, "3" or "3d6"."""
    if isinstance(pool, str):
        typed = " ".join(uncommented(plain_keys(prose(pool, "A pool"))).split())
        found = re.fullmatch(r"(\d*) ?([^\W\d]) ?(\d+)", typed.lower())
        if found and (found[2], found[3]) != ("d", "6"):
            number = found[1][:9] or "1"
            raise Malformed(
                f"{quoted(pool)} is not a pool of d6. Write {what} as '{number}' or '{number}d6'."
            )
        pool = (found[1] or "1") if found else typed
    return whole(pool, f"{what[:1].upper()}{what[1:]}, in dice,", low, high)


def show_pool(dice: Iterable[int]) -> str:
    """A pool as players write it, in the order given: "d10 2d8"."""
    runs = ((size, len(list(run))) for size, run in groupby(dice))
    return " ".join(f"{number if number > 1 else ''}d{size}" for size, number in runs)
