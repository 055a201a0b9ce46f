"""A Judge's own Task Resolution Table, as a CSV saved from a spreadsheet."""

import csv
import io
import re
from functools import lru_cache

from affray import limits, words
from affray.errors import BadFile, Malformed
from affray.games.donjons.resolution_table import (
    HIGHEST_LEVEL,
    PASSING,
    RESULTS,
    SHORT,
    ResolutionTable,
)
from affray.kit.full import Rows, read_rows

_OURS = {words.fold(word): key for key in RESULTS for word in (key, RESULTS[key], SHORT[key])}
_DECLARATIONS = {
    "results": "Results",
    "order": "Results",
    "pass": "Pass",
    "passing": "Pass",
    "passes": "Pass",
}
_LEVEL = re.compile(r"(?:cl|level|challenge level)?\s*(\d{1,3})(?:[.,]0+)?")
_SUCCESSES = re.compile(r"(\d{1,3})(?:[.,]0+)?\s*(?:\+|or more|success(?:es)?)?")
_DECLARE = "Names of your own need a row 'Results' that lists them from worst to best, and a row 'Pass'."


@lru_cache(maxsize=32)
def table_of(ruling: str) -> ResolutionTable:
    return _read(ruling, "The table") if ruling else ResolutionTable()


def tidy_table(text: str, source: str) -> str:
    """The table checked and written in one way, which is what a campaign keeps."""
    table = _read(text, source)
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(["Successes", *table.levels])
    writer.writerows([successes, *row] for successes, row in enumerate(table.rows))
    writer.writerows([["Results", *table.results], ["Pass", *table.passing]])
    return out.getvalue()


def _read(text: str, source: str) -> ResolutionTable:
    rows = read_rows(text, source)
    if len(rows) > 2 * limits.D6 or any(len(row) > limits.ITEMS for _, row in rows):
        raise BadFile([f"{source} is too large: at most {limits.D6} Successes and {HIGHEST_LEVEL} Levels."])
    problems: list[tuple[int, str]] = []
    declared, grid = _split(rows, problems)
    # A title may hold a number too, so the header is the last row of its kind before the results.
    start = max(
        (i for i, (_, row) in enumerate(grid) if _is_header(row) and not _has_results(grid[:i])), default=None
    )
    if start is None:
        raise BadFile([f"{source} has no header row. It needs one such as: Successes,1,2,3"])
    line, header = grid[start]
    levels = tuple(_number(_LEVEL, cell) or 0 for cell in header[1:])
    if len(set(levels)) < len(levels) or max(levels) > HIGHEST_LEVEL:
        problems.append((line, f"Each Challenge Level must be from 0 to {HIGHEST_LEVEL}, and appear once."))
    results, passing = _results(declared, problems)
    body = _body(grid[start + 1 :], len(levels), results, problems)
    gap = next(successes for successes in range(len(body) + 1) if successes not in body)
    if not problems and (gap < len(body) or not body):
        problems.append((line, f"There is no row for {gap} Successes. Add one for each number from 0."))
    if problems:
        raise BadFile(f"{source}, line {line}: {problem}" for line, problem in sorted(problems)[:50])
    columns = sorted(range(len(levels)), key=levels.__getitem__)
    ordered = tuple(tuple(body[successes][c] for c in columns) for successes in range(len(body)))
    return ResolutionTable(tuple(sorted(levels)), ordered, results, passing)


def _number(pattern: re.Pattern[str], cell: str) -> int | None:
    found = None if words.plain_keys(cell).startswith("-") else pattern.fullmatch(words.fold(cell))
    return int(found[1]) if found else None


def _is_header(row: list[str]) -> bool:
    return len(row) > 1 and all(_number(_LEVEL, cell) is not None for cell in row[1:])


def _has_results(rows: Rows) -> bool:
    return any(
        len(row) > 1 and _number(_SUCCESSES, row[0]) is not None and not _is_header(row) for _, row in rows
    )


def _split(rows: Rows, problems: list[tuple[int, str]]) -> tuple[dict[str, tuple[int, list[str]]], Rows]:
    declared, grid = {}, []
    for line, row in rows:
        kind = None if _is_header(row) else _DECLARATIONS.get(words.fold(row[0]).rstrip(":"))
        if kind is None:
            grid.append((line, row))
        elif kind in declared:
            problems.append((line, f"There is already a '{kind}' row. Keep one."))
        else:
            declared[kind] = (line, [cell for cell in row[1:] if cell])
    return declared, grid


def _results(
    declared: dict[str, tuple[int, list[str]]], problems: list[tuple[int, str]]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    line, names = declared.get("Results", (0, list(RESULTS)))
    results = tuple(
        _OURS.get(words.fold(name), " ".join(name.split())[: limits.NAME_CHARS]) for name in names
    )
    if len({words.fold(result) for result in results}) < len(results):
        problems.append((line, "A result is listed twice. List each once, from worst to best."))
    if "Pass" not in declared:
        if not RESULTS.keys() >= set(results):
            problems.append((line, "Add a row 'Pass' that lists the results which pass."))
        return results, tuple(result for result in results if result in PASSING)
    line, names = declared["Pass"]
    passing = {_result(name, results, line, problems) for name in names}
    return results, tuple(result for result in results if result in passing)


def _result(cell: str, results: tuple[str, ...], line: int, problems: list[tuple[int, str]]) -> str:
    try:
        return words.match(_OURS.get(words.fold(cell), cell), results, "result")
    except Malformed as error:
        problems.append((line, f"{error} {_DECLARE}"))
        return cell


def _body(
    rows: Rows, width: int, results: tuple[str, ...], problems: list[tuple[int, str]]
) -> dict[int, list[str]]:
    body: dict[int, list[str]] = {}
    for line, (label, *cells) in rows:
        successes = _number(_SUCCESSES, label)
        if successes is None:
            problems.append(
                (line, f"{words.quoted(label)} is not a number of Successes. Fix or remove the row.")
            )
        elif successes in body:
            problems.append((line, f"There is already a row for {successes} Successes. Keep one."))
        elif len(cells) != width or not all(cells):
            filled = words.count(sum(map(bool, cells)), "result")
            problems.append(
                (line, f"This row has {filled} for {words.count(width, 'Level')}. Give one for each.")
            )
        elif len(problems) < 50:
            body[successes] = [_result(cell, results, line, problems) for cell in cells]
    return body
