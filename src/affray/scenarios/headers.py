"""A header of two rows, where the upper says which table of a sheet each column belongs to."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise, zip_longest

from affray import words
from affray.formats.documents import Rows
from affray.kit.files import FileModel


@dataclass(frozen=True)
class Header:
    """`rated` are the usual names of ratings, folded, and `tables` the keys of a sheet that hold named things."""

    sheet: type[FileModel]
    rated: Collection[str]
    tables: Collection[str]

    def read(self, rows: Rows, start: int, names: int, source: str) -> tuple[list[str], Rows, list[str]]:
        """One heading for each column, the rows below the header, and remarks. The names are headed at `start`."""
        if start + 1 < len(rows) and self._is_lower(rows[start][1], rows[start + 1][1], names):
            own, start = [rows[start][1], rows[start + 1][1]], start + 1
        else:
            own = [rows[start][1]]
        # A note or a third header may stand between the row that names the tables and the headings.
        higher = rows[max(0, start - 4) : start][::-1]
        naming = (each for each in higher if any(map(self._table, each[1][:names] + each[1][names + 1 :])))
        (above, upper), (line, lower) = next(chain(naming, higher), (0, [])), rows[start]
        # A long sheet may repeat its header, as printed pages do.
        body = [
            (at, row) for at, row in rows[start + 1 :] if row not in (*own, *(each for _, each in higher))
        ]
        filled = {column for _, row in body for column, cell in enumerate(row) if cell}
        pairs = [
            ("", over)
            if not under and self._stands_alone(over, column in filled, column == names)
            else (over, under)
            for column, (over, under) in enumerate(zip_longest(upper, lower, fillvalue=""))
        ]
        headings: list[str] = []
        unplaced: dict[str, list[str]] = {}
        for group, (_, heading) in zip(self._groups(pairs, names), pairs, strict=True):
            placed = self._table(group)
            headings.append(f"{group.rstrip(':')}: {heading}" if placed else heading)
            if group and not placed and words.fold(heading) not in self.rated:
                unplaced.setdefault(group, []).append(heading)
        remarks = [
            f"{source}: lines {above} and {line} both look like headers, but {words.quoted(group)} is no table of a "
            f"sheet, so {words.series(under, most=8)} went to the {self.sheet.loose_columns}. "
            f"An upper heading can be {words.series(self.tables, 'or')}."
            for group, under in unplaced.items()
        ]
        return headings, body, remarks

    def _table(self, heading: str) -> bool:
        return self.sheet.key(heading.rstrip(":")) in self.tables

    def _is_lower(self, upper: list[str], row: list[str], names: int) -> bool:
        """Whether a row goes on with a header whose "Name" stands in the upper row."""
        if row == upper or words.fold("".join(row[names : names + 1])) not in (
            "",
            "name",
            words.fold(upper[names]),
        ):
            return False
        shared = [not over or over == before for before, over in pairwise(["", *upper, *[""] * len(row)])]
        return not any(cell.lstrip("dD")[:1].isdigit() for cell in row) and any(
            cell and (shared[column] or words.fold(cell) in self.rated) for column, cell in enumerate(row)
        )

    def _stands_alone(self, over: str, filled: bool, is_name: bool) -> bool:
        known = self.sheet.key(over) or words.fold(over) in self.rated or over.startswith("#")
        return is_name or bool(filled and known)

    def _groups(self, pairs: list[tuple[str, str]], names: int) -> Iterator[str]:
        """The upper heading of each column that names no key itself.

        Where a merge was reported, it stands over each of its columns. Otherwise it stands over the first, and
        reaches to the next heading, key or gap, or to a usual rating among others.
        """
        merged = any(over and over == then for (over, _), (then, _) in pairwise(pairs))
        group, of_usual = "", False
        for column, (over, heading) in enumerate(pairs):
            usual = words.fold(heading) in self.rated
            if column == names or not heading or self.sheet.key(heading.partition(":")[0].partition(".")[0]):
                group = ""
            elif over or merged:
                group, of_usual = "" if over == heading else over, usual
            elif usual and not of_usual:
                group = ""
            yield "" if words.plain_keys(heading).startswith("#") else group
