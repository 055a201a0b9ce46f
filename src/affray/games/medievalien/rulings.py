"""Where the preview of MedievAlien is silent, and the rules that a house rule may replace."""

from dataclasses import dataclass
from itertools import product
from typing import Annotated, Literal, get_args

from affray import words
from affray.errors import Illegal
from affray.kit.rulings import Rules, Ruling

Result = Literal["failure", "cost", "clean", "critical"]
Finding = Literal["no_clue", "gm_clue", "player_clue"]

MOST_SEALS = 20
LEAST_LETHALITY, MOST_LETHALITY = 2, 7


@dataclass(frozen=True, kw_only=True)
class Rulings(Rules):
    empty_pool: Annotated[
        Literal["lowest", "lower_of_two", "one_die", "fail"],
        Ruling(
            "A pool of 0 dice or fewer, which is common against a Xeno",
            {
                "lowest": "roll 2d6 and one more for each point below 0, take the lowest, no critical",
                "lower_of_two": "always roll 2d6 and take the lower, no critical",
                "one_die": "roll one die",
                "fail": "the Conflict is lost without a roll",
            },
        ),
    ] = "lowest"
    critical_hits: Annotated[
        int, Ruling("Hits that a critical scores on the Xeno", low=1, high=2, rivals=(1, 2))
    ] = 1
    seals: Annotated[
        int, Ruling("The length of the Seal track", low=1, high=MOST_SEALS, rivals=(3, 5, 7))
    ] = 5
    clue_die_in_pool: Annotated[bool, Ruling("Whether the Clue Die can be chosen or make a critical")] = False
    assist: Annotated[
        Literal["advantage", "narration"],
        Ruling(
            "What assisting adds",
            {"advantage": "one Advantage for each helper", "narration": "only a say in a critical's story"},
        ),
    ] = "advantage"
    helpers: Annotated[
        int, Ruling("The most knights who can assist one roll", low=0, high=4, rivals=(1, 4))
    ] = 4
    tending: Annotated[
        Literal["conflict", "turn"],
        Ruling(
            "What it takes to tend a KO knight in combat; outside combat it needs no roll",
            {"conflict": "a turn and a success", "turn": "a turn"},
        ),
    ] = "conflict"
    defending: Annotated[
        Literal["against_xeno", "plain"],
        Ruling(
            "The pool that defends against a Surprise Attack",
            {
                "against_xeno": "Lethality and Clues count, as in every roll against the Xeno",
                "plain": "neither counts",
            },
        ),
    ] = "against_xeno"

    def __post_init__(self) -> None:
        """A house rule's misspelt result would otherwise be read as some other."""
        rules = (
            ((self.result_of_face, Result), (self.finding_of, Finding)) if type(self) is not Rulings else ()
        )
        for (rule, kind), face in product(rules, range(1, 7)):
            if (given := rule(face)) not in get_args(kind):
                known = words.series(map(words.quoted, get_args(kind)), "or")
                raise Illegal(
                    f"{rule.__name__} gives {words.quoted(given)} for a {face}. It must give {known}."
                )

    def result_of_face(self, face: int) -> Result:
        """What the chosen die decides."""
        return "failure" if face <= 3 else "cost" if face <= 5 else "clean"

    def finding_of(self, face: int) -> Finding:
        """What the Clue Die finds."""
        return "no_clue" if face <= 2 else "gm_clue" if face <= 4 else "player_clue"

    def hits_needed(self, knights: int, lethality: int) -> int:
        return knights + lethality

    def fatigue_for_failure(self) -> int:
        """What a failure marks on the Attribute rolled."""
        return 1

    def hits_for(self, result: Result) -> int:
        return 0 if result == "failure" else self.critical_hits if result == "critical" else 1

    def assistance(self, helpers: int) -> int:
        """The Advantages that so many willing knights add to one roll."""
        return min(helpers, self.helpers) if self.assist == "advantage" else 0
