"""TOML as people type it, and the line that a key stands on."""

import re
import tomllib
from collections.abc import Sequence
from typing import Any

from affray import limits, words
from affray.errors import BadFile

_PLACE = re.compile(r"\s*\(at (?:line (\d+), column \d+|end of document)\)")
_HEADER = re.compile(r"\s*(\[\[?)([^\[\]=]+)\]\]?\s*(?:#.*)?$")
_BARE_VALUE = re.compile(r"=\s*([^\W\d][^\"'#,\[\]{}=]*|\d+d\d[^\"'#,\[\]{}=]*)\s*(?:$|[#,}])")
# A string that is never closed runs to the end, so that no text is scanned twice.
_STRING_OR_COMMENT = (
    r'"""[\s\S]*?(?:"""|\Z)|"(?:[^"\\\n]|\\.?)*+"?'
    r"|'''[\s\S]*?(?:'''|\Z)|'[^'\n]*'?|#.*"
)
# Strings and comments are matched first so that they are passed over whole.
_OUTSIDE_STRINGS = re.compile(
    _STRING_OR_COMMENT + r"|(?P<gap>[\xa0\u2000-\u200b\u202f\u3000\ufeff])"
    r"|(?P<truth>(?<![\w-])(?i:true|false)(?=[ \t]*(?:$|[#,\]}])))"
    r"|(?P<key>(?<![\w-])[\w-]+(?=[ \t]*=))",
    re.MULTILINE,
)


def parse(text: str, source: str) -> dict[str, Any]:
    text = _OUTSIDE_STRINGS.sub(_forgive, text)
    # Long dotted keys take the parser quadratic time.
    if re.search(rf"(?:\.[\w \t-]++){{{limits.NESTING}}}", re.sub(_STRING_OR_COMMENT, "s", text)):
        raise _too_deep(source)
    try:
        data = tomllib.loads(text)
    except RecursionError:
        raise _too_deep(source) from None
    except tomllib.TOMLDecodeError as error:
        raise BadFile([_explain(str(error), text, source)]) from None
    except ValueError:
        raise BadFile([f"{source}: a number is far too long. Numbers go up to {limits.NUMBER:,}."]) from None
    require_shallow(data, source)
    return data


def _forgive(found: re.Match[str]) -> str:
    """Odd spaces, `True` and bare keys with accents each have one possible meaning."""
    if found["gap"]:
        return " "
    if found["key"] and not found["key"].isascii():
        return f'"{found["key"]}"'
    return found[0].lower() if found["truth"] else found[0]


def require_shallow(data: object, source: str) -> None:
    level = [data]
    for _ in range(limits.NESTING):
        tables = (
            item.values() if isinstance(item, dict) else item
            for item in level
            if isinstance(item, (dict, list))
        )
        level = [inner for table in tables for inner in table]
    if level:
        raise _too_deep(source)


def _too_deep(source: str) -> BadFile:
    return BadFile([f"{source}: values are nested more than {limits.NESTING} deep. Is it the right file?"])


def _explain(error: str, text: str, source: str) -> str:
    lines = text.split("\n")
    place = _PLACE.search(error)
    number = int(place[1]) if place and place[1] else len(lines)
    line = lines[number - 1][:500]
    if re.search("[\u2018\u2019\u201c\u201d\u201e\xab\xbb]", line):
        fix = 'It has curly quotes, as word processors make. Retype them as straight ones (").'
    elif "overwrite" in error or "twice" in error or "uplicate" in error:
        fix = "A key or table is given twice. Keep one; each character starts with its own [[party]] or [[foes]]."
    elif "Invalid value" in error and line.rstrip().endswith("="):
        fix = "The key has no value. Give it one or take the line out."
    elif "\\" in line:
        fix = "In double quotes a backslash starts an escape. Write paths with / or in single quotes."
    elif bare := _BARE_VALUE.search(line):
        fix = f'Words and dice need quotes: "{bare[1].strip()}".'
    elif "Expected '='" in error:
        fix = 'Write each line as key = value, and put a key with spaces in quotes: "Twisted ankle" = "d6".'
    else:
        fix = "Check its quotes, commas and brackets."
    return words.plain(f"{source}, line {number}: {_PLACE.sub('', error)[:200]}. {fix}")


class Lines:
    """Finds the line of a key by the headers above it. tomllib keeps no positions."""

    def __init__(self, text: str) -> None:
        self._tables: dict[tuple[str | int, ...], list[tuple[int, str]]] = {(): []}
        counts: dict[tuple[str | int, ...], int] = {}
        table: tuple[str | int, ...] = ()
        for number, line in enumerate(text.split("\n"), 1):
            if header := _HEADER.match(line[:500]):
                table = ()
                parts = [words.fold(part.strip(" \"'")) for part in header[2].split(".")]
                for depth, part in enumerate(parts, 1):
                    table = (*table, part)
                    if header[1] == "[[" and depth == len(parts):
                        counts[table] = counts.get(table, -1) + 1
                    if table in counts:
                        table = (*table, counts[table])
            if not line.lstrip().startswith("#"):
                self._tables.setdefault(table, []).append((number, line))

    def find(self, where: Sequence[str | int]) -> int | None:
        path = tuple(words.fold(part) if isinstance(part, str) else part for part in where)
        depth = max(depth for depth in range(len(path) + 1) if path[:depth] in self._tables)
        lines = self._tables[path[:depth]]
        found, start = (lines[0][0] if depth else None), 0
        for part in path[depth:]:
            for place in range(start, len(lines)):
                number, line = lines[place]
                if isinstance(part, int):
                    # In a list of inline tables, one to a line, count the tables.
                    tables = [i for i in range(start, len(lines)) if "{" in lines[i][1]]
                    if part < len(tables) and lines[start][1].rstrip().endswith("["):
                        found, start = lines[tables[part]][0], tables[part]
                    break
                if re.search(rf"(?<!\w){re.escape(part)}[\"']? ?=", words.fold(line)):
                    found, start = number, place
                    break
        return found
