"""A table's party as a file that reads back the same: TOML, CSV or a workbook."""

import csv
import io
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import ValidationError

from affray import limits, words
from affray.engine.position import Position
from affray.errors import AffrayError, Illegal
from affray.kit.files import FileModel
from affray.kit.sheet_files import sheet_table
from affray.scenarios.cells import as_toml, read_cell, write_cell
from affray.scenarios.encounters import party_keys
from affray.scenarios.keys import Keys
from affray.scenarios.outline import label_of
from affray.scenarios.party import rated_names
from affray.scenarios.reading import loads_party
from affray.scenarios.scenario import Scenario, check

MEDIA_TYPES = {
    "toml": "application/toml",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_WIDEST = 60

Row = list[int | str]


def write_sheets(table: Position[Any], kind: str) -> bytes:
    """`kind` is a key of MEDIA_TYPES. A spreadsheet has the sheets alone, and TOML the rulings and progress too."""
    keys = party_keys(table)
    if not keys["party"]:
        raise Illegal("This campaign has no party yet, so there are no sheets to write.")
    scenario = check(keys, "The party")
    if kind == "toml":
        return scenario.to_toml().encode()
    rows = _rows(table, keys["party"], typed=kind == "xlsx")
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    _require_same(scenario, text.getvalue())
    return _workbook(rows) if kind == "xlsx" else text.getvalue().encode("utf-8-sig")


def _rows(table: Position[Any], party: list[Keys], *, typed: bool) -> list[Row]:
    """Every key has a column, even an empty one, so that there is a place to write it."""
    model, usual = sheet_table(table.game.scenario, party=True), rated_names(table.game)
    loose = list(dict.fromkeys(name for sheet in party for name in sheet.get(model.loose_columns, ())))
    if len(set(map(words.fold, loose))) < len(loose) or len(loose) > limits.ITEMS // 2:
        loose = []
    keys = [key for key in model.model_fields if key != "name" and not (loose and key == model.loose_columns)]
    headings = [name if words.fold(name) in usual else f"{model.loose_columns}: {name}" for name in loose]
    rows: list[Row] = [["Name", *headings, *map(label_of, keys)]]
    for sheet in party:
        ratings = [sheet.get(model.loose_columns, {}).get(name, "") for name in loose]
        rest = [_cell(model, sheet, key, typed=typed) for key in keys]
        rows.append([write_cell(sheet["name"], typed=typed), *ratings, *rest])
    return rows


def _cell(model: type[FileModel], sheet: Keys, key: str, *, typed: bool) -> int | str:
    """The plainest spelling that means the same."""
    default = model.model_fields[key].default
    value = sheet.get(key, default if type(default) in (int, str) else "")
    if type(value) is int or value in ("", [], {}):
        return value or (0 if value == 0 else "")
    meant = model.model_validate(sheet)
    for text in _spellings(value):
        try:
            cell = write_cell(text, typed=typed)
            if model.model_validate({**sheet, key: read_cell(cell.strip())}) == meant:
                return cell
        except ValidationError:
            continue
    return as_toml(value)


def _spellings(value: object) -> Iterator[str]:
    if isinstance(value, Mapping):
        spelt = {name: "-".join(map(str, v)) if isinstance(v, list) else v for name, v in value.items()}
        for gap in (" ", " = "):
            yield from _spellings([f"{name}{gap}{item}" for name, item in spelt.items()])
    elif isinstance(value, list):
        if all(isinstance(item, str) for item in value):
            yield "; ".join(value)
            yield "; ".join(value) + ";"  # or else a comma would part them
    else:
        yield str(value).lower() if isinstance(value, bool) else str(value)


def _require_same(party: Scenario, text: str) -> None:
    try:
        same = vars(loads_party(party.game, text, "It").file)["party"] == vars(party.file)["party"]
    except AffrayError:
        same = False
    if not same:
        raise Illegal("A spreadsheet of these sheets would not read back the same. Write them as .toml.")


def _workbook(rows: list[Row]) -> bytes:
    import xlsxwriter  # type: ignore[import-untyped]

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("Party")
        # The format @ keeps a cell text even after someone edits it.
        heading, text = workbook.add_format({"bold": True}), workbook.add_format({"num_format": "@"})
        for column, cells in enumerate(zip(*rows, strict=True)):
            sheet.set_column(column, column, min(_WIDEST, 2 + max(len(str(cell)) for cell in cells)))
            for row, cell in enumerate(cells):
                if isinstance(cell, int):
                    sheet.write_number(row, column, cell)
                elif sheet.write_string(row, column, cell, text if row else heading):
                    raise Illegal("A cell of these sheets is too long for a workbook. Write them as .toml.")
        sheet.freeze_panes(1, 1)
    return file.getvalue()
