"""A party from a spreadsheet with one character a row."""

import re
from dataclasses import dataclass
from typing import Any, get_args

from affray import limits, words
from affray.errors import BadFile
from affray.kit.documents import Rows, read_fitting, read_rows
from affray.kit.files import FileModel
from affray.kit.forms import params
from affray.kit.game import Game
from affray.kit.params import Ratings
from affray.scenarios.cells import read_cell

_NAME_HEADINGS = ("name", "character", "character name")
_SOMEONE = "(?:character|char|member|pc|hero|knight|dragon|adventurer)"
# In order of preference: beside "PC Name", "Player Name" is a note.
_LIKE_NAME = (
    re.compile(
        rf"(?:(?:the|party|player|full|names?|of) )*(?:{_SOMEONE}(?:e?s| s)?(?: names?)?|(?<!player )names?)"
    ),
    re.compile(r"player(?: s)? names?"),
)
_DIE = re.compile(r"\d*d\d+")
_NUMBER = re.compile(r"\+?\d+(?:[.,]\d+)?")
# What tables commonly rate, and what they commonly count beside their ratings.
_RATED = {"strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma", "str", "dex", "con"}
_COUNTED = {
    *("pp", "plot points", "hp", "hit points", "xp", "exp", "experience", "cp", "points", "total"),
    *("age", "level", "lvl", "gold", "gp", "height", "weight", "id", "no", "no.", "number"),
}
_SUMS = {"total", "totals", "grand total", "subtotal", "sum", "average", "mean"}
NO_NAME_COLUMN = (
    "no row has a 'name' column. A party needs one character a row, "
    "under a header such as: Name, Strength, ..."
)


@dataclass(frozen=True)
class Party:
    """Each character's row with its sheet as a scenario would hold it, and what each column was read as."""

    source: str
    sheets: list[tuple[int, dict[str, Any]]]
    columns: dict[str, str]


def read_party(game: Game[Any], contents: str | bytes, source: str) -> Party:
    """From the text of a CSV, or the bytes of a CSV or a workbook."""
    return read_fitting(contents, source, lambda text, name: _read(game, text, name), named="party")


def _read(game: Game[Any], text: str, source: str) -> Party:
    sheet: type[FileModel] = get_args(game.scenario.model_fields["party"].annotation)[0]
    rows = read_rows(text, source)
    place = name_place(rows)
    if place is None:
        raise BadFile([f"{source}: {NO_NAME_COLUMN}"])
    start, names = place
    (header_line, header), rated = rows[start], rated_names(game)
    # A long sheet may repeat its header, as printed pages do.
    body = [(line, row) for line, row in rows[start + 1 :] if row != header]
    if not 0 < len(body) <= limits.CHARACTERS or len(header) > limits.ITEMS:
        wanted = f"1 to {limits.CHARACTERS} characters, in up to {limits.ITEMS} columns"
        raise BadFile([f"{source}: below the header there must be {wanted}."])
    where = f"{source}, line {header_line}"
    if long := [heading for heading in header if len(heading) > 2 * limits.NAME_CHARS and heading[0] != "#"]:
        raise BadFile([f"{where}: The heading {words.quoted(long[0])} is too long for a name. Shorten it."])
    if _is_sideways(sheet, rated, header[names + 1 :], _cells(body, names)):
        example = words.plain(f"{header[names]}, {', '.join(_cells(body, names)[:2])[:60]}, ...")
        raise BadFile(
            [
                f"{where}: This has a character in each column, and a party needs one character a row. "
                f"Transpose it (Paste Special does that), so that the header reads: {example}"
            ]
        )
    paths = [("name",) if column == names else _path(sheet, heading) for column, heading in enumerate(header)]
    loose = {
        heading: _cells(body, column)
        for column, heading in enumerate(header)
        if paths[column] == (sheet.loose_columns, heading)
    }
    problems = [*_header_problems(sheet, header, paths), *_loose_problems(sheet, rated, loose)]
    problems = [f"{where}: {problem}" for problem in problems]
    problems += [
        f"{source}, line {line}: {words.quoted(cell)} has no heading above it. Add one."
        for line, row in body
        for column, cell in enumerate(row)
        if cell and not (column < len(header) and header[column])
    ][:50]
    problems += [
        f"{source}, line {line}: {words.quoted(name)} looks like a sum, not a character. Take the row out."
        for line, row in body[1:][-2:]
        for name in row[names : names + 1]
        if words.fold(name).rstrip(":") in _SUMS
    ]
    if problems:
        raise BadFile(problems)
    columns = {
        heading: ": ".join(path) or "a note, passed over"
        for heading, path in zip(header, paths, strict=True)
        if heading
    }
    return Party(source, [(line, _character(paths, row)) for line, row in body], columns)


def name_place(rows: Rows) -> tuple[int, int] | None:
    """The row and the column of the heading over the names. Whatever stands above that row is a title."""
    headings = [
        (place, column, words.fold(cell), len(row))
        for place, (_, row) in enumerate(rows[: limits.ITEMS])
        for column, cell in enumerate(row[: 2 * limits.ITEMS])
        if 0 < len(cell) <= limits.NAME_CHARS and cell[0] != "#"
    ]
    # A title such as "Characters" stands alone in its row.
    likely = [
        (place, column)
        for pattern in _LIKE_NAME
        for place, column, heading, width in headings
        if width > 1 and pattern.fullmatch(" ".join(re.findall(r"\w+", heading)))
    ]
    exact = [(place, column) for place, column, heading, _ in headings if heading in _NAME_HEADINGS]
    return next(iter(exact + likely), None)


def rated_names(game: Game[Any]) -> set[str]:
    """The names that this game's forms, or most tables, give a rating."""
    fields = (param for kind in game.moves for param, _ in params(kind).values())
    return _RATED | {words.fold(name) for each in fields if isinstance(each, Ratings) for name in each.names}


def _cells(body: Rows, column: int) -> list[str]:
    return [cell for _, row in body for cell in row[column : column + 1] if cell]


def _is_sideways(sheet: type[FileModel], rated: set[str], across: list[str], down: list[str]) -> bool:
    def headings(cells: list[str]) -> int:
        return sum(words.fold(cell) in rated or bool(sheet.key(cell)) for cell in cells)

    return bool(across) and headings(down) > headings(across) and headings(down) >= min(2, len(down))


def _path(sheet: type[FileModel], heading: str) -> tuple[str, ...]:
    """Where a column goes: "cp" is a key, "abilities: Stealth" is in a table, and the rest are loose."""
    if not heading or words.plain_keys(heading).startswith("#"):
        return ()
    if key := "name" if words.fold(heading) in _NAME_HEADINGS else sheet.key(heading):
        return (key,)
    table, *item = re.split(r"\s*[.:\uff1a]\s*", heading, maxsplit=1)
    if item and (key := sheet.key(table)):
        return (key, item[0]) if item[0] else (key,)
    return sheet.loose_columns, heading


def _character(paths: list[tuple[str, ...]], row: list[str]) -> dict[str, Any]:
    character: dict[str, Any] = {}
    for path, cell in zip(paths, row, strict=False):
        if cell and len(path) == 1:
            character[path[0]] = read_cell(cell)
        elif cell and path:
            character.setdefault(path[0], {})[path[1]] = read_cell(cell)
    return character


def _header_problems(sheet: type[FileModel], header: list[str], paths: list[tuple[str, ...]]) -> list[str]:
    problems = []
    folded = [tuple(map(words.fold, path)) for path in paths]
    for column, (heading, path) in enumerate(zip(header, folded, strict=True)):
        if path and any(other and path[: len(other)] == other[: len(path)] for other in folded[:column]):
            problems.append(f"The column {words.quoted(heading)} repeats an earlier one. Keep one.")
    return problems


def _loose_problems(sheet: type[FileModel], rated: set[str], columns: dict[str, list[str]]) -> list[str]:
    """Columns that name no key are ratings, unless they look like something else."""
    among_dice = any(_DIE.fullmatch(words.fold(cell)) for cells in columns.values() for cell in cells)
    points = "If they are CP, head it 'CP'. " if sheet.key("cp") else ""
    problems = []
    for heading, cells in columns.items():
        name, shown = words.fold(heading), words.plain(heading)
        as_note = f"To pass over it as a note, head it '# {shown}'."
        as_rating = f"head it '{sheet.loose_columns}: {shown}'."
        bare = bool(cells) and all(_NUMBER.fullmatch(words.fold(cell)) for cell in cells)
        if close := words.nearest(heading, sheet.model_fields, cutoff=0.8):
            problems.append(
                f"Unknown column {words.quoted(heading)}. Did you mean '{close}'? If not, {as_rating}"
            )
        elif cells and name not in rated and not any(map(str.isdigit, "".join(cells))):
            problems.append(
                f"The column {words.quoted(heading)} is no key of a sheet and holds no ratings. {as_note}"
            )
        elif bare and name not in rated and (among_dice or name in _COUNTED):
            doubt = "has bare numbers among dice" if among_dice else "looks like a count, not a rating"
            problems.append(
                f"The column {words.quoted(heading)} {doubt}. {points}{as_note} If it is a rating, {as_rating}"
            )
    return problems
