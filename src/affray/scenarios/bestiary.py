"""A GM's foes in a spreadsheet, to borrow from. They never meet, so there may be more than a table holds."""

from typing import Any

from pydantic import ValidationError

from affray import words
from affray.engine.position import Position
from affray.errors import BadFile
from affray.kit.files import sentence
from affray.kit.sheet_files import sheet_table
from affray.scenarios.outline import record_of
from affray.scenarios.party import read_party, sheet_fields


def read_bestiary(table: Position[Any], contents: str | bytes, source: str) -> dict[str, Any]:
    """The `foes`, each as the keys of a form; what the `columns` were read as; and `remarks`."""
    read, model = (
        read_party(table.game, contents, source, "foes"),
        sheet_table(table.game.scenario, party=False),
    )
    fields, foes, problems = list(sheet_fields(table.game, "foes").values()), [], []
    for line, sheet in read.sheets:
        try:
            foes.append(record_of(fields, sheet, model.model_validate(sheet)))
        except ValidationError as error:
            for each in error.errors():
                where = [read.source, f"line {line}", ".".join(str(part)[:60] for part in each["loc"])]
                problems.append(words.plain(f"{', '.join(filter(None, where))}: {sentence(each)}"))
    if problems:
        raise BadFile(problems[:50])
    remarks = read.assumed.told(
        table.game, table.state.rulings, {"foes": [sheet for _, sheet in read.sheets]}
    )
    return {"foes": foes, "columns": read.columns, "remarks": remarks}
