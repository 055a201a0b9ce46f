"""Where the text of Dawn of the Merciless is silent."""

from dataclasses import dataclass
from typing import Annotated, Literal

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
        ),
    ] = "step_down"
    beats_bought: Annotated[
        int, Ruling("Beats that a helper's success adds to a timed test", low=0, high=MOST_BEATS)
    ] = 1
