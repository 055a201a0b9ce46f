"""`affray solve` under a house rule, as a whole command, beside the same command by the book."""

import json
from collections.abc import Iterator
from functools import cache

from benchmarks.measure import Ratio, duration
from benchmarks.tuning import command

EXAMPLES = {
    "dawn": ("", "-timed", "-flood", "-siege"),
    "dragons": ("", "-melee"),
    "medievalien": ("", "-hunt", "-shepherd"),
}
RULES = {
    "A hitch on 1 or 2": ("hitchy", "dawn"),
    "Three dice in the total": ("threefold", "dawn"),
    "The same, as a `keep` of one's own": ("kept", "dawn"),
    "A Finisher needs twice the Energy": ("harder", "dragons"),
    "Two Hits for a clean success": ("cleaner", "medievalien"),
    "Two Fatigue for a failure": ("dearer", "medievalien"),
}


@cache
def solved(example: str) -> tuple[float, str]:
    """The median processor time in plain play, and the method."""
    seconds, printed = sorted(
        command("--plugin=house_rules.py", "solve", example, "--json") for _ in range(3)
    )[1]
    return seconds, json.loads(printed)["method"]


def rows() -> Iterator[Ratio]:
    for rule, (house, game) in RULES.items():
        timed = []
        for example in EXAMPLES[game]:
            (ours, method), (theirs, usual) = solved(house + example), solved(game + example)
            if method == "sampled" != usual:
                raise AssertionError(f"{house}{example} is sampled, and {game}{example} is {usual}.")
            timed.append((ours / theirs, game + example, duration(ours), duration(theirs)))
        ratio, example, *times = max(timed)
        yield Ratio(f"{rule}, on `{example}`", "by the book", *times, ratio, 10, at_most=True)
