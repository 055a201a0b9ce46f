"""A party from a spreadsheet: a CSV with one character a row."""

import re
from typing import Any, get_args

from affray import limits, words
from affray.errors import BadFile
from affray.kit.documents import read_rows
from affray.kit.files import FileModel
from affray.kit.game import Game

_NAME_HEADINGS = ("name", "character", "character name")


def read_party(game: Game[Any], text: str, source: str) -> list[tuple[int, dict[str, Any]]]:
    """Each row's line, and its sheet as a scenario would hold it."""
    sheet: type[FileModel] = get_args(game.scenario.model_fields["party"].annotation)[0]
    rows = read_rows(text, source)
    start = header_place(rows)
    if start is None:
        raise BadFile([f"{source}: no row has a 'name' column. Add a header row such as: name, ..."])
    (header_line, header), body = rows[start], rows[start + 1 :]
    if not 0 < len(body) <= limits.CHARACTERS or len(header) > limits.ITEMS:
        wanted = f"1 to {limits.CHARACTERS} characters, in up to {limits.ITEMS} columns"
        raise BadFile([f"{source}: below the header there must be {wanted}."])
    paths = [_path(sheet, heading) for heading in header]
    problems = [
        f"{source}, line {header_line}: {problem}" for problem in _header_problems(sheet, header, paths)
    ]
    problems += [
        f"{source}, line {header_line}: The column {words.quoted(heading)} is no key of a sheet and holds no "
        f"ratings. To pass over it, head it '# {words.plain(heading)}'."
        for column, heading in enumerate(header)
        if paths[column] == (sheet.loose_columns, heading) and _is_prose(body, column)
    ]
    party = []
    for line, row in body:
        character: dict[str, Any] = {}
        for column, cell in enumerate(row):
            path = paths[column] if column < len(paths) else ()
            if column < len(header) and header[column].startswith("#"):
                continue
            if cell and not path:
                problems.append(
                    f"{source}, line {line}: {words.quoted(cell)} has no heading above it. Add one."
                )
            elif cell and len(path) == 1:
                character[path[0]] = cell
            elif cell and not problems:
                character.setdefault(path[0], {})[path[1]] = cell
        party.append((line, character))
    if problems:
        raise BadFile(problems)
    return party


def header_place(rows: list[tuple[int, list[str]]]) -> int | None:
    """Which row is the header. Whatever stands above it is a title."""
    headers = (
        i for i, (_, row) in enumerate(rows) if any(words.fold(cell) in _NAME_HEADINGS for cell in row)
    )
    return next(headers, None)


def _path(sheet: type[FileModel], heading: str) -> tuple[str, ...]:
    """Where a column goes: "cp" is a key, "abilities: Stealth" is in a table, and the rest are loose."""
    if not heading or heading.startswith("#"):
        return ()
    if key := "name" if words.fold(heading) in _NAME_HEADINGS else sheet.key(heading):
        return (key,)
    table, *item = re.split(r"\s*[.:]\s*", heading, maxsplit=1)
    if item and (key := sheet.key(table)):
        return key, item[0]
    return sheet.loose_columns, heading


def _is_prose(body: list[tuple[int, list[str]]], column: int) -> bool:
    cells = "".join(cell for _, row in body for cell in row[column : column + 1])
    return bool(cells) and not any(map(str.isdigit, cells))


def _header_problems(sheet: type[FileModel], header: list[str], paths: list[tuple[str, ...]]) -> list[str]:
    problems = []
    folded = [tuple(map(words.fold, path)) for path in paths]
    for column, (heading, path) in enumerate(zip(header, folded, strict=True)):
        if path and any(other and path[: len(other)] == other[: len(path)] for other in folded[:column]):
            problems.append(f"The column {words.quoted(heading)} repeats an earlier one. Keep one.")
        loose = paths[column] == (sheet.loose_columns, heading)
        if loose and (close := words.nearest(heading, sheet.model_fields, cutoff=0.8)):
            problems.append(
                f"Unknown column {words.quoted(heading)}. Did you mean '{close}'? "
                f"If not, head it '{sheet.loose_columns}: {words.plain(heading)}'."
            )
    return problems
