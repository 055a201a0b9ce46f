"""Dice that belong to no game, such as 1d20+5. A worker imports this, so it does without discord.py."""

import re

from affray import words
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


def require_dice(typed: str) -> None:
    """The refusal says what is wrong with them."""
    if are_dice(typed):
        return
    why = "For a game's own rules, name a game."
    if re.search(r"-\s*\d*d\d", plain := words.plain_keys(typed).lower()):
        why = "Dice can be added, and only a number taken away."
    elif found := re.search(r"\s[^\sd\d+-]", plain):
        why = (
            f"They take no target, and your own words go after a !. {why}"
            if are_dice(plain[: found.start()])
            else why
        )
    elif re.fullmatch(r"[\sd\d+-]+", plain):
        read_formula(typed)
    raise Malformed(f"{words.quoted(typed)} is not plain dice, such as 1d20+5. {why}")


def odds(pool: str) -> dict[str, list[Bars]]:
    return {"charts": [chart.to_json() for chart in ROLL.odds(pool).charts()]}
