"""The odds of one roll, as a job. It is apart from the others, since it needs nothing of a campaign."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from affray.games import find_single_roll
from affray.kit.rulings import read_rulings


def odds_of(
    game: str, pool: str | int, options: Mapping[str, Any], rulings: Mapping[str, Any]
) -> dict[str, Any]:
    single = find_single_roll(game)
    # Read here first, with no folder, so that a ruling can never name a file on this computer.
    ruled = read_rulings(single.rulings, rulings)
    chances = single.odds(pool, rulings=ruled, **single.read(options, rolling=False))
    first, *rest = chances.charts()
    first = replace(first, note=" ".join([*single.notes(pool, options), first.note]).strip())
    return {"odds": chances.to_json(), "charts": [bars.to_json() for bars in (first, *rest)]}
