"""Ordinary play: what a sensible group does without thinking ahead. `solver.players.Ordinary` is the same on arrays."""

from collections.abc import Iterator, Sequence

from affray import limits
from affray.games.dawn import tactics
from affray.games.dawn.moves import habits
from affray.games.dawn.moves.defence import picks_for
from affray.games.dawn.moves.recovery import SpendOpportunity
from affray.games.dawn.rules import sfx
from affray.games.dawn.rules.complications import steps_to
from affray.games.dawn.rules.ladder import LARGEST
from affray.games.dawn.sheet import Character
from affray.games.dawn.state import DawnTable
from affray.games.dawn.turns import acting, up_next
from affray.kit.moves import Move

HELPERS, SMALLEST_LOAN = 2, 6
HURT = 6
"""The smallest complication worth stepping down. A d4 is no nearer to going out than none."""
TOO_HURT_TO_BUY_TIME = 10


def left_in(group: Sequence[int], complication: int) -> float:
    """The successes that an opponent can still take: one for each die, or else two for every three steps."""
    return len(group) or (steps_to(LARGEST) - steps_to(complication)) * 2 / 3


def uses_left(table: DawnTable, sheet: Character, name: str) -> int:
    """How often an SFX can be used before the next use would exhaust. Plain play does not count them."""
    ability = sfx.belongs_to(sheet.sfx[name])
    counted = table.tactics and ability in sheet.magical
    return sfx.EXHAUSTED_AT - 1 - sheet.magic_used.get(ability, 0) if counted else limits.NUMBER**2


def worth_buying(sheet: Character, bought: Sequence[str]) -> bool:
    return len(bought) == 1 and sheet.sfx[bought[0]].effect in habits.ON_THE_TOTAL


def move(table: DawnTable) -> Move[DawnTable] | None:
    if not tactics.has_a_turn(table):
        return None
    who = up_next(table)
    if acting(table) != who:
        return tactics.strike(table, acting(table))
    if prepared := next(_preparations(table, who), None):
        return prepared
    sheets = table.characters
    if table.timed:
        fit = (name for name in tactics.buyers(table) if sheets[name].worst_die < TOO_HURT_TO_BUY_TIME)
        who = next(fit, who)
        return tactics.roll_move(table, who, "", _way(table, who))
    foes = table.standing(party=False)
    if table.tactics:
        foes.sort(key=lambda name: left_in(sheets[name].group_dice, sheets[name].worst_die))
    return tactics.roll_move(table, who, foes[0], _way(table, who))


def defence(table: DawnTable, who: str) -> tuple[str, ...]:
    return picks_for(table, who, _way(table, who))


def _way(table: DawnTable, who: str) -> habits.Way:
    sheet, (bare, *others) = table.characters[who], habits.purchases(table, who)
    wanted = (
        each
        for each in others
        if worth_buying(sheet, each.sfx) and each.cost <= sheet.cp and not sheet.readied
        if uses_left(table, sheet, each.sfx[0]) > 0
    )
    loans = [loan for loan in habits.loans(table, who) if loan.die >= SMALLEST_LOAN]
    return habits.Way(next(wanted, bare), tuple(loans[: min(habits.most_helpers(table, who), HELPERS)]))


def _preparations(table: DawnTable, roller: str) -> Iterator[tactics.Preparation]:
    """Those worth making, the most pressing first."""
    sheets, open_now = table.characters, list(tactics.preparations(table))
    if not open_now:
        return
    standing = [name for name in tactics.fighters_of(table) if not sheets[name].out]
    patient = roller if table.timed else max(standing, key=lambda name: sheets[name].worst_die)
    spent = [each for each in open_now if isinstance(each, SpendOpportunity)]
    used = [
        each
        for each in open_now
        if not isinstance(each, SpendOpportunity) and uses_left(table, sheets[each.who], each.sfx) > 0
    ]
    if sheets[patient].worst_die >= HURT:
        yield from (each for each in spent if each.who == patient)
        yield from (each for each in used if each.complication and each.on == patient)
    yield from (each for each in used if each.on == roller and not each.complication)
    yield from (each for each in spent if each.who == roller and each.on not in sheets[roller].complications)


def rule_of_thumb(table: DawnTable) -> Iterator[str]:
    party = [table.characters[name] for name in tactics.fighters_of(table)]
    if timed := table.timed:
        others = f", after each of the others whose complication is below d{TOO_HURT_TO_BUY_TIME} has tried to buy time"
        yield f"{timed.who} takes each test{others if len(party) > 1 else ''}."
    elif len(table.standing(party=False)) > 1:
        whom = "opponent who is nearest to going out" if table.tactics else "first opponent still standing"
        yield f"Everyone attacks the {whom}."
    else:
        yield "Everyone attacks in turn."
    if most := min(HELPERS, table.rulings.helpers, len(table.side(party=True)) - 1) * (
        "help" in table.tactics
    ):
        yield f"A roll takes the friends' {'two largest dice' if most > 1 else 'largest die'}, but never a d4."
    if any(worth_buying(sheet, [name]) for sheet in party for name in sheet.sfx):
        magic = ", but stops short of magical exhaustion" * any(
            table.tactics and each.magical for each in party
        )
        yield f"Whoever has the CP buys their first SFX that doubles or steps up a die{magic}."
    effects = {sheet.sfx[name].effect for sheet in party for name in tactics.standalone_sfx(table, sheet)}
    banks = "opportunities" in table.tactics
    if healing := ["opportunities"] * banks + ["healing SFX"] * ("step_down_complication" in effects):
        worst = f"{timed.who}'s complication" if timed else "the largest complication"
        yield f"Before a roll, {' and then '.join(healing)} step {worst} down, as far as a d4."
    if (
        gear := ["makes an asset if an SFX can"] * ("create_asset" in effects)
        + ["puts any opportunities left into an asset"] * banks
    ):
        yield f"Then {timed.who if timed else 'the attacker'} {', and '.join(gear)}."
