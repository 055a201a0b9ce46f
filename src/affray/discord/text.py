"""Text as Discord takes it: users' words never become markup, and nothing passes a limit."""

import json
import re
from hashlib import blake2b

from affray import words

# Discord drops a backslash before any sign. A colon may start a link or an emoji, and a line may start a list.
_SIGNS = re.compile(r"[\\*_~`|<>\[\]#@]|:(?=[/\w])|^[^\S\n]*\d*[-+.](?=\s)", re.MULTILINE)
_MARKUP = re.compile(r"\\(.)|\*\*|~~|`|^-# ", re.MULTILINE)
_SIGNED = re.compile(r"(^> .*(?:\n> (?!\*\*).*)*)", re.MULTILINE)
_LEAST_QUOTED = 100


def escaped(text: object) -> str:
    return _SIGNS.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", words.plain(str(text)))


def bold(text: str) -> str:
    return f"**{escaped(text.strip())}**" if text.strip() else ""


def small(text: str) -> str:
    return "\n".join(f"-# {line}" for line in escaped(text).splitlines() if line.strip())


def signed(text: str, by: str) -> str:
    return "\n".join(f"> {line}" for line in f"{bold(f'{by}:')} {escaped(text)}".splitlines())


def unmarked(markdown: str) -> str:
    """What the functions above wrote, as plain text for a file."""
    return _MARKUP.sub(lambda found: found[1] or "", markdown)


def length(text: str) -> int:
    """In UTF-16 units, which are never fewer than Discord's characters."""
    return len(text.encode("utf-16-le")) // 2


def start_of(text: str, most: int) -> str:
    return text.encode("utf-16-le")[: 2 * most].decode("utf-16-le", "ignore")


def within(text: str, most: int, ending: str) -> str:
    """Markdown that is cut short, with an `ending` that says so. People's words go first, and then the last lines."""
    if length(text) <= most:
        return text
    ending = f"\n\u2026\n{small(ending)}"
    text = _quoted_less(text, most - length(ending))
    if (start := start_of(text, most - length(ending))) == text:
        return text + ending
    whole_lines = start.rpartition("\n")[0]
    return (whole_lines if len(whole_lines) > len(start) // 2 else start.rstrip("\\")) + ending


def _quoted_less(text: str, most: int) -> str:
    """The shortest first, so that what one leaves of its share goes to the others."""
    parts = _SIGNED.split(text)
    quotes = sorted(range(1, len(parts), 2), key=lambda place: length(parts[place]))
    left = most - sum(map(length, parts[::2]))
    for done, place in enumerate(quotes):
        if length(parts[place]) > (share := max(_LEAST_QUOTED, left // (len(quotes) - done))):
            parts[place] = start_of(parts[place], share - 1).rstrip("\\>\n ") + "\u2026"
        left -= length(parts[place])
    return "".join(parts)


def label(text: str, most: int) -> str:
    """One line for a button or a menu. A long one keeps its end too, which often tells it from its fellows."""
    line = " ".join(words.plain(text).split()) or "\u2013"
    if length(line) <= most:
        return line
    return f"{start_of(line, most - 13)}\u2026{line[-6:]}"


def digest(*parts: object) -> str:
    """Stands for a value of any length in a component's id.

    It is of the JSON, in which a tuple and a list are one. Masking turns one into the other, and that must not show.
    """
    return blake2b(json.dumps(parts, default=ascii).encode(), digest_size=6).hexdigest()
