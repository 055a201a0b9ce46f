"""Where the text of Dawn of the Merciless is silent, and the rules that a house rule may replace."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Literal

from affray.dice.faces import Faces
from affray.games.dawn.rules.contest import Contest, Verdict, judge
from affray.games.dawn.rules.ladder import LARGEST
from affray.games.dawn.rules.reading import BY_THE_BOOK, Counting, Kept, Result, keep
from affray.kit.rulings import Rules, Ruling

MOST_BEATS = 200


@dataclass(frozen=True, kw_only=True)
class Rulings(Rules):
    hitch_cp: Annotated[
        Literal["each", "once"],
        Ruling("CP for several hitches in one roll", {"each": "a CP for each", "once": "one CP in all"}),
    ] = "each"
    hitch_steps: Annotated[
        Literal["each", "once"],
        Ruling(
            "Complication steps for several hitches in one roll",
            {"each": "a step for each", "once": "one step in all"},
        ),
    ] = "each"
    test_tie: Annotated[
        Literal["effect", "fail"],
        Ruling("Equal totals in a test", {"effect": "the larger effect die wins", "fail": "the test fails"}),
    ] = "effect"
    complications_in_tests: Annotated[
        bool, Ruling("Whether the GM also rolls a character's complications in tests and timed tests")
    ] = False
    complication_dice: Annotated[
        Literal["all", "largest"],
        Ruling(
            "How many of a character's complications are rolled against them",
            {"all": "every one", "largest": "only the largest"},
            rivals=(),
        ),
    ] = "all"
    complication_choice: Annotated[
        Literal["ask", "largest"],
        Ruling(
            "Which complication takes the steps of a roll",
            {
                "ask": "the largest, and the GM is asked whether to name another",
                "largest": "the largest, and nobody is asked",
            },
            rivals=(),
        ),
    ] = "ask"
    failed_stage: Annotated[
        Literal["retry", "advance"],
        Ruling(
            "A failed test in a timed test",
            {
                "retry": "it must be taken again",
                "advance": "play moves on, and getting past the last test with 0 or more beats wins",
            },
        ),
    ] = "retry"
    after_out: Annotated[
        Literal["step_down", "clear", "stay"],
        Ruling(
            "A d12 complication when the next scene starts",
            {
                "step_down": "it becomes a d10",
                "clear": "it is gone",
                "stay": "it stays, and keeps its holder out until it is healed",
            },
            rivals=(),
        ),
    ] = "step_down"
    beats_bought: Annotated[
        int,
        Ruling("Beats that a helper's success adds to a timed test", low=0, high=MOST_BEATS, rivals=(1, 2)),
    ] = 1
    helpers: Annotated[
        int, Ruling("The most characters who can help one roll", low=0, high=99, rivals=(1, 99))
    ] = 99

    def is_hitch(self, face: int) -> bool:
        """On the GM's dice, such a face is an opportunity."""
        return face in BY_THE_BOOK.hitches

    def dice_in_total(self) -> int:
        """At least one."""
        return BY_THE_BOOK.in_total

    @property
    def counting(self) -> Counting:
        return BY_THE_BOOK if type(self) is Rulings else _counting(self)

    def keep(self, dice: Sequence[int], faces: Faces) -> Kept:
        """Which dice make the total, which is the effect die, and which are hitches. Order must not matter."""
        return keep(dice, faces, self.counting)

    def effect_breaks_ties(self, contest: Contest) -> bool:
        return contest == "opposed" or (contest == "test" and self.test_tie == "effect")

    def judge(self, attack: Result, defence: Result, contest: Contest) -> Verdict:
        """Who wins and by how many steps, from the totals and the effect dice."""
        return judge(attack, defence, self.effect_breaks_ties(contest))

    def cp_for(self, hitches: int) -> int:
        return hitches if self.hitch_cp == "each" else min(hitches, 1)

    def steps_for(self, hitches: int) -> int:
        return hitches if self.hitch_steps == "each" else min(hitches, 1)

    def rolled_against(self, complications: Mapping[str, int], contest: Contest) -> Mapping[str, int]:
        """Those of a character's complications that the other side adds to its pool."""
        if not complications or not (contest == "opposed" or self.complications_in_tests):
            return {}
        name = max(complications, key=complications.__getitem__)
        return complications if self.complication_dice == "all" else {name: complications[name]}

    def dice_left(self, dice: tuple[int, ...], verdict: Verdict) -> tuple[int, ...]:
        """A mob's dice, largest first, once it has lost. It loses the largest, whatever the margin."""
        return dice[1:]

    def beats_used(self, verdict: Verdict) -> int:
        return 0 if verdict.heroic else 1 if verdict.won else 2

    def moves_on(self, verdict: Verdict) -> bool:
        """Whether a test of a timed test is over."""
        return verdict.won or self.failed_stage == "advance"


@lru_cache(maxsize=64)
def _counting(rulings: Rulings) -> Counting:
    hitches = filter(rulings.is_hitch, range(1, LARGEST + 1))
    return Counting(frozenset(hitches), max(1, rulings.dice_in_total()))
