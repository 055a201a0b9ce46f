"""Dice that belong to no game, such as 1d20+5. A worker imports this, so it does without discord.py."""

from affray.dice.formulas import read_formula
from affray.errors import Malformed
from affray.formats.replies import Bars
from affray.kit.plain_roll import added_up, single_roll

NAME = "plain"
ROLL = single_roll(added_up)


def are_dice(typed: str) -> bool:
    try:
        return bool(read_formula(typed)[0])
    except Malformed:
        return False


def odds(pool: str) -> dict[str, list[Bars]]:
    return {"charts": [chart.to_json() for chart in ROLL.odds(pool).charts()]}
