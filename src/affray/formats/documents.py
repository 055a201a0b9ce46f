"""Text and tables as people save them."""

import csv
import io
import logging
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from affray import limits, words
from affray.errors import BadFile, TooLarge
from affray.words import quoted

T = TypeVar("T")
Rows = list[tuple[int, list[str]]]

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

# Lowest first. In a short file the likeliest language is a poor guide, and garbles a euro sign.
_ENCODINGS = {"utf_8": 0, "cp1252": 1, "utf_32": 2, "utf_16": 2, "utf_16_le": 2, "utf_16_be": 2}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SAVE_AS_UTF_8 = 'Save it as UTF-8: under Save As, pick "CSV UTF-8" in Excel, or that encoding in an editor.'
_LONG_FRACTION = re.compile(r"-?\d{1,9}[.,]\d{10,20}(?:[eE]-\d\d)?")


def read_text(path: Path, most: int = limits.FILE_BYTES) -> str:
    return decode(read_bytes(path, most), path.name, most)


def read_bytes(path: Path, most: int = limits.FILE_BYTES) -> bytes:
    """A file's bytes, or just enough of them to show that there are too many."""
    try:
        with path.open("rb") as file:
            return file.read(most + 1)
    except FileNotFoundError:
        raise BadFile([f"There is no file {quoted(path.name)} in {path.parent}. Check the path."]) from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "it is not a usable path"
        raise BadFile([f"{quoted(path)} cannot be read: {reason}. Check the path."]) from None


def _require_small(data: bytes, source: str, most: int) -> None:
    if len(data) > most:
        raise TooLarge(f"{source} is over the limit of {most // 1_000_000} MB. Is it the right file?")


def decode(data: bytes, source: str, most: int = limits.FILE_BYTES) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends."""
    return _decoded(data, source, most)[0]


def encoding_remarks(contents: str | bytes, source: str) -> tuple[str, ...]:
    """One code page cannot be told from another in a short file, so whoever saved it must judge."""
    if isinstance(contents, str) or contents.isascii() or contents.startswith(_WORKBOOKS):
        return ()
    text, encoding = _decoded(contents, source, limits.FILE_BYTES)
    if encoding != "cp1252":
        return ()
    word = next(word for word in re.split(r'[ \t\n,;|"]', text) if not word.isascii())
    return (
        f"{source} is not Unicode, so it was read as Windows-1252 (Western European), which gives {quoted(word)}. "
        f"Is that wrong? {_SAVE_AS_UTF_8}",
    )


def tell(remarks: Iterable[str]) -> None:
    """As warnings, which go to standard error unless a program has set up its logging otherwise."""
    for remark in remarks:
        logging.getLogger("affray").warning("%s", remark)


def _decoded(data: bytes, source: str, most: int) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    _require_small(data, source, most)
    if data.startswith(_WORKBOOKS):
        raise BadFile([f"{source} is a workbook or an archive, not text. Only tables can be workbooks."])
    # No text is too messy to be a name, and none declares its own encoding.
    matches = from_bytes(data, cp_isolation=list(_ENCODINGS), threshold=100, preemptive_behaviour=False)
    # Nearly any bytes pass for UTF-16, but then their line ends are gone.
    lines = data.endswith(b"\n") or b"\r\n" in data
    texts = (each for each in matches if "\x00" not in str(each) and (not lines or "\n" in str(each)))
    found = min(texts, key=lambda match: _ENCODINGS[match.encoding], default=None)
    if found is None:
        raise BadFile([f"{source} is not text in an encoding that Affray knows. {_SAVE_AS_UTF_8}"])
    return str(found).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip(
        "\x1a"
    ), found.encoding


def read_tables(contents: str | bytes, source: str) -> dict[str, str]:
    """The text of each sheet of a workbook by its name, or of a CSV under no name."""
    if isinstance(contents, str) or not contents.startswith(_WORKBOOKS):
        return {"": contents if isinstance(contents, str) else decode(contents, source)}
    from affray.formats.workbooks import read_workbook

    _require_small(contents, source, limits.FILE_BYTES)
    return read_workbook(contents, source) or {"": ""}


def read_fitting(contents: str | bytes, source: str, read: Callable[[str, str], T], named: str = "") -> T:
    """What `read` makes of a CSV, or of the one sheet of a workbook that it does not refuse.

    A sheet that is `named` for the purpose is taken, or its mistake reported, whatever else fits.
    """
    tables = read_tables(contents, source)
    if len(tables) == 1:
        return read(tables.popitem()[1], source)
    for name in tables:
        if words.fold(name) == named:
            return read(tables[name], f"{source}, sheet {quoted(name)}")
    fitting: dict[str, T] = {}
    problems: list[str] = []
    for name, text in tables.items():
        try:
            fitting[name] = read(text, f"{source}, sheet {quoted(name)}")
        except BadFile as error:
            problems += error.problems[:5]
    if len(fitting) == 1:
        return fitting.popitem()[1]
    names = words.series(map(quoted, fitting or tables), most=12)
    if fitting:
        raise BadFile([f"{source}: the sheets {names} all fit. Hide the others, or save yours as CSV."])
    raise BadFile([f"{source}: none of the sheets {names} fits.", *problems[:50]])


def read_rows(text: str, source: str) -> Rows:
    """The rows of a CSV that hold something, numbered as in a spreadsheet and trimmed of empty margins."""
    rows = read_grid(text, source)
    margin = min((next(i for i, cell in enumerate(row) if cell) for _, row in rows), default=0)
    return [(line, row[margin:]) for line, row in rows]


def read_grid(text: str, source: str) -> Rows:
    """The same rows, with each cell in the column that a spreadsheet shows it in.

    Commas, semicolons, tabs and bars are tried, and the one that gives the most cells in equal rows wins.
    """
    text = text.lstrip("\ufeff")
    delimiters = ",;\t|"
    if text[:4].lower() == "sep=" and text[5:6] == "\n":
        delimiters, text = text[4], text[6:]
    try:
        rows = max((_rows(text, delimiter) for delimiter in delimiters), key=_regularity)
    except (csv.Error, ValueError) as error:
        raise BadFile([f"{source} cannot be read as CSV ({error}). Save it again as CSV."]) from None
    return [(line, [*map(_without_noise, row)]) for line, row in rows]


def _without_noise(cell: str) -> str:
    """A spreadsheet shows 55 where its arithmetic gave 55.00000000000001."""
    if not _LONG_FRACTION.fullmatch(cell):
        return cell
    number = float(cell.replace(",", "."))
    return str(round(number)) if abs(number - round(number)) < 1e-9 else cell


def _rows(text: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t")
    rows = [
        (line, [cell.strip().strip("\u200b\ufeff") for cell in row]) for line, row in enumerate(reader, 1)
    ]
    for _, row in rows:
        while row and not row[-1]:
            row.pop()
    return [(line, row) for line, row in rows if row]


def _regularity(rows: Rows) -> tuple[int, int]:
    return sum(len(row) > 1 for _, row in rows), sum(len(row) for _, row in rows)
