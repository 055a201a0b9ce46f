"""A typed line as its words, whichever keyboard made its spaces, signs and quotes."""

import re
from dataclasses import dataclass

from affray import limits, words
from affray.dice.pools import uncommented
from affray.errors import Malformed, TooLarge

# Each opening quote with its closing ones. Its own partner comes first, so that it can hold quotes of another kind.
_DOUBLE = (
    ('"', '"'),
    ("\u201c", "\u201d"),
    ("\u201e", "\u201c\u201d"),
    ("\xab", "\xbb"),
    ("\xbb", "\xab\xbb"),
    ("\u2039", "\u203a"),
    ("\u203a", "\u2039"),
    ("\u300c", "\u300d"),
    ("\u300e", "\u300f"),
    ("\uff62", "\uff63"),
    ('"\u201c\u201d\u201e\uff02', '"\u201c\u201d\uff02'),
)
_OPENING = "".join(opening for opening, _ in _DOUBLE)
# These are apostrophes too, so they only close at the end of a word.
_SINGLE, _SINGLE_END = "['\u2018\u201a\uff07]", "['\u2018\u2019\uff07]"
_QUOTED = "|".join(
    (
        *(f"[{opening}][^{closing}]*[{closing}]" for opening, closing in _DOUBLE),
        r"'.*?'(?!\S)",
        rf"{_SINGLE}.*?{_SINGLE_END}(?![^\s!])",
    )
)
_TOKEN = re.compile(
    r"(?:(?P<key>[^\W\d][\w-]*)=)?"
    rf"(?P<plus>\+\s*(?=[^\W\d]|[#{_OPENING}]|{_SINGLE}|\d+[dD]\d))?"
    rf"(?:(?P<quoted>{_QUOTED})|(?P<bare>-\s+\d+(?!\S)|\S+)|(?<==))"
)
_STARTS_COMMENT = re.compile(r"(\+?\d*d?\d+|)!", re.IGNORECASE)


@dataclass(frozen=True)
class Token:
    """`plus` is whether a + stood before it."""

    text: str
    key: str = ""
    quoted: bool = False
    plus: bool = False

    @property
    def plain(self) -> str:
        return words.plain_keys(self.text)


def tokens(line: str) -> list[Token]:
    return commented(line)[0]


def commented(line: str) -> tuple[list[Token], str]:
    """The words, and then any comment, which starts at a ! that stands first in a word or follows dice."""
    found: list[Token] = []
    typed = words.Typed(words.prose(line, "A command"))
    for match in _TOKEN.finditer(typed.plain):
        bare, key, plus = typed.cut(*match.span("bare")), match["key"] or "", bool(match["plus"])
        bare = "".join(bare.split())  # a minus that stands apart from its number is still its sign
        if bare and bare[0] in _OPENING:
            raise Malformed(f"The quote in {words.quoted(bare)} is never closed. Add the closing one.")
        if _STARTS_COMMENT.match(words.plain_keys(bare)) and not (key and bare[0] == "!"):
            rest = typed.cut(match.start("bare"), len(typed.plain))
            dice = uncommented(words.plain_keys(rest))
            return [*found, Token(dice, key, plus=plus)] if dice else found, comment_in(rest)
        if len(found) == limits.ITEMS:
            raise TooLarge(f"That line has over {limits.ITEMS} words. Put long text in quotes.")
        found.append(Token(bare or typed.cut(*match.span("quoted"))[1:-1], key, not bare, plus))
    return found, ""


def comment_in(text: str, after: str = "") -> str:
    """What follows the first ! or, given a word, the one that comes straight `after` it."""
    typed = words.Typed(text)
    mark = f"{words.Typed(after).plain}!"
    start = typed.plain.find(mark)
    return typed.cut(start + len(mark), len(typed.plain)).strip() if start >= 0 else ""


def unquoted(text: str) -> str:
    """Text without the quotes, if any, that hold the whole of it."""
    first = _TOKEN.match(text)
    return text[1:-1] if first and first["quoted"] == text else text


def first_word(line: str) -> tuple[str, str]:
    """A line's verb in plain keys, and the rest as it was typed."""
    verb, rest, *_ = *words.prose(line, "A command").split(maxsplit=1), "", ""
    return words.plain_keys(verb), rest


def before_comment(text: str) -> str:
    """Text up to a ! that starts a word."""
    return words.Typed(text).split(r"(?<!\S)!")[0].strip()
