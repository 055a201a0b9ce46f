"""A move from one typed line, such as `attack Isaura captain Agility d6 "over the table"`.

Any value can be given as key=value. A bare word goes to the first open field that it fits, and is never
taken for prose, so that a slip of the finger is refused and not written into the story. `+Staff` or
`+d6` adds to what its field would hold if it were left out, and a `!` starts a comment.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from affray import words
from affray.dice.pools import bare_die_note, pool_notes, read_labelled_pool
from affray.engine.forms import Field, form, require_open
from affray.engine.position import Position
from affray.engine.sight import GM_SIGHT, Sight
from affray.errors import Ambiguous, Malformed, Unknown
from affray.formats.tokens import Token, comment_in, commented, first_word, tokens, unquoted
from affray.kit.move_fields import params
from affray.kit.moves import Move
from affray.kit.params import Flag, Number, Param, Pick, Pool, Ratings, Some, Text, read_items

__all__ = ["Line", "open_fields", "parse_line", "read_line", "tokens", "unquoted"]

_NUMBER = re.compile(r"[+-]?\d+")
_DICE = re.compile(r"\+?\d*d\d+.*|\d+", re.IGNORECASE)
_LONGEST_NAME = 8


@dataclass(frozen=True)
class Line:
    """A verb, its values as typed, and `notes` on whatever was read in a way that might surprise."""

    verb: str
    values: dict[str, Any]
    notes: tuple[str, ...] = ()
    comment: str = ""


def read_line(position: Position[Any], line: str, sight: Sight = GM_SIGHT) -> tuple[str, dict[str, Any]]:
    read = parse_line(position, line, sight)
    return read.verb, read.values


def parse_line(position: Position[Any], line: str, sight: Sight = GM_SIGHT) -> Line:
    """Only what this seat may see can be named, or be suggested in a refusal."""
    verb, rest = first_word(line)
    kind = position.moves[words.match(verb, position.moves, "move")]
    require_open(kind, position.state, sight)
    known = params(kind)
    for key, (param, _) in list(known.items())[:1]:
        if isinstance(param, Text) and param.rest:
            return Line(kind.verb, {key: unquoted(rest)})
    typed, comment = commented(rest)
    raw, added = _keyed(kind, [token for token in typed if token.key])
    pools = [key for key, (param, _) in known.items() if isinstance(param, Pool)]
    notes = [note for key in pools for note in pool_notes(raw.get(key, ""))]
    loose, bare_dice = [token for token in typed if not token.key], []
    while loose:
        token, had = loose[0], dict(raw)
        loose = _place(kind, open_fields(kind, position.state, raw, sight), loose, raw)
        if raw == had:
            comment = (loose and comment_in(rest, loose[0].text)) or comment
            continue
        key = next(reversed(raw), "")
        if token.plus and key not in had and _adds(known[key][0], raw[key]):
            added.add(key)
        if key in pools and token.plain.isdecimal():
            bare_dice.append(token.plain)
    # Several bare numbers, as in `foe Duke 8 8 10`, are plainly meant as dice.
    notes += map(bare_die_note, bare_dice if len(bare_dice) == 1 else ())
    for key in filter(added.__contains__, known):
        raw[key] = _with_usual(kind, position.state, raw, key, sight)
    return Line(kind.verb, raw, tuple(notes), comment)


def _keyed(kind: type[Move[Any]], keyed: Sequence[Token]) -> tuple[dict[str, Any], set[str]]:
    """The values that were given as key=value, and the keys whose values start with a plus."""
    known = params(kind)
    raw: dict[str, Any] = {}
    added = set()
    for token in keyed:
        key = words.match(token.key, known, f"key for {kind.verb}")
        adds = token.plus and isinstance(known[key][0], (Some, Pool))
        text = token.text if adds else _as_typed(token)
        if key not in raw:
            raw[key] = text
            added |= {key} if adds else set()
        elif isinstance(known[key][0], (Some, Ratings)):
            raw[key] = [*read_items(raw[key], key), *read_items(text, key)]
        else:
            raise Malformed(f"{key} is given twice. Keep one.")
    return raw, added


def _as_typed(token: Token) -> str:
    return f"+{token.text}" if token.plus else token.text


def _adds(param: Param, value: Any) -> bool:
    """Whether a plus meant "and", as opposed to being part of a name."""
    return isinstance(param, Pool) or (isinstance(param, Some) and not value[0].startswith("+"))


def _with_usual(kind: type[Move[Any]], state: Any, raw: dict[str, Any], key: str, sight: Sight) -> Any:
    """A field's value after what it would hold if it were left out."""
    param = params(kind)[key][0]
    usual: Any = ()
    for field in form(kind, state, {other: value for other, value in raw.items() if other != key}, sight):
        if field.key == key:
            usual = sight.mask(field.value)
            break
        if field.problem and param.fill:
            raise field.problem
    if isinstance(param, Pool):
        return f"{usual or ''} {raw[key]}"
    return [*(usual or ()), *read_items(raw[key], key)]


def open_fields(
    kind: type[Move[Any]], state: Any, raw: dict[str, Any], sight: Sight = GM_SIGHT
) -> list[Field]:
    """The fields that can still take a word. A wrong value so far is refused here, before it misleads."""
    fields = list(form(kind, state, raw, sight))
    for place, field in enumerate(fields):
        if (
            field.problem
            and field.key in raw
            and all(f.key in raw for f in fields[:place] if f.param.required)
        ):
            raise field.problem
    return [f for f in fields if f.applies and (f.key not in raw or isinstance(f.param, (Some, Pool)))]


def _place(
    kind: type[Move[Any]], fields: list[Field], loose: list[Token], raw: dict[str, Any]
) -> list[Token]:
    """Give the next token, or a run of them that spells one name, to a field. Returns those that are left."""
    token = loose[0]
    first = next((field for field in fields if field.key not in raw), None)
    if (
        first
        and first.param.required
        and first.param.kind in ("name", "text")
        and not isinstance(first.param, Text)
    ):
        raw[first.key] = _as_typed(token)
        return loose[1:]
    token = replace(token, text=_as_typed(token))
    picked, unclear = _pick(fields, [token, *loose[1:]])
    lists = [field for field in fields if isinstance(field.param, (Some, Pool))]
    if token.plus and lists and not picked:
        token, fields = loose[0], lists
        picked, unclear = _pick(fields, loose)
    target = None if picked or (unclear and not token.quoted) else _taker(fields, token, raw)
    if token.quoted and not picked and not target:
        picked, unclear = _pick(fields, [replace(token, quoted=False)])
    if not (picked or target or unclear):
        # Its field then says why it cannot be had.
        picked, unclear = _pick([replace(field, options=field.barred) for field in fields], loose)
    if picked:
        field, value, taken = picked
        _give(field, value, raw)
        return loose[taken:]
    if target:
        _give(target, "true" if isinstance(target.param, Flag) else token.text, raw)
        return loose[1:]
    word = words.Typed(loose[0].text).split("!")[0]
    if word and word != loose[0].text and not token.quoted:
        # It is no name with a ! of its own, so a comment starts here.
        return [replace(loose[0], text=word)]
    owed = next((field for field in fields if field.param.required and field.key not in raw), None)
    if owed and owed.param.kind == "name" and len(loose) == 1 and not unclear:
        raw[owed.key] = token.text  # the last word, for the one thing that is still to be said
        return []
    if unclear:
        listed = words.series(unclear, "or", most=8)
        raise Ambiguous(f"{words.quoted(token.text)} could mean {listed}. Spell it out.")
    if any(isinstance(field.param, Pool) for field in fields):
        read_labelled_pool(token.text)  # It says best what is wrong with "W10" or "x2".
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
    ends = (i for i, token in enumerate(loose[:_LONGEST_NAME]) if token.quoted or (i and token.plus))
    run = next(ends, min(len(loose), _LONGEST_NAME))
    flags = [field.key for field in fields if isinstance(field.param, Flag)]
    unclear: list[str] = []
    for taken in range(max(run, 1), 0, -1):
        phrase = words.Typed(" ".join(token.text for token in loose[:taken])).split("(?<!,),+$")[0]
        spelt_out = loose[0].quoted or bool(
            _DICE.fullmatch(words.plain_keys(phrase)) or words.matches(phrase, flags)
        )
        for by_start in (False,) if spelt_out else (False, True):
            for field in fields:
                found = words.matches(phrase, (option.value for option in field.options), loose=by_start)
                if len(found) == 1:
                    return (field, found[0], taken), []
                unclear = unclear or found
    for taken in range(run, 0, -1):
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
                _NUMBER.fullmatch(token.plain) or words.fold(token.text) in (param.spelt or ())
            )
        if isinstance(param, Pool):
            return bool(_DICE.fullmatch(token.plain))
        if isinstance(param, Ratings):
            return token.quoted and token.plain[-1:].isdigit()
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
        after = field.param.after if isinstance(field.param, Pool) and "d" in token.plain.lower() else ""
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
