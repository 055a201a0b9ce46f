"""A move from one typed line, such as `attack Isaura captain Agility d6 "over the table"`.

Any value can be given as key=value. A bare word goes to the first open field that it fits, and is never
taken for prose, so that a slip of the finger is refused and not written into the story.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from affray import limits, words
from affray.errors import Ambiguous, Malformed, TooLarge, Unknown
from affray.kit.forms import Field, form, params
from affray.kit.moves import Move
from affray.kit.params import Flag, Number, Pick, Pool, Ratings, Some, Text, read_items
from affray.kit.position import Position

_TOKEN = re.compile(
    r"""(?:(?P<key>[^\W\d][\w-]*)=)?"""
    r"""(?:"(?P<a>[^"]*)"|\u201c(?P<b>[^\u201d]*)\u201d|'(?P<c>.*?)'(?!\S)|(?P<bare>\S+)|(?<==))"""
)
_NUMBER = re.compile(r"[+-]?\d+")
_DICE = re.compile(r"\+?\d*d\d+.*|\d+", re.IGNORECASE)
_LONGEST_NAME = 8


@dataclass(frozen=True)
class Token:
    text: str
    key: str = ""
    quoted: bool = False


def tokens(line: str) -> list[Token]:
    found = []
    for match in _TOKEN.finditer(line):
        bare = match["bare"]
        if bare and bare[0] in '"\u201c':
            raise Malformed(f"The quote in {words.quoted(bare)} is never closed. Add the closing one.")
        text = bare or match["a"] or match["b"] or match["c"] or ""
        found.append(Token(text, match["key"] or "", quoted=not bare))
    if len(found) > limits.ITEMS:
        raise TooLarge(f"That line has over {limits.ITEMS} words. Put long text in quotes.")
    return found


def unquoted(text: str) -> str:
    whole = _TOKEN.fullmatch(text)
    return tokens(text)[0].text if whole and not whole["key"] and not whole["bare"] else text


def read_line(position: Position[Any], line: str) -> tuple[str, dict[str, Any]]:
    """The verb, and the values as typed."""
    verb, _, rest = words.prose(line, "A command").partition(" ")
    kind = position.moves[words.match(verb, position.moves, "move")]
    kind.allow(position.state)
    known = params(kind)
    for key, (param, _) in list(known.items())[:1]:
        if isinstance(param, Text) and param.rest:
            return kind.verb, {key: unquoted(rest.strip())}
    raw: dict[str, Any] = {}
    loose = []
    for token in tokens(rest):
        if not token.key:
            loose.append(token)
        elif (key := words.match(token.key, known, f"key for {kind.verb}")) not in raw:
            raw[key] = token.text
        elif isinstance(known[key][0], (Some, Ratings)):
            raw[key] = [*read_items(raw[key], key), *read_items(token.text, key)]
        else:
            raise Malformed(f"{key} is given twice. Keep one.")
    while loose:
        loose = loose[_place(kind, open_fields(kind, position.state, raw), loose, raw) :]
    return kind.verb, raw


def open_fields(kind: type[Move[Any]], state: Any, raw: dict[str, Any]) -> list[Field]:
    """The fields that can still take a word. A wrong value so far is refused here, before it misleads."""
    fields = list(form(kind, state, raw))
    for place, field in enumerate(fields):
        if (
            field.problem
            and field.key in raw
            and all(f.key in raw for f in fields[:place] if f.param.required)
        ):
            raise field.problem
    return [f for f in fields if f.applies and (f.key not in raw or isinstance(f.param, (Some, Pool)))]


def _place(kind: type[Move[Any]], fields: list[Field], loose: Sequence[Token], raw: dict[str, Any]) -> int:
    """Give the next token, or a run of them that spells one name, to a field. Returns how many it took."""
    token = loose[0]
    first = next((field for field in fields if field.key not in raw), None)
    if (
        first
        and first.param.required
        and first.param.kind in ("name", "text")
        and not isinstance(first.param, Text)
    ):
        raw[first.key] = token.text
        return 1
    picked, unclear = _pick(fields, loose)
    if picked:
        field, value, taken = picked
        _give(field, value, raw)
        return taken
    target = None if unclear and not token.quoted else _taker(fields, token, raw)
    if target:
        _give(target, "true" if isinstance(target.param, Flag) else token.text, raw)
        return 1
    if unclear:
        listed = words.series(unclear, "or", most=8)
        raise Ambiguous(f"{words.quoted(token.text)} could mean {listed}. Spell it out.")
    valid = [option.value for field in fields for option in field.options]
    valid += [field.key for field in fields if isinstance(field.param, Flag)]
    prose = any(field.param.kind in ("text", "name") for field in fields)
    hint = words.suggestion(token.text, dict.fromkeys(valid)) if valid else f"See: help {kind.verb}."
    raise Unknown(
        f"{words.quoted(token.text)} fits nothing in {kind.verb}. {hint}"
        + " Your own words go in quotes." * prose
    )


def _pick(fields: list[Field], loose: Sequence[Token]) -> tuple[tuple[Field, str, int] | None, list[str]]:
    """The option that the longest run of words names, or else the options that it leaves in doubt."""
    run = next(
        (i for i, token in enumerate(loose[:_LONGEST_NAME]) if token.quoted), min(len(loose), _LONGEST_NAME)
    )
    flags = [field.key for field in fields if isinstance(field.param, Flag)]
    unclear: list[str] = []
    for taken in range(max(run, 1), 0, -1):
        phrase = " ".join(token.text for token in loose[:taken]).rstrip(",")
        spelt_out = loose[0].quoted or bool(_DICE.fullmatch(phrase) or words.matches(phrase, flags))
        for by_start in (False,) if spelt_out else (False, True):
            for field in fields:
                found = words.matches(phrase, (option.value for option in field.options), loose=by_start)
                if len(found) == 1:
                    return (field, found[0], taken), []
                unclear = unclear or found
    for taken in range(run, 1, -1):
        for field in fields:
            phrase = " ".join(token.text for token in loose[:taken])
            found = words.scattered(phrase, (option.value for option in field.options))
            if len(found) == 1:
                return (field, found[0], taken), []
    return None, unclear


def _taker(fields: list[Field], token: Token, raw: dict[str, Any]) -> Field | None:
    def fits(field: Field) -> bool:
        param = field.param
        if isinstance(param, Flag):
            return not token.quoted and words.fold(token.text) == words.fold(field.key)
        if isinstance(param, Number):
            # Where a bare number can be a die, a rarely used field must not swallow it.
            return not (param.more and any(isinstance(f.param, Pool) for f in fields)) and bool(
                _NUMBER.fullmatch(token.text) or words.fold(token.text) in (param.spelt or ())
            )
        if isinstance(param, Pool):
            return bool(_DICE.fullmatch(token.text))
        if isinstance(param, Ratings):
            return token.quoted and token.text[-1:].isdigit()
        return False

    def takes_words(field: Field) -> bool:
        if isinstance(field.param, Pick):
            if field.key in raw:
                return field.param.write_in and token.quoted and field.param.required
            return field.param.write_in and (token.quoted or field.param.required)
        return token.quoted and field.param.kind in ("name", "text")

    def follows(field: Field) -> bool:
        """In `test hard d6` the die is the GM's, once any dice that the move must have are given."""
        owed = any(isinstance(f.param, Pool) and f.param.required and f.key not in raw for f in fields)
        after = field.param.after if isinstance(field.param, Pool) and "d" in token.text.lower() else ""
        return bool(after) and not owed and next(reversed(raw), "") in (after, field.key)

    # Words go to what must be said before what may be, and to plain text before a write-in.
    by_need = sorted(fields, key=lambda field: (not field.param.required, isinstance(field.param, Pick)))
    by_kind = sorted(fields, key=lambda field: (not follows(field), isinstance(field.param, Pool)))
    return next(filter(fits, by_kind), None) or next(filter(takes_words, by_need), None)


def _give(field: Field, value: str, raw: dict[str, Any]) -> None:
    """The field that was given a word last is always the last key."""
    if isinstance(field.param, Some):
        raw[field.key] = [*read_items(raw.pop(field.key, []), field.key), value]
    elif isinstance(field.param, Pool):
        raw[field.key] = f"{raw.pop(field.key, '')} {value}"
    else:
        raw[field.key] = value
