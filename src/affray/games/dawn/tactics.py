"""The moves that carry a conflict on under the solver's assumptions, the simple policy's first."""

from affray.games.dawn.moves.opposed import Attack
from affray.games.dawn.moves.pools import usual_side
from affray.games.dawn.moves.timed_tests import NextTest
from affray.games.dawn.rules import sfx
from affray.games.dawn.rules.conflicts import acting, timed_outcome
from affray.games.dawn.rules.contest import Side
from affray.games.dawn.state import Character, Table
from affray.kit.moves import Move


def purchases(who: str, sheet: Character) -> dict[str, Side]:
    """Each `double` or `step_up` SFX that fits the usual pool, whatever it costs, with the pool that it makes."""
    usual = usual_side(who, sheet)
    return {
        name: side
        for name, each in sheet.sfx.items()
        if each.effect in ("double", "step_up") and sfx.belongs_to(each) not in sheet.shut_down
        if (side := sfx.applied(usual, each))
    }


def roll_move(table: Table, who: str, target: str, bought: str) -> Move[Table]:
    picks = (bought,) if bought else ()
    return NextTest(who=who, sfx=picks) if table.live_timed else Attack(who=who, target=target, sfx=picks)


def candidates(table: Table) -> list[Move[Table]]:
    """The simple policy attacks the first opponent standing, and buys the first SFX that it can afford."""
    who, timed = acting(table), table.live_timed
    sheet = table.characters.get(who)
    if sheet is None or (
        timed and timed_outcome(len(timed.tests) - timed.done, timed.beats, not sheet.can_roll)
    ):
        return []
    # An SFX that is readied changes the pool first, and a second might then find no die to act on.
    bought = [] if sheet.readied else [name for name in purchases(who, sheet) if name in sfx.usable(sheet)]
    targets = [""] if timed else table.standing(party=False)
    return [roll_move(table, who, target, name) for target in targets for name in (*bought, "")]
