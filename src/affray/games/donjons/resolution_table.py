"""The Task Resolution Table: Successes against Challenge Level."""

from dataclasses import dataclass

from affray import words
from affray.errors import Illegal
from affray.kit.full import Tone

RESULTS = {
    "bolloxed": "Bolloxed",
    "blunder": "Blunder",
    "failure": "Failure",
    "partial": "Partial Success",
    "success": "Success",
    "triumph": "Triumph",
}
SHORT = dict(zip(RESULTS, ("BB", "B", "F", "PS", "S", "T"), strict=True))
PASSING = ("partial", "success", "triumph")
HIGHEST_LEVEL = 100


@dataclass(frozen=True)
class ResolutionTable:
    """`rows[successes]` has a result for each of the `levels`. With no rows, it is the stand-in."""

    levels: tuple[int, ...] = tuple(range(11))
    rows: tuple[tuple[str, ...], ...] = ()
    results: tuple[str, ...] = tuple(RESULTS)
    """From worst to best."""
    passing: tuple[str, ...] = PASSING

    @property
    def stand_in(self) -> bool:
        return not self.rows

    @property
    def name(self) -> str:
        return "Affray's stand-in table" if self.stand_in else "the Judge's table"

    @property
    def note(self) -> str:
        return f"Results are from {self.name}" + ("; the author's is lost." if self.stand_in else ".")

    def require_level(self, level: int, how: str = "") -> None:
        if level not in self.levels:
            levels = words.series(map(str, self.levels), "or")
            raise Illegal(f"The table has no Challenge Level {level}{how}. Choose level {levels}.")

    def result(self, successes: int, level: int) -> str:
        if self.stand_in:
            margin = successes - level
            return self.results[min(max(margin, -3), 2) + 3]
        return self.rows[self.row(successes)][self.levels.index(level)]

    def row(self, successes: int) -> int:
        """The last row also covers higher numbers."""
        return min(successes, len(self.rows) - 1 if self.rows else self.levels[-1] + 2)

    def tone(self, result: str) -> Tone:
        return "bad" if result not in self.passing else "mixed" if result == "partial" else "good"


def result_name(result: str) -> str:
    return RESULTS.get(result, result)
