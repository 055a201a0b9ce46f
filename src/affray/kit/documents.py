"""Text and tables as people save them."""

import codecs
import csv
import io
from pathlib import Path

from affray import limits
from affray.errors import BadFile, TooLarge
from affray.words import quoted

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_text(path: Path, most: int = limits.FILE_BYTES) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except FileNotFoundError:
        raise BadFile([f"There is no file {quoted(path.name)} in {path.parent}. Check the path."]) from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "it is not a usable path"
        raise BadFile([f"{quoted(path)} cannot be read: {reason}. Check the path."]) from None
    return decode(data, path.name, most)


def decode(data: bytes, source: str, most: int = limits.FILE_BYTES) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, with or without a byte-order mark, and any line ends."""
    if len(data) > most:
        raise TooLarge(f"{source} is over the limit of {most // 1_000_000} MB. Is it the right file?")
    if data.startswith(_SPREADSHEETS):
        raise BadFile([f"{source} is a spreadsheet or an archive, not text. Save it as CSV."])
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\x00" not in text:
            return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    raise BadFile([f"{source} is not text in an encoding that Affray knows. Save it as UTF-8."])


def _encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    if b"\x00" in data:
        return ("utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be",)
    return ("utf-8", "cp1252")


def read_rows(text: str, source: str) -> list[tuple[int, list[str]]]:
    """The rows of a CSV that hold something, each with its line, trimmed of spaces and empty margins.

    Commas, semicolons, tabs and bars are tried, and the one that gives the most cells in equal rows wins.
    """
    text = text.lstrip("\ufeff")
    delimiters = ",;\t|"
    if text[:4].lower() == "sep=" and text[5:6] == "\n":
        delimiters, text = text[4], text[5:]
    try:
        rows = max((_rows(text, delimiter) for delimiter in delimiters), key=_regularity)
    except (csv.Error, ValueError) as error:
        raise BadFile([f"{source} cannot be read as CSV ({error}). Save it again as CSV."]) from None
    margin = min((next(i for i, cell in enumerate(row) if cell) for _, row in rows), default=0)
    return [(line, row[margin:]) for line, row in rows]


def _rows(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t")
    rows = [(reader.line_num, [cell.strip(" \t\n\xa0\u200b") for cell in row]) for row in reader]
    for _, row in rows:
        while row and not row[-1]:
            row.pop()
    return [(line, row) for line, row in rows if row]


def _regularity(rows: list[tuple[int, list[str]]]) -> tuple[int, int]:
    return sum(len(row) > 1 for _, row in rows), sum(len(row) for _, row in rows)
