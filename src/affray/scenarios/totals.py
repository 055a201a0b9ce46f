"""Rows of a spreadsheet that add up or average the characters, and are none themselves."""

import re

from affray import words
from affray.errors import BadFile
from affray.kit.documents import Rows

_SUM = (
    "(?:(?:sub)?totals?|sums?|averages?|avg|mean|\u03c3|\u2211|totale|totaal|summe|gesamt|durchschnitt|mittelwert"
    "|somme|moyenne|suma|promedio|razem|średnia|итого|всего|сумма|среднее|合計|合计|平均)"
)
_EVERYONE = "(?:party|group|team|all|everyone|together|overall|combined)"
_FILLER = f"(?:{_EVERYONE}|grand|sub|the|whole|of|for|s|per|stats|points)"
_SAYS_SUM = re.compile(rf"(?:{_FILLER} )*{_SUM}(?: {_FILLER})*")
# Or it has no name at all.
_MAY_BE_SUM = re.compile(rf"(?:{_FILLER} )*{_EVERYONE}|(?:.* )?totals?(?: .*)?|")
_NUMBER = re.compile(r"-?\d{1,9}(?:[.,](\d{1,20}))?")
# Small ratings add up by chance, as 1, 2 and 3 do.
_NO_COINCIDENCE = 10


def without_totals(body: Rows, names: int, source: str) -> tuple[Rows, list[str]]:
    """The characters' rows, and remarks on the others. `names` is the column of names."""
    labels = {line: _label("".join(row[names : names + 1])) for line, row in body}
    totals = {line for line, label in labels.items() if _SAYS_SUM.fullmatch(label)}
    plain = [(line, row) for line, row in body if line not in totals]
    left_out, remarks = set(), []
    for line, row in body:
        if not plain or not (line in totals or line == plain[-1][0]):
            continue
        others = [other for at, other in plain if at != line]
        begun = max((at for at in totals if at < line), default=0)
        section = [other for at, other in plain if begun < at < line]
        kind = _kind(row, others, names) or (_kind(row, section, names) if line in totals else "")
        name = "".join(row[names : names + 1])
        where = f"{source}, line {line}: {words.quoted(name) if name else 'This row'}"
        if kind and (line in totals or _is_no_character(row, others, names, labels[line])):
            left_out.add(line)
            remarks.append(
                f"{where} is the {kind} of other rows, so it is left out. If it is a character, "
                + ("give it another name." if line in totals else "move it up a row.")
            )
        elif line in totals and (line, row) in body[1:][-2:]:
            raise BadFile([f"{where} looks like a sum, not a character. Take the row out."])
        elif line in totals:
            remarks.append(f"{where} is read as a character. If it is a sum, take the row out.")
        elif kind and _is_telling(row, others, names):
            remarks.append(
                f"{where} is the {kind} of the other rows, and is read as a character. If it is none, take it out."
            )
    return [(line, row) for line, row in body if line not in left_out], remarks


def _label(name: str) -> str:
    return " ".join(re.findall(r"[\w\u2211]+", words.fold(name[:200])))


def _numbers(row: list[str], names: int) -> dict[int, tuple[float, int]]:
    """By its column, each number and how many decimals it shows."""
    found = ((column, _NUMBER.fullmatch(words.plain_keys(cell))) for column, cell in enumerate(row))
    return {c: (float(n[0].replace(",", ".")), len(n[1] or "")) for c, n in found if n and c != names}


def _kind(row: list[str], others: list[list[str]], names: int) -> str:
    """What every number in the row is of those in its column, if anything. An average may be rounded."""
    rest = [_numbers(other, names) for other in others]
    kinds: list[set[str]] = []
    for column, (number, decimals) in _numbers(row, names).items():
        above = [each[column][0] for each in rest if column in each]
        slack = 0.5 * 10 ** -min(decimals, 6) + 1e-9
        figures = {"sum": sum(above), "average": sum(above) / max(1, len(above))}
        kinds.append({kind for kind, figure in figures.items() if abs(figure - number) <= slack})
    if not (others and all(kinds)):
        return ""
    return next(
        (kind for kind in ("sum", "average") if all(kind in each for each in kinds)), "sum or average"
    )


def _is_telling(row: list[str], others: list[list[str]], names: int) -> bool:
    """Whether a match of numbers means anything. It does not among twins, or in a row with words of its own."""
    numbers = _numbers(row, names)
    wordless = all(column in numbers or column == names or not cell for column, cell in enumerate(row))
    differs = any(_numbers(other, names) != numbers for other in others)
    return wordless and differs and len(numbers) > 1 and len(others) > 1


def _is_no_character(row: list[str], others: list[list[str]], names: int, label: str) -> bool:
    """For a last row whose numbers fit, and whose name does not settle it. A character may well be average."""
    numbers = [number for number, _ in _numbers(row, names).values()]
    if len(others) > 1 and numbers and (_MAY_BE_SUM.fullmatch(label) or any(n % 1 for n in numbers)):
        return True
    is_sum = _kind(row, others, names) == "sum"
    return is_sum and _is_telling(row, others, names) and max(numbers) >= _NO_COINCIDENCE
