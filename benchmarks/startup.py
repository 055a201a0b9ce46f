"""`affray roll` as a whole process, beside importing the one library that it cannot do without."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.measure import Ratio, duration

AFFRAY = str(Path(sys.executable).with_name("affray"))
ROLLS = (
    ("dawn", "d10 2d8", "--vs", "hard"),
    ("dragons", "3", "--technique", "100", "--vs", "70"),
    ("donjons", "4", "--level", "2"),
    ("medievalien", "3"),
)


def seconds(command: list[str]) -> float:
    began = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def rows() -> Iterator[Ratio]:
    commands = [
        [sys.executable, "-c", "import rich.console"],
        *([AFFRAY, "roll", *roll] for roll in ROLLS),
    ]
    # Taking turns spreads any drift in the machine's speed over all of them.
    rounds = [[seconds(command) for command in commands] for _ in range(31)]
    bare, *rolls = map(median, zip(*rounds, strict=True))
    slowest = max(rolls)
    work = "`affray roll`, whole process, slowest game"
    yield Ratio(work, "importing Rich", duration(slowest), duration(bare), slowest / bare, 2, 1.3, True)
