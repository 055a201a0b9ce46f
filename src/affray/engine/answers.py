"""The answer to a roll or a choice, from one typed line."""

import re
from collections.abc import Collection

from affray import words
from affray.dice.pools import uncommented
from affray.errors import Malformed
from affray.formats.tokens import before_comment, first_word, tokens, unquoted
from affray.kit.prompts import Choice, Prompt, Roll

SPELT = {"exit": "quit", "?": "help"}
"""Other ways to type a command."""

# These read a move or the user's own words, where a ! may stand inside quotes or in a story.
WHOLE_LINE = ("odds", "private", "choose", "load")

_FACES = re.compile(r"[\s,/|-]*\d[\d\s,/|-]*")


def is_answer(line: str, prompt: Prompt, verbs: Collection[str]) -> bool:
    """Whether a line answers the prompt. In a choice, only a lower-case verb starts a command."""
    typed = line.strip()
    if isinstance(prompt, Roll):
        return not typed or bool(_FACES.fullmatch(words.plain_keys(typed).partition("!")[0]))
    listed = words.matches(typed, (option.value for option in prompt.options))
    return bool(listed) or first_word(typed)[0] not in verbs


def typed_faces(typed: str) -> list[str | None]:
    """Real dice for each pool, parted by a slash. An empty pool is left for Affray to roll."""
    hands = re.split("[/|]", uncommented(words.plain_keys(unquoted(typed))))
    return [hand.strip().strip("-") or None for hand in hands]


def numbered(choice: Choice) -> bool:
    """Options are picked by place, unless they are numbers themselves."""
    return bool(choice.options) and not any(option.value.isdecimal() for option in choice.options)


def typed_picks(choice: Choice, typed: str) -> list[str]:
    """Picks from a line: one name as it stands, or several parted by commas or spaces. A number is a place."""
    values = [option.value for option in choice.options]
    typed = typed if choice.write_in or words.matches(typed, values) else before_comment(typed)
    whole = unquoted(typed)
    if choice.most == 1 or words.matches(whole, values):
        parts = [whole]
    elif "," in (plain := words.plain_keys(typed)) and '"' not in plain:
        parts = [part.strip() for part in words.Typed(typed).split(",") if part.strip()]
    else:
        parts = [token.text for token in tokens(typed)]
    if not numbered(choice):
        return parts
    return [_by_place(part, values) if words.plain_keys(part).isdecimal() else part for part in parts]


def _by_place(typed: str, values: list[str]) -> str:
    try:
        return values[words.whole(typed, "", 1, len(values)) - 1]
    except Malformed:
        raise Malformed(f"There is no option {words.quoted(typed)}. Pick from 1 to {len(values)}.") from None
