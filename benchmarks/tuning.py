"""`affray balance` on fights for real parties, as whole commands, beside solving the largest Showdown."""

import json
import resource
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.measure import Ratio, duration
from benchmarks.medievalien import written
from benchmarks.startup import AFFRAY

FOLDER = Path(__file__).with_name("fights")
FIGHTS = {
    "Dawn's boss": ("dawn-boss.toml", "--party", "dawn-party.toml"),
    "Dawn's captain and crew": ("dawn-captain.toml", "--party", "dawn-party.toml"),
    "the dragons' boss": ("dragons-boss.toml",),
    "the hunt": ("medievalien-hunt.toml", "--party", "medievalien-party.toml"),
}
TARGETS = (0.60, 0.65, 0.70, 0.75)
MOST_POINTS = 5


def command(*typed: str) -> tuple[float, str]:
    """The processor time of a command and of every worker that it starts, and what it prints."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.run([AFFRAY, *typed], check=True, capture_output=True, text=True, cwd=FOLDER).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, printed


def rows() -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as folder:
        (largest := Path(folder, "largest.toml")).write_text(written())
        # With --json it only solves. The text would also try other rulings, and so flatter the ratio.
        unit = median(command("solve", str(largest), "--json")[0] for _ in range(5))
        for name, files in FIGHTS.items():
            spent, misses = [], []
            for target in TARGETS:
                asked = ("--policy=simple", f"--target={target}", f"--data={folder}", "--json")
                seconds, printed = command("balance", *files, *asked)
                spent.append(seconds)
                misses.append(100 * abs(json.loads(printed)["nearest"][0]["outcomes"]["win"] - target))
            slowest, worst = max(spent), max(misses)
            beside = "`solve` on the Showdown of five"
            yield Ratio(
                f"Tuning {name}", beside, duration(slowest), duration(unit), slowest / unit, 15, 5, True
            )
            missed, allowed = f"{worst:.1f} points", f"{MOST_POINTS} points"
            yield Ratio("Its furthest miss", "allowed", missed, allowed, worst / MOST_POINTS, 1, at_most=True)
