"""`affray odds GAME --table`."""

import sys
from collections.abc import Mapping
from pathlib import Path

from affray import words
from affray.analysis.odds_table import odds_table
from affray.analysis.tables import picture_of, require_savable, write_json
from affray.cli.grids import show_picture
from affray.cli.output import say


def odds_sheet(game: str, rulings: Mapping[str, object], out: list[str], json: bool) -> None:
    table = odds_table(game, rulings)
    picture = picture_of(table)
    for path in out:
        require_savable(Path(path), picture.chances.shape, None)
    for path in out:
        table.save(path)
    if json:
        write_json(table, sys.stdout)
        return
    show_picture(picture)
    if out:
        say(f"Wrote {words.series(out)}.")
