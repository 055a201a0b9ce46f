"""A party, or some foes, from a spreadsheet with one character a row."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Any

from pydantic import TypeAdapter, ValidationError

from affray import limits, words
from affray.errors import BadFile
from affray.formats.documents import Rows, encoding_remarks, read_fitting, read_grid
from affray.kit.files import FileModel, Where
from affray.kit.game import Game
from affray.kit.move_fields import params
from affray.kit.params import Ratings
from affray.kit.sheet_files import sheet_table
from affray.scenarios.cells import is_date, read_cell
from affray.scenarios.headers import Header
from affray.scenarios.keys import value_of
from affray.scenarios.outline import Field, outline
from affray.scenarios.remarks import Blanks, Remarks
from affray.scenarios.totals import without_totals

Path = tuple[str, ...]
"""Where a column goes: nowhere, to a key, or to a name in a key's table."""

_NAME_HEADINGS = ("name", "character", "character name")
_SOMEONE = {"party": "character|char|member|pc|hero|knight|dragon|adventurer"}
_SOMEONE["foes"] = f"{_SOMEONE['party']}|foe|monster|creature|beast|enemy|enemies|opponent|npc|xeno"
# In order of preference: beside "PC Name", "Player Name" is a note.
_LIKE_NAME = (
    r"(?:(?:the|party|player|full|names?|of) )*(?:(?:{})(?:e?s| s)?(?: names?)?|(?<!player )names?)",
    r"player(?: s)? names?",
)
_DIE = re.compile(r"\d*d\d+")
_NUMBER = re.compile(r"\+?\d+(?:[.,]\d+)?")
# What tables commonly rate, and what they commonly count beside their ratings.
_RATED = {"strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma", "str", "dex", "con"}
_COUNTED = {
    *("pp", "plot points", "hp", "hit points", "xp", "exp", "experience", "cp", "points", "total"),
    *("age", "level", "lvl", "gold", "gp", "height", "weight", "id", "no", "no.", "number"),
}
_MOST_FOES = 1000
_MOST_CELLS = limits.CHARACTERS * limits.ITEMS
_THOUSANDS = re.compile(r"[1-9]\d?\.000")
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
    assumed: Remarks

    def locate(self, where: Where) -> str:
        """The row of a place such as ("party", 2, "cp"), with any blanks that may be to blame."""
        if len(where) < 2:
            return self.source
        place = int(where[1])
        cells = (each.cells.get(place) for each in self.assumed.blanks if each.path[:1] == where[2:])
        blank = words.series(filter(None, cells), most=8)
        why = f" (blank at {blank}, as a merged cell, an error or a formula with no saved value can be)"
        return f"{self.source}, line {self.sheets[place][0]}{why if blank else ''}"


def read_party(game: Game[Any], contents: str | bytes, source: str, side: str = "party") -> Party:
    """From the text of a CSV, or the bytes of a CSV or a workbook. The `side` is "party" or "foes"."""
    party = read_fitting(contents, source, lambda text, name: _read(game, text, name, side), named=side)
    return replace(party, assumed=Remarks(encoding_remarks(contents, source)) + party.assumed)


def _read(game: Game[Any], text: str, source: str, side: str) -> Party:
    sheet, fields = sheet_table(game.scenario, party=side == "party"), sheet_fields(game, side)
    rows = read_grid(text, source)
    place = name_place(rows, side)
    if place is None:
        raise BadFile([f"{source}: {NO_NAME_COLUMN}"])
    start, names = place
    header_line, rated = rows[start][0], rated_names(game)
    tables = [key for key, field in fields.items() if field.entry]
    header, body, said = Header(sheet, rated, tables).read(rows, start, names, source)
    most = limits.CHARACTERS if side == "party" else _MOST_FOES
    too_many = BadFile(
        [
            f"{source}: below the header there must be 1 to {most:,} characters, in up to {limits.ITEMS} columns."
        ]
    )
    if not 0 < len(body) <= 2 * most or max(len(header), *(len(row) for _, row in body)) > 2 * limits.ITEMS:
        raise too_many
    main = fields[sheet.loose_columns].entry if sheet.loose_columns else None
    body, totals = without_totals(
        body, names, source, by_numbers=side == "party" and not (main and main.options)
    )
    width = sum(map(bool, header))
    if len(body) > most or width > limits.ITEMS:
        raise too_many
    if len(body) * width > _MOST_CELLS:
        raise BadFile([f"{source} has over {_MOST_CELLS:,} cells below its header. Split it in two."])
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
    problems = [*_header_problems(tables, header, paths), *_loose_problems(sheet, rated, loose)]
    problems = [f"{where}: {problem}" for problem in problems]
    problems += [
        f"{source}, line {line}: {words.quoted(cell)} has no heading above it. Add one."
        for line, row in body
        for column, cell in enumerate(row)
        if cell and not (column < len(header) and header[column])
    ][:50]
    problems += [*_date_problems(fields, paths, body, source)][:50]
    if problems:
        raise BadFile(problems)
    columns = {
        heading: ": ".join(path) or "a note, passed over"
        for heading, path in zip(header, paths, strict=True)
        if heading
    }
    sheets = [(line, _character(sheet, paths, row, f"{source}, line {line}")) for line, row in body]
    blanks = (
        Blanks(source, side, path, path[1] if path[1:] else fields[path[0]].label, cells)
        for column, path in enumerate(paths)
        if _is_rating(sheet, fields, path) and (cells := _blank_cells(sheets, path, column))
    )
    said += [
        f"{source}, line {line}: {cell} is read as {cell[:-4]}. If it is in thousands, take out the point."
        for line, row in body
        for path, cell in zip(paths, row, strict=False)
        if _THOUSANDS.fullmatch(cell) and _is_rating(sheet, fields, path)
    ][:5]
    said += [
        f"{source}, line {line}: {path[1]} is 0. A formula that was never worked out is saved as 0, so check it."
        for line, row in body
        for path, cell in zip(paths, row, strict=False)
        if cell == "0" and path[1:] and path[0] == sheet.loose_columns
    ][:5]
    return Party(source, sheets, columns, Remarks((*said, *totals), tuple(blanks)))


def name_place(rows: Rows, side: str = "party") -> tuple[int, int] | None:
    """The row and the column of the heading over the names. Whatever stands above that row is a title."""
    headings = [
        (place, column, words.fold(cell), width)
        for place, (_, row) in enumerate(rows[: limits.ITEMS])
        for width in [len(set(row) - {""})]
        for column, cell in enumerate(row[: 2 * limits.ITEMS])
        if 0 < len(cell) <= limits.NAME_CHARS and cell[0] != "#"
    ]
    # A title such as "Characters" stands alone in its row.
    likely = [
        (place, column)
        for pattern in _LIKE_NAME
        for place, column, heading, width in headings
        if width > 1 and re.fullmatch(pattern.format(_SOMEONE[side]), " ".join(re.findall(r"\w+", heading)))
    ]
    exact = [(place, column) for place, column, heading, _ in headings if heading in _NAME_HEADINGS]
    return next(iter(exact + likely), None)


def sheet_fields(game: Game[Any], side: str) -> dict[str, Field]:
    return {field.key: field for each in outline(game.scenario) if each.key == side for field in each.fields}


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


def _path(sheet: type[FileModel], heading: str) -> Path:
    """Where a column goes: "cp" is a key, "abilities: Stealth" is in a table, and the rest are loose."""
    if not heading or words.plain_keys(heading).startswith("#"):
        return ()
    if key := "name" if words.fold(heading) in _NAME_HEADINGS else sheet.key(heading):
        return (key,)
    table, *item = re.split(r"\s*[.:\uff1a]\s*", heading, maxsplit=1)
    if item and (key := sheet.key(table)):
        return (key, item[0]) if item[0] else (key,)
    return sheet.loose_columns, heading


def _character(sheet: type[FileModel], paths: list[Path], row: list[str], where: str) -> dict[str, Any]:
    character: dict[str, Any] = {}
    entries: dict[str, dict[str, object]] = {}
    for path, cell in zip(paths, row, strict=False):
        if cell and len(path) == 1:
            character[path[0]] = read_cell(cell)
        elif cell and path:
            entries.setdefault(path[0], {})[path[1]] = read_cell(cell)
    for key, own in entries.items():
        try:
            listed = _table(sheet, key, character[key]) if key in character else {}
        except ValidationError:  # The cell stays as it is, for the check to say what is wrong with it.
            continue
        if twice := [name for name in own if value_of(listed, name) is not None]:
            raise BadFile(
                [f"{where}: {words.quoted(twice[0])} has a column, and is in the {key} too. Keep one."]
            )
        character[key] = own | listed
    return character


def _table(sheet: type[FileModel], key: str, cell: object) -> dict[str, object]:
    return dict(TypeAdapter(sheet.model_fields[key].rebuild_annotation()).validate_python(cell))


def _is_rating(sheet: type[FileModel], fields: Mapping[str, Field], path: Path) -> bool:
    """A number, a die, or the sheet's main table of them. It is no surprise if a list of assets is empty."""
    field = fields.get(path[0]) if path else None
    if field and field.entry and (len(path) > 1 or field.key == sheet.loose_columns):
        return field.entry.kind != "name"
    return bool(
        field and (field.kind == "number" or any(_DIE.fullmatch(str(each)) for each in field.options))
    )


def _blank_cells(sheets: list[tuple[int, dict[str, Any]]], path: Path, column: int) -> dict[int, str]:
    letters = ["", *ascii_uppercase][column // 26] + ascii_uppercase[column % 26]

    def is_blank(sheet: dict[str, Any]) -> bool:
        given = sheet.get(path[0])
        return (value_of(given, path[1]) if path[1:] and isinstance(given, Mapping) else given) is None

    return {place: f"{letters}{line}" for place, (line, sheet) in enumerate(sheets) if is_blank(sheet)}


def _date_problems(fields: Mapping[str, Field], paths: list[Path], body: Rows, source: str) -> Iterator[str]:
    for line, row in body:
        for path, cell in zip(paths, row, strict=False):
            field = fields.get(path[0]) if path and is_date(cell) else None
            if field and (field.entry or field).kind not in ("name", "lines"):
                yield words.plain(
                    f"{source}, line {line}, {path[-1]}: {words.quoted(cell)} is a date or a time. A spreadsheet "
                    "turns the likes of 1-2 into a date. Type it again with an apostrophe first, as '1-2, or "
                    f"format the column as text. If the column is a note, head it '# {path[-1]}'."
                )


def _header_problems(tables: list[str], header: list[str], paths: list[Path]) -> list[str]:
    """A table may have a column of its own beside those of its entries."""
    places = [path if path[:1] and path[0] in ("", *tables) else path[:1] for path in paths]
    folded = [tuple(map(words.fold, place)) for place in places]
    return [
        f"The column {words.quoted(heading)} repeats an earlier one. Keep one."
        for column, heading in enumerate(header)
        if folded[column] and folded[column] in folded[:column]
    ]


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
            otherwise = f"If not, {as_rating}" if sheet.loose_columns else as_note
            problems.append(f"Unknown column {words.quoted(heading)}. Did you mean '{close}'? {otherwise}")
        elif cells and not sheet.loose_columns:
            problems.append(f"The column {words.quoted(heading)} is no key of a sheet. {as_note}")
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
