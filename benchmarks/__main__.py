"""Run every benchmark, or those named, and print Markdown tables. The status is 1 if a target is missed."""

import os
import platform
import sys
from importlib import import_module
from statistics import geometric_mean

from benchmarks.measure import Growth, Ratio, duration, two_figures

# Each module has `rows()`, which yields Ratios and Growths, and raises if two answers differ.
GROUPS = (
    "dawn",
    "donjons",
    "dragons",
    "medievalien",
    "groups",
    "house_rules",
    "analyst",
    "advice",
    "prepare",
    "tuning",
    "startup",
    "table",
    "neighbours",
    "sweep",
    "site",
)
PEERS = ("icepool", "dyce")


def show(row: Ratio) -> None:
    target = f"{'within ' if row.at_most else ''}{row.must:g}x" + (f" (aim {row.aim:g}x)" if row.aim else "")
    verdict = "" if row.met else " **missed**"
    print(
        f"| {row.work} | {row.ours} | {row.beside}: {row.theirs} | {two_figures(row.value)}x{verdict} | {target} |",
        flush=True,
    )


def main(groups: list[str]) -> int:
    if unknown := set(groups) - set(GROUPS):
        sys.exit(f"Unknown benchmark {', '.join(unknown)}. Choose from: {', '.join(GROUPS)}.")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Work | Affray | Beside | Ratio | Target |\n|---|---|---|---|---|")
    rows: list[Ratio | Growth] = []
    for group in groups or GROUPS:
        for row in import_module(f"benchmarks.{group}").rows():
            rows.append(row)
            if isinstance(row, Ratio):
                show(row)
    ratios = [row for row in rows if isinstance(row, Ratio)]
    if len(peers := [row.value for row in ratios if row.beside in PEERS]) == 5:
        ratios.append(
            Ratio("Geometric mean of the five", "the faster peer", "", "each", geometric_mean(peers), 15, 20)
        )
        show(ratios[-1])
    print("\n| Work | Usual | Ten times |\n|---|---|---|")
    for row in rows:
        if isinstance(row, Growth):
            usual, tenfold = (
                f"{duration(t.seconds)}, {t.megabytes:.0f} MB" for t in (row.usual, row.tenfold)
            )
            print(f"| {row.work} | {usual} | {tenfold} |")
    return 0 if all(row.met for row in ratios) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
