"""A sweep of a minute or so on two workers beside one, and its memory at ten times the cells."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from typing import Any

from benchmarks.measure import Growth, Ratio, cold, duration

SECONDS = float(os.environ.get("AFFRAY_SWEEP_SECONDS", "60"))
"""About how long one worker should take. The grid is sized to this machine."""

_SOMAS = range(40, 60)


def _duels(aretes: int, workers: int) -> Callable[[], Any]:
    import affray

    scenario = affray.load("dragons")
    arete = next(f"foes.0.lifepaths.{name}" for name in scenario.file.foes[0].lifepaths)
    vary = {arete: range(10, 10 + aretes), "foes.0.spheres.Soma": _SOMAS}
    return lambda: affray.sweep(scenario, vary, workers=workers)


def _tasks(cells: int) -> Callable[[], Any]:
    import affray

    scenario = affray.load("donjons")
    vary = {
        "party.0.attributes.Saavy": range(1, 1 + cells // 100),
        "party.0.attributes.Thews": range(1, 11),
        "party.1.attributes.Dexterity": range(1, 11),
    }
    return lambda: affray.sweep(scenario, vary, workers=1)


def _fingerprint(swept: Any) -> str:
    digest = hashlib.sha256()
    for row in swept.rows():
        if row["problem"]:
            raise AssertionError(f"A cell was not solved: {row['problem']}")
        digest.update(json.dumps(row).encode())
    return digest.hexdigest()


def rows() -> Iterator[Ratio | Growth]:
    aretes = max(1, round(8 * SECONDS / cold(_duels, 8, 1, repeats=1, read=_fingerprint).seconds))
    one, two = (cold(_duels, aretes, workers, repeats=1, read=_fingerprint) for workers in (1, 2))
    if one.answer != two.answer:
        raise AssertionError("Two workers and one gave different cells.")
    work = f"Sweeping {aretes * len(_SOMAS):,} duels on two workers"
    yield Ratio(
        work, "one worker", duration(two.seconds), duration(one.seconds), one.seconds / two.seconds, 1.6
    )

    cells = 100 * max(1, round(SECONDS / 3))
    usual, tenfold = (cold(_tasks, size, repeats=1, read=_fingerprint) for size in (cells, 10 * cells))
    yield Growth(f"Sweeping {cells:,} cells", usual, tenfold)
    held = (f"{timed.megabytes:.0f} MB" for timed in (tenfold, usual))
    grown = tenfold.megabytes / usual.megabytes
    yield Ratio(f"Memory for {10 * cells:,} cells", f"{cells:,} cells", *held, grown, 1.1, at_most=True)
