"""One cell of a party's spreadsheet. What `write_cell` gives, `read_cell` takes back."""

import json
import re
import tomllib
from collections.abc import Mapping

from affray.scenarios.toml import require_shallow

# What a spreadsheet would run as a formula or turn into a number or a date, and what would be read as TOML here.
_ACTIVE = re.compile(r"'*(?:[=+\-@\[{]|\d[\d\s.,:/%eE+\-]*$)")
_SPECIAL = re.compile(r"'+(?:[=+\-@\[{]|\d[\d\s.,:/%eE+\-]*$)|[\[{]")
# As a workbook gives a date or a time, and as spreadsheets in various languages write one to a CSV.
_DATE = re.compile(
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d{4}|\d\d?[/.]\d\d?[/.]\d\d)\.?(?:[ T][\d:.]+)?"
    r"|\d\d?[-./] ?[^\W\d]{3,4}\.?(?:[-./]\d{2,4})?|[^\W\d]{3}-\d\d|\d\d?月\d\d?日|\d\d?:\d\d:\d\d"
)


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def read_cell(cell: str) -> object:
    """Text, less the apostrophe that kept it text; or a list or table that is written as in a scenario."""
    if not _SPECIAL.match(cell):
        return cell
    if cell[0] == "'":
        return cell[1:]
    try:
        value = tomllib.loads(f"cell = {cell}")["cell"]
    except (ValueError, RecursionError):
        return cell
    require_shallow(value, "A cell")
    return value


def write_cell(text: str, *, typed: bool) -> str:
    """In a workbook a cell is `typed` as text, so only what `read_cell` would alter needs an apostrophe."""
    return f"'{text}" if (_SPECIAL if typed else _ACTIVE).match(text) else text


def as_toml(value: object) -> str:
    """Any value on one line, for what the plainer spelling cannot say."""
    if isinstance(value, Mapping):
        pairs = (
            f"{key if re.fullmatch('[a-z_]+', key) else as_toml(key)} = {as_toml(v)}"
            for key, v in value.items()
        )
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(as_toml, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
