"""A simulation's runs as a CSV, a row for each."""

import csv
import os
import pickle
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from affray import words
from affray.analysis.tables import csv_field, replacing, require_writable
from affray.errors import Malformed
from affray.kit.solving import Runs


@contextmanager
def run_rows(out: str | os.PathLike[str]) -> Iterator[Callable[[Runs], None]]:
    """Takes the runs in order. They wait on disk, since a late run may be the first to need some column."""
    path = Path(out)
    if path.suffix.lower() != ".csv":
        raise Malformed(f"{words.quoted(path.name)} must end in .csv. Rename it.")
    require_writable(path)
    names: dict[str, None] = {}
    chunks = 0
    with replacing(path) as draft, tempfile.TemporaryFile(dir=draft.parent) as spool:

        def keep(runs: Runs) -> None:
            nonlocal chunks
            columns, chunks = _columns(runs), chunks + 1
            names.update(dict.fromkeys(columns))
            pickle.dump(columns, spool)

        yield keep
        spool.seek(0)
        encoding = "utf-8" if all(name.isascii() for name in names) else "utf-8-sig"
        with draft.open("w", encoding=encoding, newline="") as file:
            writer, done = csv.writer(file), 0
            writer.writerow(["run", *map(csv_field, names)])
            for _ in range(chunks):
                columns = pickle.load(spool)
                size = len(columns["outcome"])
                cells = [columns[name].tolist() if name in columns else [0] * size for name in names]
                writer.writerows(zip(range(done + 1, done + size + 1), *cells, strict=True))
                done += size


def _columns(runs: Runs) -> dict[str, Any]:
    columns: dict[str, Any] = {
        "outcome": np.where(runs.won, "win", np.where(runs.lost, "lose", "draw")),
        "length": np.asarray(runs.length),
    }
    for title, each in (("toll", runs.toll), ("out", runs.out), ("won", runs.sides)):
        columns |= {f"{title}.{name}": np.asarray(amounts) + 0 for name, amounts in each.items()}
    return columns
