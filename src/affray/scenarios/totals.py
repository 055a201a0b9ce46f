"""Rows of a spreadsheet that add up or average the characters, and are none themselves."""

import re
from dataclasses import dataclass

from affray import words
from affray.errors import BadFile
from affray.formats.documents import Rows

_WORDS = {
    "sum": "(?:sub)?totals?|sums?|\u03c3|\u2211"
    "|totale|totaal|summe|gesamt|somme|suma|razem|итого|всего|сумма|合計|合计",
    "average": "averages?|avg|mean|durchschnitt|mittelwert|moyenne|promedio|średnia|среднее|平均",
}
# Another language's word for a sum may be somebody's name.
_NOBODYS_NAME = re.compile(r"\b(?:(?:sub)?totals?|sums?|averages?|avg|mean)\b")
_EVERYONE = "(?:party|group|team|all|everyone|together|overall|combined)"
_FILLER = f"(?:{_EVERYONE}|grand|sub|the|whole|of|for|s|per|stats|points)"
_SAYS = {
    kind: re.compile(rf"(?:{_FILLER} )*(?:{said})(?: {_FILLER})*(?: \w)?") for kind, said in _WORDS.items()
}
# Or it has no name at all.
_MAY_BE_SUM = re.compile(rf"(?:{_FILLER} )*{_EVERYONE}|(?:.* )?totals?(?: .*)?|")
_NUMBER = re.compile(r"-?\d{1,9}(?:[.,](\d{1,20}))?")
# Small ratings add up by chance, as 1, 2 and 3 do.
_NO_COINCIDENCE = 10
_MOST_TOTALS = 20


@dataclass(frozen=True)
class _Row:
    line: int
    name: str
    label: str
    """The name's words alone, folded."""
    numbers: dict[int, float]
    decimals: dict[int, int]
    wordless: bool

    @classmethod
    def of(cls, line: int, cells: list[str], names: int) -> "_Row":
        name = "".join(cells[names : names + 1])
        rest = {
            c: _NUMBER.fullmatch(words.plain_keys(cell))
            for c, cell in enumerate(cells)
            if cell and c != names
        }
        numbers = {column: float(found[0].replace(",", ".")) for column, found in rest.items() if found}
        decimals = {column: len(found[1] or "") for column, found in rest.items() if found}
        label = " ".join(re.findall(r"[\w\u2211]+", words.fold(name[:200])))
        return cls(line, name, label, numbers, decimals, all(rest.values()))

    @property
    def claims(self) -> list[str]:
        return [kind for kind, says in _SAYS.items() if says.fullmatch(self.label)]

    def kind(self, others: list["_Row"]) -> str:
        """What every number here is of those in its column, if anything. An average may be rounded."""
        kinds = (self.claims or [*_SAYS]) if others and (self.numbers or self.wordless) else []
        for column, number in self.numbers.items():
            above = [each.numbers[column] for each in others if column in each.numbers]
            figures = {"sum": sum(above), "average": sum(above) / max(1, len(above))}
            slack = 0.5 * 10 ** -min(self.decimals[column], 6) + 1e-9
            kinds = [kind for kind in kinds if abs(figures[kind] - number) <= slack]
        return next(iter(kinds), "")

    def is_telling(self, others: list["_Row"]) -> bool:
        """Whether a match of numbers means anything. It does not among twins, or in a row with words of its own."""
        differs = any(other.numbers != self.numbers for other in others)
        return self.wordless and differs and len(self.numbers) > 1 and len(others) > 1

    def is_no_character(self, kind: str, others: list["_Row"], *, by_numbers: bool) -> bool:
        """For a last row whose numbers fit, and whose name does not settle it. A character may well be average."""
        numbers, theirs = self.numbers.values(), [n for other in others for n in other.numbers.values()]
        alone_in_fractions = any(n % 1 for n in numbers) and not any(n % 1 for n in theirs)
        if len(others) > 1 and numbers and (_MAY_BE_SUM.fullmatch(self.label) or alone_in_fractions):
            return True
        return by_numbers and kind == "sum" and self.is_telling(others) and max(numbers) >= _NO_COINCIDENCE


def without_totals(body: Rows, names: int, source: str, *, by_numbers: bool) -> tuple[Rows, list[str]]:
    """The characters' rows, and remarks on the others. `names` is the column of names.

    A row is left out `by_numbers` alone only where a sum is unlikely to be chance: not of dice, or of foes.
    """
    rows = [_Row.of(line, cells, names) for line, cells in body]
    totals = [row for row in rows if row.claims][-_MOST_TOTALS:]
    plain = [row for row in rows if row not in totals]
    left_out, remarks = set(), []
    for row in (*plain[-1:], *totals) if plain else ():
        named, others = (
            row in totals,
            [each for each in plain if each is not row and each.line not in left_out],
        )
        begun = max((total.line for total in totals if total.line < row.line), default=0)
        section = [other for other in others if named and begun < other.line < row.line]
        kind = row.kind(others) or row.kind(section)
        where = f"{source}, line {row.line}: {words.quoted(row.name) if row.name else 'This row'}"
        if kind and (named or row.is_no_character(kind, others, by_numbers=by_numbers)):
            left_out.add(row.line)
            what = f"is the {kind} of other rows" if row.numbers else "looks like a sum"
            fix = "give it another name" if named else "move it up a row"
            remarks.append(f"{where} {what}, so it is left out. If it is a character, {fix}.")
        elif named and row in rows[1:][-2:] and _NOBODYS_NAME.search(row.label):
            raise BadFile([f"{where} looks like a sum or an average, not a character. Take the row out."])
        elif named or (kind and row.is_telling(others)):
            remarks.append(
                f"{where} is read as a character. If it is the {kind or 'sum'} of other rows, take it out."
            )
    return [(line, cells) for line, cells in body if line not in left_out], remarks
