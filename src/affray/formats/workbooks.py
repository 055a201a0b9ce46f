"""The sheets of an .xlsx, .xls or .ods workbook, each as the text of a CSV.

Calamine lays a sheet out as one block from its first cell to its last, and ends the process if it cannot. Its
own limit lets one stray cell ask for gigabytes, so it runs in a process of its own, with a cap on memory.
A browser has no processes. There the page caps Python's memory, and starts it again if it ends.
"""

import contextlib
import csv
import io
import json
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterable

from affray import limits
from affray.errors import BadFile, TooLarge

_MEMORY = 400_000_000
_SECONDS = 30
_UNREADABLE = 3


def read_workbook(data: bytes, source: str) -> dict[str, str]:
    """Each visible sheet that holds anything, by its name."""
    unreadable = BadFile(
        [f"{source} is damaged, locked with a password, or not a workbook. Save it again as .xlsx or CSV."]
    )
    too_large = TooLarge(
        f"{source} unpacks past the limit of {limits.WORKBOOK_BYTES // 1_000_000} MB or "
        f"{limits.WORKBOOK_CELLS:,} cells, counting empty ones. Copy the table alone into a new workbook."
    )
    try:
        if _unpacked_size(data) > limits.WORKBOOK_BYTES:
            raise too_large
        found = _read(data) if sys.platform == "emscripten" else _read_apart(data)
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
        raise unreadable from None
    except subprocess.TimeoutExpired:
        raise too_large from None
    if isinstance(found, int):
        raise unreadable if found == _UNREADABLE else too_large
    return found


def _read(data: bytes) -> dict[str, str] | int:
    """The sheets, or else a status to exit with."""
    try:
        return _sheets(data)
    except BaseException as error:  # A panic in Rust is no Exception.
        too_large = isinstance(error, MemoryError) or re.search(
            "limit exceeded|capacity overflow", str(error)
        )
        return 1 if too_large else _UNREADABLE


def _read_apart(data: bytes) -> dict[str, str] | int:
    # -P keeps the working directory, where the user's files are, out of the search for modules.
    command = [sys.executable, "-P", "-m", __name__]
    done = subprocess.run(command, input=data, capture_output=True, timeout=_SECONDS, check=False)
    return done.returncode or dict(json.loads(done.stdout))


def _unpacked_size(data: bytes) -> int:
    if not data.startswith(b"PK"):
        return len(data)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return sum(member.file_size for member in archive.infolist())


def _with_errors_as_text(data: bytes) -> bytes:
    """Calamine gives #REF! as an empty cell, which would take a rating off a sheet unnoticed."""
    if not data.startswith(b"PK"):
        return data
    retyped = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(retyped, "w") as new:
        for name in dict.fromkeys(old.namelist()):
            part = old.read(name)
            new.writestr(name, part.replace(b' t="e"', b' t="str"') if name.endswith(".xml") else part)
    return retyped.getvalue()


def _sheets(data: bytes) -> dict[str, str]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(_with_errors_as_text(data)))
    sheets, cells, written = {}, 0, 0
    for about in workbook.sheets_metadata:
        if (about.typ, about.visible) != (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible):
            continue
        sheet = workbook.get_sheet_by_name(about.name)
        if sheet.end is None:
            continue
        cells += (sheet.end[0] + 1) * (sheet.end[1] + 1)
        if cells > limits.WORKBOOK_CELLS:
            raise MemoryError
        text = io.StringIO()
        text.write("sep=,\n")
        writer = csv.writer(text, lineterminator="\n")
        rows = [list(map(_cell, row)) for row in sheet.to_python(skip_empty_area=False)]
        _fill_merges(rows, sheet.merged_cell_ranges or ())
        for row in rows:
            written += writer.writerow(row)
            if written > limits.WORKBOOK_BYTES:
                raise MemoryError
        sheets[about.name] = text.getvalue()
    return sheets


def _fill_merges(rows: list[list[str]], merges: Iterable[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """Give each cell of a merge its value. Calamine reports merges in .xlsx and .xls, and not in .ods or .xlsb.

    A merge that is only layout stays as it is: a title, or one over a row or a column with nothing of its own.
    """
    used = [[column for column, cell in enumerate(row) if cell] for row in rows]
    columns = sorted({column for row in used for column in row})
    for (top, left), (bottom, right) in merges:
        if top >= len(rows) or left not in used[top]:
            continue
        is_title = used[top] == columns[:1]
        for row in range(top, min(bottom + 1, len(rows))):
            for column in columns if used[row] and not is_title else ():
                if left <= column <= right:
                    rows[row][column] = rows[top][left]


def _cell(value: object) -> str:
    """A workbook keeps 3 as 3.0."""
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _main() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError):  # A lower cap stands already.
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
    if isinstance(found := _read(sys.stdin.buffer.read()), int):
        sys.exit(found)
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    _main()
