"""What could come next in a typed move. Each offer is the text to type, and a few words about it."""

from collections.abc import Iterable, Iterator
from typing import Any

from affray import words
from affray.engine.lines import open_fields, read_line
from affray.engine.position import Position
from affray.engine.sight import GM_SIGHT, Sight
from affray.kit.params import Flag

Offer = tuple[str, str]


def next_words(position: Position[Any], before: str, word: str, sight: Sight = GM_SIGHT) -> Iterator[Offer]:
    """Whatever the open fields of the move in `before` can take. `word` is being typed after it."""
    verb, values = read_line(position, before, sight)
    fields = open_fields(position.moves[verb], position.state, values, sight)
    for field in fields:
        key = f"{field.key}=" if "=" in word else ""
        for option in field.options:
            value = f'"{option.value}"' if " " in option.value else option.value
            yield key + value, f"{field.param.label} {option.hint}"
    yield from ((f.key if isinstance(f.param, Flag) else f"{f.key}=", f.param.label) for f in fields)


def begun_by(word: str, offers: Iterable[Offer]) -> list[Offer]:
    """The offers in which some word starts so."""
    begun = words.fold(word.replace('"', ""))
    return [
        (text, about)
        for text, about in dict(offers).items()
        if f" {begun}" in f" {words.fold(text.replace(chr(34), ''))}"
    ]
