"""Timing one cold call in a fresh process."""

import pickle
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Work = Callable[..., Callable[[], Any]]
"""A module-level function that does its imports and set-up, and returns the call to be timed."""


@dataclass(frozen=True)
class Timed:
    seconds: float
    megabytes: float
    answer: Any


@dataclass(frozen=True)
class Ratio:
    """A line of the table. `value` must reach `must` or, if `at_most`, stay within it."""

    work: str
    beside: str
    ours: str
    theirs: str
    value: float
    must: float
    aim: float | None = None
    at_most: bool = False

    @property
    def met(self) -> bool:
        return self.value <= self.must if self.at_most else self.value >= self.must


@dataclass(frozen=True)
class Growth:
    """The same work at its usual size and at ten times that."""

    work: str
    usual: Timed
    tenfold: Timed


def cold(work: Work, *args: object, repeats: int = 5, read: Callable[[Any], Any] | None = None) -> Timed:
    """The median of some fresh processes. `read` turns the result into plain data, off the clock."""
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        job, result = Path(folder, "job"), Path(folder, "result")
        job.write_bytes(pickle.dumps((work, args, read)))
        for _ in range(repeats):
            subprocess.run([sys.executable, "-m", "benchmarks.measure", job, result], check=True)
            runs.append(Timed(*pickle.loads(result.read_bytes())))
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def faster(work: str, beside: str, ours: Timed, theirs: Timed, must: float, aim: float) -> Ratio:
    mine = f"{duration(ours.seconds)}, {ours.megabytes:.0f} MB"
    return Ratio(work, beside, mine, duration(theirs.seconds), theirs.seconds / ours.seconds, must, aim)


def duration(seconds: float) -> str:
    return f"{two_figures(seconds)} s" if seconds >= 1 else f"{two_figures(seconds * 1000)} ms"


def two_figures(ratio: float) -> str:
    """More would claim what one run cannot tell."""
    rounded = float(f"{ratio:.2g}")
    return f"{rounded:,.0f}" if rounded >= 10 else f"{rounded:#.2g}"


def peak_megabytes() -> float:
    status = Path("/proc/self/status")
    if status.exists():  # on Linux, getrusage would report the parent's peak if that is higher
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def _run(job: Path, result: Path) -> None:
    work, args, read = pickle.loads(job.read_bytes())
    call = work(*args)
    began = time.perf_counter()
    answer = call()
    seconds, megabytes = time.perf_counter() - began, peak_megabytes()
    result.write_bytes(pickle.dumps((seconds, megabytes, read(answer) if read else answer)))


if __name__ == "__main__":
    _run(*map(Path, sys.argv[1:]))
