"""Where the text of Donjons & Dragoons is silent."""

from dataclasses import dataclass
from typing import Annotated, Literal

from affray.games.donjons.table_file import tidy_table
from affray.kit import Rules, Ruling

SUCCESS_ON = 5


@dataclass(frozen=True, kw_only=True)
class Rulings(Rules):
    table: Annotated[
        str,
        Ruling(
            "The Task Resolution Table, in place of the author's lost one",
            document=tidy_table,
            rivals=(),
        ),
    ] = ""
    advantage: Annotated[
        Literal["die", "face", "level"],
        Ruling(
            "What Advantage and Disadvantage do, after cancelling one for one",
            {
                "die": "each net point adds or removes a die",
                "face": "net Advantage also counts 4s, net Disadvantage only 6s",
                "level": "each net point moves the Challenge Level",
            },
        ),
    ] = "die"
    min_dice: Annotated[int, Ruling("The smallest pool", low=0, high=1, rivals=(0, 1))] = 1

    def lowest_success(self) -> int:
        """The lowest face that is a Success, from 3 to 6."""
        return SUCCESS_ON
